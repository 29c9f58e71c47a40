"""Deciding without a web login: from a message, and from inside a native app."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.cast import AGENT
from tests.journeys.browser import PHONE, assert_accessible, press

pytestmark = pytest.mark.heavy


def test_a_link_in_a_message_leads_through_the_form_into_the_app(new_page, sayso, stack, tenant):
    stack.sql(
        "UPDATE core_tenant SET app_origins = '{myapp://confirmed}' WHERE name = %s", [tenant["tenant"]]
    )
    turn = sayso.open_round(sayso.open_session("ann", AGENT)["id"])
    turn.dispatch("preference_propose", '{"key": "language", "value": "de"}')
    (request,) = sayso.list_confirmations(user="ann")
    path = f"/confirm/{request['id']}?{urlencode({'return_to': 'myapp://confirmed?chat=7'})}"
    link = sayso.create_sign_in_link("ann", path, only_deciding=True, expires_in=86_400)["url"]
    new_page().goto(link)  # a preview that runs scripts
    page = new_page(viewport=PHONE)

    page.goto(link)
    assert_accessible(page)
    press(page, "Continue")
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    assert_accessible(page)
    # A `form-action` without the scheme would stop the redirect before any request.
    with page.expect_request("myapp://confirmed?chat=7"):
        press(page, "Confirm")

    assert sayso.get_confirmation(request["id"])["status"] == "confirmed"
