"""Opening, resuming and ending sessions."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F, QuerySet

from core import domains
from core.actions import exposure
from core.database import batches, prepared
from core.database.tenancy import advisory_lock
from core.errors import Conflict, Forbidden
from core.ids import new_tagged_id
from core.models import Agent, Person, Round, Session
from core.principal import Actor, Principal
from core.records import audit, journal
from core.records.activity import CoreActivity


@dataclass(frozen=True)
class Terms:
    role: str
    idle_seconds: int | None
    project_path: str = ""
    project: str = ""
    time_zone: str = ""
    external_id: str = ""
    ephemeral: bool = False
    exposed: bool = False


class LiveSession(NamedTuple):
    id: UUID
    owner_id: UUID
    agent_id: UUID
    role: str
    project: str
    time_zone: str
    ephemeral: bool
    exposed: bool
    personal_key_id: UUID | None
    idle_seconds: int | None
    last_active_at: datetime
    features: list[str]
    ticked: list[str] | None

    @classmethod
    def of(cls, session: Session) -> "LiveSession":
        own = [getattr(session, field) for field in cls._fields[:-2]]
        return cls._make(
            [*own, session.agent.features, session.personal_key and session.personal_key.features]
        )

    def agent_in(self, who: Principal, role: str, round_id: UUID | None = None) -> Principal:
        """The agent of this session, for whom `who` is fetching things."""
        return Principal(
            Actor.AGENT,
            who.tenant_id,
            who.now,
            person_id=self.owner_id,
            agent_id=self.agent_id,
            session_id=self.id,
            round_id=round_id,
            role=role,
            project=self.project,
            time_zone=self.time_zone,
            ephemeral=self.ephemeral,
            exposed=self.exposed,
            mixes_chats=self.personal_key_id is not None,
            features=domains.features_in_session(self.features, self.ticked),
        )


def check_role(who: Principal, role: str) -> None:
    if who.kind is Actor.PERSONAL_KEY and role != who.role:
        raise Forbidden(
            f"This personal key is bound to the role {who.role}. Make another key for another role."
        )


def open_session(who: Principal, person: Person, agent: Agent, terms: Terms) -> tuple[Session, bool]:
    """Open a session, or resume the live one with this external id. Also says whether it is new."""
    check_role(who, terms.role)
    by_personal_key = who.kind is Actor.PERSONAL_KEY
    if by_personal_key and terms.external_id:
        # A personal key must never resume a session that the host opened.
        terms = replace(terms, external_id=f"{who.credential_id}:{terms.external_id}")
    if terms.external_id and (resumed := _resume(who, person, agent, terms)):
        if terms.exposed:
            expose(who, resumed)
        return resumed, False
    session = Session.objects.create(
        id=new_tagged_id(who.tenant_id),
        tenant_id=who.tenant_id,
        created_at=who.now,
        owner=person,
        agent=agent,
        personal_key_id=who.credential_id if by_personal_key else None,
        last_active_at=who.now,
        idles_at=_idles_at(terms.idle_seconds, who.now),
        **vars(terms) | {"exposed": by_personal_key},  # no host vouches for what such a client reads
    )
    audit.record(who, CoreActivity.SESSION_OPENED, session, agent=agent.pk, role=terms.role)
    if (
        terms.exposed
        or exposure.FEATURE in agent.features
        or (terms.external_id and exposure.was_exposed(who, person.pk, terms.external_id))
    ):
        expose(who, session)
    return session, True


def expose(who: Principal, session: Session) -> None:
    if not session.exposed:
        exposure.expose_in_hindsight(who, session.pk)
        session.exposed = True


def _resume(who: Principal, person: Person, agent: Agent, terms: Terms) -> Session | None:
    advisory_lock("session", person.pk, agent.pk, terms.external_id)
    same = Session.objects.visible_to(who).filter(owner=person, agent=agent, external_id=terms.external_id)
    session = same.filter(ended_at=None).select_for_update().first()
    if session is None:
        return None
    if not session.is_live(who.now):
        # It went idle. Free its name, and leave the rest of ending it to the sweep.
        same.filter(pk=session.pk).update(external_id="")
        return None
    if terms.ephemeral and not session.ephemeral:
        raise Conflict("The live session of this external_id is not ephemeral. End it, or use another id.")
    if terms.project and terms.project != session.project:
        raise Conflict(
            "The live session of this external_id is not in this project. End it, or use another id."
        )
    session.time_zone = terms.time_zone or session.time_zone
    session.last_active_at, session.idles_at = who.now, _idles_at(session.idle_seconds, who.now)
    session.save(update_fields=["time_zone", "last_active_at", "idles_at"])
    audit.record(who, CoreActivity.SESSION_RESUMED, session)
    return session


def _idles_at(idle_seconds: int | None, now: datetime) -> datetime | None:
    return None if idle_seconds is None else now + timedelta(seconds=idle_seconds)


def locking_live(who: Principal, session_id: UUID) -> QuerySet[Any]:
    """The session, if it is live, with the fields of `LiveSession`. Pass what it finds to `note_use`."""
    session = Session.objects.visible_to(who).live(who.now).filter(pk=session_id)
    locking = session.select_for_update(no_key=True, of=["self"])
    return locking.annotate(features=F("agent__features"), ticked=F("personal_key__features"))


@prepared.rows(LiveSession)
def _lock_live(who: Principal, session_id: UUID) -> QuerySet[Any, Any]:
    return locking_live(who, session_id).values_list(*LiveSession._fields)


@prepared.update
def _touch(session_id: UUID, now: datetime, idles_at: datetime | None) -> prepared.Changes:
    return Session.objects.filter(pk=session_id), {"last_active_at": now, "idles_at": idles_at}


def use_session(who: Principal, session_id: UUID) -> LiveSession:
    """Lock a live session for this transaction, and put off its idling."""
    return note_use(who, session_id, _lock_live(who, session_id))


def note_use(who: Principal, session_id: UUID, found: list[LiveSession]) -> LiveSession:
    for session in found:
        # A thousandth of the idle time is precise enough, and spares most rounds a write.
        precision = timedelta(seconds=min(60, (session.idle_seconds or 60_000) / 1000))
        if who.now - session.last_active_at > precision:
            with batches.with_next_trip():
                _touch(session.id, who.now, _idles_at(session.idle_seconds, who.now))
        return session
    Session.objects.visible_to(who).get_or_404(pk=session_id)
    raise Conflict("The session has ended. Open a new one.", code="session_ended")


def move_project(who: Principal, session: Session, project_path: str) -> None:
    use_session(who, session.pk)
    session.project_path = project_path
    session.save(update_fields=["project_path"])
    audit.record(who, CoreActivity.SESSION_MOVED, session)


def set_time_zone(who: Principal, session: Session, time_zone: str) -> None:
    use_session(who, session.pk)
    session.time_zone = time_zone
    session.save(update_fields=["time_zone"])


def mark_ended(who: Principal, session: Session) -> None:
    """End a session and close its rounds. The gateway's `end_session` also removes what it held."""
    changes: dict[str, Any] = {"ended_at": min(who.now, session.idles_at or who.now)}
    if session.ephemeral:
        changes |= {"project_path": "", "project": "", "time_zone": "", "external_id": ""}
    if Session.objects.filter(pk=session.pk, ended_at=None).update(**changes):
        Round.objects.filter(session=session, closed_at=None).update(closed_at=who.now)
        audit.record(who, CoreActivity.SESSION_ENDED, session)
        if session.is_live(who.now):  # an idle one ends again by itself
            journal.record(who, CoreActivity.SESSION_ENDED, [session.pk])
