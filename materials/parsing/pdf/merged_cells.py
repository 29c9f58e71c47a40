"""A ruled table's merged cells. Where a rule between two rows stops at a cell, that cell belongs to both."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from materials.parsing.pdf.geometry import NEAR, Box
from materials.parsing.pdf.pieces import Run
from materials.parsing.pdf.rules import Rule, Rules


def repeated(runs: list[Run], rules: Rules) -> list[Run]:
    """With the one line of each merged cell on each of its rows."""
    for (left, bottom, right, top), cuts in _merged(rules.across, rules.down).items():
        own = [run for run in runs if bottom < run.baseline < top and left < _middle(run) < right]
        if not own or any(abs(run.baseline - own[0].baseline) > 0.6 * own[0].size for run in own):
            continue
        rest, copies = [run for run in runs if run not in own], []
        start, end = min(cut.start for cut in cuts), max(cut.end for cut in cuts)
        for low, high in pairwise(sorted({bottom, top, *(cut.at for cut in cuts)})):
            row = [run for run in rest if low < run.baseline < high and start < _middle(run) < end]
            if row:
                rise = max(row, key=lambda run: (round(run.size), run.baseline)).baseline - own[0].baseline
                # Drawn just before its row, or the copies would pass for the lines of one cell.
                order = min(run.order for run in row) - 1
                copies += [replace(run, baseline=run.baseline + rise, order=order) for run in own]
        runs = rest + (copies or own)
    return runs


def _middle(run: Run) -> float:
    return (run.left + run.right) / 2


def _merged(across: list[Rule], down: list[Rule]) -> dict[Box, list[Rule]]:
    """Each closed cell that a rule stops at, with those rules."""
    cells: defaultdict[Box, list[Rule]] = defaultdict(list)
    for cut in across:
        walls = [wall for wall in down if wall.start + NEAR < cut.at < wall.end - NEAR]
        for one, other in pairwise(walls):
            if min(abs(cut.start - other.at), abs(cut.end - one.at)) > NEAR:
                continue
            floors = [rule.at for rule in across if rule.start < (one.at + other.at) / 2 < rule.end]
            below, above = [at for at in floors if at <= cut.at], [at for at in floors if at >= cut.at]
            if below and above and below[-1] < above[0] and _line_up(one, other):
                cells[Box(one.at, below[-1], other.at, above[0])].append(cut)
    return cells


def _line_up(one: Rule, other: Rule) -> bool:
    """Not so the margin between a table and the frame of its page, whose walls are of other lengths."""
    return abs(one.start - other.start) <= NEAR or abs(one.end - other.end) <= NEAR
