"""A page's ruled lines, and the cells and frames that they make."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from materials.parsing.pdf.geometry import NEAR, Box, union
from materials.parsing.pdf.pieces import Cell, Run
from materials.parsing.pdf.shapes import Kind, Shape

# More rules than this in one direction are a drawing's hatching.
MAX_RULES = 400


class Rule(NamedTuple):
    """A horizontal line's height and its ends, or a vertical one's likewise."""

    at: float
    start: float
    end: float


OPEN_BELOW, OPEN_ABOVE = Rule(-inf, 0, 0), Rule(inf, 0, 0)


class Rules:
    """`across` runs from the bottom up, and `down` from left to right."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        across, down = [], []
        for shape in shapes:
            left, bottom, right, top = shape.box
            if shape.kind is Kind.RECTANGLE and shape.is_outlined:
                across += [Rule(bottom, left, right), Rule(top, left, right)]
                down += [Rule(left, bottom, top), Rule(right, bottom, top)]
            elif shape.kind is Kind.LINE and right - left > top - bottom:
                across.append(Rule((bottom + top) / 2, left, right))
            elif shape.kind is Kind.LINE:
                down.append(Rule((left + right) / 2, bottom, top))
        self.across, self.down = (
            joined if len(joined := list(_joined(pieces))) <= MAX_RULES else [] for pieces in (across, down)
        )
        self._bands = [_between(*pair) for pair in pairwise([OPEN_BELOW, *self.across, OPEN_ABOVE])]
        self._walls: dict[tuple[float, float], list[float]] = {}

    def walls(self, run: Run) -> list[float]:
        """Where upright rules cross a run's line, between the page's two open sides."""
        if (key := (run.baseline, run.size)) not in self._walls:
            low, high = run.baseline + 0.05 * run.size, run.baseline + 0.6 * run.size
            self._walls[key] = [
                -inf,
                *(at for at, start, end in self.down if start < low and high < end),
                inf,
            ]
        return self._walls[key]

    def cell_of(self, run: Run) -> Cell:
        x, walls = (run.left + run.right) / 2, self.walls(run)
        after = bisect(walls, x, 1, len(walls) - 1)
        above = bisect(self.across, (run.baseline + 0.5 * run.size,))
        # Most cells of a line lie between the same two rules, which are the nearest.
        row = self._bands[above]
        if not row.left < x < row.right:
            floor = next(
                (one for one in reversed(self.across[:above]) if one.start < x < one.end), OPEN_BELOW
            )
            row = _between(
                floor, next((one for one in self.across[above:] if one.start < x < one.end), OPEN_ABOVE)
            )
        return Cell(walls[after - 1], walls[after], row)

    @cached_property
    def frames(self) -> list[Box]:
        """The outline of each set of rules that meet: a box, a ruled table, or a chart's axes."""
        groups: list[set[Box]] = []
        for wall in self.down:
            group = {
                Box(start, at, end, at)
                for at, start, end in self.across
                if start - NEAR <= wall.at <= end + NEAR and wall.start - NEAR <= at <= wall.end + NEAR
            }
            if group:
                met = [one for one in groups if not group.isdisjoint(one)]
                groups = [one for one in groups if group.isdisjoint(one)]
                groups.append(group.union([Box(wall.at, wall.start, wall.at, wall.end)], *met))
        return list(map(union, groups))


def _between(floor: Rule, ceiling: Rule) -> Box:
    return Box(max(floor.start, ceiling.start), floor.at, min(floor.end, ceiling.end), ceiling.at)


def _joined(pieces: list[Rule]) -> Iterator[Rule]:
    """Many programs draw a rule cell by cell, or dash by dash."""
    lines: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not lines or piece.at - lines[-1][0].at > NEAR:
            lines.append([])
        lines[-1].append(piece)
    for line in lines:
        joined: list[Rule] = []
        for piece in sorted(line, key=lambda one: one.start):
            if not joined or piece.start > joined[-1].end + NEAR:
                joined.append(piece)
            elif piece.end > joined[-1].end:
                joined[-1] = Rule(joined[-1].at, joined[-1].start, piece.end)
        yield from sorted(rule for rule in joined if rule.end - rule.start > NEAR)
