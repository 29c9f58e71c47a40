"""Memories in a round. If all fit, all come; otherwise the query picks, or else the newest come."""

from typing import NotRequired
from uuid import UUID

from pydantic import Field
from typing_extensions import TypedDict

from core.rounds import Delivery, Opening, Part, Reads
from memories import catalogue, choosing, presenting, searching
from memories.models import FEATURE
from memories.presenting import Memory
from search.query import SearchRequest

GUIDE = (
    "`memories` are facts that the person has confirmed, each as of its date: where two disagree, trust the "
    "later. `unconfirmed` are those proposed in this conversation, which the person has yet to decide. "
    "Where you have the tools: propose a memory when the person tells you a lasting fact about themselves, a "
    "preference when one of your preference keys covers their wish, and log an intention for something that "
    "you want to ask later. Do so as you go. There is no need to interrupt the conversation or to ask first: "
    "the person decides on proposals together, whenever they like, so never say that one is saved."
)


class MemoryFields(SearchRequest):
    memory_budget: int = Field(2000, ge=0, description="Characters of memories.")


class RecordedMemory(TypedDict):
    """It has a `score` if the query picked it."""

    id: str
    pinned: bool
    score: float | None


class MemoriesRecord(TypedDict):
    memories: list[RecordedMemory]
    memories_omitted: int
    # Characters used and allowed. Only an agent with memories has it.
    memory_budget: NotRequired[tuple[int, int]]


class MemoriesPart(Part[MemoryFields]):
    def __init__(self, opening: Opening[MemoryFields]) -> None:
        super().__init__(opening)
        self.is_on = FEATURE in self.agent.features and opening.allows("memory.search")
        self.may_search = self.is_on and bool(self.request.searched and self.request.memory_budget)
        self.scored: searching.Scored | None = None
        self.scores: dict[UUID, float] = {}
        self.chosen: list[UUID] = []
        self.omitted = 0

    def gather(self) -> Reads:
        if self.may_search:
            self.survey = searching.survey(self.agent, self.request.memory_budget)
            return [self.survey]
        if self.is_on:
            self.catalogue = catalogue.read(self.agent)
            return [self.catalogue]
        return ()

    def scan(self) -> Reads:
        if not self.may_search:
            return ()
        (survey,) = self.survey.result
        if survey.exceed_budget:
            self.catalogue = searching.scan(self.agent, survey, self.request.searched)
        else:
            self.catalogue = catalogue.read(self.agent)
        return [self.catalogue]

    def choose(self) -> Reads:
        if not self.is_on:
            return ()
        (found,) = self.catalogue.result
        if self.may_search and self.survey.result[0].exceed_budget:
            self.scored = searching.score(self.agent, found, self.request.searched)
        order = self.scored.best_first() if self.scored else found.newest_first()
        numbers = choosing.choose(found, order, self.request.memory_budget)
        self.chosen, self.omitted = list(map(found.id_of, numbers)), len(order) - len(numbers)
        if self.scored:
            self.scores = dict(zip(self.chosen, self.scored.scores[numbers].round(3).tolist(), strict=True))
        self.texts = presenting.memories_among.statement(self.agent, self.chosen)
        return [self.texts] if self.chosen else ()

    def deliver(self) -> Delivery:
        return self._delivery(presenting.in_order(self.chosen, self.texts.result) if self.chosen else [])

    def deliver_again(self, record: MemoriesRecord, *, is_open: bool) -> Delivery:
        if not self.is_on:
            return self._delivery([])
        self.omitted = record["memories_omitted"]
        return self._delivery(presenting.fetch(self.agent, [UUID(one["id"]) for one in record["memories"]]))

    def _delivery(self, memories: list[Memory]) -> Delivery:
        notes = self.scored.notes if self.scored else []
        answer = {"memories": memories, "memories_omitted": self.omitted, "notes": notes}
        record = MemoriesRecord(
            memories=[
                {"id": str(one["id"]), "pinned": one["pinned"], "score": self.scores.get(one["id"])}
                for one in memories
            ],
            memories_omitted=self.omitted,
        )
        if FEATURE not in self.agent.features:
            return Delivery(answer=answer, record=record)
        record["memory_budget"] = sum(len(one["text"]) for one in memories), self.request.memory_budget
        data = {"memories": list(map(_for_the_model, memories)), "memories_omitted": self.omitted}
        return Delivery(answer=answer, data=data, guide=GUIDE, record=record)


def _for_the_model(memory: Memory) -> dict[str, object]:
    ending = {"valid_until": memory["valid_until"]} if memory["valid_until"] else {}
    return {"id": memory["id"], "as_of": memory["as_of"], "text": memory["text"], **ending}
