"""Drawn charts and diagrams. What they show is a gap, and their labels are kept out of other text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from materials.parsing.pdf.geometry import NEAR, Box, clusters, union
from materials.parsing.pdf.pieces import PROSE_WIDTH, Run, share_on_lines_of
from materials.parsing.pdf.rules import Rules
from materials.parsing.pdf.shapes import Kind, Shape
from materials.parsing.pictures import BAR_SHAPE, is_decoration

MOST_CURVES = 2000
# Text covers more of a table or a paragraph than this, and less of a chart.
TEXT_SHARE = 0.16
# A chart's frame is at most this many times the area of what is plotted.
FRAME_RATIO = 12
FEWEST_BARS, FEWEST_DOTS, FEWEST_BENDS, FEWEST_LABELS = 3, 6, 3, 3
TICK = re.compile(r"[$€£¥]?([-−]?\d[\d,. ]{0,20}?) ?[%kKMB€]?")
# In points.
DOT_SIZE = 10
LINE_HEIGHT = 16
# In ems: a label stands no further than this from its axis, or from another label.
LABEL_REACH = 2


def find(shapes: list[Shape], rules: Rules, runs: list[Run], page: Box) -> list[Box]:
    """The area of each, with its labels."""
    # What runs off the page is ornament.
    shapes = [one for one in shapes if one.kind is not Kind.LINE and page.encloses(one.box, -NEAR)]
    areas = []
    for plot in clusters([*_curves(shapes), *_bars(shapes, runs), *_dots(shapes), *_axes(rules, runs)], NEAR):
        if _is_sparse(plot, runs):
            frames = [*rules.frames, *(one.box for one in shapes if one.kind is Kind.RECTANGLE)]
            area = _framed(_with_grid(plot, rules), frames, runs)
            if not is_decoration((area.width, area.height)) or _has_figures(area, runs):
                areas.append(_with_labels(_with_scale_below(area, runs), plot, runs))
    return clusters(areas, -NEAR)


def labels(area: Box, runs: list[Run]) -> list[Run]:
    """None where they keep to the rows of the text beside them, as the figures of a table with bars do."""
    own, rest = [run for run in runs if area.holds(run.box)], [run for run in runs if not area.holds(run.box)]
    return own if len(own) >= FEWEST_LABELS and share_on_lines_of(own, rest) < 0.75 else []


def _curves(shapes: list[Shape]) -> Iterator[Box]:
    """Lines that wander, and areas of several colours, such as a pie's. One colour alone is lettering."""
    curves = [one for one in shapes if one.bends][:MOST_CURVES]
    for box in clusters((one.box for one in curves), 2 * NEAR):
        if max(box.width, box.height) > 3 * DOT_SIZE:
            own = [one for one in curves if box.holds(one.box)]
            strokes = sum(one.bends for one in own if one.fill is None)
            is_banner = box.width > BAR_SHAPE * box.height
            if strokes >= FEWEST_BENDS or (len({one.fill for one in own if one.fill}) > 1 and not is_banner):
                yield box


def _bars(shapes: list[Shape], runs: list[Run]) -> Iterator[Box]:
    """Rectangles of one thickness and several lengths that stand on one line."""
    rows: defaultdict[tuple[bool, int, int], list[Box]] = defaultdict(list)
    for one in shapes:
        if one.kind is Kind.RECTANGLE and one.is_coloured:
            rows[True, round(one.box.bottom), round(one.box.width)].append(one.box)
            if one.fill != (0, 0, 0) or one.box.height > LINE_HEIGHT:  # Not words that were blacked out.
                rows[False, round(one.box.left), round(one.box.height)].append(one.box)
    for (is_upright, _, _), bars in rows.items():
        if len({round(bar.height if is_upright else bar.width) for bar in bars}) >= FEWEST_BARS:
            bare = [bar for bar in bars if _is_sparse(bar, runs)]
            # Shaded cells lie within or against each other, with text in each.
            if len(clusters(bare, -1)) >= FEWEST_BARS:
                yield union(bare)


def _dots(shapes: list[Shape]) -> Iterator[Box]:
    """Marks of one size that keep to no rows or columns, as bullets and boxes do."""
    sizes: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
    for one in shapes:
        if max(one.box.width, one.box.height) < DOT_SIZE:
            sizes[round(one.box.width), round(one.box.height)].append(one.box)
    for dots in sizes.values():
        places = min(len({round(dot.left) for dot in dots}), len({round(dot.top) for dot in dots}))
        if places >= max(FEWEST_DOTS, min(0.6 * len(dots), 50)):
            yield union(dots)


def _axes(rules: Rules, runs: list[Run]) -> Iterator[Box]:
    """Whatever is plotted: figures that rise in even steps, to the left of where a level line starts."""
    scales: defaultdict[int, list[tuple[float, int, Run]]] = defaultdict(list)
    last_start = max((rule.start for rule in rules.across), default=0)
    for run in runs:
        if run.right < last_start and (tick := TICK.fullmatch(run.text.strip())):
            scales[round(run.right / 2)].append((run.baseline, _figure_of(tick), run))
    for scale in scales.values():
        scale.sort(key=lambda tick: tick[0])
        steps = [(above[1] - below[1], below[2]) for below, above in pairwise(scale)]
        for rise, even in groupby(steps, lambda step: step[0]):
            ticks = [run for _, run in even]
            if rise > 0 and len(ticks) >= FEWEST_LABELS:
                lowest, step = ticks[0], ticks[1].baseline - ticks[0].baseline
                yield from (
                    Box(start, at, end, ticks[-1].baseline + step)
                    for at, start, end in rules.across
                    if 0 < start - lowest.right < LABEL_REACH * lowest.size < end - start
                    and -step < at - lowest.baseline < lowest.size
                )


def _is_sparse(area: Box, runs: list[Run]) -> bool:
    return sum(run.box.area for run in runs if area.holds(run.box)) < TEXT_SHARE * area.area


def _has_figures(area: Box, runs: list[Run]) -> bool:
    """Which tells a small chart from a logo."""
    near = [run for run in runs if area.meets(run.box, run.size) and run.text.strip(" %.,").isdecimal()]
    return len(near) >= FEWEST_LABELS


def _with_grid(plot: Box, rules: Rules) -> Box:
    """With the level lines that pass behind it, and the others of their length."""
    ends = {
        (round(start), round(end))
        for at, start, end in rules.across
        if plot.meets(Box(start, at, end, at), NEAR) and plot.width - NEAR < end - start < 2 * plot.width
    }
    grid = [Box(start, at, end, at) for at, start, end in rules.across if (round(start), round(end)) in ends]
    return (
        union([plot, *(line for line in grid if plot.meets(line, plot.width / 4))]) if len(grid) > 2 else plot
    )


def _with_scale_below(area: Box, runs: list[Run]) -> Box:
    """Level bars have their scale underneath, and it runs on past the longest of them."""
    rows: defaultdict[int, list[tuple[float, int, Box]]] = defaultdict(list)
    for run in runs:
        tick = TICK.fullmatch(run.text.strip())
        if tick and 0 < area.bottom - run.baseline < 2 * LABEL_REACH * run.size:
            rows[round(run.baseline)].append((run.left, _figure_of(tick), run.box))
    for ticks in rows.values():
        ticks.sort(key=lambda tick: tick[0])
        steps = {right[1] - left[1] for left, right in pairwise(ticks)}
        if len(ticks) >= FEWEST_LABELS and len(steps) == 1 and ticks[0][1] == 0:
            return union([area, *(box for _, _, box in ticks)])
    return area


def _figure_of(tick: re.Match[str]) -> int:
    return int(re.sub("[,. ]", "", tick[1]).replace("−", "-"))


def _framed(plot: Box, frames: list[Box], runs: list[Run]) -> Box:
    """The largest frame around it that holds no more than a chart's text."""
    fitting = [
        one for one in frames if one.holds(plot) and plot.area / 2 < one.area < FRAME_RATIO * plot.area
    ]
    area = plot
    for frame in sorted(fitting, key=lambda one: one.area):
        if _is_sparse(frame, runs) and sum(_is_prose(run) and frame.holds(run.box) for run in runs) <= 3:
            area = union([area, frame])
    return area


def _with_labels(area: Box, plot: Box, runs: list[Run]) -> Box:
    if any(area.holds(run.box) and run.right < plot.left for run in runs):
        return area  # The frame holds the axis' labels, so it is the chart's own.
    # A table's cell is drawn just after its neighbour, which lies beyond the chart's reach.
    beyond = {
        (run.order, round(run.baseline))
        for run in runs
        if not area.meets(run.box, 2 * LABEL_REACH * run.size)
    }
    loose = [
        run
        for run in runs
        if not _is_prose(run)
        and beyond.isdisjoint((run.order + step, round(run.baseline)) for step in (-1, 1))
    ]
    for reach in (LABEL_REACH, LABEL_REACH / 2):
        area = union([area, *(run.box for run in loose if area.meets(run.box, reach * run.size))])
    return area


def _is_prose(run: Run) -> bool:
    return run.right - run.left > PROSE_WIDTH * run.size
