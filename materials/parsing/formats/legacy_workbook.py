"""XLS. calamine reads the cells; comments, text boxes and headers come from the records themselves."""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import olefile

from materials.parsing.draft import Draft
from materials.parsing.office import cells
from materials.parsing.outcomes import GapCode, password_protected

HEADER, FOOTER, PASSWORD, CONTINUE, OBJECT, TEXT_OBJECT, CHART_TEXT = (
    0x14,
    0x15,
    0x2F,
    0x3C,
    0x5D,
    0x1B6,
    0x100D,
)
PICTURE_OBJECT = b"\x15\x00\x12\x00\x08\x00"


def read(source: BinaryIO, draft: Draft) -> None:
    container = olefile.OleFileIO(source)
    is_current = container.exists("Workbook")
    stream = container.openstream("Workbook" if is_current else "Book").read()
    if any(kind == PASSWORD for kind, _ in _records(stream)):
        raise password_protected()
    with cells.opened(source) as workbook:
        for index in range(len(workbook.sheet_names)):
            with draft.part(f"sheet {index + 1}"):
                cells.write_sheet(workbook, index, draft, {})
    if not is_current:
        draft.gap(GapCode.UNSUPPORTED, "comments, headers and drawings")
        return
    with draft.part(label := "comments, headers and drawings"):
        if remarks := "\n".join(filter(None, dict.fromkeys(remarks_in(stream)))):
            draft.write(f"[{label}]\n{remarks}", label)
    if any(kind == OBJECT and body.startswith(PICTURE_OBJECT) for kind, body in _records(stream)):
        draft.gap(GapCode.UNSUPPORTED, "pictures and embedded objects")


def remarks_in(stream: bytes) -> Iterator[str]:
    text, missing = "", 0
    for kind, body in _records(stream):
        if kind == TEXT_OBJECT:
            text, missing = "", int.from_bytes(body[10:12], "little")
        elif kind == CONTINUE and missing > 0:
            piece = _string(body)[:missing]
            text, missing = text + piece, missing - len(piece.encode("utf-16-le", "surrogatepass")) // 2
            if missing <= 0:
                yield text
        elif kind in {HEADER, FOOTER}:
            yield cells.header_text(_string(body[2:]))
        elif kind == CHART_TEXT:
            yield _string(body[3:])


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        yield kind, stream[position + 4 : position + 4 + size]
        position += 4 + size


def _string(data: bytes) -> str:
    """A flag for wide characters, then the characters."""
    return data[1:].decode("utf-16-le" if data[:1] == b"\x01" else "latin-1", "replace")
