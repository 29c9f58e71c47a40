import gzip
import json
import re
from importlib import import_module
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import resolve, reverse

from core.database.tenancy import in_tenant
from materials.models import Extraction, Material, Publication, Scope
from materials.parsing.decoding import codec_named
from tests.cast import work
from tests.materials.parsing.files import zip_of

PROSE = "Die Miete für die Wohnung beträgt 950 Euro. Größere Schäden müssen gemeldet werden."
PAGES = zip_of({"Index/Document.iwa": b""})


def codes(opened):
    return [check["code"] for check in opened["checks"]]


def test_a_doubtful_guess_is_a_check_when_its_letters_are_delivered(host, ann):
    material = ann.upload("café".encode("cp1252"))

    assert host.get(f"/materials/{material['id']}")["guessed_encoding"] == "cp1252"
    (check,) = ann.round(material)["checks"]
    assert (check["code"], "`charset`" in check["message"]) == ("encoding_guessed", True)
    assert "encoding_guessed" not in codes(ann.round(material, budget=3))


def test_a_legacy_file_of_ordinary_length_reads_like_a_clean_one(ann):
    opened = ann.round(ann.upload(PROSE.encode("cp1252")))

    assert (opened["fragments"][0]["text"], opened["checks"]) == (PROSE, [])


def test_a_declared_charset_is_used_and_nothing_is_guessed(host, ann):
    material = ann.upload("да".encode("koi8-r"), charset="KOI8-R")
    opened = ann.round(material)

    assert (opened["fragments"][0]["text"], opened["checks"]) == ("да", [])
    assert host.get(f"/materials/{material['id']}")["guessed_encoding"] is None


@pytest.mark.parametrize("charset", ["klingon", "base64"])
def test_an_unknown_charset_is_refused(ann, charset):
    assert "charset" in ann.upload(b"text", charset=charset, expect=422)["detail"]


def test_a_pages_file_is_refused_with_how_to_export_it(ann):
    assert "Export To" in ann.upload(PAGES, expect=415)["detail"]


def test_a_gap_does_not_give_a_members_name_to_hosts_or_agents(host, ann):
    material = ann.upload(zip_of({"a.txt": "Text", "Passport.gz": gzip.compress(b"")}))

    gaps = [{"code": "unsupported", "where": "member 2 (application/gzip)"}]
    assert (
        host.get(f"/materials/{material['id']}")["gaps"] == ann.round(material)["checks"][0]["gaps"] == gaps
    )


@pytest.mark.parametrize(("stored", "names"), [('["a.gz", "b.gz"]', ["a.gz", "b.gz"]), ("[]", ["", ""])])
def test_an_upgrade_keeps_each_gap_with_its_members_name(host, ann, sql, stored, names):
    material = ann.upload(zip_of({"a.txt": "Text", "a.gz": gzip.compress(b""), "b.gz": gzip.compress(b"")}))
    gaps = host.get(f"/materials/{material['id']}")["gaps"]
    sql("UPDATE materials_extraction SET named_gaps = %s", [json.dumps(gaps)])
    sql(
        f"ALTER TABLE materials_extraction ADD gap_members jsonb DEFAULT '{stored}';"
        + import_module("materials.migrations.0016_named_gaps").NAME_GAPS
        + "; ALTER TABLE materials_extraction DROP gap_members"
    )

    named = [gap | {"member": name} for gap, name in zip(gaps, names, strict=True)]
    assert sql("SELECT named_gaps FROM materials_extraction") == [(named,)]


def test_the_command_reparses_only_what_an_older_parser_read(host, ann):
    old, published, current = (ann.upload(text)["id"] for text in ("Old.", "Published.", "Current."))
    with in_tenant(host.who.tenant_id):
        Extraction.objects.filter(material__in=[old, published]).update(parser_version="0")
        kept = {"lifetime": "persistent", "kept_at": host.who.now, "session": None, "scope": Scope.SHARED}
        Material.objects.filter(pk=published).update(publication=Publication.PUBLISHED, **kept)

    def versions_after(*flags):
        call_command("reparse", *flags, stdout=(output := StringIO()))
        with in_tenant(host.who.tenant_id):
            found = [Material.objects.get(pk=pk).extraction.version for pk in (old, published, current)]
        return found, output.getvalue()

    assert versions_after("--dry-run")[0] == [1, 1, 1]
    versions, output = versions_after()
    assert (versions, f"1 of 1, {old}: complete" in output, "1 published" in output) == (
        [2, 1, 1],
        True,
        True,
    )
    assert versions_after("--published")[0] == [2, 2, 1]


def test_the_page_takes_an_encoding_and_shows_its_owner_the_member_that_has_a_gap(host, ann):
    browser, members = (
        host.browser("ann"),
        {"a.txt": "да".encode("koi8-r"), "Passport.gz": gzip.compress(b"")},
    )
    form = {"file": SimpleUploadedFile("papers.zip", zip_of(members)), "charset": "koi8-r"}
    path = browser.post(reverse("materials:upload"), form)["Location"]
    work()

    assert "Passport.gz" in browser.get(path).text
    assert "да" in browser.get(reverse("materials:text", kwargs=resolve(path).kwargs)).text
    refused = browser.post(reverse("materials:upload"), {"file": SimpleUploadedFile("a.pages", PAGES)})
    assert "Export To" in refused.text


def test_every_encoding_that_the_page_offers_is_known(host, ann):
    offered = re.findall(
        r'<option value="([^"]+)"', host.browser("ann").get(reverse("materials:upload")).text
    )

    assert len(offered) > 10
    assert all(map(codec_named, offered))


def test_a_fee_with_a_footnote_mark_is_cited_as_its_reader_sees_it(ann):
    material = ann.upload("<html><p>The fee is EUR 40<sup>2</sup> per reminder.")
    ann.round(material)

    quotes = [{"material": material["id"], "quote": quote} for quote in ("EUR 40", "EUR 402")]
    citations = ann.call("material.cite", citations=quotes)["citations"]
    assert [citation["verified"] for citation in citations] == [True, False]
