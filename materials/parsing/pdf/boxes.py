"""Boxes side by side, which are read one by one. A table's ruled or shaded columns are no such boxes."""

from collections.abc import Iterator

from materials.parsing.pdf.columns import MAX_DEPTH, Rows
from materials.parsing.pdf.geometry import NEAR, Box
from materials.parsing.pdf.pieces import NUMERIC, is_right_to_left

MOST_BOXES = 60


def regions(rows: Rows, frames: list[Box], panels: list[Box], depth: int = 0) -> Iterator[Rows]:
    """The parts in reading order. `frames` are outlined, and `panels` are filled."""
    if depth < MAX_DEPTH and any(len(row) > 1 for row in rows):
        least = 2 * min(row[0].size for row in rows)
        start, end = min(row[0].left for row in rows), max(row[-1].right for row in rows)
        tall = sorted(
            {
                box
                for box in frames + panels
                if box.height > least and not box.left <= start <= end <= box.right
            },
            key=lambda box: (-box.area, box),
        )
        filled = {box: own for box in tall[:MOST_BOXES] if len(own := _within(rows, box)) > 1}
        for box in filled:
            if _stands_alone(box, filled, rows, is_outlined=box in frames):
                for part in _cut(rows, box):
                    yield from regions(part, frames, panels, depth + 1)
                return
    if rows:
        yield rows


def _within(rows: Rows, box: Box) -> Rows:
    level = (row for row in rows if box.bottom < row[0].baseline < box.top)
    return list(filter(None, ([piece for piece in row if box.holds(piece.box)] for row in level)))


def _stands_alone(box: Box, filled: dict[Box, Rows], rows: Rows, *, is_outlined: bool) -> bool:
    level = [piece for row in rows for piece in row if box.bottom < piece.baseline < box.top]
    beside = [piece for piece in level if not box.holds(piece.box)]
    if not beside:
        return False
    others = [one for one in filled if not one.meets(box, -NEAR) and any(one.holds(p.box) for p in beside)]
    touching = [one for one in others if one.meets(box, 2 * NEAR)]
    if all(any(one.holds(piece.box) for one in others) for piece in beside):
        is_alone = _is_table if touching else _has_labels
        return all(is_alone(filled[one]) for one in [box, *others])
    is_walled_in = any(min(abs(box.left - p.cell.right), abs(box.right - p.cell.left)) < NEAR for p in beside)
    return is_outlined and not is_walled_in and _is_table(filled[box])


def _has_labels(rows: Rows) -> bool:
    """Rows of bare figures take their meaning from what stands beside them."""
    return sum(not all(NUMERIC.fullmatch(piece.text) for piece in row) for row in rows) > len(rows) / 2


def _is_table(rows: Rows) -> bool:
    return _has_labels(rows) and sum(len(row) > 1 for row in rows) >= max(2, len(rows) / 2)


def _cut(rows: Rows, box: Box) -> list[Rows]:
    """What comes before the box, the box, and what comes after."""
    is_reversed = is_right_to_left("".join(piece.text for row in rows for piece in row))
    parts: list[Rows] = [[], [], []]
    for row in rows:
        for part in parts:
            part.append([])
        for piece in row:
            is_level = box.bottom < piece.baseline < box.top
            is_before = (piece.left < box.left) != is_reversed if is_level else piece.baseline >= box.top
            parts[1 if box.holds(piece.box) else 0 if is_before else 2][-1].append(piece)
    return [list(filter(None, part)) for part in parts]
