"""A DOCX, XLSX or PPTX with a password. Which of them it is, is encrypted too."""

from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.outcomes import password_protected


def read(source: BinaryIO, draft: Draft) -> None:
    raise password_protected()
