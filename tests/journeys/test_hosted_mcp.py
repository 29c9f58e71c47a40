"""From signing up to a hosted client's first answer: the official Python SDK, and a person in Chromium."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from sayso_client import Host

from tests.cast import AGENT
from tests.journeys.browser import PHONE, arrive, assert_accessible, photograph, press
from tests.journeys.programs import example, output_of, running
from tests.receiver import Receiver

pytestmark = pytest.mark.heavy


def test_a_new_tenants_person_connects_a_client_which_refreshes_and_is_disconnected(stack, new_page):
    installation_key = json.loads(stack.run("bootstrap", "--installation-key", "--json").stdout)["key"]
    page = new_page(viewport=PHONE)

    with Receiver() as app:
        signing_up = example("sign_up", "initech", f"http://127.0.0.1:{app.port}")
        sayso = Host(stack.url, output_of(signing_up, stack, SAYSO_INSTALLATION_KEY=installation_key))
        asked = sayso.create_memory_proposals("ann", AGENT, ["Is vegetarian."])
        arrive(page, sayso, "ann")
        page.goto(asked["confirm_url"])
        page.locator("[name=item]").check()
        page.locator("[name=decision][value=confirm]").first.click()
        page.goto(f"{stack.url}/me/account/")
        address = page.locator("code", has_text="/mcp/").inner_text()
        page.context.clear_cookies()

        def sign_in(received):
            wanted = dict(parse_qsl(urlsplit(received.path).query)).get("next")
            return 302, {"Location": sayso.create_sign_in_link("ann", wanted)["url"]}, b""

        app.answer = sign_in
        with running(example("hosted_client", address), stack) as client:
            page.goto(client.stdout.readline().removeprefix("Open ").strip())
            page.locator("[name=continue]").click()
            expect(page.locator("main")).to_contain_text("Example chat")
            assert_accessible(page)
            photograph(page, "connect")
            press(page, "Connect")

            for _ in range(2):
                client.stdin.write("What can I eat?\n")
                by_day = json.loads(client.stdout.readline())["memories"]
                assert [list(of_day.values()) for of_day in by_day.values()] == [["Is vegetarian."]]
                stack.sql("UPDATE oauth2_provider_accesstoken SET expires = now()")  # so it has to refresh

            page.goto(f"{stack.url}/me/account/")
            assert_accessible(page)
            photograph(page, "connections")
            press(page, "Disconnect")
            expect(page.get_by_role("status")).to_contain_text("disconnected")
            client.stdin.write("And now?\n")
            assert client.stdout.readline().startswith("Open ")


def test_the_example_calls_tools_over_mcp_with_a_rounds_token(stack, sayso, tenant):
    tools, preferences = output_of(example("with_mcp"), stack, SAYSO_HOST_KEY=tenant["key"]).splitlines()
    assert ("preference_propose" in tools, "language" in preferences) == (True, True)
