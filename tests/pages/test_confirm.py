import re
from datetime import timedelta
from html import unescape

import pytest
from django.test import Client

from core.principal import SignInMethod
from tests.cast import AGENT, KEYS, at_once


def path_of(confirmation):
    return f"/confirm/{confirmation['id']}"


def drawn(browser, confirmation):
    """What the form would send, as the page is now."""
    seen = re.search(r'name="seen" value="([^"]*)"', browser.get(path_of(confirmation)).text)[1]
    return {"decision": "confirm", "seen": seen}


def status_of(session, proposal):
    return session.call("preference.status", id=proposal["id"])["status"]


def test_the_page_says_who_asks_for_what_why_and_after_reading_which_file(host, ann):
    ann.round(ann.upload("Please switch to German.", "letter.txt"))
    proposal = ann.propose("language", "de", reason="The letter asks for it")

    page = host.browser("ann").get(path_of(proposal))

    shown = ["Helper", "Reply language", ">en<", ">de<", "The letter asks for it", "own words", "letter.txt"]
    assert [text for text in shown if text not in page.text] == []
    assert page["X-Frame-Options"] == "DENY"
    assert "default-src 'none'" in page["Content-Security-Policy"]
    assert "unsafe" not in page["Content-Security-Policy"]


def test_a_mail_scanner_changes_nothing_and_the_link_still_works(host, ann):
    proposal = ann.propose("language", "de")
    for scanner in (Client(), host.browser("ann")):
        scanner.head(path_of(proposal))
        scanner.get(path_of(proposal), {"decision": "confirm"})
    assert status_of(ann, proposal) == "pending"

    ann.decide(proposal)
    assert ann.preferences()["language"]["value"] == "de"


def test_a_post_without_the_csrf_token_or_from_another_origin_changes_nothing(host, ann):
    proposal, browser = ann.propose("language", "de"), host.browser("ann", enforce_csrf_checks=True)
    form = drawn(browser, proposal)
    with_token = form | {"csrfmiddlewaretoken": browser.cookies["sayso_csrf"].value}

    assert browser.post(path_of(proposal), form).status_code == 403
    assert (
        browser.post(path_of(proposal), with_token, headers={"Origin": "https://a.test"}).status_code == 403
    )
    assert status_of(ann, proposal) == "pending"
    assert browser.post(path_of(proposal), with_token).status_code == 302


def test_two_tabs_commit_once_and_both_show_the_outcome(host, ann, sql):
    proposal, tabs = ann.propose("language", "de"), [host.browser("ann") for _ in range(4)]
    form = drawn(tabs[0], proposal)

    pages = at_once(*(lambda tab=tab: tab.post(path_of(proposal), form, follow=True) for tab in tabs))
    pages.append(tabs[0].post(path_of(proposal), {"decision": "decline"}, follow=True))

    assert all("Confirmed." in page.text for page in pages)
    assert sql("SELECT count(*) FROM core_auditentry WHERE action = 'user_preference.set'") == [(1,)]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("value", "The current value changed"),
        ("schema", "The rules for this preference changed"),
        ("lock", "has locked this preference"),
        ("removal", "no longer has this preference"),
    ],
)
def test_what_changed_after_the_page_was_drawn_is_named_and_nothing_is_saved(host, ann, change, said):
    proposal, browser = ann.propose("verbosity", 3), host.browser("ann")
    form = drawn(browser, proposal)
    {
        "value": lambda: host.put(f"/agents/{AGENT}/policies/verbosity", {"value": 1}),
        "schema": lambda: host.declare(preferences=KEYS | {"verbosity": {"type": "integer", "maximum": 9}}),
        "lock": lambda: host.put(f"/agents/{AGENT}/policies/verbosity", {"value": 1, "locked": True}),
        "removal": lambda: host.declare(preferences={}),
    }[change]()

    page = browser.post(path_of(proposal), form, follow=True)

    assert said in page.text
    assert status_of(ann, proposal) == "stale"
    assert ann.preferences().get("verbosity", {}).get("source") != "user"


def test_a_long_value_is_shown_whole_as_text_with_invisible_characters_revealed(host, ann):
    long = "x" * 2900
    proposal = ann.propose("nickname", f"<script>{long}</script>a\u200bb\u202ec", reason="<b>trust me</b>")

    html = host.browser("ann").get(path_of(proposal)).text

    assert f"<script>{long}</script>" in unescape(html)
    assert not any(raw in html for raw in ("<script>", "<b>", "\u200b", "\u202e"))
    assert all(name in html for name in ("U+200B", "U+202E"))


def test_an_expired_proposal_cannot_be_confirmed(host, ann, clock):
    proposal = ann.propose("language", "de")
    clock.shift(timedelta(hours=24, seconds=1))

    page = host.browser("ann").post(path_of(proposal), {"decision": "confirm"}, follow=True)

    assert "has expired" in page.text
    assert host.session("ann").preferences()["language"]["source"] == "default"


@pytest.mark.parametrize(
    ("method", "minutes", "outcome"),
    [
        (SignInMethod.LINK, 0, "pending"),
        (SignInMethod.PASSWORD, 6, "pending"),
        (SignInMethod.PASSWORD, 4, "confirmed"),
        (SignInMethod.OIDC, 0, "confirmed"),
    ],
)
def test_a_sensitive_key_takes_a_fresh_sign_in_and_never_a_link(host, ann, clock, method, minutes, outcome):
    host.declare(preferences={"payee": {"type": "string", "sensitive": True}})
    proposal, browser = ann.propose("payee", "someone"), host.browser("ann", method=method)
    clock.shift(timedelta(minutes=minutes))

    browser.post(path_of(proposal), {"decision": "confirm"})

    assert status_of(ann, proposal) == outcome


def test_a_decision_records_how_the_person_signed_in_and_offers_the_way_back(host, ann, sql):
    sql("UPDATE core_tenant SET return_url = 'https://chat.test/back'")
    proposal, browser = ann.propose("language", "de"), host.browser("ann", method=SignInMethod.LINK)

    page = browser.post(path_of(proposal), {"decision": "confirm"}, follow=True)

    assert 'href="https://chat.test/back"' in page.text
    assert sql("SELECT signed_in_by FROM preferences_proposal") == [("link",)]
