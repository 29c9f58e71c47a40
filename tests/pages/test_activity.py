"""The activity page: one true sentence for each act, and one row for each batch."""

import io
import json
import re

from django.core.management import call_command
from django.utils.html import strip_tags

from core.models import AuditEntry
from core.records.activity import CoreActivity
from gateway import activity_rows, tools
from gateway.pages import activity
from memories.models import MemoryProposal
from tests.cast import AGENT, work
from tests.world import World


def rows(browser, query=""):
    """Each row as one line, newest first, without its time."""
    page = re.sub(r"<time.*?</time>|<summary>.*?</summary>", "", browser.get(f"/me/activity/{query}").text)
    return [" ".join(strip_tags(row).split()) for row in re.findall(r"(?s)<li>.*?</li>", page)]


def share(host, material):
    host.browser("ann").post(f"/me/materials/{material['id']}/share", {"colleague": "bob"})


def remembering(host, **more):
    host.declare(title="Helper", memories=True, **more)
    return host.session("ann")


def reword(browser, memory_id, text):
    form = browser.get(f"/me/memories/{memory_id}").context["form"]
    fields = {field.name: field.value() for field in form if field.value() not in (None, False)}
    asked = browser.post(f"/me/memories/{memory_id}", fields | {"text": text})
    browser.post(asked["Location"], {"decision": "confirm"})


def test_each_row_says_who_did_what_and_links_what_it_is_about(host, ann, bob):
    proposal, lease = ann.save("language", "de"), ann.keep(ann.upload("The rent is 900.", "lease.txt"))
    share(host, lease)
    ann.round()
    ann.call("intention.log", content="Ask about the ferns")
    for _ in range(2):
        host.put(f"/agents/{AGENT}/policies/language", {"value": "en", "locked": True})
    browser = host.browser("ann")

    said = rows(browser)

    once = [
        "Helper proposed 1 change of preference. Reply language: de",
        "You confirmed 1 change of preference. Reply language: de · for Helper",
        "The application asked to keep 1 file. lease.txt",
        "You shared 1 file. lease.txt · with bob",
        "Helper noted 1 follow-up. Ask about the ferns",
        "The application started a conversation. · for Helper",
        "The application locked a preference, which overrides your choice. Reply language · for Helper",
    ]
    assert [row for row in once if said.count(row) != 1] == []
    assert "You signed in. · a password" in said
    of_bob = rows(host.browser("bob"))
    assert "ann shared 1 file with you. lease.txt" in of_bob
    assert not any("overrides" in row for row in of_bob)
    links = [
        f"/confirm/{proposal['id']}",
        f"/me/materials/{lease['id']}",
        f"/me/preferences/{AGENT}/language",
    ]
    page = browser.get("/me/activity/").text
    assert all(f'href="{link}"' in page for link in links)


def test_it_shows_who_read_a_file_once_for_each_conversation(host, ann, bob):
    lease, own = ann.keep(ann.upload("The rent is 900.", "lease.txt")), bob.upload("Mine.", "diary.txt")
    share(host, lease)
    host.browser("bob").post(f"/me/materials/{lease['id']}/accept")
    for _ in range(3):
        ann.round(lease)
    bob.round(lease, own)

    assert [row for row in rows(host.browser("ann")) if " read " in row] == [
        "Helper read 1 file in one conversation. lease.txt · replying to bob · Replies: 1",
        "Helper read 1 file in one conversation. lease.txt · Replies: 3",
    ]


def test_it_shows_memories_and_history_being_read(host):
    first = remembering(host, history="on")
    first.round(message="I keep bees on the roof.")
    first.remember("Is vegetarian.")
    work()
    second = host.session("ann")
    for _ in range(2):
        second.round(query="bees")
    second.call("memory.search", query="food")
    second.call("history.search", query="bees")

    said = rows(host.browser("ann"))

    assert {row for row in said if " read " in row or "searched" in row} == {
        "Helper read 1 memory in one conversation. Is vegetarian. · Replies: 2",
        "Helper read 1 earlier message in one conversation. · Replies: 2",
        "Helper searched your memories.",
        "Helper searched your chat history.",
    }
    assert not any(" read " in row for row in rows(host.browser("bob")))


def test_the_persons_own_words_are_never_credited_to_another(host):
    ann, browser = remembering(host), host.browser("ann")
    memory = ann.remember("Lives in Leeds.")
    ann.round()
    reword(browser, memory, "Lives in York.")
    ann.decide(ann.call("memory.propose", text="Has a cat."), text="Has a dog.")

    said = rows(browser, "?show=all")

    assert all(row.startswith("You ") for row in said if "York" in row or "dog" in row)
    assert said.count("Helper proposed 1 memory. · changed since") == 2
    assert "You changed 1 memory. Lives in York. · for Helper" in said
    assert [row for row in said if row.startswith("You saved")] == [
        "You saved 1 memory. Has a dog. · for Helper",
        "You saved 1 memory. · changed since · for Helper",
    ]


def test_a_request_to_forget_is_called_one(host):
    ann = remembering(host)
    ann.call("memory.forget", id=ann.remember("Sails."))
    assert "Helper asked to forget 1 memory. Sails." in rows(host.browser("ann"))


def test_an_import_is_one_row_with_one_author_and_so_is_deciding_it(host, tmp_path):
    remembering(host)
    (file := tmp_path / "memories.json").write_text(json.dumps([f"Owns stamp {n}." for n in range(12)]))
    names = {"tenant": host.tenant.name, "agent": AGENT, "user": "ann"}
    call_command("import_memories", str(file), **names, stdout=io.StringIO())
    browser = host.browser("ann")
    with host.inside():
        ids = list(MemoryProposal.objects.order_by("pk").values_list("pk", flat=True))
    for number, pk in enumerate(ids):
        browser.post(f"/confirm/{pk}", {"decision": "confirm" if number < 9 else "decline"})

    declined, saved, _signed_in, proposed = rows(browser)[:4]

    assert proposed.startswith("An import proposed 12 memories. Owns stamp 0.")
    assert "and 7 more" in proposed
    assert saved.startswith("You saved 9 memories.")
    assert declined.startswith("You declined 3 requests.")


def test_tools_go_by_plain_names(host, ann):
    ann.call("preference.get")
    ann.call("memory.search", expect=403)
    said = rows(host.browser("ann"), "?show=all")
    assert "Helper used a tool. Read your preferences" in said
    assert "Helper tried a tool, and was refused. Read your memories" in said
    assert set(activity_rows.TOOLS) == {tool.name for tool in tools.TOOLS}


def test_a_name_in_a_sentence_stays_text(host, ann):
    host.declare(title="<b>%(what)s</b>", memories=True)
    ann.call("memory.propose", text="Sails.")
    assert "&lt;b&gt;%(what)s&lt;/b&gt;</bdi> proposed" in host.browser("ann").get("/me/activity/").text


def test_all_that_happens_to_a_person_has_a_sentence(host):
    world = World(host)
    with host.inside():
        entries = AuditEntry.objects.filter(person_id=world.person.pk)
        done = set(entries.values_list("action", flat=True)) - {CoreActivity.ROUND_OPENED}
    assert done <= set(activity.WORDING)
    browser = host.browser("ann")
    said = [row for number in (1, 2, 3) for row in rows(browser, f"?show=all&page={number}")]
    assert [row for row in said if not re.match(r"(You|Helper|diary|The application|Sayso) .*\.", row)] == []
