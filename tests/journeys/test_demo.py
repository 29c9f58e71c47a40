import re

import pytest
from playwright.sync_api import expect

from tests.journeys.browser import press, sign_in_with_password

pytestmark = pytest.mark.heavy

SAVED = """SELECT preference.key FROM preferences_preference AS preference
           JOIN core_tenant AS tenant ON tenant.id = tenant_id WHERE tenant.name = 'demo'"""


def test_the_demo_plays_twice_and_its_link_and_login_work(stack, new_page, tmp_path):
    (tmp_path / "own.txt").write_text("The allotment needs watering on Thursdays.")
    stack.run("demo")
    story = stack.run("demo", "--file", tmp_path / "own.txt").stdout
    assert all(told in story for told in ("scripted", "watering on Thursdays", "created", "refreshed"))
    assert re.search(r"recalled\W+Had to drop my son", story)
    assert stack.sql(SAVED) == []

    page = new_page()
    page.goto(re.search(r"http\S+/sign-in/\S+", story)[0])
    press(page, "Continue")
    # The agent had read a file before it asked for this one, so it starts unticked.
    page.get_by_label("Reply language").check()
    press(page, "Confirm")
    expect(page.get_by_role("status")).to_contain_text("Confirmed")
    assert stack.sql(SAVED) == [("language",)]
    assert ("Is vegetarian.",) in stack.sql("SELECT text FROM memories_memory")

    admin = new_page()
    sign_in_with_password(
        admin, f"{stack.url}/admin/", "operator", re.search(r"(?i)password:?\s+(\S+)", story)[1]
    )
    expect(admin.get_by_role("heading", name="Overview")).to_be_visible()
