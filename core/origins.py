"""Origins, written as browsers write them, so that two can be compared as text.

An app's own scheme counts as one too: `myapp://confirmed`, or `myapp://` for all of its addresses.
"""

import re

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

_HOST = r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*"
# Narrower than a URL parser, on purpose: no user name, backslash or space for a browser to read otherwise.
_WEB = re.compile(
    rf"(?P<scheme>https?)://(?P<host>{_HOST})(?::(?P<port>[0-9]{{1,5}}))?(?=[/?#]|\Z)",
    re.ASCII | re.IGNORECASE,
)
# With one slash there is no host, as in RFC 8252's com.example.app:/done.
_APP = re.compile(
    rf"(?P<scheme>[a-z][a-z0-9+.-]*):(?://(?P<host>{_HOST})?(?=[/?#]|\Z)|(?=/(?!/)))",
    re.ASCII | re.IGNORECASE,
)
# What a browser or the system handles itself: these run a script, read a local file or start any program.
_NO_APPS_OWN = re.compile(
    r"javascript|vbscript|livescript|data|blob|file|filesystem|content|jar|about|view-source|resource"
    r"|https?|wss?|s?ftps?|smb|intent|android-app|shell|search-ms|ms-.*|chrome(-.*)?|edge|.*-extension"
)
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str | None:
    """None for anything but a plain http or https address."""
    found = _WEB.match(url)
    if found is None or not url.isprintable():
        return None
    scheme, host = found["scheme"].lower(), found["host"].lower()
    port = int(found["port"] or _USUAL_PORTS[scheme])
    if not 0 < port < 2**16:
        return None
    return f"{scheme}://{host}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{host}:{port}"


def as_origin(text: str) -> str | None:
    """As `origin_of`, for a text that holds nothing more than the origin."""
    return origin_of(text) if _WEB.fullmatch(text.removesuffix("/")) else None


def app_origin_of(url: str) -> str | None:
    """None for anything but an address in an app's own scheme."""
    found = _APP.match(url)
    if found is None or not url.isprintable() or _NO_APPS_OWN.fullmatch(found["scheme"].lower()):
        return None
    return f"{found['scheme']}://{found['host'] or ''}".lower()


def as_app_origin(text: str) -> str | None:
    """As `app_origin_of`, for a text that holds nothing more than the origin."""
    origin = app_origin_of(text)
    return origin if origin and text.lower() in (origin, f"{origin}/") else None


def origins_admitting(url: str) -> set[str]:
    """The origins of which a tenant must have registered one, for people to be sent to this address."""
    if in_app := app_origin_of(url):
        return {in_app, in_app.partition("//")[0] + "//"}
    return {origin} if (origin := origin_of(url)) else set()


def validate_return_url(url: str) -> None:
    if app_origin_of(url) is None:
        try:
            URLValidator(schemes=["http", "https"])(url)
        except ValidationError:
            advice = "Give an http or https address, or one in your app's own scheme, such as myapp://done."
            raise ValidationError(advice, code="invalid") from None
