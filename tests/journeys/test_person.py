"""A person's journeys in a browser. Each page on the way is held to axe-core."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.cast import AGENT
from tests.journeys.browser import PHONE, arrive, assert_accessible, follow, photograph, press

pytestmark = pytest.mark.heavy

TABS = ["Waiting", "Preferences", "Memories", "Files", "History", "Follow-ups", "Activity", "Account"]


def inspect(page, name):
    assert_accessible(page)
    photograph(page, name)


def tour(page, state):
    for tab in TABS:
        page.get_by_role("navigation").get_by_role("link", name=tab).click()
        inspect(page, f"{tab.split()[0].lower()}-{state}")


def test_sign_in_by_link_confirm_and_undo(new_page, sayso):
    def language():
        return sayso.get_preferences("ann", AGENT)["preferences"]["language"]["source"]

    session = sayso.open_session("ann", AGENT)["id"]
    letter = sayso.upload_material(
        session, b"Sehr geehrte Frau Berg, die Miete steigt.", "landlord-letter.txt"
    )
    agent = sayso.open_round(session, materials=[letter["id"]], wait=30).agent
    reason = "You wrote your last three messages in German."
    proposal = agent.call("preference_propose", key="language", value="de", reason=reason)
    agent.call("intention_log", content="Ask whether the landlord has answered")
    page = new_page(viewport=PHONE)

    page.goto(proposal["confirm_url"])
    inspect(page, "login")
    page.goto(sayso.create_sign_in_link("ann")["url"])
    inspect(page, "link")
    press(page, "Continue")
    tour(page, "full")
    page.goto(proposal["confirm_url"])
    inspect(page, "confirm")
    press(page, "Confirm")
    expect(page.get_by_role("status")).to_contain_text("Confirmed")
    inspect(page, "confirmed")
    assert language() == "user"

    press(page, "Undo")
    press(page, "Confirm")
    expect(page.get_by_role("status")).to_contain_text("Confirmed")
    assert language() == "default"
    follow(page, "Your preferences")
    follow(page, "Edit Reply language")
    inspect(page, "edit")


def test_every_form_works_without_javascript(new_page, sayso):
    page = arrive(new_page(java_script_enabled=False), sayso, "ann", f"/me/preferences/{AGENT}/verbosity")
    page.get_by_label("New value").fill("0")
    page.keyboard.press("Enter")
    press(page, "Confirm")
    page.goto(f"{sayso.url}/me/materials/")
    page.get_by_label("Add a file").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Hi."}
    )
    press(page, "Upload")
    page.wait_for_url("**/me/materials/*-*")

    assert sayso.get_preferences("ann", AGENT)["preferences"]["verbosity"]["value"] == 0
    assert [material["name"] for material in sayso.list_materials("ann")] == ["a.txt"]


def test_upload_keep_share_revoke_and_delete(new_page, sayso):
    bob = arrive(new_page(statuses=[404]), sayso, "bob")
    tour(bob, "empty")
    page = arrive(new_page(), sayso, "ann", "/me/materials/")
    file = {"name": "lease.txt", "mimeType": "text/plain", "buffer": b"The rent is 900 a month."}

    page.get_by_label("Add a file").set_input_files(file)
    press(page, "Upload")
    expect(page.get_by_role("heading", name="Read in full")).to_be_visible()
    inspect(page, "material-new")
    address = page.url
    press(page, "Keep")
    inspect(page, "confirm-keep")
    press(page, "Confirm")
    follow(page, "Open the file")
    follow(page, "Share")
    inspect(page, "share")
    page.get_by_label("A colleague").fill("bob")
    press(page, "Share")
    inspect(page, "material-shared")
    bob.goto(f"{address}/text")
    expect(bob.get_by_text("The rent is 900 a month.")).to_be_visible()
    inspect(bob, "text")

    press(page, "Revoke")
    expect(page.get_by_text("That share has ended.")).to_be_visible()
    assert bob.reload().status == 404
    inspect(bob, "not-found")
    follow(page, "Delete")
    inspect(page, "delete")
    press(page, "Delete for good")
    expect(page.get_by_text("Deleted: 1 file")).to_be_visible()
    assert list(sayso.list_materials("ann")) == []


def test_make_a_key_export_and_erase(page, sayso):
    sayso.upload_material(sayso.open_session("ann", AGENT)["id"], b"Mine.", "note.txt")
    arrive(page, sayso, "ann", "/me/account/keys")
    inspect(page, "keys")
    press(page, "Make the key")
    inspect(page, "new-key")

    page.goto(f"{sayso.url}/me/account/export")
    press(page, "Make a new export")
    with page.expect_download() as download:
        follow(page, "Download the ZIP")
    inspect(page, "export")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert [one["name"] for one in json.loads(archive.read("materials.json"))] == ["note.txt"]

    page.goto(f"{sayso.url}/me/account/erase")
    inspect(page, "erase")
    page.get_by_role("checkbox").check()
    press(page, "Erase everything")
    expect(page.get_by_role("heading", name="Everything is erased")).to_be_visible()
    inspect(page, "erased")
    assert list(sayso.list_materials("ann")) == []
    page.goto(f"{sayso.url}/me/")
    assert "/login" in page.url


def double_click(page, name):
    """On a slow line, where the second click abandons the first request's answer."""
    line = page.context.new_cdp_session(page)
    line.send("Network.enable")
    slow = {"offline": False, "latency": 900, "downloadThroughput": -1, "uploadThroughput": -1}
    line.send("Network.emulateNetworkConditions", slow)
    with page.expect_event("load"):
        button = page.get_by_role("button", name=name).first
        button.evaluate("button => { button.click(); setTimeout(() => button.click(), 400); }")
    line.detach()


def test_double_clicks_a_reload_and_a_colleagues_share(new_page, sayso):
    session = sayso.open_session("ann", AGENT)["id"]
    menu = sayso.upload_material(session, b"Monday: lentil soup.", "menu.txt")
    sayso.open_round(session, materials=[menu["id"]], wait=30).agent.call(
        "intention_log", content="Ask if they liked the lentil dish"
    )
    ann, bob, path = new_page(), arrive(new_page(), sayso, "bob"), f"/me/materials/{menu['id']}"
    ann.goto(sayso.create_sign_in_link("ann", path)["url"])
    double_click(ann, "Continue")
    address = ann.url
    press(ann, "Keep")
    press(ann, "Confirm")
    expect(ann.get_by_role("button", name="Confirm")).to_be_hidden()
    ann.goto(f"{address}/share")
    ann.get_by_label("A colleague").fill("bob")
    press(ann, "Share")
    ann.wait_for_url(address)

    follow(bob, "Files")
    inspect(bob, "materials-not-accepted")
    follow(bob, "menu.txt")
    inspect(bob, "material-not-accepted")
    press(bob, "Accept")
    expect(bob.get_by_text("Your assistants can now use this file.")).to_be_visible()

    follow(ann, "Delete")
    inspect(ann, "delete-with-notes")
    ann.get_by_label("Ask if they liked the lentil dish").check()
    double_click(ann, "Delete for good")
    expect(ann.get_by_text("1 follow-up")).to_be_visible()

    ann.goto(address.replace(path, "/me/account/keys"))
    ann.locator("main form button").last.click()
    secret = ann.locator(".secret").first.inner_text()
    ann.reload()
    expect(ann.locator(".secret").first).to_have_text(secret)
