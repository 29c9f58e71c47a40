"""Who may become a client, by registering or by publishing a metadata document. Anyone may, at a rate."""

import json
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.utils import timezone
from oauth2_provider.cimd import CIMDError
from pydantic import ConfigDict, Field, field_validator

from core.auth import rate_limit
from core.errors import OverQuota, Problem
from core.schemas import Input, parse
from core.services import outbound

FETCH_SECONDS, MOST_BYTES, CACHE_SECONDS = 5, 16 * 1024, 3600
GRANT_TYPES = {"authorization_code", "refresh_token"}
# Behind a proxy everyone has one address, so the rates are the installation's. Each way in has its own.
_REGISTERING, _FETCHING = UUID(int=1), UUID(int=2)


class Metadata(Input):
    """What the MCP specification asks of a client, beyond what the toolkit checks."""

    model_config = ConfigDict(extra="ignore")

    client_name: str = Field("", max_length=200)
    redirect_uris: list[str] = Field(min_length=1, max_length=20)
    grant_types: list[str] = ["authorization_code"]

    @field_validator("redirect_uris")
    @classmethod
    def are_safe(cls, uris: list[str]) -> list[str]:
        for uri in uris:
            parts = urlsplit(uri)
            is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
            # The consent page shows the host, which must be the one that a browser finds there.
            is_plain = uri.isascii() and uri.split() == [uri] and not {"@", "\\"} & set(parts.netloc)
            if not (is_plain and len(uri) <= 2000 and (is_local or parts.scheme == "https")):
                raise ValueError("Use https addresses, or http on localhost, in ASCII and with no user name")
        return uris

    @field_validator("grant_types")
    @classmethod
    def are_offered(cls, grant_types: list[str]) -> list[str]:
        if not set(grant_types) <= GRANT_TYPES:
            raise ValueError("Only authorization_code and refresh_token are offered")
        return grant_types


def without_private_schemes(metadata: Any) -> Any:
    """The metadata without addresses such as `cursor://…`, which the MCP specification does not allow.

    Desktop clients list one beside those that are allowed, and RFC 7591 lets a server register only some.
    """
    match metadata:
        case {"redirect_uris": list(uris)}:
            on_the_web = [uri for uri in uris if str(uri).lower().startswith(("http:", "https:"))]
            return {**metadata, "redirect_uris": on_the_web or uris}
    return metadata


def _as_public_client(document: dict[str, Any]) -> dict[str, Any]:
    """A document serves every server, so it may prefer grants and a method that this one does not offer."""
    may_be_public = "none" in document.get("token_endpoint_auth_methods_supported", ())
    method = {"token_endpoint_auth_method": "none"} if may_be_public else {}
    return {**without_private_schemes(document), **method, "grant_types": sorted(GRANT_TYPES)}


def count_registration(counter: UUID = _REGISTERING) -> None:
    rate_limit.count_request(counter, timezone.now(), "SAYSO_OAUTH_CLIENTS_PER_MINUTE")


class WithinRate:
    def has_permission(self, request: object, client_id: str) -> bool:
        try:
            count_registration(_FETCHING)
        except OverQuota:
            return False
        return True


class MetadataFetcher:
    """In place of the toolkit's, so that one guard and one setting cover every outbound request."""

    def fetch(self, client_id: str) -> tuple[dict[str, Any], int]:
        try:
            parts = urlsplit(client_id)
            if not parts.path or parts.fragment or {".", ".."} & set(parts.path.split("/")):
                raise CIMDError("The address needs a plain path.")
            headers = {"Accept": "application/json"}
            reply = outbound.request("GET", client_id, headers, seconds=FETCH_SECONDS, read=MOST_BYTES)
            if reply.status != HTTPStatus.OK:
                raise CIMDError(f"The answer was {reply.status}.")
            document = _as_public_client({**json.loads(reply.content)})
            parse(Metadata, document)
        except (outbound.Failed, Problem) as error:
            raise CIMDError(str(error)) from None
        except (ValueError, TypeError, RecursionError):
            raise CIMDError("The document is not a JSON object of client metadata.") from None
        return document, CACHE_SECONDS
