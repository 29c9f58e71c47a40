"""What a page draws, as lines, rectangles and curves, however its paths were put together."""

import ctypes
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from materials.parsing.pdf import calls
from materials.parsing.pdf.geometry import NEAR, Box, around

Colour = tuple[int, int, int]
# A point, and whether a curve leads to it.
Point = tuple[float, float, bool]

WHITE = 250
# A longer path is taken for one curve.
MAX_SEGMENTS = 2000
# In points: a line that strays less than the first is straight, and a corner rounds within the second.
LEVEL = 0.6
CORNER = 16

# PDFium answers into these, each of four numbers of four bytes.
_COLOUR, _EDGES = (ctypes.c_uint * 4)(), (ctypes.c_float * 4)()
_TO_COLOUR, _TO_EDGES = ([ctypes.byref(answer, 4 * n) for n in range(4)] for answer in (_COLOUR, _EDGES))


class Kind(Enum):
    LINE = auto()
    RECTANGLE = auto()
    CURVE = auto()
    # A picture or a shading.
    OTHER = auto()


class Shape(NamedTuple):
    kind: Kind
    box: Box
    fill: Colour | None
    is_outlined: bool
    # Its turn in the painting.
    order: int
    # How many of its steps are slanted or curved.
    bends: int = 0
    # For a thick line: all that it may have painted over.
    painted: Box | None = None

    @property
    def is_coloured(self) -> bool:
        return self.fill is not None and min(self.fill) < WHITE


def placing(item: Any, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    """From an item's own coordinates to the page's. `outer` places the form that holds it, if one does."""
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    own = pdfium.PdfMatrix.from_raw(matrix)
    return own.multiply(outer) if outer else own


def is_filled(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return bool(calls.draw_mode(path, ctypes.byref(fill), ctypes.byref(stroke)) and fill.value)


def fill_of(item: Any) -> Colour:
    return (_COLOUR[0], _COLOUR[1], _COLOUR[2]) if calls.object_colour(item, *_TO_COLOUR) else (0, 0, 0)


def bounds_of(item: Any, matrix: pdfium.PdfMatrix | None) -> Box:
    box = Box(*_EDGES) if calls.bounds(item, *_TO_EDGES) else Box(0, 0, 0, 0)
    return Box(*matrix.on_rect(*box)) if matrix else box


def shapes_of(item: Any, matrix: pdfium.PdfMatrix | None, order: int) -> list[Shape]:
    box = bounds_of(item, matrix)
    if min(box.width, box.height) <= NEAR:
        return [Shape(Kind.LINE, box, None, True, order)]
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    if not calls.draw_mode(item, ctypes.byref(fill), ctypes.byref(stroke)):
        return [Shape(Kind.OTHER, box, None, False, order)]
    whole = Shape(Kind.CURVE, box, fill_of(item) if fill.value else None, bool(stroke.value), order)
    if (count := raw.FPDFPath_CountSegments(item)) > MAX_SEGMENTS:
        return [whole._replace(bends=count)]
    subpaths = _subpaths(item, count, placing(item, matrix))
    shapes = [shape for points in subpaths for shape in _classified(points, whole)]
    if len(shapes) == 1 and shapes[0].kind is Kind.LINE and stroke.value:  # It is thick, as a marker's.
        return [shapes[0]._replace(painted=box)]
    if len(shapes) == 2 and whole.fill and shapes[0].kind is shapes[1].kind is Kind.RECTANGLE:
        strays = [abs(outer - inner) for outer, inner in zip(shapes[0].box, shapes[1].box, strict=True)]
        if max(strays) <= NEAR:  # A border, filled between its two edges.
            return [shapes[0]._replace(fill=None, is_outlined=True)]
    return shapes


def _subpaths(path: Any, count: int, matrix: pdfium.PdfMatrix) -> list[list[Point]]:
    subpaths: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    to_point = ctypes.byref(x), ctypes.byref(y)
    for index in range(count):
        segment = ctypes.c_void_p(calls.segment(path, index))
        calls.segment_point(segment, *to_point)
        kind = calls.segment_kind(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not subpaths:
            subpaths.append([])
        subpaths[-1].append((*matrix.on_point(x.value, y.value), kind == raw.FPDF_SEGMENT_BEZIERTO))
    return subpaths


def _classified(points: list[Point], whole: Shape) -> Iterator[Shape]:
    box = around(point[:2] for point in points)
    if min(box.width, box.height) <= NEAR:
        yield Shape(Kind.LINE, box, None, True, whole.order)
        return
    steps = [(around((start[:2], end[:2])), end[2]) for start, end in pairwise(points)]
    bends = [step for step, is_curved in steps if is_curved or min(step.width, step.height) > LEVEL]
    sides = [step for step, _ in steps if max(step.width, step.height) > NEAR and step not in bends]
    is_closed = whole.fill is not None or points[0][:2] == points[-1][:2]
    corners_are_round = all(_is_in_corner(step, box) for step in bends)
    if is_closed and corners_are_round and 2 <= len(sides) <= 5 and (not bends or len(bends) >= 4):
        yield whole._replace(kind=Kind.RECTANGLE, box=box)
    elif bends or whole.fill:
        yield whole._replace(box=box, bends=len(bends))
    else:
        yield from (Shape(Kind.LINE, side, None, True, whole.order) for side in sides)


def _is_in_corner(step: Box, box: Box) -> bool:
    across, up = (
        min(step.right - box.left, box.right - step.left),
        min(step.top - box.bottom, box.top - step.bottom),
    )
    return max(across, up) <= max(CORNER, min(box.width, box.height) / 2.5)
