"""Boxes that are drawn for ticking, read as `☑` and `☐`."""

from collections.abc import Iterator

from materials.parsing.pdf.geometry import NEAR, Box
from materials.parsing.pdf.pieces import Run
from materials.parsing.pdf.shapes import Kind, Shape

# In points. A smaller one is a bullet.
SMALLEST, LARGEST = 5.5, 20
MOST_SHAPES = 1000
# At least four curves, of three steps each.
CIRCLE_BENDS = 12


def read(
    shapes: list[Shape], frames: list[Box], runs: list[Run], annotated: list[Box]
) -> Iterator[tuple[Box, Run]]:
    """A run for each box on a line of text. One under an annotation, which has its state, gets none."""
    small = [
        one
        for one in shapes
        if one.kind is not Kind.LINE and max(one.box.width, one.box.height) < 2 * LARGEST
    ]
    small = small[:MOST_SHAPES]
    squares = [
        one
        for one in small
        if _is_square(one.box) and (one.kind is Kind.RECTANGLE or one.bends >= CIRCLE_BENDS)
    ]
    outlines = [one.box for one in squares if one.is_outlined and not one.is_coloured]
    outlines += filter(_is_square, frames)
    # A solid square is a bullet or a legend's key, unless it stands among empty ones of its size.
    solid = [
        one.box
        for one in squares
        if one.is_coloured and any(abs(one.box.width - box.width) < 1.5 for box in outlines)
    ]
    done = list(annotated)
    for box in [*outlines, *solid]:
        if any(other.meets(box) for other in done):
            continue
        done.append(box)
        # Boxes in a row that touch are for writing in, and one that holds a character speaks for itself.
        if any(box.meets(other, 1) and not box.holds(other) for other in outlines):
            continue
        line = [run for run in runs if box.bottom - run.size / 2 < run.baseline < box.top - NEAR]
        if not line or any(box.holds(run.box) for run in line):
            continue
        following = [run for run in line if 0 < run.left - box.left < box.width + 2 * run.size]
        label = min(following or line, key=lambda run: abs(run.left - box.right))
        if box.height < 0.55 * label.size:
            continue  # A bullet before large text.
        marks = [one for one in small if box.holds(one.box) and (one.is_coloured or _is_stroke_in(one, box))]
        # It reaches up to the words that follow, so that the two make one cell.
        right = max(box.right, label.left - label.size / 5) if following else box.right
        yield (
            box,
            Run(
                "☑ " if marks else "☐ ",
                box.left,
                right,
                label.baseline,
                label.size,
                label.order,
                label.line,
            ),
        )


def _is_square(box: Box) -> bool:
    return SMALLEST <= box.width <= LARGEST and abs(box.width - box.height) < 0.2 * box.width


def _is_stroke_in(shape: Shape, box: Box) -> bool:
    """A tick, half a cross or a picture of one, and not the box's own outline."""
    is_outline = shape.bends >= CIRCLE_BENDS and abs(shape.box.width - box.width) < 1.5
    return shape.kind is not Kind.RECTANGLE and not is_outline
