"""Issuing and revoking credentials. A secret is returned once and never stored."""

import hashlib
import logging
import re
import secrets
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils.http import url_has_allowed_host_and_scheme

from core.database import statements
from core.database.tenancy import in_tenant
from core.errors import Forbidden, Invalid
from core.models import (
    Agent,
    HostKey,
    InstallationKey,
    Person,
    PersonalKey,
    Session,
    SessionToken,
    SignInLink,
    Tenant,
)
from core.models.credentials import LONGEST_PATH, Credential
from core.principal import NO_TENANT, Principal
from core.records import audit, journal
from core.records.activity import CoreActivity

logger = logging.getLogger(__name__)

_ROUND_TOKEN = re.compile(SessionToken.prefix + "([0-9a-f]{32})_([0-9a-f]{32})_")


class Issued(NamedTuple):
    secret: str
    expires_at: datetime


def digest_of(secret: str) -> str:
    # 256 random bits need no slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _new_secret(kind: type[Credential | InstallationKey]) -> tuple[str, str]:
    secret = kind.prefix + secrets.token_urlsafe(32)
    return secret, digest_of(secret)


def issue_installation_key() -> str:
    secret, digest = _new_secret(InstallationKey)
    InstallationKey.objects.create(digest=digest, last_characters=secret[-4:])
    return secret


def revoke_installation_key(key: InstallationKey) -> None:
    who = Principal.system(NO_TENANT)
    with in_tenant(NO_TENANT):
        if InstallationKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=who.now):
            logger.warning("Installation key %s was revoked.", key.pk)  # it is in no tenant's audit trail
            journal.record(who, CoreActivity.INSTALLATION_KEY_REVOKED, [key.pk])


def issue_host_key(who: Principal, label: str = "") -> tuple[HostKey, str]:
    secret, digest = _new_secret(HostKey)
    key = HostKey.objects.create(
        tenant_id=who.tenant_id, digest=digest, label=label, last_characters=secret[-4:]
    )
    audit.record(who, CoreActivity.HOST_KEY_ISSUED, key)
    return key, secret


def renew_host_key(who: Principal, key_id: UUID) -> tuple[HostKey, str]:
    """A new secret for the same key, whose old secret stops working."""
    key = HostKey.objects.visible_to(who).get_or_404(pk=key_id, revoked_at=None)
    secret, key.digest = _new_secret(HostKey)
    key.last_characters = secret[-4:]
    key.save(update_fields=["digest", "last_characters"])
    return key, secret


def issue_personal_key(
    who: Principal, agent: Agent, role: str, label: str = "", features: Sequence[str] = ()
) -> tuple[PersonalKey, str]:
    secret, digest = _new_secret(PersonalKey)
    key = PersonalKey.objects.create(
        tenant_id=who.tenant_id,
        owner_id=who.required_person_id,
        agent=agent,
        role=role,
        features=list(features),
        digest=digest,
        label=label,
        last_characters=secret[-4:],
    )
    audit.record(who, CoreActivity.PERSONAL_KEY_ISSUED, key)
    return key, secret


def connect(
    who: Principal,
    agent: Agent,
    role: str,
    *,
    client_id: str,
    name: str,
    host: str,
    features: Sequence[str] = (),
) -> PersonalKey:
    """A hosted client's connection: a personal key whose secret is thrown away. OAuth tokens stand for it."""
    key = PersonalKey.objects.create(
        tenant_id=who.tenant_id,
        owner_id=who.required_person_id,
        agent=agent,
        role=role,
        digest=_new_secret(PersonalKey)[1],
        label=name,
        features=list(features),
        connected_to=host,
        client_id=client_id,
    )
    audit.record(who, CoreActivity.CONNECTION_MADE, key)
    return key


def connections_of_login(person: Person) -> QuerySet[PersonalKey]:
    """The live connections in every tenant that the person's login opens."""
    keys = PersonalKey.objects.filter(owner__account=person.account_id, revoked_at=None)
    return keys.exclude(connected_to="")


def end_connections(who: Principal, person: Person) -> None:
    for key in connections_of_login(person):
        with in_tenant(key.tenant_id):
            is_here = key.tenant_id == who.tenant_id
            revoke_personal_key(who if is_here else Principal.system(key.tenant_id), key.pk)


def revoke_host_key(who: Principal, key_id: UUID) -> None:
    key = HostKey.objects.visible_to(who).get_or_404(pk=key_id)
    if HostKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=who.now):
        audit.record(who, CoreActivity.HOST_KEY_REVOKED, key)
        journal.record(who, CoreActivity.HOST_KEY_REVOKED, [key.pk])


def revoke_personal_key(who: Principal, key_id: UUID) -> None:
    """Revoke a key together with the tokens that it obtained."""
    key = PersonalKey.objects.visible_to(who).get_or_404(pk=key_id)
    if PersonalKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=who.now):
        Session.objects.filter(personal_key=key).live(who.now).update(idles_at=who.now)
        action = CoreActivity.CONNECTION_ENDED if key.connected_to else CoreActivity.PERSONAL_KEY_REVOKED
        audit.record(who, action, key)
        journal.record(who, action, [key.pk])


def revoke_again(who: Principal, key_ids: Collection[UUID]) -> None:
    """After a restore: revoke those of these keys and connections that it has brought back."""
    for installation_key in InstallationKey.objects.filter(pk__in=key_ids):
        revoke_installation_key(installation_key)
    for host_key in HostKey.objects.visible_to(who).filter(pk__in=key_ids):
        revoke_host_key(who, host_key.pk)
    for personal_key in PersonalKey.objects.visible_to(who).filter(pk__in=key_ids):
        revoke_personal_key(who, personal_key.pk)


def issue_token(
    who: Principal, session_id: UUID, role: str, round_id: UUID | None = None, until: datetime | None = None
) -> Issued:
    expires_at = until or who.now + timedelta(seconds=settings.SAYSO_TOKEN_SECONDS)
    secret, digest = _new_secret(SessionToken)
    statements.insert(
        SessionToken(
            tenant_id=who.tenant_id,
            created_at=who.now,
            digest=digest,
            session_id=session_id,
            round_id=round_id,
            role=role,
            expires_at=expires_at,
        )
    )
    return Issued(secret, expires_at)


def new_round_token(tenant_id: UUID, round_id: UUID) -> tuple[str, str]:
    """A secret, and the digest for the round's row. It names that row, which is read within its tenant."""
    secret = f"{SessionToken.prefix}{tenant_id.hex}_{round_id.hex}_{secrets.token_urlsafe(32)}"
    return secret, digest_of(secret)


def round_named_by(secret: str) -> tuple[UUID, UUID] | None:
    """The ids of the tenant and the round whose token this claims to be."""
    named = _ROUND_TOKEN.match(secret)
    return (UUID(named[1]), UUID(named[2])) if named else None


def is_local_path(path: str) -> bool:
    # Django's check refuses a long address, and a query cannot lead to another host.
    is_local = path.startswith("/") and url_has_allowed_host_and_scheme(path.partition("?")[0], None)
    return is_local and path.isprintable() and len(path) <= LONGEST_PATH


def issue_sign_in_link(
    who: Principal,
    person: Person,
    next_path: str,
    *,
    auto: bool = False,
    locale: str = "",
    seconds: int | None = None,
    only_requests: list[UUID] | None = None,
) -> tuple[SignInLink, str]:
    if not Tenant.objects.get(pk=who.tenant_id).sign_in_links:
        raise Forbidden(
            "This tenant has turned sign-in links off. Send the person to the page itself.", code="links_off"
        )
    if not is_local_path(next_path):
        raise Invalid("next", "Give a path on this site, such as /me/.")
    secret, digest = _new_secret(SignInLink)
    link = SignInLink.objects.create(
        tenant_id=who.tenant_id,
        owner=person,
        digest=digest,
        next_path=next_path,
        auto=auto,
        locale=locale,
        request_ids=only_requests,
        expires_at=who.now + timedelta(seconds=seconds or settings.SAYSO_SIGN_IN_LINK_SECONDS),
    )
    audit.record(who, CoreActivity.SIGN_IN_LINK_ISSUED, link)
    return link, secret


def renew_sign_in_link(link: SignInLink) -> str:
    """A new secret for the same link, whose old secret stops working. It stays single-use."""
    secret, digest = _new_secret(SignInLink)
    SignInLink.objects.filter(pk=link.pk).update(digest=digest)
    return secret


def find_sign_in_link(secret: str) -> SignInLink | None:
    links = SignInLink.objects.select_related("tenant", "owner__tenant", "owner__account")
    return links.filter(digest=digest_of(secret)).first()


def sign_in_links_in_force() -> QuerySet[SignInLink]:
    """Those whose owner may sign in by link, whether used or not."""
    may_sign_in = Person.objects.filter(tenant__sign_in_links=True, erasing=False, account__is_active=True)
    return SignInLink.objects.filter(owner__in=may_sign_in)


def usable_sign_in_links(now: datetime) -> QuerySet[SignInLink]:
    return sign_in_links_in_force().filter(used_at=None, expires_at__gt=now)


def spend_sign_in_link(link: SignInLink, now: datetime) -> bool:
    """True for one caller only, and only while the link is usable."""
    return bool(usable_sign_in_links(now).filter(pk=link.pk).update(used_at=now))
