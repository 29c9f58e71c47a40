import zipfile

import pytest

from benchmarks.sample_pdf import pdf_of, picture, text_page
from tests.materials.parsing.files import (
    docx,
    gaps,
    paragraph,
    read,
    sections,
    zip_of,
)

pytestmark = pytest.mark.usefixtures("without_extras")


def nested(levels):
    return b"Innermost" if levels == 0 else zip_of({"inner": nested(levels - 1)})


def test_members_go_back_through_the_registry_and_keep_their_pages_and_gaps():
    members = {
        "../../lease.pdf": pdf_of(text_page("Rent"), picture(612, 792)),
        "tool": b"\x7fELF",
        "broken.pdf": b"%PDF-1.7",
        "empty.txt": b"",
        "__MACOSX/._tool": b"\0\5\x16\7",
    }
    outcome = read(zip_of(members))
    assert (1, "../../lease.pdf", "Rent") in sections(outcome)
    assert gaps(outcome) == [
        ("needs_ocr", "member 1 (application/pdf), page 2"),
        ("unsupported", "member 2 (application/x-executable)"),
        ("corrupt", "member 3 (application/pdf)"),
    ]


def test_member_names_alone_are_no_text():
    assert read(zip_of({"tool": b"\x7fELF"})).code == "no_text"


def test_a_member_with_a_wrong_checksum_costs_only_itself():
    data = zip_of({"a": "first text", "b": "second text"}, zipfile.ZIP_STORED).replace(b"first", b"FIRST")
    outcome = read(data)
    assert (outcome.text.endswith("second text"), gaps(outcome)) == (True, [("corrupt", "member 1")])


def test_an_archive_with_a_password_is_encrypted():
    data = bytearray(zip_of({"a": "text"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert read(bytes(data)).code == "encrypted"


@pytest.mark.parametrize(
    ("build", "limit", "limits", "named"),
    [
        (lambda count: zip_of({str(n): "x" for n in range(count)}), 1000, {}, "1,000 members"),
        (nested, 3, {}, "3 levels"),
        (
            lambda size: zip_of({"a": "x", "b": "x" * (size - 1)}),
            5000,
            {"archive_bytes": 5000},
            "5,000 bytes",
        ),
        (
            lambda count: zip_of({"z": zip_of({str(n): "x" for n in range(count - 1)})}),
            5,
            {"archive_members": 5},
            "5 members",
        ),
    ],
    ids=["members", "depth", "bytes", "members of all levels"],
)
def test_an_archive_is_read_at_each_limit_and_refused_just_past_it(build, limit, limits, named):
    assert read(build(limit), **limits).gaps == ()
    refusal = read(build(limit + 1), **limits)
    assert refusal.code == "too_large"
    assert named in refusal.message


def test_a_document_is_held_to_the_unpacked_limit_too():
    assert read(docx(paragraph("x" * 9000)), archive_bytes=9000).code == "too_large"


def test_a_member_that_understates_its_size_is_not_unpacked():
    data = bytearray(zip_of({"bomb": "x" * 1_000_000}))
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (10).to_bytes(4, "little")
    assert read(bytes(data), archive_bytes=100).code == "corrupt"
