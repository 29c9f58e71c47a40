"""Confirming from inside the example chat, which runs on another site than Sayso."""

import os
import threading
from pathlib import Path

import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

from examples.web_chat import models
from examples.web_chat.server import AGENT, Chat
from tests.journeys.browser import PHONE, assert_accessible, follow, press

pytestmark = pytest.mark.heavy

NO_POPUPS = "window.open = () => null"
# What some in-app browsers do: the address replaces the page, and has no opener.
SAME_VIEW = "window.open = (url) => (location.assign(url), {closed: false})"
LISTEN = "window.heard = []; addEventListener('message', (event) => heard.push(event.data))"


@pytest.fixture
def chat(sayso, stack, tenant):
    with Chat(sayso, models.scripted) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.sql(
            "UPDATE core_tenant SET app_origins = %s, login_url = %s, title = 'Acme', accent = '#4338ca'"
            " WHERE name = %s",
            [[server.origin], f"{server.origin}/sayso/login", tenant["tenant"]],
        )
        sayso.put_agent(AGENT, history="on")  # so that the card holds only what a test asks for
        yield server
        server.shutdown()


def say(page, text):
    page.get_by_label("Message").fill(text)
    press(page, "Send")
    expect(page.get_by_label("Message")).to_be_empty()


def open_popup(page):
    with page.expect_popup() as opening:
        press(page, "Review")
    opening.value.wait_for_url("**/confirm/**")
    return opening.value


def decide(popup, button):
    with popup.expect_event("close"):
        popup.get_by_role("button", name=button).evaluate("button => setTimeout(() => button.click())")


def remembered(chat):
    (conversation,) = chat.conversations.values()
    return [memory["text"] for memory in chat.sayso.list_memories(conversation.user)]


@pytest.mark.parametrize("signing_in_by", ["the card's login-url", "the tenant's login URL"])
def test_two_taps_from_a_signed_out_persons_message_to_a_memory(new_page, chat, signing_in_by):
    page = new_page(viewport=PHONE | {"height": 520}, device_scale_factor=2)
    page.goto(chat.origin)
    page.evaluate(LISTEN)
    if "tenant" in signing_in_by:
        page.locator("sayso-confirm").evaluate("card => card.removeAttribute('login-url')")
    say(page, "I am vegetarian. Where shall we eat tonight?")
    assert_accessible(page)

    popup = open_popup(page)
    pictures = [take_picture(page, "chat-asks"), take_picture(popup, "chat-popup")]
    decide(popup, "Confirm")

    expect(page.locator("sayso-confirm")).to_contain_text("Confirmed")
    expect(page.get_by_role("status")).to_contain_text("next reply")
    join_pictures([*pictures, take_picture(page, "chat-confirmed")])
    (message,) = page.evaluate("heard")  # so the chat was never left
    assert (message["type"], message["items"][0]["kind"]) == ("sayso.decided", "memory")
    assert remembered(chat) == ["I am vegetarian."]
    say(page, "What do you know?")
    expect(page.get_by_role("log")).to_contain_text("You told me: I am vegetarian.")


def test_in_the_browsers_language_a_second_chat_remembers_the_first_and_ones_data_leads_back(new_page, chat):
    page = new_page(viewport=PHONE, locale="de-AT")
    page.goto(chat.origin)
    page.get_by_label("Nachricht").fill("Ich wohne in Graz.")
    press(page, "Senden")
    expect(page.get_by_role("log")).to_contain_text("Soll ich mir das merken?")

    press(page, "Neuer Chat")
    expect(page.get_by_role("log")).to_be_empty()
    page.get_by_label("Nachricht").fill("Wo wohne ich?")
    press(page, "Senden")
    expect(page.get_by_role("log")).to_contain_text("Sie haben mir gesagt: Ich wohne in Graz.")

    follow(page, "Ihre Daten")
    follow(page, "Konto")
    follow(page, "Zurück zur Anwendung")
    expect(page.get_by_role("log")).to_contain_text("Wo wohne ich?")


def test_the_card_asks_once_whether_to_keep_history(page, chat):
    Chat(chat.sayso, models.scripted).server_close()  # declares the agent as the example does
    page.goto(chat.origin)
    say(page, "Hello.")
    expect(page.locator("sayso-confirm")).to_contain_text("Keep what you say")

    decide(open_popup(page), "Confirm")

    say(page, "Hello again.")
    (conversation,) = chat.conversations.values()
    assert [one["text"] for one in chat.sayso.list_history(conversation.user)] == ["Hello again."]


def test_a_follow_up_waits_for_a_later_conversation(chat):
    assert chat.sayso.get_agent(AGENT)["intentions"]["later_session"] is True


def test_several_are_shown_as_text_and_decided_together(page, chat):
    page.goto(chat.origin)
    say(page, "I like <img src=x onerror=alert(1)>")
    say(page, "Speak German, please.")
    card = page.locator("sayso-confirm")
    expect(card).to_contain_text("I like <img src=x")
    expect(card).to_contain_text("Reply language: German")

    decide(open_popup(page), "Decline all")

    expect(card.get_by_text("Declined")).to_have_count(2)
    card.evaluate("card => card.lang = 'de'")
    expect(card).to_contain_text("Antwortsprache: Deutsch")


@pytest.mark.parametrize("browser_quirk", [NO_POPUPS, SAME_VIEW])
def test_without_popups_two_taps_lead_back_to_the_very_chat(page, chat, browser_quirk):
    page.add_init_script(browser_quirk)
    page.goto(address := f"{chat.origin}/?thread=7#end")
    say(page, "I am vegetarian.")

    press(page, "Review")
    page.wait_for_url("**/confirm/**")
    press(page, "Confirm")

    page.wait_for_url(address)
    expect(page.get_by_role("log")).to_contain_text("I am vegetarian.")
    expect(page.locator("sayso-confirm")).to_contain_text("✓ ConfirmedI am vegetarian.")
    assert remembered(chat) == ["I am vegetarian."]


@pytest.mark.parametrize("registered", ["no origin", "another origin, which the chat claims to be"])
def test_an_unregistered_origin_gets_no_message_and_no_redirect(page, chat, stack, tenant, registered):
    other = "http://localhost:1"
    origins = [other] if "claims" in registered else []
    stack.sql("UPDATE core_tenant SET app_origins = %s WHERE name = %s", [origins, tenant["tenant"]])
    page.goto(chat.origin)
    page.evaluate(LISTEN)
    if origins:
        claim = "url => url.replace(/opener%3D.*?%26/, `opener%3D${encodeURIComponent('" + other + "')}%26`)"
        page.evaluate(
            f"() => {{ const real = open; window.open = (url, ...rest) => real(({claim})(url), ...rest) }}"
        )
    say(page, "I am vegetarian.")
    popup = open_popup(page)

    if origins:
        decide(popup, "Confirm")
    else:
        press(popup, "Confirm")
        expect(popup.get_by_role("status")).to_contain_text("Confirmed")
        assert popup.url.startswith(f"{stack.url}/confirm/")

    say(page, "What do you know?")
    assert (remembered(chat), page.evaluate("heard")) == (["I am vegetarian."], [])


def take_picture(page, name):
    if folder := os.environ.get("SAYSO_SCREENSHOTS"):
        page.set_viewport_size(PHONE | {"height": 520})
        page.screenshot(path=(path := Path(folder, f"{name}.png")), caret="initial")
        return path
    return None


def join_pictures(paths):
    """With SAYSO_SCREENSHOTS set, this makes the README's picture, as `confirm.png` in that folder."""
    if all(paths):
        panels = [ImageOps.expand(Image.open(path).convert("RGB"), 2, "#999") for path in paths]
        step = panels[0].width + 32
        whole = Image.new("RGBA", (3 * step - 32, panels[0].height))
        for number, panel in enumerate(panels):
            whole.paste(panel, (number * step, 0))
        whole.save(paths[0].with_name("confirm.png"), optimize=True)
