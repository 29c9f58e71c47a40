"""Memories in a browser, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.cast import AGENT
from tests.journeys.browser import PHONE, arrive, assert_accessible, follow, photograph, press

pytestmark = pytest.mark.heavy

FACTS = ["Is vegetarian.", "Her daughter is called Mira.", "Plays the cello.", "Dislikes mornings."]


def inspect(page, name):
    assert_accessible(page)
    photograph(page, name)


def propose_five(sayso):
    for agent in (AGENT, "acme/coach"):
        sayso.put_agent(agent, memories=True)
    session = sayso.open_session("ann", AGENT)["id"]
    agent = sayso.open_round(session).agent
    for text in FACTS:
        agent.call("memory_propose", text=text)
    letter = sayso.upload_material(session, b"Sehr geehrte Frau Berg.", "letter.txt")
    agent = sayso.open_round(session, materials=[letter["id"]], wait=30).agent
    agent.call("preference_propose", key="language", value="de", reason="The letter is in German.")
    return session


def remembered(sayso, agent):
    return [memory["text"] for memory in sayso.open_round(sayso.open_session("ann", agent)["id"]).memories]


def test_five_are_proposed_and_three_confirmed_by_keyboard_without_javascript(new_page, sayso):
    session = propose_five(sayso)
    page = arrive(new_page(viewport=PHONE, java_script_enabled=False), sayso, "ann")
    page.goto(f"{sayso.url}/confirm/?session={session}")
    expect(page.get_by_label("Reply language")).not_to_be_checked()

    page.get_by_label("Dislikes mornings.").press("Space")
    for words in FACTS[:2]:
        row = page.get_by_role("listitem").filter(has_text=words)
        row.get_by_title("Edit first").press("Enter")
        row.get_by_label("Who may use it").select_option("tenant")
    row.get_by_label("What to remember").fill("Her daughter is called Mia.")
    page.get_by_role("button", name="Confirm ticked").press("Enter")

    expect(page.get_by_role("status")).to_contain_text("Confirmed: 3.")
    expect(page.locator("[name=item]:not(:checked)")).to_have_count(2)
    assert remembered(sayso, "acme/coach") == ["Her daughter is called Mia.", "Is vegetarian."]
    assert remembered(sayso, AGENT) == ["Plays the cello.", "Her daughter is called Mia.", "Is vegetarian."]


def test_a_person_looks_after_their_memories(new_page, sayso):
    propose_five(sayso)
    page = arrive(new_page(viewport=PHONE), sayso, "ann")
    inspect(page, "memories-waiting")
    follow(page, "Review all 5")
    inspect(page, "confirm-many")
    press(page, "Untick all")
    page.get_by_label("Is vegetarian.").check()
    press(page, "Confirm ticked")
    inspect(page, "confirm-many-result")

    page.goto(f"{sayso.url}/me/memories/")
    follow(page, "Add a memory")
    page.get_by_label("What to remember").fill("Lebt in Köln.")
    inspect(page, "memory-add")
    press(page, "Continue")
    press(page, "Confirm")
    follow(page, "Your memories")
    press(page, "Pin")
    inspect(page, "memory-confirm")
    press(page, "Confirm")
    follow(page, "Your memories")
    inspect(page, "memories")
    page.get_by_role("link", name="Edit or forget").last.click()
    inspect(page, "memory-edit")
    follow(page, "all that came from that conversation")
    inspect(page, "memory-conversation")
    expect(page.locator("main")).to_contain_text("Reply language: de")
    page.get_by_role("button", name="Forget all for good").dblclick()

    expect(page.get_by_role("heading", name="Memories")).to_be_visible()
    assert [(one["text"], one["pinned"]) for one in sayso.list_memories("ann")] == [("Lebt in Köln.", True)]
    assert list(sayso.list_confirmations("ann", status="pending")) == []
