"""Plain text, Markdown, CSV, TSV and source code, kept as they are written."""

from typing import BinaryIO

from materials.parsing.decoding import decode
from materials.parsing.draft import Draft


def read(source: BinaryIO, draft: Draft) -> None:
    draft.write(decode(source.read(), draft))
