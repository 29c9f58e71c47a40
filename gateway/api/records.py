from datetime import datetime
from typing import Any, get_args
from uuid import UUID

from django.urls import path
from pydantic import Field, field_validator
from typing_extensions import TypedDict

from core import models
from core.actions import people
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.records import events
from core.schemas import Input


class AuditEntry(TypedDict):
    id: UUID
    created_at: datetime
    action: str
    actor: str
    actor_id: UUID | None
    person: UUID | None
    round: UUID | None
    kind: str
    target: str
    details: dict[str, Any]


class EventsQuery(Input):
    after: str = Field(
        "", pattern=r"^([0-9]{1,18}-[0-9a-f]{32}|0?)$", description="The last `cursor` that you handled."
    )
    limit: paging.PageSize = 100
    types: str = Field("", description="Only these types, with commas between.")

    @field_validator("types")
    @classmethod
    def known_types(cls, types: str) -> str:
        known = get_args(events.EventType)
        if types and not set(types.split(",")) <= set(known):
            raise ValueError(f"Give any of these, with only commas between: {','.join(known)}")
        return types


class Feed(TypedDict):
    results: list[events.Event]
    next: str | None
    cursor: str


def _present_entry(entry: models.AuditEntry) -> AuditEntry:
    return {
        "id": entry.pk,
        "created_at": entry.created_at,
        "action": entry.action,
        "actor": entry.actor,
        "actor_id": entry.actor_id,
        "person": entry.person_id,
        "round": entry.round_id,
        "kind": entry.target_kind,
        "target": entry.target_id,
        "details": entry.details,
    }


class AuditEndpoint(Endpoint):
    @operation("list_audit", query=paging.UserPageQuery, answers={200: paging.Page[AuditEntry]})
    def get(self, query: paging.UserPageQuery) -> Answer:
        """The audit trail, newest first."""
        entries = models.AuditEntry.objects.visible_to(self.who)
        if query.user is not None:
            person = people.find_person(self.who, query.user)
            entries = entries.filter(person_id=person.pk) if person else entries.none()
        return paging.page(self, query, _present_entry, entries)


class EventsEndpoint(Endpoint):
    @operation("list_events", query=EventsQuery, answers={200: Feed})
    def get(self, query: EventsQuery) -> Answer:
        """What happened, oldest first and with no holes. Poll with the `cursor` of the last answer."""
        position, _, event_id = query.after.partition("-")
        after = events.Cursor(int(position), UUID(event_id)) if event_id else events.Cursor()
        types = query.types.split(",") if query.types else []
        found = [events.present(*one) for one in events.read(self.who, after, query.limit, types)]
        cursor = found[-1]["cursor"] if found else query.after
        return Answer(
            Feed(
                results=found,
                cursor=cursor,
                next=paging.link(self, after=cursor) if len(found) == query.limit else None,
            )
        )


urlpatterns = [path("audit", AuditEndpoint.as_view()), path("events", EventsEndpoint.as_view())]
