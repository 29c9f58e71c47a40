"""The memories' share of opening a round."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from uuid import UUID

from core.database import statements
from core.database.statements import Later
from core.principal import Principal
from memories import catalogue, presenting, searching
from memories.catalogue import Catalogue
from memories.presenting import Memory
from memories.searching import Scored
from search.query import Query

# Past this many that do not fit, whatever would still fit is not worth its space.
MISFITS = 8


class MemoryDelivery(NamedTuple):
    memories: list[Memory]
    omitted: int
    # Empty unless the query picked.
    scores: dict[UUID, float]
    notes: list[str]


def nothing() -> MemoryDelivery:
    return MemoryDelivery([], 0, {}, [])


class Recall:
    """Pinned memories first. If all fit, all come; otherwise the query picks, or else the newest come.

    Each step ends by asking for what the next needs, so a round can do other work between them.
    """

    def __init__(self, agent: Principal, query: Query, budget: int) -> None:
        self._agent, self._query, self._budget = agent, query, budget
        self._survey = searching.ask_for_survey(agent, budget) if query and budget else None
        self._listed = None if self._survey else catalogue.ask_for(agent)

    def search(self) -> Later[Later[MemoryDelivery]]:
        """Starts the scan. The first call of the result chooses, and the second waits for the texts."""
        agent, budget = self._agent, self._budget
        if self._survey and (survey := self._survey()).exceed_budget:
            asked = searching.ask_for_scores(agent, survey, self._query)
            statements.flush()
            return lambda: _choose(agent, (scored := asked()).catalogue, scored, budget)
        listed = self._listed or catalogue.ask_for(agent)
        statements.flush()
        return lambda: _choose(agent, listed(), None, budget)


def _choose(agent: Principal, found: Catalogue, scored: Scored | None, budget: int) -> Later[MemoryDelivery]:
    lengths, pinned = found.entries["characters"], found.entries["pinned"]
    order = scored.best_first() if scored else found.newest_first()

    chosen: list[int] = []
    for numbers, patience in ((order[pinned[order]], len(order)), (order[~pinned[order]], MISFITS)):
        small_enough = numbers[lengths[numbers] <= budget]
        fitting = list(_fitting(((int(one), int(lengths[one])) for one in small_enough), budget, patience))
        budget -= int(lengths[fitting].sum())
        chosen += fitting

    ids = [found.id_of(number) for number in chosen]
    fetched = presenting.ask_for(agent, ids)
    statements.flush()
    scores = dict(zip(ids, scored.scores[chosen].round(3).tolist(), strict=True)) if scored else {}
    notes = scored.notes if scored else []
    return lambda: MemoryDelivery(fetched(), len(order) - len(ids), scores, notes)


def _fitting(lengths: Iterable[tuple[int, int]], budget: int, patience: int) -> Iterable[int]:
    for number, length in lengths:
        if length <= budget:
            budget -= length
            yield number
        elif (patience := patience - 1) <= 0:
            return


def deliver_again(agent: Principal, record: Mapping[str, Any]) -> MemoryDelivery:
    """What a round's record says that it got, as far as the agent may still see it."""
    ids = [UUID(one["id"]) for one in record.get("memories", ())]
    return MemoryDelivery(presenting.ask_for(agent, ids)(), record.get("memories_omitted", 0), {}, [])
