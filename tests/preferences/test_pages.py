import json

import pytest

from core.principal import SignInMethod, Standing
from preferences import rules
from tests.cast import AGENT, KEYS
from tests.pages.tabs import Tab, words

EDIT = f"/me/preferences/{AGENT}"
GERMAN = {"const": "de", "title": "German", "translations": {"de": {"title": "Deutsch"}}}
LANGUAGE = {
    "title": "Reply language",
    "oneOf": [{"const": "en", "title": "English"}, GERMAN],
    "translations": {"de-DE": {"title": "Antwortsprache", "description": "Für alle Antworten"}},
}


def test_choices_keys_and_agents_go_by_their_labels_in_the_pages_language(host, ann):
    host.declare(preferences={"language": LANGUAGE}, translations={"de": {"title": "Helfer"}})
    proposal = host.post("/proposals", {"user": "ann", "agent": AGENT, "key": "language", "value": "de"})
    ann.save("language", "de")
    browser = host.browser("ann")

    for path in (
        "/me/",
        f"/confirm/{proposal['id']}",
        "/me/preferences/",
        f"{EDIT}/language",
        "/me/activity/",
    ):
        for language, shown in (
            ("en", "Helper,Reply language,German"),
            ("de", "Helfer,Antwortsprache,Deutsch"),
        ):
            said = words(browser.get(path, headers={"Accept-Language": language}))
            assert [one for one in shown.split(",") if one not in said] == [], path
            assert AGENT not in said

    assert '["en", "de"]' in ann.propose("language", "fr", expect=422)["detail"]
    assert "Deutsch" not in json.dumps(ann.call("preference.get"))
    ann.propose("language", "en")
    (pending,) = ann.round()["pending"]
    assert (pending["label"], pending["translations"]["de-DE"]["title"]) == ("English", "Antwortsprache")


def test_wrong_labels_are_refused_at_their_place(host):
    for schema, place in [
        ({"oneOf": [{"title": "No value"}]}, "oneOf"),
        ({"oneOf": [GERMAN, GERMAN]}, "oneOf"),
        ({"oneOf": [GERMAN], "enum": ["de"]}, "oneOf"),
        ({"type": "integer", "oneOf": [GERMAN]}, "oneOf"),
        ({"oneOf": [GERMAN | {"pattern": "x"}]}, "oneOf.0.pattern"),
        ({"type": "string", "translations": {"de": "Sprache"}}, "translations.de"),
        ({"type": "array", "items": {"oneOf": [{"const": 1}]}}, "items"),
    ]:
        assert host.declare(preferences={"k": schema}, expect=422)["field"] == f"preferences.k.{place}"
    host.declare(translations={"German!": {"title": "Helfer"}}, expect=422)


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ({"pattern": "^[0-9]{5}$"}, "Digits only, exactly 5 of them."),
        ({"pattern": r"^[A-Z]{2}-\d{4}$"}, "It has a fixed form, such as “AA-0000”."),
        ({"pattern": r"^[^@]+@[^@]+\.(com|org)$"}, "It has a fixed form, such as “aaa@aaa.com”."),
        ({"pattern": r"^\x{1F600}$"}, "It has a fixed form, which your organisation has set."),
        ({"exclusiveMinimum": 0.00001, "maximum": 1}, "More than 0.00001. At most 1."),
        (
            {"maxItems": 3, "items": {"maxLength": 9}},
            "Items: at most 3. For each item: Characters: at most 9.",
        ),
    ],
)
def test_rules_in_words(schema, said):
    assert rules.in_words(schema) == said


def test_people_and_the_admin_read_the_rule_beforehand_and_on_a_wrong_value(host, sql):
    host.declare(preferences=KEYS | {"zip": {"type": "string", "pattern": "^[0-9]{5}$"}})
    ids = dict(sql("SELECT key, id FROM preferences_preferencekey"))
    admin, browser = (
        "/admin/preferences/preferencekey/{}/tenant-value/".format,
        host.browser("ada", Standing.ADMIN),
    )

    for path in (f"{EDIT}/zip", admin(ids["zip"])):
        assert "exactly 5" in browser.get(path).text
        wrong, long = (words(browser.post(path, {"value": typed}), "form") for typed in ("12", "1" * 9000))
        assert ("That does not fit. Digits only" in wrong, "pattern" in wrong) == (True, False)
        assert ("too long" in long, "SAYSO_" in long) == (True, False)
    assert words(browser.get(admin(ids["emoji"])), "label:has([type=radio])") == "yes no"


def test_a_list_keeps_its_order_and_only_its_difference_is_marked(host, ann):
    many = [f"item {number}" for number in range(40)]
    host.declare(preferences=KEYS | {"days": {"type": "array", "items": {"enum": ["mon", "tue", "wed"]}}})
    ann.save("days", ["wed", "mon"])
    ann.save("topics", many)
    browser = host.browser("ann")

    form = browser.post(f"{EDIT}/days", {"value": ['"mon"', '"tue"', '"wed"']})["Location"]
    browser.post(form, {"decision": "confirm"})
    changed = ann.propose("topics", [*many[:20], "new", *many[21:]])

    assert ann.preferences()["days"]["value"] == ["wed", "mon", "tue"]
    for page in (browser.get(f"/confirm/{changed['id']}"), browser.get("/confirm/")):
        assert (words(page, "del"), words(page, "ins")) == ("− Removed: item 20", "+ Added: new")
        assert page.text.count("item 39") == 1


def test_small_things_on_the_edit_page(host, ann):
    zones = {"enum": [f"zone {number}" for number in range(20)]}
    host.declare(preferences=KEYS | {"zone": zones, "rate": {"type": "number"}})
    ann.save("rate", 0.00001)
    browser = host.browser("ann")

    assert '<option value="" selected>' in browser.get(f"{EDIT}/zone").text
    rate = browser.get(f"{EDIT}/rate")
    assert ('value="0.00001"' in rate.text, "0.00001" in words(rate), "1e-05" in rate.text) == (
        True,
        True,
        False,
    )
    for key, same in (("rate", "0.00001"), ("language", '"en"')):
        assert "nothing to confirm" in browser.post(f"{EDIT}/{key}", {"value": same}, follow=True).text
    own = browser.post(f"{EDIT}/nickname", {"value": " Annie \r\n"})["Location"]
    assert host.get(own.replace("confirm", "confirmations"))["new_value"] == "Annie"
    for page in (browser.post(own, {"decision": "decline"}, follow=True), browser.get("/me/activity/")):
        assert ("cancelled" in page.text.lower(), "eclined" in page.text) == (True, False)


def test_an_old_confirmation_says_what_was_decided_when_and_what_holds_now(host, ann):
    path, browser = f"/confirm/{ann.save('nickname', 'Annie')['id']}", host.browser("ann")
    late = words(browser.post(path, {"decision": "decline"}, follow=True))
    assert all(said in late for said in ("decided already", "You decided this on", "sees the change"))

    ann.save("nickname", "Nan")
    undone = words(browser.get(path))
    host.put(f"/agents/{AGENT}/policies/nickname", {"value": "Ms Berg", "locked": True})
    locked = words(browser.get(path))

    assert "It now reads: Nan (your choice)" in undone
    assert "It now reads: Ms Berg (locked by your organisation)" in locked
    assert "sees the change" not in undone + locked


@pytest.mark.parametrize("since", ["nothing", "reset", "locked", "undeclared", "reset and undeclared"])
def test_forgetting_a_key_takes_its_history_and_nobody_elses(host, ann, bob, database_text, since):
    for value in ("first-secret", "second-secret"):
        ann.save("nickname", value)
    bob.save("nickname", "Bobby")
    ann.round()
    ann.propose("nickname", "third-secret")
    if "reset" in since:
        ann.save("nickname", action="reset")
    if since == "locked":
        host.put(f"/agents/{AGENT}/policies/nickname", {"value": "x", "locked": True})
    if "undeclared" in since:
        host.declare(preferences={})
    browser, page = host.browser("ann"), "/me/preferences/" if "undeclared" in since else f"{EDIT}/nickname"

    form = Tab(browser, page, "form[action$=forget]").send()["Location"]
    assert "first-secret" in database_text()
    assert "Confirmed." in browser.post(form, {"decision": "confirm"}, follow=True).text

    assert ("-secret" in database_text(), "Bobby" in database_text()) == (False, True)
    assert "/forget" not in browser.get(page).text


def test_forgetting_a_sensitive_value_takes_a_fresh_sign_in_even_once_its_key_is_gone(host, ann, sql):
    host.declare(preferences={"payee": {"type": "string", "sensitive": True}})
    ann.save("payee", "someone")
    host.declare(preferences={})
    browser = host.browser("ann", method=SignInMethod.LINK)

    browser.post(browser.post(f"{EDIT}/payee/forget")["Location"], {"decision": "confirm"})

    assert sql("SELECT value FROM preferences_preference") == [("someone",)]
