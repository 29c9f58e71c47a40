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
from core.records.receipts import Deleted, Receipt
from core.schemas import AgentName, Input, UserId, batch_of
from memories import queries
from memories.actions import batches, forgetting
from memories.models import Memory, MemoryProposal
from memories.presenting import StoredMemory, present_stored
from memories.schemas import NewMemory


class MemoryBatchBody(Input):
    user: UserId
    agent: AgentName
    memories: Annotated[list[NewMemory], Field(min_length=1), batch_of("memories")]


class MemoriesQuery(paging.PageQuery):
    user: UserId
    agent: AgentName | None = Field(None, description="Only the memories that this agent would get.")


class MemoryOutcome(TypedDict):
    """`id` is the proposal's, or for `known` the memory's."""

    outcome: batches.Outcome
    id: UUID


class MemoryBatch(TypedDict):
    """`results` are in the order asked. If none of them is `proposed`, the other fields are null."""

    id: UUID | None
    confirm_url: str | None
    expires_at: datetime | None
    results: list[MemoryOutcome]


class MemoryProposalsEndpoint(Endpoint):
    @operation(
        "create_memory_proposals", body=MemoryBatchBody, answers={201: MemoryBatch}, own_transactions=True
    )
    def post(self, body: MemoryBatchBody) -> Any:
        """Propose memories in one batch, which the person decides at `confirm_url`."""
        with in_tenant(self.who.tenant_id):
            agent = queries.get_agent(self.who, body.agent)
        drafts = [self._draft(agent, number, new) for number, new in enumerate(body.memories)]
        batches.embed_some(self.who, body.user, agent, drafts)

        def propose() -> Answer:
            batch = batches.propose(self.who, people.ensure_person(self.who, body.user).pk, agent, drafts)
            return Answer(self.replay(batch._asdict()), 201, batch._asdict())

        return self.transact(propose)

    def _draft(self, agent: Agent, number: int, new: NewMemory) -> MemoryProposal:
        try:
            return batches.draft(self.who, agent, new)
        except Invalid as refusal:
            raise refusal.within(f"memories.{number}") from None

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
        return paging.page(self, query, present_stored, paging.of_user(memories, query.user))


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
