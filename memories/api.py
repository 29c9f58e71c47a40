from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core.actions import people
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.database.tenancy import in_tenant
from core.errors import Invalid
from core.models import Agent
from core.models.confirmations import confirm_url
from core.principal import Principal
from core.records.receipts import Deleted, Receipt
from core.schemas import AgentName, Id, Input, Project, UserId, batch_of
from memories import queries
from memories.actions import batches, forgetting
from memories.models import Memory, MemoryProposal
from memories.presenting import StoredMemory, present_stored
from memories.schemas import NewMemory

NO_ID = UUID(int=0)


class ProposedItem(NewMemory):
    replaces: Id | None = Field(None, description="The memory that goes if the person confirms this one.")


class MemoryBatchBody(Input):
    user: UserId
    agent: AgentName
    session: Id | None = Field(
        None,
        description="The conversation that they come from. They take its project, and are exposed if it is.",
    )
    project: Project | None = None
    memories: Annotated[list[ProposedItem], Field(min_length=1), batch_of("memories")]


class MemoriesQuery(paging.PageQuery):
    user: UserId
    agent: AgentName | None = Field(None, description="Only the memories that this agent would get.")


class MemoryOutcome(TypedDict):
    """`id` is the proposal's, or for `known` the memory's. For `secret` it is all zeros."""

    outcome: batches.Outcome
    id: UUID


class MemoryBatch(TypedDict):
    """`results` are in the order asked. If none of them is `proposed`, the other fields are null."""

    id: UUID | None
    confirm_url: str | None
    expires_at: datetime | None
    results: list[MemoryOutcome]


def _draft(
    who: Principal, agent: Agent, number: int, new: ProposedItem, source: dict[str, Any]
) -> MemoryProposal | None:
    """None for a secret, which does not stop the others."""
    try:
        return batches.draft(who, agent, new, target_id=new.replaces, **source)
    except Invalid as refusal:
        if refusal.code == "secret":
            return None
        raise refusal.within(f"memories.{number}") from None


class MemoryProposalsEndpoint(Endpoint):
    @operation(
        "create_memory_proposals", body=MemoryBatchBody, answers={201: MemoryBatch}, own_transactions=True
    )
    def post(self, body: MemoryBatchBody) -> Any:
        """Propose memories in one batch, which the person decides at `confirm_url`."""
        with in_tenant(self.who.tenant_id):
            agent = queries.get_agent(self.who, body.agent)
            source = batches.source(self.who, body.user, agent, body.session, body.project)
            of_session = {"pk": body.session} if body.session else {}
            who = queries.in_own_time_zone(self.who, owner__external_id=body.user, **of_session)
        items = [_draft(who, agent, number, new, source) for number, new in enumerate(body.memories)]
        drafts = [one for one in items if one]
        batches.embed_some(who, body.user, agent, drafts)

        def propose() -> Answer:
            batch = batches.propose(who, people.ensure_person(who, body.user).pk, agent, drafts)
            outcomes = iter(batch.results)
            results = [next(outcomes) if one else ("secret", NO_ID) for one in items]
            reference = batch._asdict() | {"results": results}
            return Answer(self.replay(reference), 201, reference)

        return self.transact(propose)

    def replay(self, reference: dict[str, Any]) -> object:
        return MemoryBatch(
            id=reference["id"],
            confirm_url=reference["id"] and confirm_url(reference["id"]),
            expires_at=reference["expires_at"],
            results=[{"outcome": outcome, "id": pk} for outcome, pk in reference["results"]],
        )


class MemoriesEndpoint(Endpoint):
    @operation("list_memories", query=MemoriesQuery, answers={200: paging.Page[StoredMemory]})
    def get(self, query: MemoriesQuery) -> Answer:
        """One user's confirmed memories, latest proposed first."""
        memories = Memory.objects.visible_to(self.who).without_search_data()
        if query.agent:
            memories = memories.for_agent(Agent.objects.visible_to(self.who).named(query.agent).full_name)
        theirs = queries.with_requested(self.who, paging.of_user(memories, query.user))
        return paging.page(self, query, present_stored, theirs)


class MemoryEndpoint(Endpoint):
    @operation("delete_memory", answers={200: Receipt}, own_transactions=True)
    def delete(self, memory_id: UUID) -> Answer:
        """Forget a memory, with its proposals and any export that holds it."""

        def forget() -> Deleted:
            return forgetting.forget_chosen(self.who, [queries.get_memory(self.who, memory_id).pk])

        return Answer(self.transact(forget).receipt())


urlpatterns = [
    path("memory-proposals", MemoryProposalsEndpoint.as_view()),
    path("memories", MemoriesEndpoint.as_view()),
    path("memories/<uuid:memory_id>", MemoryEndpoint.as_view()),
]
