from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.office.parts import Parts, Place
from materials.parsing.registry import BuiltIn


def read(source: BinaryIO, draft: Draft) -> None:
    parts = Parts(source, draft, "ppt/presentation.xml")
    for number, (_, slide) in enumerate(parts.listed("sldId"), 1):
        with draft.part(label := f"slide {number}"):
            parts.read(slide, label, Place(f"{label}, ", number))


PARSER = BuiltIn(
    "slides",
    "3",
    read,
    [
        FileType(
            "application/vnd.openxmlformats-officedocument.presentationml.presentation",
            zip_members=(rb"ppt/presentation\.xml",),
        )
    ],
)
