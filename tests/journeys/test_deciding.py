"""Deciding on a phone: the card with every kind of request, and a long import."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from sayso_client.testing import Person

from tests.cast import AGENT, KEYS
from tests.journeys.browser import PHONE, arrive, assert_accessible, photograph, press

pytestmark = pytest.mark.heavy

CHAT = """<!doctype html><html lang="en"><title>Chat</title><link rel="icon" href="data:,">
<script type="module" src="%s/static/sayso/confirm-card.js"></script>
<main><sayso-confirm></sayso-confirm></main>"""
COUNT_TAPS = "addEventListener('pointerdown', () => tapped(), true)"
# The card's question and words, in the form's order.
EVERY_KIND = [
    ("Forget this?", "Sails."),
    ("Change this memory?", "Lives in York."),
    ("Delete these messages?", "I am ill."),
    ("Change a preference?", "Reply language"),
    ("Remember this?", "Is vegetarian."),
    ("Keep this file?", "lease.txt"),
    ("Offer this file to your organisation?", "rota.txt"),
    ("Ask you about this later?", "Ask about the move"),
]


@pytest.fixture
def chat(stack, tenant, tmp_path):
    """The address of a page on another origin, which has only the card."""
    (tmp_path / "index.html").write_text(CHAT % stack.url)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        stack.sql("UPDATE core_tenant SET app_origins = %s WHERE name = %s", [[origin], tenant["tenant"]])
        yield origin
        server.shutdown()


def propose(sayso, *texts):
    return sayso.create_memory_proposals("ann", AGENT, [{"text": text} for text in texts])


def ask_every_kind(sayso):
    """All but the question whether to keep history, which the example chat's journey has."""
    sayso.put_agent(AGENT, title="Helper", preferences=KEYS, memories=True, history="on")
    sails, leeds = (one["id"] for one in propose(sayso, "Sails.", "Lives in Leeds.")["results"])
    Person(sayso, "ann").confirm()
    session = sayso.open_session("ann", AGENT)["id"]
    sayso.open_round(session, message="I no longer sail.")
    turn = sayso.open_round(session, message="I am ill.")
    turn.agent.call("memory_propose", text="Is vegetarian.")
    turn.agent.call("preference_propose", key="language", value="de", reason="You wrote in German.")
    turn.agent.call("history_forget", ids=[turn.kept_message])
    turn.agent.call("memory_propose", text="Lives in York.", replaces=leeds)
    turn.agent.call("memory_forget", id=sails)
    files = [sayso.upload_material(session, name.encode(), name)["id"] for name in ("lease.txt", "rota.txt")]
    agent = sayso.open_round(session, materials=files, wait=30).agent
    agent.call("intention_log", content="Ask about the move")
    agent.call("material_propose", id=files[1], target="shared")
    agent.call("material_propose", id=files[0], target="profile")
    return session


def open_popup(page, button):
    with page.expect_popup() as opening:
        press(page, button)
    opening.value.set_viewport_size(PHONE)
    opening.value.wait_for_url("**/confirm/**")
    return opening.value


def submit_and_close(popup):
    with popup.expect_event("close"):
        popup.locator(".in-reach button").evaluate("button => setTimeout(() => button.click())")


def test_the_card_says_what_each_kind_will_do_and_did_and_counts_the_rest(new_page, sayso, chat):
    session = ask_every_kind(sayso)
    propose(sayso, "Likes jazz.", "Collects stamps.")
    turn = sayso.open_round(session, intention=False)
    page = arrive(new_page(viewport=PHONE), sayso, "ann")
    page.goto(chat)
    card = page.locator("sayso-confirm")
    items, show = card.locator("[part=item]"), partial(card.evaluate, "(card, to) => Object.assign(card, to)")
    card.evaluate("(card, id) => card.setAttribute('session', id)", session)

    show({"pending": [one for one in turn.pending if one["kind"] in ("candidate", "intention")]})
    expect(items).to_contain_text(["".join(said) for said in EVERY_KIND[5:]])
    show({"pending": turn.pending, "waiting": turn.waiting})
    expect(items).to_contain_text(["".join(said) for said in EVERY_KIND[:5]])
    expect(items.nth(1)).to_contain_text("In place of: Lives in Leeds.")
    expect(card).to_contain_text("and 3 more")
    assert_accessible(page)
    photograph(page, "card")

    popup = open_popup(page, "Review")
    rows = popup.locator("[data-request]")
    expect(rows).to_contain_text([words for _, words in EVERY_KIND])
    expect(popup.locator("[name=item]:not(:checked)")).to_have_count(3)  # asked after reading files
    expect(rows.nth(0).locator("fieldset")).to_be_visible()
    rows.nth(0).get_by_label("Decline").check()
    expect(rows.nth(0).locator("fieldset")).to_be_hidden()  # no message goes with a memory that stays
    rows.nth(4).get_by_title("Edit first").click()
    rows.nth(4).get_by_label("What to remember").fill("Is vegan.")
    assert_accessible(popup)
    photograph(popup, "every-kind")
    submit_and_close(popup)

    expect(items).to_contain_text(["Declined", *["✓ Confirmed"] * 3, "with your correction"])
    expect(card).not_to_contain_text("vegetarian")
    photograph(page, "card-decided")
    show({"pending": []})
    submit_and_close(open_popup(page, "other chats and imports: 2"))
    expect(card.locator("section")).to_have_count(0)
    remembered = {one["text"] for one in sayso.list_memories("ann")}
    assert remembered == {"Sails.", "Lives in York.", "Is vegan.", "Likes jazz.", "Collects stamps."}


def test_300_imported_memories_with_a_correction_and_three_declines_take_under_20_taps(new_page, sayso):
    sayso.put_agent(AGENT, memories=True)
    facts = [f"Has read volume {number} of the diaries." for number in range(300)]
    unwanted, wrong, right = {facts[3], facts[4], facts[250]}, facts[7], "Has read no diary twice."
    batch, page, taps = propose(sayso, *facts), new_page(viewport=PHONE, has_touch=True), []
    page.expose_function("tapped", lambda: taps.append(1))
    page.add_init_script(COUNT_TAPS)
    arrive(page, sayso, "ann", f"/confirm/{batch['id']}")
    rows, submit = page.locator("[data-request]"), page.locator(".in-reach button")

    for passed in range(0, 300, 30):
        expect(page.locator(".progress")).to_contain_text(f"{passed} of 300 done")
        shown = {text.strip() for text in page.locator("[data-words]").all_inner_texts()}
        for text in unwanted & shown:
            rows.filter(has_text=text).get_by_label("Decline").tap()
        if wrong in shown:
            assert page.evaluate("document.body.scrollHeight / innerHeight") < 4
            rows.filter(has_text=wrong).get_by_title("Edit first").tap()
            page.locator("details[open] textarea").tap()
            page.locator("details[open] textarea").fill(right)
            chosen = submit.inner_text()
            page.reload()
            page.goto(f"{sayso.url}/me/")
            page.go_back()
            expect(submit).to_have_text(chosen, use_inner_text=True)
            expect(page.locator("[data-words]").filter(has_text=right)).to_be_visible()
            assert_accessible(page)
            photograph(page, "import")
        submit.tap()

    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    assert {one["text"] for one in sayso.list_memories("ann")} == set(facts) - unwanted - {wrong} | {right}
    assert len(taps) == 16  # one to sign in, ten pages, three declines, and two for the correction


def test_without_a_script_enter_on_a_cross_confirms_nothing_and_no_button_drops_a_correction(new_page, sayso):
    sayso.put_agent(AGENT, memories=True)
    propose(sayso, "Likes jazz.", "Collects stamps.", "Plays the oboe.")
    page = arrive(new_page(viewport=PHONE, java_script_enabled=False), sayso, "ann", "/confirm/")
    rows = page.locator("[data-request]")

    rows.filter(has_text="jazz").get_by_label("Decline").press("Enter")
    page.keyboard.press("Space")
    for wrong, right in (("stamps", "Collects coins."), ("oboe", "Plays the flute.")):
        rows.filter(has_text=wrong).get_by_title("Edit first").click()
        rows.filter(has_text=wrong).get_by_label("What to remember").fill(right)
    expect(rows.get_by_role("button", name="Confirm")).to_have_count(0)
    photograph(page, "no-script")
    press(page, "Confirm ticked")

    expect(page.get_by_role("status")).to_have_text("Confirmed: 2. Declined: 1.")
    assert {one["text"] for one in sayso.list_memories("ann")} == {"Collects coins.", "Plays the flute."}


def test_the_second_half_of_a_double_tap_misses_the_button_of_a_page_that_has_just_come(new_page, sayso):
    sayso.put_agent(AGENT, memories=True)
    propose(sayso, "Likes jazz.", "Collects stamps.")
    page = arrive(new_page(viewport=PHONE), sayso, "ann")
    clock = page.context.new_cdp_session(page)
    clock.send("Animation.enable")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})

    page.goto(f"{sayso.url}/confirm/")

    expect(page.locator(".in-reach button")).to_have_css("pointer-events", "none")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 1})
    press(page, "Confirm ticked")
    expect(page.get_by_role("status")).to_have_text("Confirmed: 2.")
