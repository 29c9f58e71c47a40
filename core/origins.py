"""Web origins, written as browsers write them, so that two can be compared as text."""

import re

# Narrower than a URL parser, on purpose: no user name, backslash or space for a browser to read otherwise.
_START = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9_-]+(?:\.[a-z0-9_-]+)*)(?::(?P<port>[0-9]{1,5}))?(?=[/?#]|\Z)",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str | None:
    """None for anything but a plain http or https address."""
    found = _START.match(url)
    if found is None or not url.isprintable():
        return None
    scheme, host = found["scheme"].lower(), found["host"].lower()
    port = int(found["port"] or _USUAL_PORTS[scheme])
    if not 0 < port < 2**16:
        return None
    return f"{scheme}://{host}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{host}:{port}"


def as_origin(text: str) -> str | None:
    """As `origin_of`, for a text that holds nothing more than the origin."""
    return origin_of(text) if _START.fullmatch(text.removesuffix("/")) else None
