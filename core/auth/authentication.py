"""From a bearer token to a principal. Every request asks the database, so revoking is immediate."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import ExpressionWrapper, F, QuerySet, fields
from django.utils import timezone

from core import domains
from core.auth import rate_limit
from core.auth.credentials import digest_of, round_named_by
from core.database import prepared
from core.database.tenancy import in_tenant
from core.errors import Unauthenticated
from core.models import HostKey, InstallationKey, PersonalKey, Round, Session, SessionToken
from core.models.sessions import session_is_live
from core.principal import NO_TENANT, Actor, Principal

# Writing the time of every use would have all of a tenant's requests queue for one row.
LAST_USE_PRECISION = timedelta(minutes=1)
# An installation key's, in which row-level security shows nothing.
NO_CREDENTIAL = "Send a valid key or token in the header `Authorization: Bearer …`."


def bearer_secret(authorization: str) -> str:
    scheme, _, secret = authorization.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def authenticate(authorization: str) -> Principal:
    """Give the principal for the value of an Authorization header."""
    secret = bearer_secret(authorization)
    if secret.startswith(HostKey.prefix):
        return _host(digest_of(secret), timezone.now())
    if named := round_named_by(secret):
        return _agent_of_round(*named, digest_of(secret), timezone.now())
    if secret.startswith(SessionToken.prefix):
        return _agent_of_session(digest_of(secret), timezone.now())
    if secret.startswith(PersonalKey.prefix):
        return _personal(digest_of(secret), timezone.now())
    if secret.startswith(InstallationKey.prefix):
        return _installation(digest_of(secret), timezone.now())
    raise Unauthenticated(NO_CREDENTIAL)


class _KeyRow(NamedTuple):
    id: UUID
    tenant_id: UUID
    last_used_at: datetime | None


class _TokenRow(NamedTuple):
    id: UUID
    tenant_id: UUID
    session_id: UUID
    round_id: UUID | None
    role: str
    expires_at: datetime


class _SessionRow(NamedTuple):
    owner_id: UUID
    agent_id: UUID
    project: str
    time_zone: str
    ephemeral: bool
    exposed: bool
    personal_key_id: UUID | None
    features: list[str]
    ticked: list[str] | None
    live: bool


@prepared.rows(_KeyRow)
def _host_keys(digest: str) -> QuerySet[Any, Any]:
    return HostKey.objects.filter(digest=digest, revoked_at=None).values_list(*_KeyRow._fields)


@prepared.rows(_TokenRow)
def _tokens(digest: str) -> QuerySet[Any, Any]:
    return SessionToken.objects.filter(digest=digest).values_list(*_TokenRow._fields)


@prepared.rows(_TokenRow)
def _round_tokens(round_id: UUID, digest: str) -> QuerySet[Any, Any]:
    rounds = Round.objects.filter(pk=round_id, token_digest=digest)
    return rounds.annotate(round_id=F("pk")).values_list(*_TokenRow._fields)


@prepared.rows(_SessionRow)
def _sessions(session_id: UUID, now: datetime) -> QuerySet[Any, Any]:
    live = ExpressionWrapper(session_is_live(now), fields.BooleanField())
    return (
        Session.objects.filter(pk=session_id)
        .annotate(live=live, features=F("agent__features"), ticked=F("personal_key__features"))
        .values_list(*_SessionRow._fields)
    )


def _host(digest: str, now: datetime) -> Principal:
    for key in _host_keys(digest):
        _note_use(HostKey, key.id, key.last_used_at, now)
        return Principal(Actor.HOST, key.tenant_id, now, credential_id=key.id)
    raise Unauthenticated(NO_CREDENTIAL)


def _installation(digest: str, now: datetime) -> Principal:
    for key in InstallationKey.objects.filter(digest=digest, revoked_at=None):
        _note_use(InstallationKey, key.pk, key.last_used_at, now)
        return Principal(Actor.INSTALLATION, NO_TENANT, now, credential_id=key.pk)
    raise Unauthenticated(NO_CREDENTIAL)


def _personal(digest: str, now: datetime) -> Principal:
    for key in usable_personal_keys().filter(digest=digest):
        return use_personal_key(key, now)
    raise Unauthenticated(NO_CREDENTIAL)


def usable_personal_keys() -> QuerySet[PersonalKey]:
    return PersonalKey.objects.filter(revoked_at=None, owner__erasing=False)


def use_personal_key(key: PersonalKey, now: datetime) -> Principal:
    rate_limit.count_request(key.pk, now)
    _note_use(PersonalKey, key.pk, key.last_used_at, now)
    who = Principal(Actor.PERSONAL_KEY, key.tenant_id, now, credential_id=key.pk)
    return replace(who, person_id=key.owner_id, agent_id=key.agent_id, role=key.role)


def _note_use(
    kind: type[HostKey | PersonalKey | InstallationKey],
    key_id: UUID,
    last_used_at: datetime | None,
    now: datetime,
) -> None:
    if last_used_at is None or now - last_used_at > LAST_USE_PRECISION:
        kind.objects.filter(pk=key_id, last_used_at=last_used_at).update(last_used_at=now)


def _agent_of_round(tenant_id: UUID, round_id: UUID, digest: str, now: datetime) -> Principal:
    with in_tenant(tenant_id):
        for token in _round_tokens(round_id, digest):
            return _agent(token, now)
    raise Unauthenticated(NO_CREDENTIAL)


def _agent_of_session(digest: str, now: datetime) -> Principal:
    for token in _tokens(digest):
        with in_tenant(token.tenant_id):
            return _agent(token, now)
    raise Unauthenticated(NO_CREDENTIAL)


def _agent(token: _TokenRow, now: datetime) -> Principal:
    rate_limit.count_request(token.id, now)
    session = next(iter(_sessions(token.session_id, now)), None)
    if session is None or not session.live:
        raise Unauthenticated("The session has ended. The host must open a new one.", code="session_ended")
    if token.expires_at <= now:
        raise Unauthenticated("The token has expired. Ask the host for a new one.", code="token_expired")
    return Principal(
        Actor.AGENT,
        token.tenant_id,
        now,
        person_id=session.owner_id,
        credential_id=token.id,
        agent_id=session.agent_id,
        session_id=token.session_id,
        round_id=token.round_id,
        role=token.role,
        project=session.project,
        time_zone=session.time_zone,
        ephemeral=session.ephemeral,
        exposed=session.exposed,
        mixes_chats=session.personal_key_id is not None,
        features=domains.features_in_session(session.features, session.ticked),
    )
