from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.office.markup import Context
from materials.parsing.office.numbering import Numbering
from materials.parsing.office.parts import Parts, Place
from materials.parsing.office.styles import WordStyles
from materials.parsing.registry import BuiltIn


def read(source: BinaryIO, draft: Draft) -> None:
    parts = Parts(source, draft, "word/document.xml")
    with draft.part("styles and list numbers"):
        styles, definitions = (
            parts.package.xml(part) if (part := parts.target_of(parts.main, kind)) else None
            for kind in ("styles", "numbering")
        )
        named = WordStyles(styles)
        parts.context = Context(named, Numbering(definitions, named))
    parts.read(parts.main, "body", Place())


PARSER = BuiltIn(
    "word",
    "3",
    read,
    [
        FileType(
            "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            zip_members=(rb"word/document\d*\.xml",),
        )
    ],
)
