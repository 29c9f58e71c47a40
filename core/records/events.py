"""The host's ordered feed.

An event's position is the id of the transaction that wrote it. A reader stops at the oldest
transaction still running, so nothing can later appear behind its cursor, and writers share no counter.
"""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Greatest
from typing_extensions import TypedDict

from core import models
from core.database import across_tenants
from core.database.statements import run, write
from core.ids import new_id
from core.models import Person, Tenant
from core.principal import Principal

EventType = Literal[
    "confirmation.created",
    "confirmation.decided",
    "memory.saved",
    "memory.forgotten",
    "history.forgotten",
    "history.turned_on",
    "history.turned_off",
    "material.parsed",
    "material.deleted",
    "intention.due",
    "intention.offered",
    "intention.resolved",
    "user.erased",
]


# In place of a person, for what is the tenant's own.
NOBODY = UUID(int=0)
# Each is called in every transaction that publishes events. An app adds its own when it is ready.
followers: list[Callable[[Principal], object]] = []


class Event(TypedDict):
    """`subject` is the id of the confirmation, material, intention or erasure. `user` is null once erased."""

    id: UUID
    cursor: str
    type: EventType
    created_at: datetime
    user: str | None
    person: UUID
    subject: UUID
    status: str | None


class Cursor(NamedTuple):
    position: int = 0
    event_id: UUID = UUID(int=0)


def publish(who: Principal, type_: EventType, person_id: UUID, subject_id: UUID, status: str = "") -> None:
    publish_many(who, type_, [(person_id, subject_id)], status)


def publish_many(
    who: Principal, type_: EventType, about: Iterable[tuple[UUID, UUID]], status: str = ""
) -> None:
    """Publish one event for each pair of person and subject."""
    pairs = list(about)
    if not pairs:
        return
    write(
        """
        INSERT INTO core_event (id, tenant_id, created_at, position, type, person_id, subject_id, status)
        SELECT new.id, tenant.id, $2::timestamptz, pg_current_xact_id()::text::bigint + tenant.event_offset,
               $3::text, new.person_id, new.subject_id, $4::text
        FROM core_tenant AS tenant,
             unnest($5::uuid[], $6::uuid[], $7::uuid[]) AS new (id, person_id, subject_id)
        WHERE tenant.id = $1::uuid
        """,
        who.tenant_id,
        who.now,
        type_,
        str(status),
        sorted(new_id() for _ in pairs),
        [person_id for person_id, _ in pairs],
        [subject_id for _, subject_id in pairs],
    )
    for follow in followers:
        follow(who)


def read(
    who: Principal, after: Cursor, limit: int, types: Collection[str] = ()
) -> list[tuple[models.Event, str | None]]:
    """The next events, of these types or of any, each with its user's id unless they have been erased."""
    events = (
        _with_users(who)
        .filter(position__gte=after.position, position__lt=end_of_feed(who).position)
        .filter(
            Q(position__gt=after.position) | Q(pk__gt=after.event_id), Q(type__in=types) if types else Q()
        )
        .order_by("position", "id")
    )
    return [(event, event.user) for event in events[:limit]]


def end_of_feed(who: Principal) -> Cursor:
    """Every event that cannot be read yet comes after this."""
    return Cursor(_oldest_running_transaction() + Tenant.objects.get(pk=who.tenant_id).event_offset)


def get(who: Principal, event_id: UUID) -> Event:
    event = _with_users(who).get(pk=event_id)
    return present(event, event.user)


def _with_users(who: Principal) -> QuerySet[Any]:
    user = Person.objects.filter(pk=OuterRef("person_id")).values("external_id")
    events: QuerySet[Any] = models.Event.objects.visible_to(who).annotate(user=Subquery(user))
    return events


def present(event: Any, user: str | None) -> Event:
    return {
        "id": event.pk,
        "cursor": f"{event.position}-{event.pk.hex}",
        "type": event.type,
        "created_at": event.created_at,
        "user": user,
        "person": event.person_id,
        "subject": event.subject_id,
        "status": event.status or None,
    }


def tenants_ahead() -> list[UUID]:
    """The tenants with an event that no transaction of this cluster can have written."""
    newest = models.Event.objects.filter(tenant=OuterRef("pk")).order_by("-position").values("position")[:1]
    tenants = Tenant.objects.annotate(tenant_id=F("pk"), newest=Subquery(newest))
    return across_tenants.tenants_of(tenants.filter(newest__gte=F("event_offset") + _next_transaction()))


def rebase(who: Principal, *, restored: bool = False) -> None:
    """Keep positions rising after a restore, or a move to a cluster that counts transactions from lower down.

    Hosts may hold cursors of events that this database has never seen. So the feed goes on from the clock,
    in microseconds: no cluster begins a million transactions a second, so no position has overtaken it.
    Pass `restored` only while nothing is served.
    """
    newest = models.Event.objects.visible_to(who).aggregate(newest=Max("position"))["newest"] or 0
    tenant = Tenant.objects.filter(pk=who.tenant_id)
    if not restored:
        # Only an event from another cluster can be ahead of every finished transaction. Any other shift would
        # let readers pass the events of transactions that are still running.
        tenant = tenant.filter(event_offset__lte=newest - _next_transaction())
    position = max(newest + 1, int(who.now.timestamp() * 1_000_000))
    tenant.update(event_offset=Greatest("event_offset", position - _oldest_running_transaction()))


def _oldest_running_transaction() -> int:
    return int(run("SELECT pg_snapshot_xmin(pg_current_snapshot())::text")[0][0])


def _next_transaction() -> int:
    return int(run("SELECT pg_snapshot_xmax(pg_current_snapshot())::text")[0][0])
