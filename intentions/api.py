from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core.actions import people
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.models import Agent
from core.principal import Principal
from core.schemas import TEN_YEARS, AgentName, Input, UserId
from intentions import queries, tools
from intentions.models import DAY, Brakes, IntentionStatus
from intentions.presenting import Intention, present

Seconds = Annotated[int, Field(ge=0, le=TEN_YEARS)]


class BrakesBody(Input):
    cooldown_seconds: Seconds = 7 * DAY
    min_gap_seconds: Seconds = DAY
    max_surfacings: int = Field(default=3, ge=0, le=1000)
    half_life_seconds: int = Field(default=60 * DAY, ge=1, le=TEN_YEARS)
    suppress_seconds: Seconds = 30 * DAY
    later_session: bool = Field(
        default=False, description="True holds a want back in the session that logged it."
    )


# Released programs read this as a map of integers, so the one switch appears only where it was turned on.
BrakeValues = Annotated[
    dict[str, int],
    Field(json_schema_extra={"properties": {"later_session": {"type": "boolean", "const": True}}}),
]


def present_brakes(brakes: Brakes) -> BrakeValues:
    return {name: value for name in Brakes.NAMES if (value := getattr(brakes, name)) is not False}


class UserQuery(Input):
    user: UserId


class IntentionsQuery(UserQuery, paging.PageQuery):
    agent: AgentName | None = None
    status: tools.StatusName | None = None


class DueQuery(paging.PageQuery):
    agent: AgentName | None = None


class DueIntention(TypedDict):
    id: UUID
    user: str
    agent: str
    not_before: datetime | None


def _present_due(row: Any) -> DueIntention:
    agent = f"{row.agent__namespace}/{row.agent__name}"
    return {"id": row.pk, "user": row.owner__external_id, "agent": agent, "not_before": row.not_before}


def _person_id(who: Principal, user: str) -> UUID | None:
    person = people.find_person(who, user)
    return person.pk if person else None


class IntentionsEndpoint(Endpoint):
    @operation("list_intentions", query=IntentionsQuery, answers={200: paging.Page[Intention]})
    def get(self, query: IntentionsQuery) -> Answer:
        """One user's intentions, newest first."""
        intentions = queries.intentions_of(self.who, _person_id(self.who, query.user))
        if query.agent:
            intentions = intentions.filter(agent=Agent.objects.visible_to(self.who).named(query.agent))
        if query.status:
            intentions = queries.with_status(intentions, IntentionStatus(query.status))
        rows = intentions.values_list(*queries.IntentionState._fields, named=True)
        return paging.page(self, query, lambda row: present(self.who, queries.IntentionState(*row)), rows)


class IntentionEndpoint(Endpoint):
    @operation("mark_intention", query=UserQuery, body=tools.StatusChange, answers={200: Intention})
    def patch(self, intention_id: UUID, query: UserQuery, body: tools.StatusChange) -> Answer:
        """Move an intention (open to asked or dropped, and asked to granted or dropped), or put it off."""
        return Answer(body.apply(self.who, _person_id(self.who, query.user), intention_id))


class DueIntentionsEndpoint(Endpoint):
    @operation("list_due_intentions", query=DueQuery, answers={200: paging.Page[DueIntention]})
    def get(self, query: DueQuery) -> Answer:
        """The wants that a new session could be offered now, across the tenant and without their text."""
        due = queries.due(self.who)
        if query.agent:
            due = due.filter(agent=Agent.objects.visible_to(self.who).named(query.agent))
        fields = ("pk", "owner__external_id", "agent__namespace", "agent__name", "not_before")
        return paging.page(self, query, _present_due, due.values_list(*fields, named=True))


urlpatterns = [
    path("due-intentions", DueIntentionsEndpoint.as_view()),
    path("intentions", IntentionsEndpoint.as_view()),
    path("intentions/<uuid:intention_id>", IntentionEndpoint.as_view()),
]
