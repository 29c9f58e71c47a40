"""Memories in a round. If all fit, all come; otherwise `memories.choosing` says which."""

from typing import Any, NotRequired
from uuid import UUID

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from core import days, handles
from core.database import batches
from core.rounds import Delivery, Opening, Part, Reads
from memories import catalogue, choosing, essentials, presenting, searching
from memories.models import FEATURE
from memories.presenting import Memory
from search.embeddings import get_embedder
from search.query import SearchRequest

GUIDE = (
    "`memories` are confirmed facts, by date and id; the later prevails. Check one marked `requested` with "
    "the person before relying on it. `memories_omitted` counts others, which you can search. "
    "A proposal stays `unconfirmed` until they confirm at its confirm_url, so never say it is saved: if they "
    "say to save it, give that link. Whenever the person states a new, lasting fact about themselves or "
    "their family, call memory_propose at once. Otherwise just answer."
)


class MemoryFields(SearchRequest):
    memory_budget: int = Field(3000, ge=0, description="Characters of memories.")


class RecordedMemory(TypedDict):
    """It has a `score` if the query picked it."""

    id: str
    pinned: bool
    score: float | None
    why: NotRequired[choosing.Why]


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
        self.chosen: dict[UUID, choosing.Why] = {}
        self.omitted = 0

    def gather(self) -> Reads:
        if self.may_search:
            self.survey = searching.survey(self.agent, self.request.memory_budget)
            return [self.survey]
        if self.is_on:
            wants_essentials = self.request.memory_budget and not self.request.relevant_memories_only
            self.catalogue = catalogue.read(
                self.agent, directions=essentials.directions() if wants_essentials else ()
            )
            return [self.catalogue]
        return ()

    @property
    def _searches(self) -> bool:
        return self.may_search and (
            self.survey.result[0].exceed_budget or self.request.relevant_memories_only
        )

    def scan(self) -> Reads:
        if not self.may_search:
            return ()
        if self._searches:
            self.catalogue = searching.scan(
                self.agent,
                self.survey.result[0],
                self.request.searched,
                with_essentials=not self.request.relevant_memories_only,
            )
        else:
            self.catalogue = catalogue.read(self.agent)
        return [self.catalogue]

    def choose(self) -> Reads:
        if not self.is_on:
            return ()
        request, (found,) = self.request, self.catalogue.result
        if self._searches:
            self.scored = searching.score(self.agent, found, request.searched)
            if request.relevant_memories_only and request.searched.asks_nothing:
                self.scored = self.scored._replace(scores=np.zeros_like(self.scored.scores))
        self.choice = choosing.Choice(
            found,
            self.scored,
            request.memory_budget,
            days.today(self.agent),
            relevant_only=request.relevant_memories_only,
        )
        self.texts = self.vectors = batches.nothing()
        if candidates := list(map(found.id_of, self.choice.candidates)):
            self.texts = presenting.memories_among.statement(self.agent, candidates)
        if found.products and (best := list(map(found.id_of, self.choice.best))):
            self.vectors = searching.vectors_among.statement(self.agent, get_embedder().model, best)
        return [self.texts, self.vectors]

    def deliver(self) -> Delivery:
        if not self.is_on:
            return self._delivery([])
        (found,), vectors = self.catalogue.result, dict(self.vectors.result)
        best = {number: vectors.get(found.id_of(number)) for number in self.choice.best} if vectors else {}
        made = self.choice.made(
            {number: one - self.survey.result[0].mean for number, one in best.items() if one is not None}
        )
        self.chosen = {found.id_of(number): why for number, why in made.items()}
        self.omitted = len(found.entries) - len(made)
        if self.scored:
            self.scores = dict(
                zip(self.chosen, self.scored.scores[list(made)].round(3).tolist(), strict=True)
            )
        return self._delivery(presenting.in_order(list(self.chosen), self.texts.result))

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
                {
                    "id": str(one["id"]),
                    "pinned": one["pinned"],
                    "score": self.scores.get(one["id"]),
                    "why": self.chosen.get(one["id"], "rank"),
                }
                for one in memories
            ],
            memories_omitted=self.omitted,
        )
        if FEATURE not in self.agent.features:
            return Delivery(answer=answer, record=record)
        record["memory_budget"] = sum(len(one["text"]) for one in memories), self.request.memory_budget
        data = {"memories": self._by_date(memories), "memories_omitted": self.omitted, "notes": notes}
        return Delivery(answer=answer, data=data, guide=GUIDE, record=record)

    def _by_date(self, memories: list[Memory]) -> dict[str, Any]:
        """Oldest first, each under its handle. One with an end or a mark is an object, not a text."""
        by_date: dict[str, Any] = {}
        for one in sorted(memories, key=lambda one: one["as_of"]):
            more: dict[str, object] = {"requested": one["requested"]} if one["requested"] else {}
            if one["valid_until"]:
                more["valid_until"] = days.day_of(one["valid_until"], self.agent.time_zone)
            of_day = by_date.setdefault(one["as_of"].isoformat(), {})
            of_day[handles.of(one["id"])] = {"text": one["text"], **more} if more else one["text"]
        return by_date
