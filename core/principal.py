from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self
from uuid import UUID

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# In place of a tenant, for what is the installation's own.
NO_TENANT = UUID(int=0)


class Actor(models.TextChoices):
    HOST = "host", _("the application")
    AGENT = "agent", _("the agent")
    PERSON = "person", _("the person")
    PERSONAL_KEY = "personal_key", _("a personal key")
    INSTALLATION = "installation", _("the installation key")
    OPERATOR = "operator", _("an operator")
    SYSTEM = "system", _("Sayso")


class Standing(models.TextChoices):
    """From the fewest rights to the most."""

    MEMBER = "member", _("Member: their own data only")
    DELEGATE = "delegate", _("Delegate: manages only what was granted to them")
    OPERATOR = "operator", _("Operator: manages agents, roles and reviews")
    ADMIN = "admin", _("Tenant admin: also manages keys, sign-in and operators")


class SignInMethod(models.TextChoices):
    LINK = "link", _("a link from the application")
    PASSWORD = "password", _("a password")
    OIDC = "oidc", _("single sign-on")


@dataclass(frozen=True, slots=True)
class Principal:
    """Who is acting, and when. The server builds it from a credential, never from a request's body.

    `now` is the clock of every query and action, so one request sees one moment.
    """

    kind: Actor
    tenant_id: UUID
    now: datetime = field(default_factory=timezone.now)
    person_id: UUID | None = None
    standing: Standing = Standing.MEMBER
    credential_id: UUID | None = None
    agent_id: UUID | None = None
    session_id: UUID | None = None
    round_id: UUID | None = None
    role: str = ""
    # Its session's project, or "" outside any; and the person's time zone, or "" for UTC (`core.days`).
    project: str = ""
    time_zone: str = ""
    ephemeral: bool = False
    # Its agent may have read an outsider's words. See `core.actions.exposure`.
    exposed: bool = False
    # Its session serves chats that cannot be told apart, as a personal key's or an OAuth connection's does.
    mixes_chats: bool = False
    features: frozenset[str] = frozenset()
    signed_in_by: SignInMethod | None = None
    signed_in_at: datetime | None = None
    # The person came by the link `credential_id`, which opens one confirm page. See `core.auth.deciding`.
    only_deciding: bool = False

    @classmethod
    def system(cls, tenant_id: UUID) -> Self:
        """A background task or a command."""
        return cls(Actor.SYSTEM, tenant_id)

    def later(self) -> Self:
        """The same principal at the present moment, after a wait."""
        return replace(self, now=timezone.now())

    @property
    def sees_whole_tenant(self) -> bool:
        if self.kind is Actor.OPERATOR:
            return self.standing in (Standing.OPERATOR, Standing.ADMIN)
        return self.kind in (Actor.HOST, Actor.SYSTEM, Actor.INSTALLATION)

    @property
    def required_person_id(self) -> UUID:
        return _present(self.person_id, "person")

    @property
    def required_agent_id(self) -> UUID:
        return _present(self.agent_id, "agent")

    @property
    def required_session_id(self) -> UUID:
        return _present(self.session_id, "session")

    @property
    def required_round_id(self) -> UUID:
        return _present(self.round_id, "round")


def _present(value: UUID | None, name: str) -> UUID:
    # A filter on None would match rows with no such link, so a missing id has to be loud.
    if value is None:
        raise LookupError(f"This principal has no {name}.")
    return value
