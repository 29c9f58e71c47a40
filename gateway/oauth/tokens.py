"""Tokens, and the connection that each belongs to.

A connection is a personal key whose secret nobody holds. Its id is the family of its refresh tokens, which
the toolkit carries through each rotation. So a token acts as that key, and ends with it.
"""

import secrets
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken, clear_expired
from oauth2_provider.oauth2_validators import OAuth2Validator

from core.auth import authentication, credentials
from core.auth.credentials import digest_of
from core.database.tenancy import in_tenant
from core.errors import Unauthenticated
from core.models import PersonalKey
from core.principal import Principal
from gateway.oauth.resources import SCOPE, Resource

# The name under which an authorization code carries its connection.
CLAIM = "connection"
# Far longer than a code lives, so a connection that has no token by then will never have one.
_EXCHANGE_TIME = timedelta(minutes=10)


def new_access_token(request: object) -> str:
    return f"sayso_at_{secrets.token_urlsafe(32)}"


def new_refresh_token(request: object) -> str:
    return f"sayso_rt_{secrets.token_urlsafe(32)}"


class Validator(OAuth2Validator):
    def validate_scopes(
        self, client_id: str, scopes: Any, client: Any, request: Any, *_: Any, **__: Any
    ) -> bool:
        """The role decides what a token may do, so whatever a client asks for, it gets the one scope."""
        request.scopes = [SCOPE]
        return True

    def validate_code(self, client_id: str, code: str, client: Any, request: Any, *_: Any, **__: Any) -> bool:
        # Of two exchanges at once, the second must find the code spent.
        Grant.objects.filter(code=code).select_for_update().first()
        is_valid = super().validate_code(client_id, code, client, request)  # type: ignore[no-untyped-call]
        return is_valid and authentication.usable_personal_keys().filter(pk=request.claims[CLAIM]).exists()

    def validate_refresh_token(
        self, refresh_token: str, client: Any, request: Any, *_: Any, **__: Any
    ) -> bool:
        sent = (
            RefreshToken.objects.filter(token_checksum=digest_of(refresh_token)).select_for_update().first()
        )
        family = sent.token_family if sent else None
        if family is None or not authentication.usable_personal_keys().filter(pk=family).exists():
            return False
        is_valid = bool(super().validate_refresh_token(refresh_token, client, request))  # type: ignore[no-untyped-call]
        if not is_valid:
            _end_if_tokenless(family)
        return is_valid

    def revoke_token(self, token: str, token_type_hint: str, request: Any, *_: Any, **__: Any) -> None:
        sent = RefreshToken.objects.filter(token_checksum=digest_of(token)).first()
        super().revoke_token(token, token_type_hint, request)  # type: ignore[no-untyped-call]
        if sent and sent.token_family:
            _end_if_tokenless(sent.token_family)

    def save_bearer_token(self, token: dict[str, Any], request: Any, *_: Any, **__: Any) -> None:
        super().save_bearer_token(token, request)  # type: ignore[no-untyped-call]
        if request.grant_type == "authorization_code":
            first = RefreshToken.objects.filter(token_checksum=digest_of(token["refresh_token"]))
            first.update(token_family=request.claims[CLAIM])


def authenticate(authorization: str, resource: Resource) -> Principal:
    """The connection behind an access token, if it was made for this resource."""
    now, digest = timezone.now(), digest_of(authentication.bearer_secret(authorization))
    token = AccessToken.objects.filter(token_checksum=digest, expires__gt=now)
    keys = authentication.usable_personal_keys().filter(agent=resource.agent)
    key = keys.filter(pk__in=token.values("refresh_token__token_family")).first()
    if key is None:
        raise Unauthenticated("Connect with OAuth, as the header WWW-Authenticate describes.")
    return authentication.use_personal_key(key, now)


def _has_token() -> Exists:
    return Exists(RefreshToken.objects.filter(token_family=OuterRef("pk"), revoked=None))


def _end_if_tokenless(connection_id: UUID) -> None:
    """End a connection whose last token was revoked, so that the trail and the journal have it."""
    for key in PersonalKey.objects.filter(~_has_token(), pk=connection_id, revoked_at=None):
        with in_tenant(key.tenant_id):
            credentials.revoke_personal_key(Principal.system(key.tenant_id), key.pk)


def connections_of(who: Principal) -> QuerySet[PersonalKey]:
    keys: QuerySet[PersonalKey] = PersonalKey.objects.visible_to(who).filter(_has_token(), revoked_at=None)
    return keys


def clear_unused() -> None:
    """Across the installation: dead tokens, the connections that they leave, and clients that nobody uses."""
    now = timezone.now()
    live = authentication.usable_personal_keys().filter(pk=OuterRef("token_family"))
    ended = RefreshToken.objects.filter(~Exists(live))
    AccessToken.objects.filter(refresh_token__in=ended).delete()
    ended.delete()
    clear_expired()
    connections = PersonalKey.objects.exclude(connected_to="").filter(revoked_at=None)
    connections.filter(~_has_token(), created_at__lt=now - _EXCHANGE_TIME).update(revoked_at=now)
    in_use = [Exists(kind.objects.filter(application=OuterRef("pk"))) for kind in (RefreshToken, Grant)]
    old = now - timedelta(seconds=settings.SAYSO_OAUTH_UNUSED_CLIENT_SECONDS)
    Application.objects.filter(~in_use[0], ~in_use[1], created__lt=old).delete()
