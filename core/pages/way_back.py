"""How a person gets back to the application that sent them: from a popup, or by a redirect.

Both take an origin that the tenant has registered. Any other is ignored.
"""

from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.encoding import iri_to_uri

from core.handlers import CONTENT_SECURITY_POLICY
from core.models import Tenant
from core.origins import as_origin, origin_of, origins_admitting

R = TypeVar("R", bound=HttpResponseBase)
_ARRIVED_AT = "sayso_arrived_at"


def is_consent(path: str) -> bool:
    """Whether this is the page on which a person connects a hosted client."""
    return path.startswith("/connect?")


@dataclass(frozen=True)
class WayBack:
    opener: str = ""
    return_to: str = ""
    # A chat product may open consent in a popup, and its callback then reports to the opener.
    is_consent: bool = False

    @classmethod
    def asked_in(cls, path: str) -> "WayBack":
        """Not yet checked against any tenant."""
        query = dict(parse_qsl(urlsplit(path).query)) if path.startswith(("/confirm/", "/me/")) else {}
        opener = as_origin(query.get("opener", "")) if path.startswith("/confirm/") else None
        return cls(opener or "", query.get("return_to", ""))

    @classmethod
    def of(cls, tenant: Tenant | None, path: str) -> "WayBack":
        asked, registered = cls.asked_in(path), tenant.app_origins if tenant else []
        return cls(
            asked.opener if asked.opener in registered else "",
            asked.return_to if origins_admitting(asked.return_to) & set(registered) else "",
            is_consent(path),
        )

    @property
    def query(self) -> str:
        """For a link to another confirm address."""
        asked = {"opener": self.opener, "return_to": self.return_to}
        given = urlencode({name: value for name, value in asked.items() if value})
        return given and f"?{given}"

    @property
    def _scheme(self) -> str:
        return self.return_to.partition(":")[0].lower()

    def redirect(self) -> HttpResponseRedirect:
        """To `return_to`. Django's own redirect would refuse an app's scheme."""
        response = HttpResponseRedirect("/")
        response["Location"] = iri_to_uri(self.return_to)
        return response

    def keep_opener(self, response: R) -> R:
        """One answer without this, even a redirect, cuts a popup off from its opener for good."""
        if self.opener or self.is_consent:
            response["Cross-Origin-Opener-Policy"] = "unsafe-none"
        return response

    def allow_return(self, response: R) -> R:
        """Browsers hold the redirect that answers a form to the `form-action` of the form's page."""
        if self.return_to and not self.opener:
            widened = f"form-action 'self' {origin_of(self.return_to) or f'{self._scheme}:'}"
            response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.replace(
                "form-action 'self'", widened
            )
        return response


def remember(request: HttpRequest, path: str) -> None:
    """Keep the `return_to` with which a sign-in link leads to a person's own pages, for all of them."""
    if path.startswith("/me/"):
        request.session[_ARRIVED_AT] = path


def from_own_pages(request: HttpRequest, tenant: Tenant) -> str:
    """The address of the application, or "" if none is known."""
    return WayBack.of(tenant, request.session.get(_ARRIVED_AT, "")).return_to or tenant.return_url
