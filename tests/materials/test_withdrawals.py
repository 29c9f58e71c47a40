from importlib import import_module

import pytest

from core.principal import Standing
from tests.admin.reading import select
from tests.cast import work

MATERIALS = "/admin/materials/material/"


def known_to(session):
    return [fragment["text"] for fragment in session.round(include=["knowledge"])["fragments"]]


@pytest.fixture
def olga(host):
    return host.browser("olga", Standing.OPERATOR)


@pytest.fixture
def pay(host):
    host.collection("handbook")
    return host.document("handbook", "hr/pay.txt", "Salaries.")


def act(browser, action, *documents):
    ids = [document["id"] for document in documents]
    return browser.post(MATERIALS, {"action": action, "_selected_action": ids}, follow=True)


def act_and_agree(browser, action, *documents):
    fields = select(act(browser, action, *documents), "#content [type=hidden]")
    browser.post(MATERIALS, {one.attributes["name"]: one.attributes.get("value", "") for one in fields})


def test_a_withdrawal_outlasts_deletions_moves_and_edits_in_any_order(host, ann, olga, pay):
    act(olga, "withdraw_selected", pay)
    earlier = "hr/pay.txt"

    for external_id, text in [("a.txt", "Salaries."), ("a.txt", "Salaries!"), ("b.txt", "Salaries!")]:
        host.delete(f"/collections/handbook/documents/{earlier}")
        assert host.document("handbook", external_id, text)["publication"] == "in_review"
        earlier = external_id
    host.document("handbook", "c.txt", "Salaries?", moved_from=earlier)
    host.document("handbook", "other.txt", "Hours.")

    assert known_to(ann) == ["Hours."]


def test_publishing_in_bulk_passes_over_a_withdrawn_documents_edit(host, ann, olga, pay):
    act(olga, "withdraw_selected", pay)
    edited = host.document("handbook", "hr/pay.txt", "Salaries, edited.")

    act_and_agree(olga, "publish_selected", edited)
    assert known_to(ann) == []

    act_and_agree(olga, "publish_again", edited)
    assert known_to(ann) == ["Salaries, edited."]


def test_a_review_ends_a_withdrawal_only_knowingly_and_not_for_the_old_bytes(host, ann, olga, pay):
    act(olga, "withdraw_selected", pay)
    review = f"{MATERIALS}{host.document('handbook', 'hr/pay.txt', 'Bands.')['id']}/review/"

    olga.post(review, {"decision": "publish", "version": 1})
    assert (known_to(ann), "were withdrawn" in olga.get(review).text) == ([], True)
    olga.post(review, {"decision": "again", "version": 1})
    host.document("handbook", "hr/pay.txt", "Salaries.")
    assert known_to(ann) == ["Bands."]
    host.document("handbook", "hr/pay.txt", "New bands.")
    assert known_to(ann) == ["New bands."]


@pytest.mark.parametrize("from_its_page", [False, True])
def test_a_withdrawal_reaches_the_version_that_a_sync_has_just_put_in_use(
    host, ann, olga, pay, from_its_page
):
    host.document("handbook", "hr/pay.txt", "Salaries, edited.")

    if from_its_page:
        assert "was withdrawn" in olga.post(f"{MATERIALS}{pay['id']}/withdraw/", follow=True).text
    else:
        assert "Withdrew 1 material." in act(olga, "withdraw_selected", pay).text
    assert known_to(ann) == []


def test_withdrawing_a_version_that_is_being_read_takes_the_document_out(host, ann, olga, pay):
    act(olga, "withdraw_selected", host.document("handbook", "hr/pay.txt", "Edited.", parse=False))
    work()

    assert known_to(ann) == []


def test_a_withdrawal_that_finds_nothing_says_so(host, olga, pay):
    for text in ("Second.", "Third."):
        host.document("handbook", "hr/pay.txt", text)

    page = act(olga, "withdraw_selected", pay).text

    assert ("Withdrew" in page, "No newer version was withdrawn" in page) == (False, True)


def test_a_copy_is_named_first_and_withdrawn_too_but_not_in_another_collection(host, ann, olga, pay):
    host.document("handbook", "old/copy.txt", "Salaries.")
    host.collection("payroll", groups=[])
    host.document("payroll", "hr/pay.txt", "Salaries.")
    withdraw = f"{MATERIALS}{pay['id']}/withdraw/"

    assert "old/copy.txt" in olga.get(withdraw).text
    olga.post(withdraw)

    assert (known_to(ann), host.get("/collections/payroll")["publications"]["published"]) == ([], 1)


def test_the_upgrade_remembers_what_was_withdrawn(host, ann, pay, sql):
    sql("UPDATE materials_material SET publication = 'withdrawn', scope = 'profile'")

    sql(import_module("materials.migrations.0013_earlier_withdrawals").REMEMBER_WITHDRAWALS)

    host.document("handbook", "hr/pay.txt", "Edited.")
    host.document("handbook", "moved.txt", "Salaries.")
    assert known_to(ann) == []
