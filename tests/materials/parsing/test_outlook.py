import datetime as dt
import struct
from types import SimpleNamespace

import compressed_rtf
import pytest
from doc2docx.cfb import ObjectType
from doc2docx.cfb.writer import write_compound_storage

from tests.materials.parsing.files import gaps, png, read

pytestmark = pytest.mark.usefixtures("without_extras")


def streams(folder, header, properties):
    listed, found = bytes(header), {folder.rstrip("/"): None} if folder else {}
    for key, value in properties.items():
        if isinstance(value, dt.datetime):
            since = value - dt.datetime(1601, 1, 1, tzinfo=dt.UTC)
            listed += struct.pack("<HH4xq", 0x40, key, since // dt.timedelta(microseconds=1) * 10)
        elif isinstance(value, int):
            listed += struct.pack("<HH4xq", 0xB if isinstance(value, bool) else 0x3, key, value)
        else:
            kind = {str: 0x1F, bytearray: 0x1E, bytes: 0x102}[type(value)]
            data = value.encode("utf-16-le") if isinstance(value, str) else bytes(value)
            listed += struct.pack("<HH4xQ", kind, key, len(data))
            found[f"{folder}__substg1.0_{key:04X}{kind:04X}"] = data
    return found | {f"{folder}__properties_version1.0": listed}


def message(body, more=None):
    def entry(data):
        kind = ObjectType.STORAGE if data is None else ObjectType.STREAM
        return SimpleNamespace(
            object_type=kind, clsid=bytes(16), state_bits=0, creation_time=0, modified_time=0
        )

    parts = streams("", 32, {0x37: "Grüße", 0xC1A: "Zoë", 0xC1F: "zoe@example.org", **body}) | (more or {})
    parts |= streams("__recip_version1.0_#00000000/", 8, {0x3001: "Bo"})
    return read(
        write_compound_storage(entry(None), tuple((path, entry(data), data) for path, data in parts.items()))
    )


@pytest.mark.parametrize(
    "body",
    [
        {0x1000: "Fee 40^2\r\n"},
        {0x1000: "Fee 402", 0x1013: b"<p>Fee 40<sup>2</sup>"},
        {0x1000: "Fee 402", 0x1009: compressed_rtf.compress(rb"{\rtf1 Fee 40{\super 2}}")},
    ],
    ids=["plain", "HTML", "RTF"],
)
def test_the_headers_and_the_richest_body_are_read(body):
    outcome = message(body)
    assert (outcome.text, outcome.gaps) == (
        "From: Zoë <zoe@example.org>\nTo: Bo\nSubject: Grüße\n\nFee 40^2",
        (),
    )


@pytest.mark.parametrize(
    ("stated", "codec", "words"),
    [
        ({0x3FFD: 1251, 0x3FDE: 28591}, "cp1251", "Счёт"),
        ({0x3FDE: 950, 0x3FF1: 1033}, "cp950", "測試"),
        ({0x3FDE: 50220}, "cp932", "請求書"),
        ({0x3FDE: 65001, 0x3FF1: 1031}, "cp1252", "Maß 5 €"),
        ({0x3FDE: 20127, 0x3FF1: 1045}, "cp1250", "Łódź"),
    ],
)
def test_a_message_and_its_attachments_are_read_in_its_own_code_page(stated, codec, words):
    narrow = bytearray(f"{words}\0", codec)
    attachment = streams("__attach_version1.0_#00000000/", 8, {0x3707: narrow, 0x3701: b"In the file"})
    outcome = message({0x37: narrow, 0x1000: narrow, **stated}, attachment)
    assert f"Subject: {words}\n\n{words}\n\n[attachment 1: {words}]" in outcome.text
    assert outcome.gaps == ()


def item(kind, named, tagged=None):
    entries = b"".join(struct.pack("<IHH", name, 6, index) for index, name in enumerate(named))
    names = {"__nameid_version1.0": None, "__nameid_version1.0/__substg1.0_00030102": entries}
    return message({0x1A: kind, **dict(enumerate(named.values(), 0x8000)), **(tagged or {})}, names)


LATE = dt.datetime(2025, 5, 3, 22, tzinfo=dt.UTC)


@pytest.mark.parametrize(
    ("kind", "named", "tagged", "fields"),
    [
        (
            "IPM.Appointment",
            {0x8208: "Room 4", 0x820D: LATE},
            {},
            ["Start: 2025-05-03 22:00:00+00:00", "Location: Room 4"],
        ),
        ("IPM.Task", {0x8105: LATE, 0x8101: 1}, {}, ["Due date: 2025-05-04", "Status: in progress"]),
        (
            "IPM.Contact",
            {0x8083: "bo@example.org"},
            {0x3A1C: "0123"},
            ["Mobile phone: 0123", "Email: bo@example.org"],
        ),
    ],
)
def test_appointments_tasks_and_contacts_give_their_fields(kind, named, tagged, fields):
    outcome = item(kind, named, tagged)
    assert (set(fields) - set(outcome.text.splitlines()), outcome.gaps) == (set(), ())


def test_an_all_day_appointment_has_its_own_day_and_no_tasks_defaults():
    text = item("IPM.Appointment", {0x820D: LATE, 0x8215: True, 0x8101: 0}).text
    assert ("Start: 2025-05-04" in text.splitlines(), "Status" in text) == (True, False)


def test_what_an_item_does_not_put_in_words_is_a_gap():
    assert gaps(item("IPM.Appointment", {0x8216: b"pattern"})) == [("unsupported", "message, how it repeats")]
    assert gaps(item("IPM.DistList", {0x8055: b"members"})) == [
        ("unsupported", "message, the fields of this kind of item")
    ]


def test_attached_files_and_messages_are_read_or_named():
    first, second, third = (f"__attach_version1.0_#0000000{number}/" for number in range(3))
    attachments = streams(first, 8, {0x3707: "a.txt", 0x3701: b"In the file"})
    attachments |= streams(second, 8, {0x3707: "scan.png", 0x3701: png(600, 400)})
    attachments |= streams(third, 8, {0x3001: "Earlier"})
    attachments |= streams(f"{third}__substg1.0_3701000D/", 24, {0x1000: "Forwarded words"})
    outcome = message({0x1000: "See attached."}, attachments)
    assert "[attachment 1: a.txt]\n\nIn the file" in outcome.text
    assert outcome.text.endswith("[attachment 3: Earlier]\n\nForwarded words")
    assert gaps(outcome) == [("needs_ocr", "attachment 2 (image/png), page 1")]
