"""Text with its place on the page. Distances are in points, and heights grow upwards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

from materials.parsing import marks
from materials.parsing.pdf.geometry import Box

# In ems: a wider gap than this parts cells or columns, and a narrower one than that parts nothing.
CELL_GAP = 0.8
WORD_GAP = 0.15
TIGHT_CELL_GAP = 0.35
# In ems: a line of prose is at least this long.
PROSE_WIDTH = 10
MAX_PARTS = 6
# In points: text on the two sides of a rule is at least this far apart, unless it merely runs over the rule.
RULE_GAP = 0.3
NUMERIC = re.compile(r"\W*(\w{0,3}\W*\d[\d\W]*\w{0,3}\W*)?")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]")
LIST_LABEL = re.compile(r"[•▪●○◦■□☐☑☒✓✔✗➢–*·o-]|\(?(\d{1,2}|[a-z]|[ivx]{1,4})[.)]")


class Cell(NamedTuple):
    """The nearest rules around some text. A side without one is infinitely far."""

    left: float = -inf
    right: float = inf
    # From the rule below to the one above, as far as both reach.
    row: Box = Box(0, -inf, 0, inf)


UNRULED = Cell()


@dataclass(slots=True)
class Placed:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    # Its turn in the drawing.
    order: int

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - 0.2 * self.size, self.right, self.baseline + 0.8 * self.size)


@dataclass(slots=True)
class Run(Placed):
    """Characters of one size on one baseline, with no wide gap or rule among them."""

    # Which of PDFium's lines it is on, and which of its characters it holds.
    line: int
    start: int = 0
    end: int = 0
    marks: tuple[str, ...] = ()
    cell: Cell = UNRULED


@dataclass(slots=True)
class Piece(Placed):
    """Runs that stand together on a line: a line of prose, or of a table's cell."""

    cell: Cell
    # Where it may be two cells set close together.
    parts: tuple["Piece", ...] = ()
    # Where it stands for a cell of several lines.
    lines: tuple["Piece", ...] = ()

    @property
    def is_wide(self) -> bool:
        return self.right - self.left >= PROSE_WIDTH * self.size


def rows_of(runs: list[Run]) -> list[list[Piece]]:
    """From top to bottom, each from left to right."""
    _join_drop_caps(runs)
    rows: list[list[Run]] = []
    main = None
    for run in sorted(runs, key=lambda run: -run.baseline):
        if main is None or not _share_a_line(main, run):
            rows.append([])
            main = run
        rows[-1].append(run)
        if run.size > main.size * 1.1:
            main = run
    return [_pieces(row) for row in rows]


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text)) / 2


def share_on_lines_of(some: Sequence[Placed], others: Sequence[Placed]) -> float:
    """How many of the first have a baseline that one of the others has too."""
    baselines = {round(2 * one.baseline) + near for one in others for near in (-1, 0, 1)}
    return sum(round(2 * one.baseline) in baselines for one in some) / len(some)


def _share_a_line(one: Run, other: Run) -> bool:
    small, large = (one.size, other.size) if one.size < other.size else (other.size, one.size)
    return abs(one.baseline - other.baseline) <= min(0.55 * large, 0.9 * small) - 0.15 * small * (
        small == large
    )


def _join_drop_caps(runs: list[Run]) -> None:
    """A tall first letter stands on a later line than the word that it begins."""
    for cap in (run for run in runs if run.size > 16 and len(run.text.strip()) == 1 and run.text.isupper()):
        beside = [
            run
            for run in runs
            if run.size * 1.8 < cap.size
            and -run.size < run.left - cap.right < 1.5 * run.size
            and -0.2 * run.size < run.baseline - cap.baseline < 0.75 * cap.size
        ]
        first = max(beside, key=lambda run: run.baseline, default=None)
        if first and first.baseline - cap.baseline > first.size / 2 and first.text.lstrip()[:1].isalpha():
            cap.text, cap.right, cap.baseline, cap.size = (
                cap.text.strip(),
                first.left,
                first.baseline,
                first.size,
            )
            cap.order, cap.line = first.order - 1, -1


def _pieces(row: list[Run]) -> list[Piece]:
    groups: list[list[Run]] = []
    right = 0.0
    for run in sorted(row, key=lambda run: run.left):
        if not groups or _is_apart(groups[-1], run, run.left - right, is_first=len(groups) == 1):
            groups.append([])
            right = run.right
        groups[-1].append(run)
        right = max(right, run.right)
    return [_with_parts(group) for group in groups]


def _with_parts(runs: list[Run]) -> Piece:
    piece = _piece(runs)
    if len(runs) == 1:
        return piece
    cuts = [n for n in range(1, len(runs)) if runs[n].left - runs[n - 1].right > TIGHT_CELL_GAP * piece.size]
    if 0 < len(cuts) <= MAX_PARTS:
        piece.parts = tuple(_piece(runs[start:end]) for start, end in pairwise([0, *cuts, len(runs)]))
    return piece


def _is_apart(group: list[Run], run: Run, gap: float, *, is_first: bool) -> bool:
    last = group[-1]
    size = max(last.size, run.size)
    if gap > 2.5 * size:
        return True
    is_walled_off = run.cell.left != last.cell.left and gap > RULE_GAP
    is_stacked = gap < -size and run.size == group[0].size and abs(run.baseline - last.baseline) > size / 10
    if is_walled_off or is_stacked:
        return True
    if gap <= CELL_GAP * size:
        # Close cells or columns, each drawn whole before the other.
        is_drawn_apart = abs(run.order - last.order) > 1 and run.line != last.line and last.line >= 0
        return is_drawn_apart and gap > 0.25 * size
    is_label = len(group) == 1 and LIST_LABEL.fullmatch(last.text.strip())
    return not (is_label and run.order == last.order + 1 and (is_first or last.text.strip() not in "-–o*"))


def _piece(runs: list[Run]) -> Piece:
    if len(runs) == 1:
        (run,) = runs
        text = marks.spelled_out(run.text).strip()
        return Piece(text, run.left, run.right, run.baseline, run.size, run.order, run.cell)
    main = max(runs, key=lambda run: run.size * len(run.text) ** 0.1)
    left, right = runs[0].left, max(run.right for run in runs)
    if RIGHT_TO_LEFT.search("".join(run.text for run in runs)):
        text = _right_to_left(runs, main)
    else:
        text, end = "", left
        for run in runs:
            is_spaced = run.left - end > WORD_GAP * main.size and not text.endswith(" ")
            text += " " * (is_spaced and not run.text.startswith(" ")) + _raised_or_lowered(run, main)
            end = max(end, run.right)
    text = marks.spelled_out(text).strip()
    return Piece(text, left, right, main.baseline, main.size, min(run.order for run in runs), main.cell)


def _right_to_left(runs: list[Run], main: Run) -> str:
    """PDFium has put each of its lines into reading order, with its spaces."""
    lines: dict[int, list[Run]] = {}
    for run in reversed(runs) if is_right_to_left("".join(run.text for run in runs)) else runs:
        lines.setdefault(run.line, []).append(run)
    ordered = (sorted(line, key=lambda run: (run.order, run.start)) for line in lines.values())
    return " ".join("".join(_raised_or_lowered(run, main) for run in line) for line in ordered)


def _raised_or_lowered(run: Run, main: Run) -> str:
    rise = (run.baseline - main.baseline) / main.size
    if -0.1 < rise < 0.18:
        return run.text
    words = run.text.strip()
    return run.text.replace(words, marks.marked(words, marks.RAISED if rise > 0 else marks.LOWERED), 1)
