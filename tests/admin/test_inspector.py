"""Why a turn went as it did."""

import json
import zlib
from datetime import timedelta
from importlib import import_module

import pytest

from core.principal import Standing
from tests.admin.reading import select, summary, table, words
from tests.cast import AGENT, work
from tests.hosted_client import HostedClient
from tests.world import PRIVATE


@pytest.fixture
def inspect(host):
    def page(opened, **query):
        shown = host.browser("olga", Standing.OPERATOR).get(
            f"/admin/core/round/{opened['id']}/change/", query
        )
        assert PRIVATE not in shown.text
        return shown

    return page


@pytest.fixture
def why(inspect):
    def explain(opened, file):
        ((*_, verdict, reason),) = table(inspect(opened, file=file["id"][:18]), "Files")
        return f"{verdict}: {reason}"

    return explain


def record_in(sql):
    ((compressed,),) = sql("SELECT compressed_record FROM core_round")
    return json.loads(zlib.decompress(compressed))


def test_each_of_a_persons_files_has_its_own_reason_which_outlasts_the_file(host, ann, why, inspect):
    def upload(session, text="Text.", **fields):
        return session.upload(f"{PRIVATE} {text}", f"{PRIVATE}.txt", **fields)

    other, ended = host.session("ann"), host.session("ann")
    kept, elsewhere, expired = ann.keep(upload(ann)), upload(other), upload(ended)
    spent, deleted = upload(ann, lifetime="round"), upload(ann)
    ann.round(spent)
    host.delete(ended.path)
    host.delete(f"/materials/{deleted['id']}")
    older = upload(ann)
    whole, cut, starved = upload(ann, replaces=older["id"]), upload(ann, "Long. " * 50), upload(ann)
    broken, pending = ann.upload(b"%PDF-1.7 broken", "a.pdf"), upload(ann, parse=False)
    opened = ann.round(include=["session"], budget=100)
    later = upload(ann)
    reasons = [
        (kept, "Out: It was not asked for: the request had neither its id nor the set profile."),
        (elsewhere, "Out: It was uploaded in another session"),
        (expired, "Out: It had expired"),
        (spent, "Out: It was uploaded for one round"),
        (deleted, "Out: It had been deleted"),
        (whole, "In: 16 characters"),
        (starved, "Out: It was asked for, but the budget ran out"),
        (broken, "Out: It was asked for, but it could not be read"),
        (pending, "Out: It was asked for, but it was still being parsed"),
        (later, "Out: It was uploaded later"),
    ]

    def reasons_hold(*more):
        rows = {row[0][-18:]: f"{row[3]}: {row[4]}" for row in table(inspect(opened), "Files")}
        for file, reason in (*reasons, *more):
            assert (rows.get(file["id"][:18]) or why(opened, file)).startswith(reason)

    reasons_hold((older, "Out: A newer version"), (cut, "Partly in: 84 of its"))
    assert table(inspect(opened), "What the application")[0][1].startswith("session")
    for session in (ann, other):
        host.delete(session.path)
    reasons_hold()


def test_documents_and_colleagues_files_are_explained_as_things_stood_then(host, ann, bob, why, inspect):
    host.put("/groups/hr", {"members": ["bob"]})
    host.collection("hr", groups=["hr"])
    host.collection("handbook")
    host.collection("drafts", trusted=False)
    salaries, leave, draft = (
        host.document(name, f"{name}.txt", "Text.") for name in ("hr", "handbook", "drafts")
    )
    bobs = bob.keep(bob.upload(PRIVATE))
    silent, opened = ann.round(), ann.round(include=["knowledge", "profile"])
    then = "Out: It is someone else's, was not published, and this person had not accepted it."
    assert why(opened, bobs) == f"{then} As of today: it is not shared with this person."
    unasked, _, today = why(silent, salaries).partition(" As of today: ")
    assert ("not asked for" in unasked, today) == (True, "it is outside the person's groups.")
    host.put("/groups/hr", {"members": ["ann"]})
    host.browser("bob").post(f"/me/materials/{bobs['id']}/share", {"colleague": "ann"})

    assert (
        why(opened, salaries)
        == "Out: The collection was outside the person's groups. As of today: they may read it."
    )
    assert why(opened, leave).startswith("In")
    assert why(opened, draft) == "Out: It was not published, but waiting for review."
    assert why(opened, bobs) == f"{then} As of today: it is shared with this person."
    assert why(silent, salaries) == unasked
    assert "not asked for" in why(silent, leave)
    assert [row[:2] for row in table(inspect(opened), "Collections")] == [
        ["drafts", "In"],
        ["handbook", "In"],
        ["hr", "Out"],
    ]
    assert [row[0] for row in table(inspect(opened, file="HANDB"), "Files")] == ["handbook.txt"]
    assert table(inspect(opened, file="zq9priv"), "Files") == []


def test_a_documents_name_leads_to_the_version_that_the_round_had(host, ann, why, inspect):
    host.collection("handbook")
    host.document("handbook", "leave.txt", "Leave is 20 days.")
    had = host.document("handbook", "leave.txt", "Leave is 25 days.")
    broken = host.document("handbook", "pay.pdf", b"%PDF-1.7 broken")
    opened = ann.round(include=["knowledge"])
    for days in (28, 30):
        host.document("handbook", "leave.txt", f"Leave is {days} days.")

    rows = table(inspect(opened, file="leave"), "Files")

    assert [(row[0], row[3]) for row in rows[::2]] == [
        ("leave.txt", "Out"),
        (f"Deleted file {had['id'][:18]}", "In"),
    ]
    assert len(rows) == 3
    assert why(opened, broken) == "Out: It could not be read, and so was not published."


def test_it_shows_scores_what_the_budgets_left_out_and_notes(host, ann, inspect, sql):
    host.declare(memories=True, roles={"dev": {"prompt": "missing"}})
    boat = ann.remember(f"Sails a {PRIVATE} boat.")
    ann.remember("Is allergic to peanuts.")
    texts = [f"{PRIVATE} {subject}. " * 8 for subject in ("boat moorings", "tax returns", "cake recipes")]
    files = [ann.upload(text) for text in texts]

    opened = ann.round(*files, query=f"Where is my boat? {PRIVATE}", budget=250, memory_budget=30)

    page = inspect(opened)
    best, *rest = table(page, "Passages")
    assert (best[0][-18:], best[4]) == (files[0]["id"][:18], "delivered")
    assert [(row[4], float(row[3]) < float(best[3])) for row in rest] == [
        ("left out by the budget", True)
    ] * 2
    (memory, score, _, reason), (*_, other_reason) = table(page, "Memories")
    assert (memory[-18:], float(score) > 0) == (boat[:18], True)
    assert (reason, "passed over" in other_reason) == ("It was among the best for the query.", True)
    assert summary(page)["Memories"] == "1 memory given, and 1 passed over."
    assert [summary(page)["Note"]] == opened["notes"]
    assert PRIVATE not in str(record_in(sql))


def test_a_round_leads_with_a_summary_and_shows_no_empty_section(ann, inspect):
    page = inspect(ann.round())

    assert select(page, ".panel")[0].css_first(".summary")
    assert summary(page)["Memories"] == "Memories were off for this agent."
    assert summary(page)["Files"] == "Nothing was delivered."
    assert select(page, "section.panel h2") == []


def test_each_memory_that_was_out_has_the_reason_that_held_at_the_time(host, ann, inspect):
    def reasons(**query):
        return {row[0][-18:]: row[3] for row in table(inspect(opened, **query), "Memories")}

    for agent in (AGENT, "acme/coach"):
        host.declare(agent, memories=True)
    given, forgotten = ann.remember(f"Sails a {PRIVATE} boat."), ann.remember("Keeps bees.")
    host.delete(f"/memories/{forgotten}")
    coachs = host.session("ann", "acme/coach").remember("Runs marathons.")
    elsewhere = host.session("ann", project="thesis").remember("Writes in LaTeX.")
    waiting, declined = (ann.call("memory.propose", text=text) for text in ("Has a cat.", "Lives in York."))
    ann.decide(declined, "decline")
    opened = ann.round()
    later = ann.call("memory.propose", text="Plays the oboe.")
    expected = {
        given: "All fitted",
        forgotten: "It had been forgotten",
        coachs: "It was only for another agent, acme/coach",
        elsewhere: "It was only for another project",
        waiting["id"]: "It was waiting",
        declined["id"]: "The person had declined",
        later["id"]: "It was proposed later",
    }

    before = reasons()
    ann.decide(waiting)
    host.delete(f"/memories/{given}")

    assert {pk: before[pk[:18]][: len(reason)] for pk, reason in expected.items()} == expected
    assert reasons() == before
    assert reasons(memory=f"{forgotten} ") == {forgotten[:18]: before[forgotten[:18]]}
    assert reasons(memory="bees") == {}


def test_messages_that_were_out_are_counted_by_reason(host, inspect):
    for agent in (AGENT, "acme/coach"):
        host.declare(agent, history="on")
    recalled, deleted = (
        host.session("ann").round(message=text)["kept_message"]
        for text in (f"I sail a {PRIVATE} boat.", "I keep bees.")
    )
    host.delete(f"/history/{deleted}")
    for text in ("I run marathons.", "My knee hurts."):
        coachs = host.session("ann", "acme/coach").round(message=text)["kept_message"]
    host.session("ann", project="thesis").round(message="I write in LaTeX.")
    work()
    opened = host.session("ann").round(message="Where could I take my boat?")

    (first, *rest) = table(inspect(opened), "Chat history")

    assert (first[0][-18:], first[2]) == (recalled[:18], "In")
    assert {row[3]: row[0] for row in rest} == {
        "Among this chat's last 20, which the application still has.": "1 message",
        "Said in another project.": "1 message",
        "Said to another agent.": "2 messages",
        "Deleted before this round.": "1 message",
    }
    assert [row[3] for row in table(inspect(opened, message=coachs), "Chat")] == ["Said to another agent."]


def test_it_says_which_brake_held_each_intention_at_the_time(host, ann, inspect, clock):
    def outcomes(opened):
        rows = {logged[-18:]: outcome for logged, outcome in table(inspect(opened), "Intentions")}
        return [rows[want["id"][:18]].partition(":")[0] for want in wants]

    host.declare(intentions={"min_gap_seconds": 600, "cooldown_seconds": 7200})
    ann.round()
    tomorrow = (host.who.now + timedelta(days=1)).isoformat()
    asked = [
        {"content": f"Ask about the {PRIVATE} ferns"},
        {"content": "Ask how the exam went"},
    ]
    asked.append({"content": "Offer help with packing", "not_before": tomorrow})
    # The latest has faded least, and so is the most salient.
    wants = [ann.call("intention.log", **one)["intention"] for one in reversed(asked)][::-1]
    unwanted, first, second = ann.round(intention=False), ann.round(), ann.round()
    clock.shift(timedelta(minutes=11))
    third = ann.round()
    work()

    waiting = "Held by its not-before time."
    assert outcomes(unwanted) == ["The application asked for none."] * 3
    assert outcomes(first) == [
        "Offered.",
        "No brake held it, but a round offers only the most salient.",
        waiting,
    ]
    assert outcomes(second) == ["Held by the minimum gap"] * 3
    assert outcomes(third) == ["Held by the cooldown", "Offered.", waiting]


def test_the_upgrade_completes_the_record_of_a_round_that_the_first_release_opened(ann, why, sql):
    file, other = ann.upload("Text."), ann.upload("More.")
    opened = ann.round(file)
    added = ["asked", "brakes", "notes", "scores", "passed_over", "scope", "memories", "memories_omitted"]
    as_it_was = json.dumps({name: value for name, value in record_in(sql).items() if name not in added})
    sql("UPDATE core_round SET record = %s::jsonb, compressed_record = NULL", [as_it_was])
    sql(import_module("gateway.migrations.0003_whole_round_records").COMPLETE_RECORDS)
    assert "It was not asked for" in why(opened, other)
    assert sql("SELECT record->'asked'->'materials' FROM core_round") == [([file["id"]],)]


def test_refused_rounds_are_listed_with_their_causes(host, other_host, ann, database_text):
    elsewhere = host.session("ann").upload("Text.")
    body = {"materials": [elsewhere["id"]], "query": PRIVATE}
    assert host.send("post", f"{ann.path}/rounds", body, headers={"X-Request-ID": "req-9"}).status_code == 404
    ann.round(budget=10**9, expect=422)
    ann.round(expect=422, **{PRIVATE: 1})
    other_host.post(f"{ann.path}/rounds", {}, expect=404)
    host.delete(ann.path)
    ann.round(expect=409)
    admin = host.browser("olga", Standing.OPERATOR)

    listed = admin.get("/admin/core/auditentry/?action=round.refused")

    assert [words(cell) for cell in select(listed, "td.field-whose_data")] == ["ann"] * 4
    causes = [words(cell) for cell in select(listed, "td.field-what .detail")]
    assert causes == [
        "The session had ended.",
        "It was answered with invalid.",
        "It went over SAYSO_MAX_BUDGET.",
        "It named a material that this person could not use.",
    ]
    for path in (f"session/{ann.id}", f"person/{host.person('ann').pk}"):
        assert [row[2] for row in table(admin.get(f"/admin/core/{path}/change/"), "Latest refused")] == causes
    refusal = admin.get("/admin/search/?q=req-9", follow=True)
    assert "in another session" in table(refusal, "The files")[0][4]
    assert PRIVATE not in database_text()


def test_a_hosted_clients_refused_round_is_listed_too(host):
    host.declare(hosted_mcp=True)
    chat = HostedClient().connect(host.browser("ann"))

    assert chat.call("context_get", query=[PRIVATE])["field"] == "query"

    page = host.browser("olga", Standing.OPERATOR).get("/admin/search/", {"q": "ann"}, follow=True)
    assert [row[2] for row in table(page, "Latest refused rounds")] == ["Its query was not valid."]
