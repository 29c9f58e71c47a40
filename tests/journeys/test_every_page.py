"""Every page that a person's links lead to, on a phone, in a language of long words or from the right."""

import gzip
import re

import pytest
from sayso_client.testing import Person

from tests.cast import AGENT
from tests.journeys.browser import PHONE, assert_accessible, photograph, press
from tests.materials.parsing.files import zip_of

pytestmark = pytest.mark.heavy

ID = re.compile(r"[0-9a-f-]{36}")
# A download, or the form of one more preference.
LEFT_OUT = re.compile(rf"/original$|/export/.|/preferences/{AGENT}/(?!language|topics)")


def fill(sayso, page):
    """Give Ann something of every kind, and share one of her files with Bob."""
    sayso.put_agent(AGENT, memories=True, history="on")
    session, ann = sayso.open_session("ann", AGENT, external_id="first")["id"], Person(sayso, "ann")
    agent = sayso.open_round(session, message="I moved to Hamburg in May. What should I see first?").agent
    for text in ("Is vegetarian.", "Lives in Hamburg, with two children and a dog.", "أحب القهوة."):
        agent.call("memory_propose", text=text)
    agent.call("preference_propose", key="language", value="de")
    agent.call("intention_log", content="Ask whether the landlord has answered")
    archive = zip_of({"lease.txt": "The rent is 900.", "scans.gz": gzip.compress(b"")})
    file = sayso.wait_for_parse(sayso.upload_material(session, archive, "flat-2026.zip")["id"])["id"]
    sayso.create_candidate(file)
    ann.confirm()
    agent = sayso.open_round(sayso.open_session("ann", AGENT)["id"], query="Hamburg", materials=[file]).agent
    agent.call("memory_forget", id=agent.call("memory_search")["results"][0]["id"])
    agent.call("memory_propose", text="Pays 900 a month in rent.")
    sayso.wait_for_export(sayso.create_export("ann")["id"])
    sayso.open_session("bob", AGENT)
    page.goto(sayso.create_sign_in_link("ann", f"/me/materials/{file}/share")["url"])
    press(page, "Continue")
    page.locator("[name=colleague]").fill("bob")
    press(page, "Share")
    page.wait_for_url(f"**/{file}")


def tour(page, sayso, user, locale):
    """Open one page of each kind, and give its path without ids."""
    page.goto(sayso.create_sign_in_link(user, auto=True, locale=locale)["url"], wait_until="commit")
    page.wait_for_url("**/me/")
    found, origin = {"/me/": "/me/"}, page.url.removesuffix("/me/")
    waiting = list(found)
    while waiting:
        page.goto(origin + found[kind := waiting.pop(0)])
        yield kind
        for path in page.eval_on_selector_all("a[href^='/me/']", "all => all.map(one => one.pathname)"):
            if not LEFT_OUT.search(path) and (kind := ID.sub("ID", path)) not in found:
                found[kind] = path
                waiting.append(kind)


def test_every_page_of_a_person_is_accessible_and_fits_a_phone(new_page, sayso):
    fill(sayso, new_page())
    seen = set()
    for user, locale in (("ann", "de"), ("bob", "ar")):
        page = new_page(viewport=PHONE)
        for kind in tour(page, sayso, user, locale):
            assert_accessible(page)
            photograph(page, f"{locale}{kind.replace('/', '-')}")
            seen.add(kind)
    assert {"/me/activity/", "/me/memories/forget-all", "/me/materials/ID/text", "/me/account/erase"} <= seen
