"""A slide's shapes in the order that a viewer reads them, whatever order they were made in."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from materials.parsing import marks, tables

# In points. Boxes are drawn by hand, and overlap a little where their text does not.
SLACK = 4
# Where a shape is put that must come first or last, wherever it lies.
FAR = 1e9
GRID_ROWS = 3
MAX_GRID_CELLS = 10_000


@dataclass(frozen=True, slots=True)
class Shape:
    text: str
    left: float
    top: float
    width: float
    height: float


def text_of(shapes: list[Shape], slide_size: tuple[float, float] | None = None) -> str:
    """What is parked beside the slide comes last, as hidden."""
    shown: list[Shape] = []
    parked: list[Shape] = []
    for shape in (shape for shape in shapes if shape.text.strip()):
        (parked if slide_size and _is_outside(shape, *slide_size) else shown).append(shape)
    return "".join(map(_block, _blocks(shown))) + (marks.hidden(text_of(parked)) if parked else "")


def _is_outside(shape: Shape, width: float, height: float) -> bool:
    is_before = min(shape.left + shape.width, shape.top + shape.height) < 0
    return shape.left > -FAR and (is_before or shape.left >= width or shape.top >= height)


def _blocks(shapes: list[Shape]) -> list[list[Shape]]:
    """From top to bottom. Bands that share a gutter stay together, as headings do with the text below."""
    blocks: list[list[Shape]] = []
    for band in _bands(shapes):
        if blocks and (_is_cell_row(blocks[-1], band) or _shares_gutter(blocks[-1], band)):
            blocks[-1] += band
        else:
            blocks.append(band)
    return blocks


def _shares_gutter(above: list[Shape], band: list[Shape]) -> bool:
    """A table's columns end with it, and do not run on into a note below."""
    ends_table = _is_grid(above) and _rows_touch(above) and not _rows_touch(above + band)
    return not ends_table and len(_columns(above)) > 1 and len(_columns(above + band)) > 1


def _is_cell_row(above: list[Shape], band: list[Shape]) -> bool:
    """Old presentations store a table as boxes that touch."""
    bottom = max(shape.top + shape.height for shape in above)
    return len(band) > 1 and len(above) > 1 and abs(band[0].top - bottom) < 1


def _block(shapes: list[Shape]) -> str:
    if _is_grid(shapes):
        return _grid(shapes)
    if len(columns := _columns(shapes)) > 1:
        return "".join(map(text_of, columns))
    ordered = sorted(shapes, key=lambda shape: (round(shape.top / SLACK), shape.left))
    return "".join(shape.text.rstrip("\n") + "\n" for shape in ordered)


def _is_grid(shapes: list[Shape]) -> bool:
    tops, lefts = _edges([shape.top for shape in shapes]), _edges([shape.left for shape in shapes])
    cells = len(tops) * len(lefts)
    if min(len(tops), len(lefts)) < 2 or not 0.4 * cells <= len(shapes) <= cells <= MAX_GRID_CELLS:
        return False
    are_labels = all("\n" not in shape.text.strip() for shape in shapes) and len(shapes) > 0.7 * cells
    return _rows_touch(shapes) or (are_labels and len(tops) >= GRID_ROWS)


def _rows_touch(shapes: list[Shape]) -> bool:
    tops, ends = _edges([one.top for one in shapes]), {round(one.top + one.height) for one in shapes}
    return all(ends & {round(top) - 1, round(top), round(top) + 1} for top in tops[1:])


def _grid(shapes: list[Shape]) -> str:
    tops, lefts = _edges([shape.top for shape in shapes]), _edges([shape.left for shape in shapes])
    rows = [[""] * len(lefts) for _ in tops]
    for shape in shapes:
        first, end = (bisect_left(tops, y - SLACK) for y in (shape.top, shape.top + shape.height))
        column = bisect_left(lefts, shape.left - SLACK)
        for cells in rows[first : max(end, first + 1)]:
            cells[column] = f"{cells[column]}\n{shape.text}".strip("\n")
    return "".join(map(tables.row, rows))


def _edges(positions: list[float]) -> list[float]:
    edges: list[float] = []
    for position in sorted(positions):
        if not edges or position - SLACK > edges[-1]:
            edges.append(position)
    return edges


def _bands(shapes: list[Shape]) -> list[list[Shape]]:
    return _apart(shapes, lambda shape: (shape.top, shape.height))


def _columns(shapes: list[Shape]) -> list[list[Shape]]:
    return _apart(shapes, lambda shape: (shape.left, shape.width))


def _apart(shapes: list[Shape], extent: Callable[[Shape], tuple[float, float]]) -> list[list[Shape]]:
    groups: list[list[Shape]] = []
    end = 0.0
    for shape in sorted(shapes, key=extent):
        start, length = extent(shape)
        if not groups or start > end - SLACK:
            groups.append([])
            end = start
        groups[-1].append(shape)
        end = max(end, start + length)
    return groups
