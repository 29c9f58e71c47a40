"""How tables are written, the same for every format: a line for each row, and a tab between cells."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

LINE_END = re.compile(r"\r\n?|[\n\v]")
TABS = re.compile(r" *\t[\t ]*")
# People line up the entries of neighbouring cells with empty paragraphs. The space keeps one in its place.
BLANK_LINE = "\xa0\n"
# Cells this long lay out a page, so each is read to its end before the next begins.
LAYOUT_LENGTH = 500


def row(cells: Sequence[str]) -> str:
    """A cell's further lines follow in its column, since 2 above 150 would otherwise read as 2 150."""
    if "".join(cells).isprintable():
        lines = ["\t".join(map(str.strip, cells))]
    else:
        columns = [[TABS.sub(" | ", line.strip()) for line in LINE_END.split(cell)] for cell in cells]
        if max(map(len, cells)) > LAYOUT_LENGTH:
            for before, column in pairwise(one for one in columns if len(one) > 1):
                column[:0] = [""] * len(before)
        lines = list(map("\t".join, zip_longest(*columns, fillvalue="")))
    return "".join(f"{filled}\n" for line in lines if (filled := line.rstrip("\t")))


def framed(cell: str) -> str:
    """A single cell is a frame around paragraphs, not a row of data."""
    return "".join(f"{line}\n" for line in cell.split("\n") if line.strip())


def number(value: float) -> str:
    """To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 reads as 0.3."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
