"""What calamine passes over in the records of an XLS file."""

import struct
from collections import defaultdict
from collections.abc import Iterator

from materials.parsing.office import cells, number_formats

FORMULA = 0x06
END_OF_SHEET = 0x0A
HEADER = 0x14
FOOTER = 0x15
PASSWORD = 0x2F
CONTINUE = 0x3C
OBJECT = 0x5D
SHEET = 0x85
PACKED_NUMBERS = 0xBD
STYLE = 0xE0
TEXT_OBJECT = 0x1B6
NUMBER = 0x203
PACKED_NUMBER = 0x27E
FORMAT = 0x41E
CHART_TEXT = 0x100D
START = 0x809
PICTURE_OBJECT = b"\x15\x00\x12\x00\x08\x00"
NOT_A_NUMBER = b"\xff\xff"


def is_encrypted(stream: bytes) -> bool:
    return any(kind == PASSWORD for kind, _ in _records(stream))


def has_pictures(stream: bytes) -> bool:
    return any(kind == OBJECT and body.startswith(PICTURE_OBJECT) for kind, body in _records(stream))


def remarks_in(stream: bytes) -> Iterator[str]:
    """Comments, text boxes, chart titles, headers and footers."""
    text, missing = "", 0
    for kind, body in _records(stream):
        if kind == TEXT_OBJECT:
            text, missing = "", _integer(body[10:12])
        elif kind == CONTINUE and missing > 0:
            piece = _string(body)[:missing]
            text, missing = text + piece, missing - len(piece.encode("utf-16-le", "surrogatepass")) // 2
            if missing <= 0:
                yield text
        elif kind in {HEADER, FOOTER}:
            yield cells.header_text(_string(body[2:]))
        elif kind == CHART_TEXT:
            yield _string(body[3:])


def corrections_by_sheet(stream: bytes) -> list[cells.Corrections]:
    defined, used, starts = {}, [], []
    for kind, body in _section(stream, 0):
        if kind == FORMAT:
            defined[_integer(body[:2])] = _string(body[4:])
        elif kind == STYLE:
            used.append(_integer(body[2:4]))
        elif kind == SHEET:
            starts.append(_integer(body[:4]))
    formats = number_formats.by_style(defined, used)
    return [_corrections(stream, start, formats) if formats else {} for start in starts]


def _corrections(stream: bytes, start: int, formats: dict[int, str]) -> cells.Corrections:
    corrections: cells.Corrections = defaultdict(dict)
    for kind, body in _section(stream, start):
        for column, (style, value) in enumerate(_numbers(kind, body), _integer(body[2:4])):
            if style in formats and (text := number_formats.formatted(value, formats[style])):
                corrections[_integer(body[:2])][column] = text
    return corrections


def _numbers(kind: int, body: bytes) -> Iterator[tuple[int, float]]:
    """The style and value of each number in a record, from its first column on."""
    if kind in {NUMBER, FORMULA} and len(body) >= 14 and body[12:14] != NOT_A_NUMBER:
        yield struct.unpack_from("<Hd", body, 4)
    elif kind in {PACKED_NUMBER, PACKED_NUMBERS}:
        for position in range(4, len(body) - 5, 6):
            # Two flags, then either an integer or the upper 30 bits of a double.
            style, packed = struct.unpack_from("<Hi", body, position)
            value = packed >> 2 if packed & 2 else struct.unpack("<d", struct.pack("<4xi", packed & ~3))[0]
            yield style, value / (100 if packed & 1 else 1)


def _section(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """One sheet's own records, without those of the charts nested in it."""
    depth = 0
    for kind, body in _records(stream, start):
        depth += (kind == START) - (kind == END_OF_SHEET)
        if depth < 1:
            return
        if depth == 1:
            yield kind, body


def _records(stream: bytes, position: int = 0) -> Iterator[tuple[int, bytes]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        yield kind, stream[position + 4 : position + 4 + size]
        position += 4 + size


def _integer(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _string(data: bytes) -> str:
    """A flag for wide characters, then the characters."""
    return data[1:].decode("utf-16-le" if data[:1] == b"\x01" else "latin-1", "replace")
