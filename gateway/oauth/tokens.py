"""Tokens, and the connection that each belongs to.

A connection is a personal key whose secret nobody holds. Its id is the family of its refresh tokens, which
the toolkit carries through each rotation. So a token acts as that key, and ends with it.
"""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken, clear_expired
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauth2_provider.settings import oauth2_settings

from core.auth import authentication, credentials
from core.auth.credentials import digest_of
from core.database.tenancy import in_tenant
from core.errors import Unauthenticated
from core.models import PersonalKey
from core.origins import origin_of
from core.principal import Principal
from gateway.oauth import rotation
from gateway.oauth.resources import SCOPE, Resource

# The name under which an authorization code carries its connection.
CLAIM = "connection"
# Far longer than a code lives, so a connection that has no token by then will never have one.
_EXCHANGE_TIME = timedelta(minutes=10)


class Validator(OAuth2Validator):
    def validate_scopes(
        self, client_id: str, scopes: Any, client: Any, request: Any, *_: Any, **__: Any
    ) -> bool:
        """The role decides what a token may do, so whatever a client asks for, it gets the one scope."""
        request.scopes = [SCOPE]
        return True

    def is_within_original_scope(
        self, scopes: Any, refresh_token: str, request: Any, *_: Any, **__: Any
    ) -> bool:
        """Clients repeat on a refresh what they first asked for, such as `offline_access`."""
        request.scopes = [SCOPE]
        return oauth2_settings.DCR_REGISTRATION_SCOPE not in scopes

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
        if not (sent and family and authentication.usable_personal_keys().filter(pk=family).exists()):
            return False
        if repeated := rotation.last_refresh(sent, refresh_token):
            request.refresh_token, request.refresh_token_instance = repeated
            request.repeats_a_refresh = True
            return bool(sent.application == client)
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
        if getattr(request, "repeats_a_refresh", False):  # that pair is stored already
            left = request.refresh_token_instance.access_token.expires - timezone.now()
            token["expires_in"] = int(left.total_seconds())
            return
        super().save_bearer_token(token, request)  # type: ignore[no-untyped-call]
        if request.grant_type == "authorization_code":
            first = RefreshToken.objects.filter(token_checksum=digest_of(token["refresh_token"]))
            first.update(token_family=request.claims[CLAIM])
            _end_earlier_connections(request.claims[CLAIM], request.redirect_uri)


def _end_earlier_connections(connection_id: str, redirect_uri: str) -> None:
    """A reconnection takes the place of the connection before it.

    Hosted products register anew each time, so they are known by their name and host. A program that
    redirects to localhost may run on two computers, and is known by its registration.
    """
    new = PersonalKey.objects.get(pk=connection_id)
    earlier = (
        PersonalKey.objects.filter(
            tenant=new.tenant_id, owner=new.owner_id, agent=new.agent_id, connected_to=new.connected_to
        )
        .filter(_has_token(), revoked_at=None, label=new.label)
        .exclude(pk=new.pk)
    )
    if urlsplit(redirect_uri).scheme == "http":
        earlier = earlier.filter(client_id=new.client_id)
    with in_tenant(new.tenant_id):
        for key in earlier:
            credentials.revoke_personal_key(Principal.system(new.tenant_id), key.pk)


def authenticate(authorization: str, resource: Resource) -> Principal:
    """The connection behind an access token, if it was made for this resource."""
    now, digest = timezone.now(), digest_of(authentication.bearer_secret(authorization))
    token = AccessToken.objects.filter(token_checksum=digest, expires__gt=now)
    keys = authentication.usable_personal_keys().filter(agent=resource.agent)
    key = keys.filter(pk__in=token.values("refresh_token__token_family")).first()
    if key is None:
        raise Unauthenticated("Connect with OAuth, as the header WWW-Authenticate describes.")
    return authentication.use_personal_key(key, now)


def origins_of(connection: Principal) -> list[str]:
    """The web origins to which a connection's client redirects, and so from which it may call."""
    client_id = PersonalKey.objects.filter(pk__in=[connection.credential_id]).values("client_id")
    registered = Application.objects.filter(client_id__in=client_id).values_list("redirect_uris", flat=True)
    return [origin for uris in registered for uri in uris.split() if (origin := origin_of(uri))]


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
    """Across the installation: dead tokens, the connections that they leave, and clients never connected."""
    now = timezone.now()
    live = authentication.usable_personal_keys().filter(pk=OuterRef("token_family"))
    ended = RefreshToken.objects.filter(~Exists(live))
    AccessToken.objects.filter(refresh_token__in=ended).delete()
    ended.delete()
    clear_expired()
    connections = PersonalKey.objects.exclude(connected_to="").filter(revoked_at=None)
    connections.filter(~_has_token(), created_at__lt=now - _EXCHANGE_TIME).update(revoked_at=now)
    # A client keeps its id after a disconnect, and cannot be told that the id is gone.
    was_connected = Exists(PersonalKey.objects.filter(client_id=OuterRef("client_id")))
    old = now - timedelta(seconds=settings.SAYSO_OAUTH_UNUSED_CLIENT_SECONDS)
    Application.objects.filter(~was_connected, created__lt=old).delete()
