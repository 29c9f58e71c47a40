from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.pictures import recognise_file


def read(source: BinaryIO, draft: Draft) -> None:
    recognise_file(source, draft)
