"""Which text of a selection a round delivers within its budget."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from core.errors import check_limit
from materials.reading import checks, ranking
from materials.reading.fragments import Pick
from materials.reading.selecting import Selection
from materials.reading.sources import Source
from search.query import Query

# Past this many passages that do not fit, whatever would still fit is not worth its space.
MISFITS = 8
# Characters: few passages are shorter.
SHORT_PASSAGE = 250


class Choice(NamedTuple):
    picks: list[Pick]
    checks: list[checks.Check]
    all_fitted: bool
    # If a search chose, every passage that it tried.
    scores: Mapping[Pick, float] = {}


class Chooser:
    """If all fits, all comes; otherwise the query picks, or else the first text comes.

    With `rank`, the query orders even what fits. Run its `reads`, and then call `choose`.
    """

    def __init__(
        self, selection: Selection, query: Query, budget: int, *, relevant_only: bool, rank: bool = False
    ) -> None:
        self.selection, self.query, self.budget = selection, query, budget
        self.search = None
        if query and (selection.characters > budget or relevant_only or rank):
            named = sum(source.passages for source in selection.named if source.characters)
            check_limit("materials", named, "SAYSO_MAX_SEARCHED_PASSAGES", "passages searched in a round")
            wanted = budget // SHORT_PASSAGE + MISFITS
            self.search = ranking.Search(selection, query, wanted, relevant_only=relevant_only)
        self.reads = self.search.reads if self.search else []

    def choose(self) -> Choice:
        selection = self.selection
        if self.search is None:
            in_order = selection.in_order() if selection.segments else selection.loose
            found = checks.on_indexing(selection.loose) if self.query else []
            return Choice(_in_order(in_order, self.budget), found, selection.characters <= self.budget)
        ranked = self.search.rank()
        picks, ran_out = _best_within(ranked.best_first, self.budget)
        return Choice(picks, ranked.checks, self.search.relevant_only and not ran_out, ranked.scores)


def _in_order(readable: Iterable[Source], budget: int) -> list[Pick]:
    picks = []
    for source in readable:
        if end := min(source.characters, budget):
            picks.append(Pick(source, 0, end))
            budget -= end
        if not budget:
            break
    return picks


def _best_within(best_first: Iterable[Pick], budget: int) -> tuple[list[Pick], bool]:
    """Also says whether the budget left anything out."""
    chosen: list[Pick] = []
    ends: set[tuple[Source, int]] = set()
    misfits = 0
    for whole in best_first:
        if not budget or misfits == MISFITS:
            return _join_neighbours(chosen), True
        pick = whole._replace(context=0) if (whole.source, whole.start) in ends else whole
        if not chosen:
            context = pick.context if 2 * pick.context < budget else 0
            pick = pick._replace(end=min(pick.end, pick.start + budget - context), context=context)
        cost = pick.end - pick.start + pick.context
        misfits += cost > budget or pick.end < whole.end
        if cost <= budget:
            chosen.append(pick)
            ends.add((pick.source, pick.end))
            budget -= cost
    return _join_neighbours(chosen), misfits > 0


def _join_neighbours(best_first: list[Pick]) -> list[Pick]:
    """Passages that touch become one, which takes the rank of its best part."""
    runs: list[tuple[int, Pick]] = []
    for rank, pick in sorted(
        enumerate(best_first), key=lambda ranked: (ranked[1].source.material.id, ranked[1].start)
    ):
        if runs and runs[-1][1].source is pick.source and runs[-1][1].end == pick.start:
            runs[-1] = (min(rank, runs[-1][0]), runs[-1][1]._replace(end=pick.end))
        else:
            runs.append((rank, pick))
    return [pick for _, pick in sorted(runs, key=lambda run: run[0])]
