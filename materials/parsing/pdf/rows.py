"""A region's rows as text. Tables keep their columns, their empty cells, and each wrapped cell whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from math import isinf
from statistics import median

from materials.parsing import tables
from materials.parsing.pdf.columns import ROW_HEIGHT, Rows
from materials.parsing.pdf.hyphens import LINE_END_HYPHEN
from materials.parsing.pdf.pieces import NUMERIC, Piece, is_right_to_left

# In ems. Lines of one cell lie closer than the first, and rows of one table closer than the second.
WRAP_SPACING = 1.45
ROW_SPACING = 3.6
# In ems: justified text stretches a space no further.
STRETCHED_SPACE = 2.5
MAX_COLUMNS = 100
# In ems: the width of a character, where a page is laid out with spaces.
CHARACTER_WIDTH = 0.5


@dataclass(slots=True)
class Row:
    cells: list[Piece]
    top: float
    bottom: float


@dataclass(slots=True)
class Column:
    left: float
    right: float
    rows: set[int]
    # The upright rules on its two sides.
    walls: tuple[float, float]


def text_of(rows: Rows) -> str:
    if all(len(row) == 1 for row in rows):
        lines = [row[0].text for row in rows]
    else:
        lines = [line for block in _blocks(list(_whole_rows(_unstretched(rows)))) for line in _lines(block)]
    return "\n".join(lines)


def _unstretched(rows: Rows) -> Rows:
    """Join the words that justification has pulled apart. Cells, unlike words, line up with other rows'."""
    joined = []
    for index, row in enumerate(rows):
        gaps = [
            (one, after)
            for one, after in pairwise(row)
            if after.left - one.right < STRETCHED_SPACE * one.size and not _are_ruled_apart(one, after)
        ]
        is_prose = len(gaps) == len(row) - 1 > 0 and not any(NUMERIC.fullmatch(one.text) for one in row[1:])
        if is_prose and (
            any(_is_as_long(other, row) for other in rows[max(index - 2, 0) : index + 3])
            or not any(
                _parts_like(one, gaps) for one in rows[max(index - 3, 0) : index + 4] if one is not row
            )
        ):
            ordered = reversed(row) if is_right_to_left("".join(one.text for one in row)) else row
            row = [replace(row[0], text=" ".join(one.text for one in ordered), right=row[-1].right, parts=())]
        joined.append(row)
    return joined


def _are_ruled_apart(one: Piece, after: Piece) -> bool:
    """As two cells of a row are, and not as a word in a frame is from its sentence."""
    return one.cell.left != after.cell.left and one.cell.row.bottom == after.cell.row.bottom


def _is_as_long(line: list[Piece], row: list[Piece]) -> bool:
    return len(line) == 1 and abs(line[0].left - row[0].left) + abs(line[0].right - row[-1].right) < 2


def _parts_like(row: list[Piece], gaps: list[tuple[Piece, Piece]]) -> bool:
    shared = (
        any(max(one.right, own.right) < min(after.left, own_after.left) for own, own_after in pairwise(row))
        or any(abs(own.left - after.left) < 0.5 for own in row)
        for one, after in gaps
    )
    return sum(shared) > len(gaps) / 2


def _whole_rows(rows: Rows) -> Iterator[Row]:
    """Where a row's cells have several lines, each cell is put together before the row is."""
    cells = _cells(rows)
    band: Rows = []
    for row in rows:
        goes_on = band and any(
            cells[id(piece)][-1].baseline < row[0].baseline + row[0].size / 2
            for line in band[-3:]
            for piece in line
        )
        if band and not goes_on:
            yield from _band(band, cells)
            band = []
        band.append(row)
    yield from _band(band, cells)


def _cells(rows: Rows) -> dict[int, list[Piece]]:
    """By a piece's `id`, the lines of its cell or paragraph: drawn in turn, each just below the last."""
    cells: dict[int, list[Piece]] = {}
    cell: list[Piece] = []
    for piece in sorted((piece for row in rows for piece in row), key=lambda piece: piece.order):
        if not (cell and _wraps(cell[-1], piece)):
            cell = []
        cell.append(piece)
        cells[id(piece)] = cell
    return cells


def _wraps(above: Piece, below: Piece) -> bool:
    if above.cell.row.top != below.cell.row.top:
        return False  # A rule lies between them.
    if not 0.7 * above.size < above.baseline - below.baseline < WRAP_SPACING * above.size:
        return False
    is_indented = (
        abs(below.left - above.left) < 2 * above.size
        and not below.text[:1].isupper()
        and above.left < below.right
    )
    return (_line_up(above, below) or is_indented) and not (
        NUMERIC.fullmatch(above.text) and NUMERIC.fullmatch(below.text)
    )


def _line_up(above: Piece, below: Piece) -> bool:
    """At their left, at their right, or in their middle."""
    left, right = below.left - above.left, below.right - above.right
    return min(abs(left), abs(right), abs(left + right) / 2) < above.size / 4


def _band(band: Rows, cells: dict[int, list[Piece]]) -> Iterator[Row]:
    whole = list({id(cells[id(piece)]): cells[id(piece)] for row in band for piece in row}.values())
    joined = sorted(map(_joined, whole), key=lambda cell: cell.left)
    is_complete = sum(map(len, whole)) == sum(map(len, band))
    are_side_by_side = all(one.right < after.left for one, after in pairwise(joined))
    if len(band) > 1 and len(whole) > 1 and is_complete and are_side_by_side and _are_one_row(whole):
        yield Row(joined, band[0][0].baseline, band[-1][0].baseline)
        return
    # A paragraph beside a table or a figure is read whole, and then the rest.
    paragraphs = [cell for cell in whole if is_complete and len(cell) > 2 and _is_paragraph(cell)]
    taken = {id(piece) for cell in paragraphs for piece in cell}
    rest = ([piece for piece in row if id(piece) not in taken] for row in band)
    for row in [*([piece] for cell in paragraphs for piece in cell), *filter(None, rest)]:
        yield Row(row, row[0].baseline, row[0].baseline)


def _are_one_row(cells: list[list[Piece]]) -> bool:
    """Not so a table drawn column by column, nor the lines that stand above a table's first cell."""
    if any(cell[1].text[:1].islower() and len(cell) < 3 for cell in cells if len(cell) > 1):
        return True
    runs_on = any(piece.text[:1].islower() for cell in cells for piece in cell[1:])
    tops, middles = (
        [one[0].baseline for one in cells],
        [(one[0].baseline + one[-1].baseline) / 2 for one in cells],
    )
    is_level = min(max(tops) - min(tops), max(middles) - min(middles)) < 0.6 * cells[0][0].size
    return is_level and (runs_on or len({len(cell) for cell in cells}) > 1)


def _is_paragraph(cell: list[Piece]) -> bool:
    running = sum(above.is_wide and not below.text[:1].isupper() for above, below in pairwise(cell))
    return running >= len(cell) / 2


def _joined(cell: list[Piece]) -> Piece:
    if len(cell) == 1:
        return cell[0]
    left, right = min(one.left for one in cell), max(one.right for one in cell)
    return replace(cell[0], parts=(), lines=tuple(cell), left=left, right=right)


def _unwrapped(cell: Piece, room: float) -> str:
    """A cell's lines stay lines, except where one ran on for want of `room`. Figures never run on."""
    text = cell.text
    for above, below in pairwise(cell.lines):
        word = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 1) / (len(below.text) or 1)
        runs_on = below.text.lstrip("0123456789.,% ")[:1].islower() or above.right - above.left + word > room
        if above.text.endswith(LINE_END_HYPHEN):
            text += below.text
        elif runs_on and not (above.text[-1:].isdigit() and below.text[:1].isdigit()):
            text += f" {below.text}"
        else:
            text += f"\n{below.text}"
    return text


def _room(cell: Piece, columns: list[Column]) -> float:
    """How long a line of the cell could be, at the least."""
    places = _under(columns, cell)
    left = min([cell.left, *(columns[n].left for n in places)])
    right = max([cell.right, *(columns[n].right for n in places)])
    limit = min([cell.cell.right, *(column.left for column in columns if column.left > right)])
    return (right if isinf(limit) else max(right, limit - 2 * cell.size)) - left


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Tables, and between them single lines. A table can hold a row of one cell, such as a subheading."""
    block: list[Row] = []
    for row in rows:
        if block and not _belongs(row, block):
            yield block
            block = []
        block.append(row)
    yield block


def _belongs(row: Row, block: list[Row]) -> bool:
    head, size = block[0].cells, row.cells[0].size
    if len(head) == 1:
        return False
    fullest = max((one.cells for one in block[-20:]), key=len)
    distance = (block[-1].bottom - row.top) / size
    has_left_rules = not isinf(head[0].cell.right) and all(map(isinf, row.cells[0].cell[:2]))
    if not 0 < distance < ROW_HEIGHT:
        return False
    if distance > ROW_SPACING or has_left_rules:
        in_step = sum(any(_line_up(cell, one) for one in fullest) for cell in row.cells)
        return in_step > max(1, len(row.cells) / 2)
    spanned = sum(cell.left < row.cells[0].right and row.cells[0].left < cell.right for cell in fullest)
    return len(row.cells) > 1 or spanned <= 1


def _lines(block: list[Row]) -> list[str]:
    columns = _columns(block) if len(block) > 1 else []
    is_reversed = is_right_to_left("".join(cell.text for row in block for cell in row.cells))
    if not is_reversed and _is_in_doubt(block, columns):
        return _as_it_looks(block)
    lines = []
    for row in block:
        texts: list[str] = []
        for cell in (part for whole in row.cells for part in _parted(whole, columns)):
            places = _under(columns, cell)
            text = _unwrapped(cell, _room(cell, columns)) if cell.lines else cell.text
            # The word after a cell's last one belongs to another cell.
            if len(row.cells) > 1 and text.endswith(LINE_END_HYPHEN):
                text = f"{text[:-1]}-"
            texts += [""] * (places[0] - len(texts) if places else 0) + [text]
        if is_reversed:
            texts = [""] * (len(columns) - len(texts)) + texts[::-1]
        lines.append(tables.row(texts).removesuffix("\n"))
    return lines


def _is_in_doubt(block: list[Row], columns: list[Column]) -> bool:
    """Text that is scattered makes far more columns than any of its rows has cells."""
    return len(columns) > 1.5 * max(len(row.cells) for row in block) + 1


def _as_it_looks(block: list[Row]) -> list[str]:
    """With spaces in place of tabs, which would claim a table. Two pieces are at least three apart."""
    cells = [cell for row in block for cell in row.cells]
    margin, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
    step = max(CHARACTER_WIDTH * median(cell.size for cell in cells), (right - margin) / (2 * MAX_COLUMNS))
    lines = []
    for row in block:
        for pieces in zip_longest(*(cell.lines or (cell,) for cell in row.cells)):
            line = ""
            for piece in filter(None, pieces):
                line = (line and f"{line}   ").ljust(round((piece.left - margin) / step)) + piece.text
            lines.append(line.replace(LINE_END_HYPHEN, "-"))
    return lines


def _parted(cell: Piece, columns: list[Column]) -> tuple[Piece, ...]:
    """Cells set close together look like one, until each part proves to have a column of its own."""
    if not cell.parts:
        return (cell,)
    homes = [_under(columns, part) for part in cell.parts]
    is_several = all(len(home) == 1 for home in homes) and len({home[0] for home in homes}) == len(homes)
    return cell.parts if is_several else (cell,)


def _under(columns: list[Column], cell: Piece) -> list[int]:
    """The numbers of the columns that a cell touches."""
    left, right = cell.left, cell.right
    return [n for n, column in enumerate(columns) if left <= column.right and column.left <= right]


def _columns(block: list[Row]) -> list[Column]:
    """The fullest rows set the columns. A cell across several changes none."""
    columns: list[Column] = []
    for number, row in sorted(enumerate(block), key=lambda one: -len(one[1].cells)):
        for cell in row.cells:
            touched = _under(columns, cell)
            if not touched and len(columns) < MAX_COLUMNS:
                columns.append(Column(cell.left, cell.right, {number}, cell.cell[:2]))
            elif len(touched) == 1 and number not in (column := columns[touched[0]]).rows:
                column.left, column.right = min(column.left, cell.left), max(column.right, cell.right)
                column.rows.add(number)
    return _under_their_headings(sorted(columns, key=lambda column: column.left))


def _are_one(one: Column, after: Column, columns: list[Column]) -> bool:
    """One holds only the other's heading, and comes first or shares a ruled column with it alone."""
    heading, body = sorted((one.rows, after.rows), key=min)
    return max(heading) < min(body) and (
        one.rows == {0}
        or any(
            [other for other in columns if left < other.left < right] == [one, after]
            for left, right in (one.walls, after.walls)
            if not isinf(right - left)
        )
    )


def _under_their_headings(columns: list[Column]) -> list[Column]:
    """Figures set to the right can miss a heading set to the left, and still be its column."""
    merged: list[Column] = []
    for column in columns:
        if merged and _are_one(merged[-1], column, columns):
            merged[-1].right = column.right
            merged[-1].rows |= column.rows
        else:
            merged.append(column)
    for before, column in list(pairwise(merged)):
        if column.rows == {0} and 0 not in before.rows and before is not merged[0]:
            before.right = column.right
            merged.remove(column)
    return merged
