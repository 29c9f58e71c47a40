import hashlib

import pytest

from benchmarks.sample_pdf import pdf_of, picture, text_page
from gateway.actions import sweeping
from tests.cast import stored_files, work

PDF = pdf_of(text_page("The lease ends in March."))


def test_an_upload_is_pending_until_a_worker_has_parsed_it(host, ann):
    source = {"source_uri": "https://example.com/a", "source_time": "2020-01-02T03:04:05Z"}
    material = ann.upload(b"Some text.", expect=202, **source)
    path = f"/materials/{material['id']}"

    assert material == material | source | {"status": "pending", "scope": "private", "lifetime": "session"}
    assert material["sha256"] == hashlib.sha256(b"Some text.").hexdigest()
    assert host.get(f"{path}/text", expect=409)["code"] == "parse_pending"
    work()
    assert (host.get(f"{path}/text")["text"], host.get(path)["extraction_version"]) == ("Some text.", 1)


@pytest.mark.parametrize(
    "name", ["a.txt", "REPORT.PDF", "plain", "../../x", "n" * 300 + ".doc", "契約書.pdf", 'a";b.html', "a\0b"]
)
def test_a_file_is_typed_by_its_content_and_its_name_is_only_a_label(host, ann, name):
    material = ann.upload(PDF, name=name, parse=False)
    original = host.send("get", f"/materials/{material['id']}/original")

    assert material["media_type"] == "application/pdf"
    assert b"".join(original.streaming_content) == PDF
    assert original["Content-Disposition"].startswith("attachment")
    assert original["Content-Type"] == "application/octet-stream"


@pytest.mark.parametrize(
    ("content", "fields", "status"),
    [
        (b"", {}, 422),
        (b"\x7fELF\x02\x01\x01" + bytes(500), {}, 415),
        (b"text", {"lifetime": "persistent"}, 422),
        (b"text", {"scope": "shared"}, 422),
        (b"text", {"source_time": "yesterday"}, 422),
        (b"text", {"replaces": "00000000-0000-0000-0000-000000000000"}, 404),
    ],
)
def test_a_refused_upload_leaves_nothing(host, ann, sql, content, fields, status):
    ann.upload(content, expect=status, **fields)

    assert (stored_files(), sql("SELECT id FROM core_storedfile")) == ([], [])


def test_a_page_without_text_is_a_gap_that_the_round_names(ann):
    material = ann.upload(pdf_of(text_page("First page."), picture(600, 780), text_page("Third page.")))
    opened = ann.round(material)

    assert (material["status"], material["gaps"]) == ("partial", [{"code": "needs_ocr", "where": "page 2"}])
    assert [(one["source"]["page"], one["text"].strip()) for one in opened["fragments"]] == [
        (1, "First page."),
        (3, "Third page."),
    ]
    assert (opened["complete"], opened["checks"][0]["code"]) == (False, "parse_partial")


def test_a_failure_is_never_empty_text(host, ann):
    material = ann.upload(b"%PDF-1.7\nnothing that a reader could use")
    opened = ann.round(material)

    assert (material["status"], material["failure"]["code"]) == ("failed", "corrupt")
    assert host.get(f"/materials/{material['id']}/text", expect=409)["code"] == "parse_failed"
    assert (opened["fragments"], [check["code"] for check in opened["checks"]]) == ([], ["parse_failed"])


def test_the_same_name_is_a_new_material_and_replaces_makes_it_a_new_version(host, ann, bob):
    first = ann.keep(ann.upload("Plan A", name="plan.txt"), "shared")
    again, second = (
        ann.upload("Plan B", name="plan.txt"),
        ann.upload("Plan C", name="plan.txt", replaces=first["id"]),
    )

    assert [one["version"] for one in (first, again, second)] == [1, 1, 2]
    assert (second["replaces"], second["publication"], second["scope"]) == (first["id"], "none", "private")
    assert [one["text"] for one in ann.round(include=["session", "profile"])["fragments"]] == [
        "Plan B",
        "Plan C",
    ]
    bob.upload("Mine now", replaces=first["id"], expect=404)


def test_a_repeated_upload_stores_one_file(ann):
    ids = {ann.upload("Once.", key="k", expect=202)["id"] for _ in range(2)}

    assert (len(ids), len(stored_files())) == (1, 1)
    ann.upload("Other.", key="k", expect=409)


def test_a_reparse_is_a_new_version_and_an_open_round_keeps_its_own(host, ann):
    material = ann.upload("Some text.")
    ann.round(material)
    host.post(f"/materials/{material['id']}/reparse", expect=202)
    work()

    assert ann.call("material.read", id=material["id"])["fragment"]["source"]["extraction_version"] == 1
    assert ann.round(material)["fragments"][0]["source"]["extraction_version"] == 2


def test_while_storage_is_down_an_upload_is_503_and_leaves_nothing(host, ann, sql, storage_down):
    with storage_down():
        assert ann.upload("Some text.", expect=503)["code"] == "storage_unavailable"
    sweeping.sweep()

    assert sql("SELECT id FROM materials_material UNION SELECT id FROM core_storedfile") == []


def test_the_parsers_are_listed(host):
    parsers = host.get("/parsers")["results"]

    assert "application/pdf" in [media_type for parser in parsers for media_type in parser["media_types"]]
    assert all(parser["name"] and parser["version"] for parser in parsers)
