from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.outcomes import GapCode
from materials.parsing.pictures import recognise
from materials.parsing.registry import has_extra


def read(source: BinaryIO, draft: Draft) -> None:
    if not has_extra("ocr"):
        draft.gap(GapCode.NEEDS_OCR, "page 1")
        return
    from materials.parsing.recognition import ocr

    for number, frame in enumerate(ocr.frames(source), 1):
        if not draft.job.has_time_to_recognise:
            draft.gap(GapCode.TIMEOUT, f"page {number} to the end")
            return
        recognise(frame.copy, draft, f"page {number}", page=number)
