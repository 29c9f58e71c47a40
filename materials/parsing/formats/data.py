"""JSON and XML, kept as written, except that escaped letters become letters so that search finds them.

A notebook is JSON too, and is read as it is shown.
"""

import re
from typing import BinaryIO

from materials.parsing import notebooks
from materials.parsing.decoding import decode
from materials.parsing.draft import Draft
from materials.parsing.file_types import XML, FileType
from materials.parsing.pictures import without_data_addresses
from materials.parsing.registry import BuiltIn

JSON_ESCAPE = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
XML_ESCAPE = re.compile(r"&#(?:x([0-9a-fA-F]{2,5})|([0-9]{3,6}));")


def read(source: BinaryIO, draft: Draft) -> None:
    text = decode(source.read(), draft)
    if (cells := notebooks.cells_of(text)) is not None:
        notebooks.read_cells(cells, draft)
        return
    if text.lstrip().startswith("<"):
        readable = XML_ESCAPE.sub(_xml_character, text)
    else:
        readable = JSON_ESCAPE.sub(_json_characters, text)
    if readable != text:
        draft.note("Escaped characters outside ASCII were written out.")
    draft.write(without_data_addresses(readable, draft))


def _json_characters(escape: re.Match[str]) -> str:
    if escape[0] == "\\\\":
        return escape[0]
    return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "surrogatepass")


def _xml_character(escape: re.Match[str]) -> str:
    number = int(escape[1], 16) if escape[1] else int(escape[2])
    return chr(number) if number > 127 else escape[0]


PARSER = BuiltIn(
    "data",
    "3",
    read,
    [
        FileType("application/json", suffixes=(".json", ".jsonl", ".ndjson", ".ipynb")),
        FileType(XML, suffixes=(".xml", ".svg")),
    ],
)
