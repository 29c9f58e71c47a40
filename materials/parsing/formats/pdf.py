from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from materials.parsing.draft import Draft
from materials.parsing.outcomes import GapCode, password_protected


def read(source: BinaryIO, draft: Draft) -> None:
    try:
        document = pdfium.PdfDocument(source.read())
    except pdfium.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise password_protected() from error
        raise
    for number, page in enumerate(document, 1):
        text = page.get_textpage().get_text_range()
        draft.write(text.replace("\r\n", "\n"), f"page {number}", page=number)
        if not text.strip() or any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
            draft.gap(GapCode.NEEDS_OCR, f"page {number}")
        page.close()
