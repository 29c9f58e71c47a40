"""A page's text in reading order, as its rules, boxes and charts divide it."""

from collections.abc import Mapping, Sequence

from materials.parsing.pdf import boxes, charts, check_boxes, columns, merged_cells, rows
from materials.parsing.pdf.geometry import NEAR, Box
from materials.parsing.pdf.pieces import Run, rows_of
from materials.parsing.pdf.rules import Rules
from materials.parsing.pdf.shapes import Kind, Shape
from materials.parsing.pdf.text_layer import ROTATIONS, TextLayer


def read(layer: TextLayer, shapes: list[Shape], annotated: list[Box], page: Box) -> tuple[str, bool]:
    """The text that is shown, and whether the page draws a chart."""
    if not shapes or not layer.runs:
        return text_of(layer.runs), False
    direction = max(layer.runs, key=lambda one: _length(layer.runs[one]))
    if direction:
        turn = ROTATIONS[direction]
        shapes = [shape._replace(box=shape.box.turned(*turn)) for shape in shapes]
        annotated, page = [box.turned(*turn) for box in annotated], page.turned(*turn)
    rules = Rules(shapes)
    layer.part_at(direction, rules.walls)
    runs, labels = layer.runs[direction], []
    for area in (areas := charts.find(shapes, rules, runs, page)):
        if own := charts.labels(area, runs):
            runs = [run for run in runs if not area.holds(run.box)]
            labels.append(f"[labels of a drawing]\n{_in_order(own)}")
    if signs := dict(check_boxes.read(shapes, rules.frames, runs, annotated + areas)):
        runs = [*runs, *signs.values()]
        shapes = [one for one in shapes if not any(box.encloses(one.box, NEAR) for box in signs)]
        rules = Rules(shapes)
    runs = merged_cells.repeated(runs, rules)
    for run in runs if rules.across or rules.down else ():
        run.cell = rules.cell_of(run)
    rectangles = [shape for shape in shapes if shape.kind is Kind.RECTANGLE]
    frames = [*rules.frames, *(one.box for one in rectangles if one.is_outlined)]
    body = _in_order(runs, frames, [one.box for one in rectangles if one.is_coloured])
    turned = text_of({other: some for other, some in layer.runs.items() if other != direction})
    return "\n".join(filter(None, [body, *labels, turned])), bool(areas)


def text_of(runs: Mapping[int, list[Run]]) -> str:
    """The direction with the most text first, and then turned labels and watermarks."""
    return "\n".join(map(_in_order, sorted(runs.values(), key=_length, reverse=True)))


def _length(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _in_order(runs: list[Run], frames: Sequence[Box] = (), panels: Sequence[Box] = ()) -> str:
    parts = columns.regions(rows_of(runs))
    return "\n".join(
        rows.text_of(region) for part in parts for region in boxes.regions(part, [*frames], [*panels])
    )
