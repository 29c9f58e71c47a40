"""Chat history in a round: keeping the person's message, and recalling their earlier words."""

from collections import defaultdict
from typing import NotRequired
from uuid import UUID

from pydantic import Field
from typing_extensions import TypedDict

from core import days, handles
from core.database.batches import Statement, nothing
from core.domains import Pending
from core.rounds import Delivery, Opening, Part, Reads
from history import confirming, intake, presenting, recalling, searching
from history.actions import keeping, packing, requests
from history.actions.locks import locking_history
from history.models import ASKS_FIRST, FEATURE, Action, HistoryRequest
from history.presenting import ExcerptRow, Recalled
from history.schemas import MessageId
from search.query import SearchRequest

GUIDE = (
    "`history` is the person's own earlier words, by date, with `[secret]` for what was masked. Use it "
    "without being asked. Of two statements the later holds, also against a memory. They have asked to "
    "forget one that is `requested`, so do not rely on it."
)


class HistoryFields(SearchRequest):
    message_id: MessageId | None = None
    history_budget: int = Field(2000, ge=0, description="Characters of the person's earlier words.")


class RecordedExcerpt(TypedDict):
    """It has a `score` if the query picked it, and otherwise came as recent."""

    message: str
    start: int
    score: float | None


class HistoryRecord(TypedDict):
    """Only an agent with history has these."""

    history: NotRequired[list[RecordedExcerpt]]
    # Characters used and allowed, and whether history was on. Null if the person had yet to answer.
    history_budget: NotRequired[tuple[int, int]]
    history_on: NotRequired[bool | None]
    had_query: NotRequired[bool]
    # The id under which the round's own message is kept.
    message: NotRequired[str]


class HistoryPart(Part[HistoryFields]):
    """For an agent without history it reads and writes nothing."""

    def __init__(self, opening: Opening[HistoryFields]) -> None:
        super().__init__(opening)
        agent, request = self.agent, self.request
        if request.message is not None:
            keeping.require_host(opening.who)
        self.has_history = FEATURE in agent.features
        self.brings_message = bool(request.message and request.message.strip()) and not agent.ephemeral
        self.recalls = self.has_history and bool(request.history_budget) and opening.allows("history.search")
        self.searches = self.recalls and bool(request.searched)
        self.intake: intake.Intake | None = None
        self.search: searching.Search | None = None
        self.latest: Statement[list[ExcerptRow]] = nothing()
        self.texts: Statement[list[ExcerptRow]] = nothing()
        self.outcome = intake.Outcome()
        self.new_question: HistoryRequest | None = None
        self.scores: dict[UUID, float] = {}

    def gather(self) -> Reads:
        if not self.has_history:
            return ()
        agent = self.agent
        asks = ASKS_FIRST in agent.features and not (agent.ephemeral or agent.mixes_chats)
        self.state = intake.state.statement(agent, self.brings_message)
        self.question = intake.question.statement(agent) if asks else nothing()
        self.own_ids = intake.latest_ids.statement(agent) if self.recalls else nothing()
        self.survey = searching.survey(agent) if self.searches else nothing()
        lock = locking_history(agent.required_person_id) if self.brings_message else nothing()
        return [lock, self.state, self.question, self.own_ids, self.survey]

    def scan(self) -> Reads:
        if not (self.has_history and (state := self.state.result[0]).is_on):
            return [self.latest]
        request, reads = self.request, []
        if self.brings_message:
            self.intake = intake.Intake(self.agent, state, request.message or "", request.message_id)
            reads += self.intake.reads
        if self.searches and not self.survey.result[0].is_empty and not self._wants_nothing:
            self.search = searching.Search(
                self.agent,
                self.survey.result[0],
                request.searched,
                relevant_only=request.relevant_memories_only,
            )
            reads += self.search.reads
        opens_chat = self.search is not None and not state.has_begun and not request.relevant_memories_only
        if opens_chat or (self.recalls and not self.searches):
            self.latest = recalling.latest.statement(self.agent, self.own_ids.result, not self.searches)
        return [*reads, self.latest]

    @property
    def _wants_nothing(self) -> bool:
        return self.request.relevant_memories_only and self.request.searched.asks_nothing

    def choose(self) -> Reads:
        self.outcome = self.intake.outcome() if self.intake else self.outcome
        budget, newest = self.request.history_budget, self.latest.result
        self.recent = recalling.recent_within(
            newest, int(budget * recalling.RECENT_SHARE) if self.search else budget
        )
        if self.search:
            # The message that this round adds is one of those that the host has.
            is_added = self.outcome.new is not None and not self.outcome.is_edit
            own = [*self.own_ids.result[: intake.HOST_HAS - is_added], *filter(None, [self.outcome.id])]
            ranked = self.search.best_first(recalling.most_wanted(budget), but=own)
            budget -= sum(len(row.text) for row in self.recent)
            best = recalling.best_within(ranked, budget, but={row.id for row in self.recent})
            self.scores = {one.id: round(one.score, 3) for one in best}
        if self.scores:
            self.texts = presenting.excerpts_among.statement(self.agent, list(self.scores))
        return [self.texts]

    def deliver(self) -> Delivery:
        if not self.has_history:
            return self._delivery([], None)
        (state,), rows = self.state.result, [*self.recent, *self.texts.result]
        if state.is_on is None and self.brings_message and not self.question.result:
            self.new_question = requests.draft_question(self.agent, state.agent_name)
        delivery = self._delivery(rows, self.outcome.id, self._pending(self.question.result))
        record = HistoryRecord(
            history=[
                {"message": str(row.message_id), "start": row.start, "score": self.scores.get(row.id)}
                for row in rows
            ],
            history_budget=(sum(len(row.text) for row in rows), self.request.history_budget),
            history_on=state.is_on,
            had_query=bool(self.request.searched),
        )
        if self.outcome.id:
            record["message"] = str(self.outcome.id)
        delivery.record = record
        return delivery

    def record(self) -> None:
        if not self.has_history:
            return
        if self.outcome.new:
            vectors = self.request.searched.known_vectors
            keeping.keep(self.opening.who, self.outcome.new, vectors, is_edit=self.outcome.is_edit)
        if self.new_question:
            requests.ask_question(self.opening.who, self.new_question)
        for question in self.question.result:
            if question.session_id != self.agent.session_id:
                requests.show_question_in(self.agent, question.id)
        if self.search:
            packing.pack_if_due(self.agent, self.search.catalogue)

    def deliver_again(self, record: HistoryRecord, *, is_open: bool) -> Delivery:
        if not self.has_history:
            return self._delivery([], None)
        given = {(UUID(one["message"]), one["start"]) for one in record.get("history", ())}
        rows = recalling.again(self.agent, given) if given and self.recalls else []
        kept = UUID(record["message"]) if "message" in record else None
        return self._delivery(
            rows, kept, self._pending([] if self.agent.mixes_chats else intake.question(self.agent))
        )

    def _pending(self, questions: list[intake.Question]) -> list[Pending]:
        asked = [self.new_question] if self.new_question else questions
        return [confirming.as_pending(one.id, one.expires_at, Action.KEEP) for one in asked]

    def _delivery(
        self, rows: list[ExcerptRow], kept: UUID | None, pending: list[Pending] | None = None
    ) -> Delivery:
        history = presenting.joined(rows)
        notes = [*filter(None, [self.outcome.note]), *(self.search.notes if self.search else ())]
        return Delivery(
            answer={"history": history, "kept_message": kept, "pending": pending or [], "notes": notes},
            data={"history": self._by_day(history)} if history else {},
            guide=GUIDE if self.has_history and self.opening.allows("history.search") else "",
        )

    def _by_day(self, history: list[Recalled]) -> dict[str, list[dict[str, str]]]:
        by_day = defaultdict(list)
        for one in history:
            mark = {"requested": one["requested"]} if one["requested"] else {}
            day = days.day_of(one["at"], self.agent.time_zone).isoformat()
            by_day[day].append({"id": handles.of(one["id"]), "text": one["text"], **mark})
        return by_day
