import pytest

from tests.admin.reading import select


def in_rounds(host):
    return [fragment["text"] for fragment in host.session("ann").round(include=["profile"])["fragments"]]


@pytest.fixture
def versions(ann):
    kept = [ann.keep(ann.upload("Rent is 700."))]
    for text in ("Rent is 800.", "Rent is 900."):
        kept.append(ann.keep(ann.upload(text, replaces=kept[-1]["id"])))
    return kept


@pytest.mark.parametrize(("choice", "left"), [("all", []), ("this", ["Rent is 800."])])
def test_the_delete_page_says_that_an_earlier_version_would_return_and_offers_both(
    host, versions, choice, left
):
    browser, path = host.browser("ann"), f"/me/materials/{versions[2]['id']}/delete"
    page = browser.get(path)
    assert "use the one before it again" in page.text
    assert choice in [button.attributes["value"] for button in select(page, "button[name=versions]")]

    shown = [one.attributes["value"] for one in select(page, "[name=earlier]")]
    browser.post(path, {"versions": choice, "earlier": shown})

    assert in_rounds(host) == left


def test_deleting_all_versions_takes_no_other_file(host, ann, versions):
    other = ann.keep(ann.upload("Hours."))

    host.browser("ann").post(
        f"/me/materials/{versions[2]['id']}/delete",
        {"versions": "all", "earlier": [one["id"] for one in (other, *versions)]},
    )

    assert in_rounds(host) == ["Hours."]


def test_deleting_a_version_in_the_middle_brings_back_no_earlier_one(host, versions):
    assert "earlier version" not in host.browser("ann").get(f"/me/materials/{versions[1]['id']}/delete").text

    host.delete(f"/materials/{versions[1]['id']}")

    assert in_rounds(host) == ["Rent is 900."]
