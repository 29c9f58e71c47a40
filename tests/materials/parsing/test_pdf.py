from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

from benchmarks.sample_pdf import pdf_of, picture, text_page
from tests.materials.parsing.files import (
    gaps,
    read,
    sections,
)

pytestmark = pytest.mark.usefixtures("without_extras")

SCAN = picture(612, 792)


def edited(change):
    writer, file = PdfWriter(clone_from=BytesIO(pdf_of(text_page("Lease")))), BytesIO()
    change(writer)
    writer.write(file)
    return file.getvalue()


def test_each_page_is_a_section():
    outcome = read(pdf_of(text_page("One", "more"), text_page("Two")))
    assert sections(outcome) == [(1, "page 1", "One\nmore"), (2, "page 2", "Two")]
    assert outcome.gaps == ()


def test_a_page_with_more_shapes_than_are_looked_at_is_a_gap():
    crowded = text_page("Plan") + b" 50 50 m 60 50 l S" * 20_001
    assert gaps(read(pdf_of(crowded))) == [("unsupported", "page 1, drawn chart or diagram")]


def test_a_scan_fails_as_needing_ocr():
    assert read(pdf_of(SCAN)).code == "needs_ocr"


@pytest.mark.parametrize(
    "middle",
    [
        SCAN,
        SCAN + text_page("Page 1"),
        text_page("Figure") + picture(300, 40),
        text_page("Tiled") + b"".join(picture(60, 60, 60 * x, 60 * y) for x in range(8) for y in range(8)),
        text_page("Outlines") + (b"0 0 m " + b"1 2 3 4 5 6 c 6 5 4 3 2 1 c " * 3 + b"f ") * 40,
    ],
    ids=["scan", "scan with a page number", "sizeable image", "scan in tiles", "letters as outlines"],
)
def test_a_page_that_shows_more_than_its_text_is_a_gap(middle):
    assert gaps(read(pdf_of(text_page("One"), middle, text_page("Three")))) == [("needs_ocr", "page 2")]


def test_a_blank_page_is_named():
    assert gaps(read(pdf_of(text_page("One"), b""))) == [("no_text", "page 2")]


def test_a_logo_is_not_a_gap():
    assert read(pdf_of(text_page("Letter") + picture(120, 50))).gaps == ()


def test_a_scan_that_a_scanner_made_searchable_is_read_and_marked_as_recognised():
    outcome = read(
        pdf_of(SCAN + b"3 Tr " + text_page(*(f"Line {n} of the scanned letter" for n in range(10))))
    )
    assert (outcome.gaps, outcome.recognised) == ((), True)


def test_glyphs_without_a_meaning_are_a_gap():
    glyphs = b"BT /F1 11 Tf 50 100 Td (" + rb"\1\3\4\5\6\7" * 6 + b") Tj ET"
    assert gaps(read(pdf_of(text_page(*["Readable words here"] * 9) + glyphs))) == [("undecodable", "page 1")]


def test_words_broken_at_a_line_end_are_joined_and_real_hyphens_kept():
    page = text_page("The agree-", "ment is well-known, a well-", "known Anglo-", "Saxon one")
    assert read(pdf_of(page)).text == "The agreement is well-known, a well-known Anglo-Saxon one"


def test_comments_form_values_and_attachments_are_read():
    def change(writer):
        field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx")}
        field |= {"/T": TextStringObject("Tenant"), "/V": TextStringObject("Zoë")}
        widget = writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in field.items()}))
        fields = DictionaryObject({NameObject("/Fields"): ArrayObject([widget.indirect_reference])})
        writer.root_object[NameObject("/AcroForm")] = fields
        writer.add_annotation(0, FreeText(text="Ask about pets", rect=(0, 0, 99, 99)))
        writer.add_attachment("terms.txt", b"No smoking")

    outcome = read(edited(change))
    expected = ["Lease", "Tenant: Zoë", "[comment] Ask about pets", "[attachment 1: terms.txt]", "No smoking"]
    assert (outcome.text.split("\n\n"), outcome.gaps) == (expected, ())


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_password_is_reported_as_encrypted(algorithm):
    assert read(edited(lambda writer: writer.encrypt("secret", algorithm=algorithm))).code == "encrypted"


def test_a_file_that_only_restricts_editing_is_read():
    assert read(edited(lambda writer: writer.encrypt("", "owner", algorithm="AES-256"))).text == "Lease"


def test_a_truncated_file_is_corrupt():
    assert read(pdf_of(text_page("One"), text_page("Two"))[:500]).code == "corrupt"
