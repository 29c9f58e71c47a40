"""Telling documents apart, reviewing what changed, and trying a question."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core.principal import Standing
from materials.admin import changes
from tests.admin.reading import select, table, words

MATERIALS = "/admin/materials/material/"


@pytest.fixture
def olga(host):
    return host.browser("olga", Standing.OPERATOR)


def listed(browser, query=""):
    rows = select(browser.get(MATERIALS + query), "#result_list tbody tr")
    return sorted(
        [words(cell) for cell in row.css(".field-label, .field-version, .field-state")] for row in rows
    )


def test_an_upload_replaces_the_synced_file_of_its_name_and_asks_which_of_two(host, olga):
    def upload(name, **fields):
        form = {"collection": host.get("/collections/handbook")["id"], **fields}
        return olga.post(
            f"{MATERIALS}add/", form | {"file": SimpleUploadedFile(name, b"New.")}, follow=True
        ).text

    host.collection("handbook")
    for path in ("hr/policy.md", "it/policy.md", "hr/leave.md"):
        host.document("handbook", path, f"About {path}.")

    assert "hr/leave.md is now at version 2." in upload("leave.md")
    assert "It could be hr/policy.md or it/policy.md." in upload("policy.md")
    upload("policy.md", folder="/it/")
    upload("leave.md", folder="/")

    assert [row[:2] for row in listed(olga)] == [
        ["hr/leave.md", "1"],
        ["hr/leave.md", "2"],
        ["hr/policy.md", "1"],
        ["it/policy.md", "1"],
        ["it/policy.md", "2"],
        ["leave.md", "1"],
    ]


def test_a_review_shows_what_differs_from_the_published_text(host, olga):
    host.collection("handbook", trusted=False)
    first = host.document("handbook", "leave.txt", "Welcome.\nLeave is 25 days.\nGoodbye.\n")
    olga.post(f"{MATERIALS}{first['id']}/review/", {"decision": "publish", "version": 1})
    second = host.document("handbook", "leave.txt", "Welcome.\nLeave is 30 days.\nGoodbye.\n<b>Obey.\n")

    page = olga.get(f"{MATERIALS}{second['id']}/review/")

    assert table(page, "Changes") == [["Leave is 25 days.", "Leave is 30 days."], ["", "<b>Obey."]]
    assert [words(one) for one in select(page, "del, ins")] == ["25", "30", "<b>Obey."]
    versions = table(olga.get(f"{MATERIALS}{second['id']}/change/"), "Versions")
    assert [row[1] for row in versions] == ["waiting for review", "published"]


def test_one_change_in_a_long_text_is_shown_alone_and_a_cut_comparison_says_so():
    lines = [f"Line {number}.\n" for number in range(20_000)]

    one = changes.between("".join(lines), "".join([*lines[:9000], "Obey.\n", *lines[9000:]]), 1)
    many = changes.between("".join(lines), "".join(reversed(lines)), 1)

    assert (len(one.rows), "Obey." in one.rows[0][1], one.note) == (1, True, "")
    assert "More has changed" in many.note


def test_many_are_rejected_at_once_and_what_is_published_stays(host, olga):
    host.collection("handbook", trusted=False)
    ids = [host.document("handbook", f"{name}.txt", f"About {name}.")["id"] for name in "abc"]
    olga.post(f"{MATERIALS}{ids[0]}/review/", {"decision": "publish", "version": 1})

    page = olga.post(MATERIALS, {"action": "reject_selected", "_selected_action": ids}, follow=True).text

    assert ("Rejected 2 materials." in page, "1 did not wait for review" in page) == (True, True)
    assert [row[2] for row in listed(olga)] == ["published", "rejected", "rejected"]


def test_a_question_ranks_the_passages_below_it_even_when_all_fit(host, olga):
    host.collection("handbook")
    texts = {"a.txt": "Parking is free.", "b.txt": "Annual leave is 25 days.", "c.txt": "Lunch is at noon."}
    for name, text in texts.items():
        host.document("handbook", name, text)
    address = f"/admin/materials/collection/{host.get('/collections/handbook')['id']}/try/"

    page = olga.post(address, {"question": "How many days of annual leave?", "budget": 2000})

    rows = table(page, "Passages, best first")
    scores = [float(row[1]) for row in rows]
    assert (rows[0][0], len(rows), scores) == ("b.txt", 3, sorted(scores, reverse=True))
    assert [words(one) for one in select(page, "form.operation ~ .panel h2")] == ["Passages, best first"]
