"""Which memories fit in a round's budget.

Pinned ones come first. Then each reason for coming without resembling the query may take a share, but only
for memories that qualify. The rest goes to the best for the query, or without one to the newest.
"""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import Literal

import numpy as np
from django.utils.functional import cached_property
from numpy.typing import NDArray

from memories.catalogue import Catalogue
from memories.searching import Scored
from search import ranking, thresholds
from search.embeddings.base import Vectors

Why = Literal["pinned", "safety", "identity", "recent", "context", "rank"]
Numbers = NDArray[np.intp]

SHARES: Mapping[Why, float] = {"safety": 0.2, "identity": 0.1, "recent": 0.15, "context": 0.15}
RECENT = timedelta(days=45)
# Past this many that do not fit, whatever would still fit is not worth its space.
MISFITS = 8
# Rewordings are looked for among so many of the best. So many of each come. The others may be different
# facts on one subject, so they keep a share, and beyond it make room.
COMPARED, WORDINGS, REPEATS_SHARE = 32, 2, 0.05


class Choice:
    """The memories that come, by their numbers in the catalogue, and why each does."""

    def __init__(
        self, found: Catalogue, scored: Scored | None, budget: int, today: date, *, relevant_only: bool
    ) -> None:
        self._found, self._left, self._lengths = found, budget, found.entries["characters"]
        self._for_repeats = int(REPEATS_SHARE * budget)
        self._reserved: dict[int, Why] = {}
        self.order = scored.best_first() if scored else found.newest_first

        self._reserve("pinned", self.order[found.entries["pinned"][self.order]], budget, len(self.order))
        all_come = not relevant_only and self._lengths.sum() <= budget
        for why, numbers in () if all_come else _unasked(found, scored, today, relevant_only):
            self._reserve(why, numbers, int(SHARES[why] * budget), MISFITS)
        wanted = scored.are_relevant() if scored else np.zeros(len(self.order), bool)
        self._ranked = self._free(self.order[wanted[self.order]] if relevant_only else self.order)

    @property
    def best(self) -> list[int]:
        """Those whose vectors `made` compares."""
        return [int(number) for number in self._ranked[:COMPARED]]

    @cached_property
    def candidates(self) -> list[int]:
        """All that `made` may choose."""
        spare = int(self._lengths[self.best].sum())
        return [*self._reserved, *self._fitting(self._ranked, self._left + spare, MISFITS, self._left)]

    def made(self, vectors: Mapping[int, Vectors]) -> dict[int, Why]:
        """Pinned ones first, then in the order of the ranking. `vectors` are less the person's mean."""
        repeats = _rewordings(vectors, self._found)
        ranked = [number for number in self.candidates if number not in self._reserved]
        allowed = self._fitting(np.array(repeats, np.intp), self._for_repeats, 1, self._for_repeats)
        ranked.sort(key=(set(repeats) - set(allowed)).__contains__)
        fitting = self._fitting(np.array(ranked, np.intp), self._left, MISFITS, self._left)
        chosen: dict[int, Why] = self._reserved | dict.fromkeys(fitting, "rank")
        in_order = self.order[np.isin(self.order, list(chosen))].tolist()
        return {one: chosen[one] for one in sorted(in_order, key=lambda one: chosen[one] != "pinned")}

    def _free(self, numbers: Numbers) -> Numbers:
        return numbers[~np.isin(numbers, list(self._reserved))]

    def _reserve(self, why: Why, numbers: Numbers, share: int, patience: int) -> None:
        share = min(share, self._left)
        taken = list(self._fitting(self._free(numbers), share, patience, share))
        self._reserved |= dict.fromkeys(taken, why)
        self._left -= int(self._lengths[taken].sum())

    def _fitting(self, numbers: Numbers, budget: int, patience: int, longest: int) -> Iterator[int]:
        for number in numbers[self._lengths[numbers] <= longest]:
            if (length := int(self._lengths[number])) <= budget:
                budget -= length
                yield int(number)
            elif (patience := patience - 1) <= 0:
                return


def _unasked(
    found: Catalogue, scored: Scored | None, today: date, relevant_only: bool
) -> Iterable[tuple[Why, Numbers]]:
    """For each share, the memories that qualify, in the order in which they get it."""
    if scored and scored.by_context is not None:
        yield "context", _above(scored.by_context, thresholds.RELEVANT if relevant_only else 0)
    if relevant_only:
        return
    if found.essential:
        safety, identity = found.essential
        # Where a person has more of these than fit, those that bear on the query come first.
        bearing = np.maximum(scored.scores, 0) if scored else 0
        yield "safety", _above(np.where(safety >= thresholds.SAFETY, safety + bearing, 0), thresholds.SAFETY)
        yield "identity", _above(identity, thresholds.IDENTITY)
    newest = found.newest_first
    recent = newest[found.days[newest] >= np.datetime64(today - RECENT)]
    yield "recent", recent[found.series.place[recent] == 0]


def _above(scores: ranking.Scores, least: float) -> Numbers:
    numbers = np.flatnonzero(scores >= least)
    return numbers[ranking.best_first(scores[numbers])]


def _rewordings(vectors: Mapping[int, Vectors], found: Catalogue) -> list[int]:
    """Those that say what better ones say already. The newest wording stays, since it may be a correction."""
    if len(vectors) <= WORDINGS:
        return []
    numbers, rows = list(vectors), np.array(list(vectors.values()))
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    alike, days = rows @ rows.T >= thresholds.REPEATING, found.days[numbers]
    is_newest = ~(alike & (days >= days[:, None]) & ~np.eye(len(rows), dtype=bool)).any(axis=1)
    is_repeat = (np.tril(alike, -1).sum(axis=1) >= WORDINGS) & ~is_newest
    return [number for number, repeats in zip(numbers, is_repeat, strict=True) if repeats]
