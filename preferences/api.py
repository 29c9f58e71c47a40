from datetime import datetime
from typing import Annotated, Any, NotRequired
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core.actions import confirmations, people
from core.api.views import Answer, Endpoint, operation
from core.errors import Invalid
from core.models import Agent
from core.models.confirmations import confirm_url
from core.schemas import AgentName, Input, UserId, batch_of
from preferences import queries, tools
from preferences.actions import batches, declarations, proposals
from preferences.models import Policy


class PreferencesQuery(Input):
    user: UserId
    agent: AgentName


class ProposalBody(tools.ProposeArguments):
    """Either `key`, with its `action` and `value`, or `changes`."""

    user: UserId
    agent: AgentName
    key: str = Field("", max_length=100)
    changes: Annotated[list[tools.KeyChange], Field(min_length=1), batch_of("changes")] | None = Field(
        None, description="One batch."
    )


class ChangeOutcome(TypedDict):
    """`id` is the proposal's, if one was made."""

    key: str
    outcome: batches.Outcome
    id: UUID | None


class ProposalBatch(TypedDict):
    """`results` are in the order asked."""

    id: UUID
    confirm_url: str
    expires_at: datetime
    results: list[ChangeOutcome]


class NothingToDecide(TypedDict):
    """A batch of which no change is `proposed`."""

    id: None
    confirm_url: None
    expires_at: None
    results: list[ChangeOutcome]


class PolicyBody(Input):
    value: tools.Value
    locked: bool = False


class TenantValue(TypedDict):
    key: str
    value: Any
    locked: bool
    note: NotRequired[str]


def present_policy(policy: Policy) -> TenantValue:
    shown = TenantValue(key=policy.key.key, value=policy.value, locked=policy.locked)
    if not policy.is_in_force:
        shown["note"] = queries.TENANT_VALUE_NOT_ADMITTED
    return shown


class PreferencesEndpoint(Endpoint):
    @operation("get_preferences", query=PreferencesQuery, answers={200: queries.Preferences})
    def get(self, query: PreferencesQuery) -> Answer:
        """A user's preferences for one agent."""
        agent = Agent.objects.visible_to(self.who).named(query.agent)
        person = people.find_person(self.who, query.user)
        return Answer(queries.read_preferences(self.who, person.pk if person else None, agent.pk))


class ProposalsEndpoint(Endpoint):
    @operation(
        "create_proposal",
        body=ProposalBody,
        answers={200: NothingToDecide, 201: confirmations.Request | ProposalBatch},
    )
    def post(self, body: ProposalBody) -> Answer:
        """Propose a change, or with `changes` a batch, which the person decides at `confirm_url`."""
        if body.changes is None and "key" not in body.model_fields_set:
            raise Invalid("key", "This field is required, unless you give `changes`.")
        if body.changes and (body.key or body.value is not None or body.action != "set"):
            raise Invalid("changes", "Give either `changes`, or `key` with its `action` and `value`.")
        agent = Agent.objects.visible_to(self.who).named(body.agent)
        person = people.ensure_person(self.who, body.user)
        if body.changes:
            changes = [one.change for one in body.changes]
            batch = batches.propose(self.who, person.pk, agent, changes, body.reason)._asdict()
            return Answer(self.replay(batch), 201 if batch["id"] else 200, batch)
        proposal = proposals.propose(self.who, person.pk, agent, body.change, body.reason)
        return Answer(confirmations.present(self.who, proposal), 201, {"id": proposal.pk})

    def replay(self, reference: dict[str, Any]) -> object:
        if "results" not in reference:
            return tools.recall(self.who, reference)
        return ProposalBatch(
            id=reference["id"],
            confirm_url=reference["id"] and confirm_url(reference["id"]),
            expires_at=reference["expires_at"],
            results=[{"key": key, "outcome": outcome, "id": pk} for key, outcome, pk in reference["results"]],
        )


class PolicyEndpoint(Endpoint):
    @operation("put_policy", body=PolicyBody, answers={200: TenantValue})
    def put(self, namespace: str, name: str, key: str, body: PolicyBody) -> Answer:
        """Set the tenant's value for a key. A locked value overrides what people chose."""
        agent = Agent.objects.visible_to(self.who).get_or_404(namespace=namespace, name=name)
        policy = declarations.set_policy(self.who, agent, key, body.value, locked=body.locked)
        return Answer(present_policy(policy))

    @operation("delete_policy", answers={204: None})
    def delete(self, namespace: str, name: str, key: str) -> Answer:
        """Remove the tenant's value for a key."""
        agent = Agent.objects.visible_to(self.who).get_or_404(namespace=namespace, name=name)
        declarations.remove_policy(self.who, agent, key)
        return Answer(status=204)


urlpatterns = [
    path("preferences", PreferencesEndpoint.as_view()),
    path("proposals", ProposalsEndpoint.as_view()),
    path("agents/<str:namespace>/<str:name>/policies/<str:key>", PolicyEndpoint.as_view()),
]
