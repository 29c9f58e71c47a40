"""Struck-out text. A PDF has no such style: it only draws a line through the letters."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from materials.parsing.pdf.geometry import Box
from materials.parsing.pdf.pieces import Run

# In ems above the baseline. An underline lies lower, and a bar over small letters higher.
LOWEST, HIGHEST = 0.17, 0.47
# In ems: a thicker line is a highlight, and one that reaches further past the text is a chart's or a frame's.
THICKEST = 0.3
OVERHANG = 1.5


def crossed(runs: list[Run], boxes: Iterable[Box]) -> Iterator[tuple[Run, list[tuple[float, float]]]]:
    """Each run that lines pass through, with their ends. The lines' `boxes` are turned as the runs are."""
    runs = sorted(runs, key=lambda run: run.baseline)
    baselines, largest = [run.baseline for run in runs], max(run.size for run in runs)
    ends: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
    for left, bottom, right, top in boxes:
        height, thickness = (bottom + top) / 2, top - bottom
        if right - left <= thickness:
            continue
        met = [
            n
            for n in range(
                bisect_left(baselines, height - HIGHEST * largest), bisect_right(baselines, height)
            )
            if LOWEST < (height - baselines[n]) / runs[n].size < HIGHEST
            and thickness < THICKEST * runs[n].size
            and left < runs[n].right
            and runs[n].left < right
        ]
        starts_there = any(runs[n].left - left < OVERHANG * runs[n].size for n in met)
        if starts_there and any(right - runs[n].right < OVERHANG * runs[n].size for n in met):
            for n in met:
                ends[n].append((left, right))
    return ((runs[n], lines) for n, lines in ends.items())
