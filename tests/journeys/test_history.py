"""A person agrees to chat history once, and has the last word on it."""

import pytest
from playwright.sync_api import expect

from tests.cast import AGENT
from tests.journeys.browser import PHONE, arrive, assert_accessible, follow, photograph, press

pytestmark = pytest.mark.heavy

IN_PASSING = "Had to drop my son at nursery, anyway."


def test_what_is_said_in_passing_is_recalled_in_a_new_chat_until_the_person_deletes_it(new_page, sayso):
    def in_a_new_chat(**request):
        return sayso.open_round(sayso.open_session("ann", AGENT)["id"], **request)

    def inspect(name):
        assert_accessible(page)
        photograph(page, f"history-{name}")

    sayso.put_agent(AGENT, history="ask")
    (question,) = in_a_new_chat(message="Hello.").pending
    page = arrive(new_page(viewport=PHONE), sayso, "ann", f"/confirm/{question['id']}")
    inspect("question")
    press(page, "Confirm")
    expect(page.get_by_role("status")).to_contain_text("History is on")

    assert in_a_new_chat(message=IN_PASSING).pending == []
    assert [one["text"] for one in in_a_new_chat(query="Where is my son?").history] == [IN_PASSING]

    follow(page, "Chat history")
    inspect("chats")
    follow(page, IN_PASSING)
    inspect("chat")
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("No messages are kept.")).to_be_visible()
    assert in_a_new_chat(query="Where is my son?").history == []
