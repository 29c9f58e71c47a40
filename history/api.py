from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import path
from pydantic import Field

from core.actions import people
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.models import Agent
from core.principal import Principal
from core.records.receipts import Deleted, Receipt
from core.schemas import AgentName, Input, Project, UserId, batch_of
from history.actions import forgetting, keeping
from history.models import Message
from history.presenting import HistoryMessage, present
from history.schemas import Chat, OldMessage


class HistoryBody(Input):
    user: UserId
    agent: AgentName
    project: Project | None = None
    messages: Annotated[list[OldMessage], batch_of("messages")] = Field(min_length=1)


class HistoryFilter(Input):
    user: UserId
    agent: AgentName | None = None
    chat: Chat | None = None

    def messages(self, who: Principal) -> QuerySet[Message]:
        """An agent need not be declared, since its history outlives that."""
        given = {"owner__external_id": self.user, "agent_name": self.agent, "chat": self.chat}
        return Message.objects.visible_to(who).filter(**{name: one for name, one in given.items() if one})


class HistoryQuery(HistoryFilter, paging.PageQuery):
    pass


class HistoryEndpoint(Endpoint):
    @operation("import_history", body=HistoryBody, answers={201: keeping.Imported})
    def post(self, body: HistoryBody) -> Answer:
        """Move a person's earlier messages in. A repeat adds nothing. 409 unless history is on for them."""
        agent = Agent.objects.visible_to(self.who).named(body.agent)
        person = people.ensure_person(self.who, body.user)
        counts = keeping.import_messages(self.who, person, agent, body.project or "", body.messages)
        return Answer(counts, 201, dict(counts))

    def replay(self, reference: dict[str, Any]) -> object:
        return reference

    @operation("list_history", query=HistoryQuery, answers={200: paging.Page[HistoryMessage]})
    def get(self, query: HistoryQuery) -> Answer:
        """One user's messages, the last to arrive first."""
        return paging.page(self, query, present, query.messages(self.who))

    @operation("delete_history", query=HistoryFilter, answers={200: Receipt}, own_transactions=True)
    def delete(self, query: HistoryFilter) -> Answer:
        """Delete a user's messages: all, or those with one agent or of one chat."""
        return Answer(self.transact(lambda: forgetting.forget(self.who, query.messages(self.who))).receipt())


class MessageEndpoint(Endpoint):
    @operation("delete_message", answers={200: Receipt}, own_transactions=True)
    def delete(self, message_id: UUID) -> Answer:
        """Delete one message, with its vectors and any export that holds it."""

        def forget() -> Deleted:
            message = Message.objects.visible_to(self.who).get_or_404(pk=message_id)
            return forgetting.forget_chosen(self.who, [message.pk])

        return Answer(self.transact(forget).receipt())


urlpatterns = [
    path("history", HistoryEndpoint.as_view()),
    path("history/<uuid:message_id>", MessageEndpoint.as_view()),
]
