"""Reading order: columns of prose one after the other, and everything else from top to bottom."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from materials.parsing.pdf.pieces import NUMERIC, Piece, is_right_to_left, share_on_lines_of

Rows = list[list[Piece]]

GUTTERS_TRIED = 5
MAX_DEPTH = 12
SIDEBAR_LINES = 5
# Columns this long, each drawn whole, are read so even where no sentence runs on, as in an index.
LIST_LINES = 8
# In ems, between baselines: more than this parts one block of the page from the next.
BLOCK_GAP = 2.6
# In ems: rules further apart than this frame a page or a passage, and no row of a table.
ROW_HEIGHT = 8


def regions(rows: Rows, depth: int = 0) -> Iterator[Rows]:
    """The parts of a page in reading order. Within each, rows are read across."""
    for gutter in _gutters(rows) if depth < MAX_DEPTH else ():
        blocks = [(block, *_sides(block, gutter)) for block in _blocks(rows, gutter)]
        verdicts = [not _crosses(block[0], gutter) and _are_columns(*sides) for block, *sides in blocks]
        around: list[Rows] = [[], *(block for block, _, _ in blocks), []]
        for index, (_, _, right) in enumerate(blocks):
            neighbours = [*around[index][-1:], *around[index + 2][:1]]
            verdicts[index] = verdicts[index] and not _is_cut_short(right, neighbours, gutter)
        if not any(verdicts):
            continue
        rest: Rows = []
        for (block, left, right), are_columns in zip(blocks, verdicts, strict=True):
            if not are_columns:
                rest += block
                continue
            is_reversed = is_right_to_left("".join(piece.text for piece in _flat(block)))
            for part in (rest, right, left) if is_reversed else (rest, left, right):
                yield from regions(part, depth + 1)
            rest = []
        yield from regions(rest, depth + 1)
        return
    if rows:
        yield rows


def _flat(rows: Rows) -> list[Piece]:
    return [piece for row in rows for piece in row]


def _gutters(rows: Rows) -> list[float]:
    """Just left of the edges where most lines start, or just right of those where most prose ends."""
    pieces = _flat(rows)
    if not any(piece.is_wide for piece in pieces):
        return []
    first_end, last_start = min(piece.right for piece in pieces), max(piece.left for piece in pieces)
    starts = Counter(round(piece.left / 2) * 2 - 3 for piece in pieces if piece.is_wide)
    ends = Counter(round(piece.right / 2) * 2 + 3 for piece in pieces if piece.is_wide)
    others = Counter(round(piece.left / 2) * 2 - 3 for piece in pieces if not piece.is_wide)
    gutters: list[float] = []
    for edges in (starts, ends, others):
        inner = [x for x, count in edges.most_common() if count > 1 and first_end < x < last_start]
        gutters += inner[:GUTTERS_TRIED]
    return sorted(gutters, key=lambda gutter: sum(_crosses(row, gutter) for row in rows))[: 2 * GUTTERS_TRIED]


def _crosses(row: list[Piece], gutter: float) -> bool:
    if any(piece.left < gutter < piece.right or _is_ruled_across(piece, gutter) for piece in row):
        return True
    # So does a table's row, which is drawn across in one go.
    is_of_cells = len(row) > 2 and (
        any(NUMERIC.fullmatch(one.text) for one in row) or not any(one.is_wide for one in row)
    )
    return is_of_cells and any(
        one.right <= gutter <= after.left
        and 0 < after.order - one.order <= 2
        and not (one.is_wide and after.is_wide)
        for one, after in pairwise(row)
    )


def _is_ruled_across(piece: Piece, gutter: float) -> bool:
    """Whether it stands in a table's row whose rules pass over the gutter."""
    row = piece.cell.row
    return row.left + piece.size < gutter < row.right - piece.size and row.height < ROW_HEIGHT * piece.size


def _is_cut_short(right: Rows, neighbours: Rows, gutter: float) -> bool:
    """The right side goes on in a row that crosses this gutter, so the real one lies elsewhere."""
    edge = min(row[0].left for row in right)
    return any(_crosses(row, gutter) and abs(one.left - edge) < 2 for row in neighbours for one in row[1:])


def _sides(rows: Rows, gutter: float) -> tuple[Rows, Rows]:
    left = ([piece for piece in row if piece.left < gutter] for row in rows)
    right = ([piece for piece in row if piece.left >= gutter] for row in rows)
    return list(filter(None, left)), list(filter(None, right))


def _blocks(rows: Rows, gutter: float) -> Iterator[Rows]:
    """A line across the gutter ends the columns. So does a blank band, unless they were drawn through it."""
    for _, stretch in groupby(rows, lambda row: _crosses(row, gutter)):
        bands: list[Rows] = []
        for row in stretch:
            above = bands[-1][-1][0] if bands else None
            if above is None or above.baseline - row[0].baseline > BLOCK_GAP * max(above.size, row[0].size):
                bands.append([])
            bands[-1].append(row)
        block = bands[0]
        for band in bands[1:]:
            if _is_drawn_through(block, band, gutter):
                block += band
            else:
                yield block
                block = band
        yield block


def _is_drawn_through(above: Rows, below: Rows, gutter: float) -> bool:
    """Whether each side goes on below just where its drawing left off above."""
    uppers, lowers = (
        [[one.order for one in _flat(side)] for side in _sides(rows, gutter)] for rows in (above, below)
    )
    if not all(uppers):
        return False
    for upper, lower, other in zip(uppers, lowers, reversed(uppers), strict=True):
        if lower and (min(lower) < max(upper) or max(upper) < min(other) < min(lower)):
            return False
    return max(uppers[0]) < min(uppers[1]) or max(uppers[1]) < min(uppers[0])


def _are_columns(left: Rows, right: Rows) -> bool:
    if min(len(left), len(right)) < 2:
        return False
    sides = _flat(left), _flat(right)
    if _are_one_table(left, right) or _are_one_table(right, left):
        return False
    drawn = sorted(((piece, side) for side in (0, 1) for piece in sides[side]), key=lambda one: one[0].order)
    turns = [[piece for piece, _ in turn] for _, turn in groupby(drawn, lambda one: one[1])]
    if sum(_is_wrapped_row(*pair) for pair in pairwise(turns)) > 1:
        return False
    if len(turns) > 4 and len(turns) > min(len(left), len(right)):
        # Drawn row by row, as a table is. Only the words can tell.
        return all(_flows(side) and sum(one.is_wide for one in side) >= 0.65 * len(side) for side in sides)
    if all(map(_is_prose, sides)) and (any(map(_flows, sides)) or min(len(left), len(right)) >= LIST_LINES):
        return True
    # A sidebar's lines keep to no rows with the text beside it, and labels do with their values.
    baselines = {round(row[0].baseline) + near for row in right for near in (-1, 0, 1)}
    aligned = sum(round(row[0].baseline) in baselines for row in left)
    fewer = min(len(left), len(right))
    is_ragged = aligned < fewer / 2 and fewer >= SIDEBAR_LINES and len(turns) <= 3
    return is_ragged and any(_is_prose(side) for side in sides)


def _are_one_table(one: Rows, other: Rows) -> bool:
    """Most rows of one side hold figures in cells, and those go on in cells of the other."""
    figures = [row[0] for row in one if len(row) > 1 and any(NUMERIC.fullmatch(cell.text) for cell in row)]
    cells = [row[0] for row in other if len(row) > 1]
    return len(figures) > max(2, len(one) / 2) and share_on_lines_of(figures, cells) > 0.8


def _is_wrapped_row(first: list[Piece], second: list[Piece]) -> bool:
    """Two cells of a table's row, drawn one after the other, of which one has several lines."""
    # Lines above the table can come in the same turn as its first cell.
    first = [piece for piece in first if piece.baseline < second[0].baseline + piece.size] or first
    is_tall = any(abs(cell[0].baseline - cell[-1].baseline) > cell[0].size for cell in (first, second))
    tops, bottoms = (first[end].baseline - second[end].baseline for end in (0, -1))
    return is_tall and min(abs(tops), abs(tops + bottoms) / 2) < first[0].size / 2


def _is_prose(side: list[Piece]) -> bool:
    return sum(len(piece.text) for piece in side if piece.is_wide) >= sum(len(one.text) for one in side) / 2


def _flows(side: list[Piece]) -> bool:
    """Sentences run on from full lines, where a table's cells each start anew."""
    wide = [piece for piece in side if piece.is_wide]
    if not wide or len(side) < 2:
        return False
    running = sum(
        above.is_wide
        and below.text[:1].isalpha()
        and not below.text[0].isupper()
        and _is_full(above, below, wide)
        for above, below in pairwise(side)
    )
    return running >= max(1, 0.3 * len(wide))


def _is_full(line: Piece, following: Piece, wide: list[Piece]) -> bool:
    """A script without capitals shows that a line runs on only by filling it."""
    if following.text[0].islower():
        return True
    widths = sorted(piece.right - piece.left for piece in wide[:50])
    return len(wide) > 3 and abs(line.right - line.left - widths[len(widths) * 3 // 4]) < 1.5 * line.size
