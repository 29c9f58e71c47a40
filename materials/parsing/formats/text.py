"""Plain text, Markdown, CSV, TSV and source code, kept as they are written."""

from typing import BinaryIO

from materials.parsing.decoding import decode
from materials.parsing.draft import Draft
from materials.parsing.file_types import TEXT, FileType
from materials.parsing.pictures import without_data_addresses
from materials.parsing.registry import BuiltIn


def read(source: BinaryIO, draft: Draft) -> None:
    draft.write(without_data_addresses(decode(source.read(), draft), draft))


PARSER = BuiltIn(
    "text",
    "2",
    read,
    [
        FileType(TEXT),
        FileType("text/markdown", suffixes=(".md", ".markdown")),
        FileType("text/csv", suffixes=(".csv",)),
        FileType("text/tab-separated-values", suffixes=(".tsv", ".tab")),
    ],
)
