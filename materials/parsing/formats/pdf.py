import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.members import read_embedded
from materials.parsing.outcomes import FailureCode, GapCode, password_protected
from materials.parsing.pdf import hyphens
from materials.parsing.pdf.annotations import Annotations
from materials.parsing.pictures import LOGO_NOTE, recognise
from materials.parsing.registry import BuiltIn, has_extra

if TYPE_CHECKING:
    from PIL.Image import Image
    from pypdfium2 import PdfDocument

    from materials.parsing.pdf.page import Page

LATE_START = re.compile(rb"%PDF-\d\.\d\s*[\r\n].{0,200}?\d+ \d+ obj", re.DOTALL)


def read(source: BinaryIO, draft: Draft) -> None:
    import pypdfium2 as pdfium
    import pypdfium2.raw as raw

    data = source.read()
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise password_protected() from error
        raise
    annotations = Annotations(data, draft)
    with document:
        pages = _surveyed(document, annotations, draft)
        makers = "".join(document.get_metadata_value(key) for key in ("Producer", "Creator"))
        texts = hyphens.mended([page.text for page in pages.values()], makers)
        shown = Counter(emblem for page in pages.values() for emblem in page.emblems)
        for (number, page), text in zip(pages.items(), texts, strict=True):
            with draft.part(f"page {number}"):
                shows_more = page.may_show_more or any(shown[emblem] == 1 for emblem in page.emblems)
                mended = replace(page, text=text, may_show_more=shows_more)
                _write_page(mended, number, partial(_render, document, number), draft)
                if page.has_annotations:
                    annotations.read_page(number)
        if document.get_formtype() != raw.FORMTYPE_NONE:
            with draft.part("form"):
                annotations.read_rest_of_form()
        for index in range(document.count_attachments()):
            with draft.part(where := f"attachment {index + 1}"):
                attachment = document.get_attachment(index)
                content_bytes = bytes(attachment.get_data())
                draft.job.count_unpacked(len(content_bytes))
                read_embedded(content_bytes, attachment.get_name(), draft, where)
    if b"%%EOF" not in data[-65536:]:
        draft.gap(GapCode.CORRUPT, "the end of the file")


def _surveyed(document: "PdfDocument", annotations: Annotations, draft: Draft) -> dict[int, "Page"]:
    """All pages before any is written, since the words of one show which hyphens of another are real."""
    from materials.parsing.pdf.page import PageContent

    pages, length = {}, 0
    for number in range(1, len(document) + 1):
        with draft.part(f"page {number}"), closing(document[number - 1]) as page:
            pages[number] = PageContent(
                page, has_layers_off=annotations.has_layers_off, has_time=draft.job.has_time_to_recognise
            ).summary()
            draft.job.check_length(length := length + len(pages[number].text))
    return pages


def _render(document: "PdfDocument", number: int, *, with_text: bool) -> "Image":
    from materials.parsing.pdf.page import render

    with closing(document[number - 1]) as page:
        return render(page, with_text=with_text)


def _write_page(page: "Page", number: int, render: Callable[..., "Image"], draft: Draft) -> None:
    where = f"page {number}"
    if page.is_garbled:
        if not has_extra("ocr") or not draft.job.has_time_to_recognise:
            draft.write(page.text, where, page=number)
        recognise(partial(render, with_text=True), draft, where, page=number)
    elif page.is_searchable_scan:
        draft.write_recognised(page.text, where, page=number)
    else:
        draft.write(page.text, where, page=number)
        if page.is_partly_garbled:
            draft.gap(GapCode.UNDECODABLE, where)
        if page.may_hide_text:
            draft.gap(GapCode.TIMEOUT, f"{where}, which text is covered")
        if page.has_chart:
            draft.gap(GapCode.UNSUPPORTED, f"{where}, drawn chart or diagram")
        if page.may_show_more:
            recognise(partial(render, with_text=False), draft, where, page=number)
        elif page.has_pictures:
            draft.note(LOGO_NOTE)
        elif not page.text and not page.has_annotations:
            draft.gap(FailureCode.NO_TEXT, where)
    draft.write(page.links, where, page=number)


def _starts_late(head: bytes) -> bool:
    """Readers accept a PDF behind up to 1 KiB of rubbish, such as a web server's warning."""
    is_binary = re.search(rb"[\x80-\xff]{3}", head)
    return bool(LATE_START.search(head[:1300]) and is_binary and b"Content-Type:" not in head[:1024])


PARSER = BuiltIn(
    "pdf", "3", read, [FileType("application/pdf", rb"\s*%PDF-\d"), FileType("application/pdf", _starts_late)]
)
