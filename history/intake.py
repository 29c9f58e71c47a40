"""What becomes of the message that comes with a round: whether it is kept, or the person is asked first."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Exists, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Coalesce, NullIf

from core.database import prepared
from core.database.batches import Statement
from core.errors import describe_limit
from core.models import Round, Session
from core.principal import Principal
from history import wording
from history.models import Action, DeletedKey, HistoryRequest, Message, is_on, name_of

# The host still has so many of a session's latest messages, so a round leaves them out.
HOST_HAS = 20

FULL = "This person's chat history is full, so the message was not kept."
DELETED = "The person has deleted this message, so it was not kept again."
CUT = "The message is very long, so only its start and its end were kept."


class State(NamedTuple):
    """How history stands for one session."""

    # None while the person has yet to answer.
    is_on: bool | None
    agent_name: str
    chat: str
    # How many messages the person has. Counted only in a round that brings one.
    messages: int | None
    # Whether an earlier round of this session had a query.
    has_begun: bool


class Question(NamedTuple):
    id: UUID
    expires_at: datetime
    session_id: UUID | None


class Earlier(NamedTuple):
    id: UUID
    session_id: UUID | None
    said_at: datetime
    text: str
    requested: bool


@prepared.rows(State)
def state(agent: Principal, counting: bool) -> QuerySet[Any, Any]:
    theirs = Message.objects.filter(tenant_id=agent.tenant_id, owner_id=agent.required_person_id)
    count = Subquery(theirs.values("owner_id").annotate(count=Count("*")).values("count"))
    asked = Round.objects.filter(session_id=agent.required_session_id, summary__has_key="had_query")
    return Session.objects.visible_to(agent).values_list(
        is_on(agent),
        name_of(agent),
        Coalesce(NullIf("external_id", Value("")), Cast("pk", TextField()), output_field=TextField()),
        count if counting else Value(0),
        Exists(asked),
    )


@prepared.rows(Question)
def question(agent: Principal) -> QuerySet[Any, Any]:
    waiting = HistoryRequest.objects.visible_to(agent).pending(agent.now)
    return waiting.filter(action=Action.KEEP, agent_name=name_of(agent)).values_list(*Question._fields)


def _of_session(agent: Principal) -> QuerySet[Message]:
    messages = Message.objects.filter(tenant_id=agent.tenant_id, session_id=agent.required_session_id)
    return messages.order_by("-said_at", "-pk")


@prepared.rows(lambda pk: pk)
def latest_ids(agent: Principal) -> QuerySet[Any, Any]:
    return _of_session(agent).values_list("pk")[:HOST_HAS]


@prepared.rows(Earlier)
def _last_of_session(agent: Principal) -> QuerySet[Any, Any]:
    return _of_session(agent).values_list(*Earlier._fields)[:1]


@prepared.rows(Earlier)
def _with_key(agent: Principal, key: str) -> QuerySet[Any, Any]:
    same = Message.objects.filter(tenant_id=agent.tenant_id, owner_id=agent.required_person_id, key=key)
    return same.exclude(key="").order_by("-pk").values_list(*Earlier._fields)


@prepared.rows(lambda at: at)
def _deleted_at(agent: Principal, key: str) -> QuerySet[Any, Any]:
    return DeletedKey.objects.visible_to(agent).filter(key=key).values_list("created_at")


class Outcome(NamedTuple):
    # The id under which the message is kept, by this round or an earlier one.
    id: UUID | None = None
    # What this round has to store, and whether that takes the place of a row.
    new: Message | None = None
    is_edit: bool = False
    note: str = ""


class Intake:
    """For a session in which history is on. Run its `reads`, and then call `outcome`."""

    def __init__(self, agent: Principal, state: State, said: str, external_id: str | None) -> None:
        self.agent, self.state, self.external_id = agent, state, external_id or ""
        self.kept = wording.as_kept(said)
        self.key = wording.key_of(state.agent_name, state.chat, external_id) if external_id else ""
        self._earlier = (
            _with_key.statement(agent, self.key) if self.key else _last_of_session.statement(agent)
        )
        self._deleted_at = _deleted_at.statement(
            agent, self.key or wording.key_of_words(state.agent_name, state.chat, self.kept.text)
        )
        self.reads: list[Statement[Any]] = [self._earlier, self._deleted_at]

    def outcome(self) -> Outcome:
        kept, earlier = self.kept, self._earlier.result
        for deleted_at in self._deleted_at.result:
            # Without an id, the same words are a retry until the conversation has gone on.
            if self.key or all(one.said_at <= deleted_at for one in earlier):
                return Outcome(note=DELETED)
        if same := next((one for one in earlier if one.text == kept.text), None):
            return Outcome(same.id)
        # Another session of this chat may have begun its ids afresh, so its message is not replaced.
        edited = next((one for one in earlier if self.key and one.session_id == self.agent.session_id), None)
        if edited is None and (self.state.messages or 0) >= settings.SAYSO_MAX_MESSAGES:
            return Outcome(note=f"{FULL} {describe_limit('SAYSO_MAX_MESSAGES', 'messages')}")
        message = self._message(kept)
        if edited:
            message.pk, message.said_at, message.requested = edited.id, edited.said_at, edited.requested
        return Outcome(message.pk, message, edited is not None, CUT if kept.left_out else "")

    def _message(self, kept: wording.Kept) -> Message:
        agent = self.agent
        return Message(
            tenant_id=agent.tenant_id,
            created_at=agent.now,
            owner_id=agent.required_person_id,
            agent_name=self.state.agent_name,
            project=agent.project,
            chat=self.state.chat,
            session_id=agent.session_id,
            round_id=agent.round_id,
            external_id=self.external_id,
            key=self.key,
            said_at=agent.now,
            **kept._asdict(),
        )
