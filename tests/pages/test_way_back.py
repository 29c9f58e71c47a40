import json
from urllib.parse import urlencode, urlsplit

import pytest
from django.test import Client

from core.actions import tenants
from core.actions.appearance import set_appearance
from core.errors import Invalid
from tests.cast import AGENT
from tests.pages.tabs import words

APP = "https://chat.example"
CHAT = f"{APP}/chats/7?tab=2#last"
OPENER_POLICY = "Cross-Origin-Opener-Policy"


@pytest.fixture(autouse=True)
def _registered(host):
    with host.inside():
        set_appearance(host.who, app_origins=[APP])


def address(request, **query):
    return f"{urlsplit(request['confirm_url']).path}?{urlencode(query)}"


def report_in(page):
    return json.loads(words(page, "#report") or "null")


@pytest.mark.parametrize(("decision", "status"), [("confirm", "confirmed"), ("decline", "declined")])
def test_a_popup_reports_its_decision_and_leaves(host, ann, decision, status):
    proposal, browser = ann.propose("language", "de"), host.browser("ann")
    form = browser.get(path := address(proposal, opener=APP))
    answer = browser.post(path, {"decision": decision})
    result = browser.get(answer["Location"])

    assert {page[OPENER_POLICY] for page in (form, answer, result)} == {"unsafe-none"}
    assert (form["X-Frame-Options"], report_in(form)) == ("DENY", None)
    items = [{"id": proposal["id"], "kind": "proposal", "status": status}]
    message = {"type": "sayso.decided", "items": items}
    assert report_in(result) == {"origin": APP, "message": message, "leave": True, "return_to": ""}
    assert report_in(browser.get(path))["leave"] is False


def test_return_to_leads_to_the_very_chat_from_one_or_many(host, ann):
    one, other, _unticked = (
        ann.propose("language", "de"),
        ann.propose("emoji", True),
        ann.propose("verbosity", 1),
    )
    browser, many = host.browser("ann"), f"/confirm/?{urlencode({'session': ann.id, 'return_to': CHAT})}"

    assert f"form-action 'self' {APP};" in browser.get(many)["Content-Security-Policy"]
    assert browser.post(address(one, return_to=CHAT), {"decision": "confirm"})["Location"] == CHAT
    assert browser.post(many, {"decision": "confirm", "item": other["id"]})["Location"] == CHAT


def test_leaving_everything_for_later_leads_back_too(host, ann):
    left, browser = {"decision": "confirm", "shown": ann.propose("emoji", True)["id"]}, host.browser("ann")

    assert report_in(browser.post(f"/confirm/?{urlencode({'opener': APP})}", left, follow=True))["leave"]
    assert browser.post(f"/confirm/?{urlencode({'return_to': CHAT})}", left)["Location"] == CHAT


def test_every_kind_of_request_leads_back(host, ann):
    host.declare(memories=True)
    keep = host.post(f"/materials/{ann.upload('Some text.')['id']}/candidates", {"target": "profile"})
    forget = ann.call("memory.forget", id=ann.remember("Sails."))
    for request in (keep, forget, ann.call("memory.propose", text="Is vegetarian.")):
        answer = host.browser("ann").post(address(request, return_to=CHAT), {"decision": "confirm"})
        assert answer["Location"] == CHAT


def test_what_was_not_saved_keeps_the_person_there_to_read_why(host, ann):
    proposal, browser = ann.propose("language", "de"), host.browser("ann")
    host.put(f"/agents/{AGENT}/policies/language", {"value": "en", "locked": True})

    page = browser.post(address(proposal, return_to=CHAT, opener=APP), {"decision": "confirm"}, follow=True)

    assert "Not saved" in words(page)
    assert (report_in(page)["leave"], report_in(page)["message"]["items"][0]["status"]) == (False, "stale")


def test_an_unregistered_origin_gets_no_message_and_no_redirect(host, other_host, ann):
    with other_host.inside():
        set_appearance(other_host.who, app_origins=["https://other.example"])
    browser = host.browser("ann")
    strangers = [
        *("https://other.example", "http://chat.example", "https://chat.example:8443", "*", "null"),
        *(APP + rest for rest in (".evil.example", "@evil.example", "\\@evil.example", "\n.evil.example")),
        *("//chat.example", "javascript://chat.example/%0aalert(1)", f"https://evil.example/{APP}"),
    ]
    for number, stranger in enumerate(strangers):
        path = address(ann.propose("nickname", str(number)), opener=stranger, return_to=stranger)
        assert "form-action 'self';" in browser.get(path)["Content-Security-Policy"]
        answer = browser.post(path, {"decision": "confirm"})
        assert answer["Location"].startswith("/confirm/")
        result = browser.get(answer["Location"])
        assert (result[OPENER_POLICY], report_in(result)) == ("same-origin", None)
        assert "Back to the application" not in result.text


def test_every_step_of_signing_in_keeps_the_opener_and_only_an_auto_link_submits_itself(
    host, other_host, sql
):
    sql("UPDATE core_tenant SET login_url = %s WHERE name = 'acme'", [f"{APP}/login"])
    path, browser = f"/confirm/?{urlencode({'opener': APP})}", Client()
    auto, mailed = (
        host.post("/sign-in-links", {"user": "ann", "next": path, "auto": on}) for on in (True, False)
    )

    assert "data-submits-itself" not in browser.get(mailed["url"]).text
    assert "data-submits-itself" not in host.browser("bob").get(auto["url"]).text
    steps = [browser.get(path), browser.get("/login", {"next": path}), browser.get(auto["url"])]
    steps += [browser.post(auto["url"]), browser.get(path)]

    assert steps[0]["Location"] == f"{APP}/login?{urlencode({'next': path})}"
    assert "data-submits-itself" in steps[2].text
    assert [step.status_code for step in steps] == [302, 200, 200, 302, 200]
    assert {step[OPENER_POLICY] for step in steps} == {"unsafe-none"}
    assert browser.get("/me/", {"opener": APP})[OPENER_POLICY] == "same-origin"


def test_the_card_enters_by_the_tenants_login_url_though_someone_is_signed_in(host, sql):
    path, browser = f"/confirm/?{urlencode({'opener': APP})}", host.browser("bob")
    assert browser.get("/confirm/enter", {"next": path})["Location"] == path
    assert browser.get("/confirm/enter", {"next": "https://a.test/"})["Location"] == "/me/"

    sql("UPDATE core_tenant SET login_url = %s WHERE name = 'acme'", [f"{APP}/login"])
    entered = browser.get("/confirm/enter", {"next": path})

    assert entered["Location"] == f"{APP}/login?{urlencode({'next': path})}"
    assert entered[OPENER_POLICY] == "unsafe-none"


@pytest.mark.parametrize(
    ("registered", "back", "source"),
    [
        ("MyApp://Confirmed/", "myapp://confirmed?chat=7", "myapp:"),
        ("myapp://", "myapp://chats/7", "myapp:"),
        ("com.example.app://", "com.example.app:/done", "com.example.app:"),
    ],
)
def test_return_to_leads_into_an_app_by_its_own_scheme(host, ann, registered, back, source):
    with host.inside():
        set_appearance(host.who, app_origins=[registered])
    browser, path = host.browser("ann"), address(ann.propose("language", "de"), return_to=back)

    assert f"form-action 'self' {source};" in browser.get(path)["Content-Security-Policy"]
    assert browser.post(path, {"decision": "confirm"})["Location"] == back


def test_an_apps_address_that_is_not_registered_gets_no_redirect_and_no_app_is_an_opener(host, ann):
    with host.inside():
        set_appearance(host.who, app_origins=["myapp://confirmed"])
    browser = host.browser("ann")
    for number, stranger in enumerate(["myapp://pay", "other://confirmed", "myapp://confirmed@pay"]):
        path = address(ann.propose("nickname", str(number)), opener="myapp://confirmed", return_to=stranger)
        result = browser.post(path, {"decision": "confirm"}, follow=True)
        assert (result.status_code, report_in(result)) == (200, None)
        assert "form-action 'self';" in result["Content-Security-Policy"]


def test_a_return_url_may_be_an_apps_but_no_scheme_that_a_browser_runs_or_reads(host, ann):
    with host.inside():
        tenants.change_settings(host.who, tenants.checked({"return_url": "myapp://confirmed"}))
        for scheme in ("javascript", "JavaScript", "vbscript", "data", "file", "blob", "intent", " myapp\t"):
            with pytest.raises(Invalid):
                tenants.checked({"return_url": f"{scheme}://a"})
            with pytest.raises(Invalid):
                set_appearance(host.who, app_origins=[f"{scheme}://a"])
    request = ann.save("language", "de")
    assert 'href="myapp://confirmed"' in host.browser("ann").get(address(request)).text


@pytest.mark.parametrize(("return_to", "offered"), [(CHAT, CHAT), ("https://evil.example", f"{APP}/home")])
def test_a_persons_own_pages_lead_back_to_where_the_link_said_or_to_the_return_url(
    host, sql, return_to, offered
):
    sql("UPDATE core_tenant SET return_url = %s", [f"{APP}/home"])
    browser, wanted = Client(), f"/me/?{urlencode({'return_to': return_to})}"
    browser.post(host.post("/sign-in-links", {"user": "ann", "next": wanted})["url"])
    assert f'href="{offered}" rel="noreferrer">Back to the application' in browser.get("/me/account/").text
