import zipfile
from datetime import timedelta

import pytest
from django.db import IntegrityError

from core.principal import Standing
from gateway.tasks import sweep
from memories.models import Memory, MemoryProposal
from tests.cast import stored_files, work
from tests.memories.helpers import batch, decide, saved, status

MARKER = "zq9marker"


def by_the_host(host, ann, memory):
    receipt = host.delete(f"/memories/{memory}")
    assert (receipt["cleanup"], receipt["counts"]["memories"], receipt["counts"]["exports"]) == ("done", 1, 1)


def by_the_person(host, ann, memory):
    host.browser("ann").post("/me/memories/forget", {"memory": memory})


def with_its_conversation(host, ann, memory):
    host.browser("ann").post(f"/me/memories/conversation/{ann.id}")


def as_the_agent_proposes(host, ann, memory):
    ann.decide(ann.call("memory.forget", id=memory, reason=f"No more {MARKER}"))


@pytest.mark.parametrize("forget", [by_the_host, by_the_person, with_its_conversation, as_the_agent_proposes])
def test_forgetting_leaves_no_text_vector_proposal_export_or_replayed_answer(
    host, ann, database_text, sql, forget
):
    words = {"text": f"Keeps a {MARKER}.", "reason": f"You mentioned {MARKER}", "key": "once"}
    batch(host, words["text"])
    memory = ann.remember(**words)
    host.browser("ann").post(f"/me/memories/{memory}/pin")
    ann.round(key="a round")
    host.post("/exports", {"user": "ann"})
    work()
    assert MARKER in zipfile.ZipFile(stored_files()[0]).read("memories.json").decode()

    forget(host, ann, memory)

    ann.call("memory.propose", **words, expect=404)
    assert MARKER not in str([database_text(), ann.round(key="a round")])
    assert stored_files() == sql("SELECT id FROM memories_memoryproposal WHERE embedding IS NOT NULL") == []
    events = [one["type"] for one in host.get("/events")["results"] if one["subject"] == memory]
    assert [event for event in events if event.startswith("memory.")] == ["memory.saved", "memory.forgotten"]


def test_erasure_and_an_end_date_leave_nothing_either(host, ann, bob, clock, database_text):
    ann.remember(f"Keeps a {MARKER}.")
    ann.call("memory.propose", text=f"Feeds the {MARKER}.")
    bob.remember(f"Borrows the {MARKER}.", valid_until="2999-01-01")
    bob.remember("Sails.")
    erasure = host.post("/erasures", {"user": "ann"})
    work()
    assert host.get(f"/erasures/{erasure['id']}")["receipt"]["memories"] == 1

    clock.move_to("2999-01-02")
    sweep()

    assert (MARKER in database_text(), saved(host, "bob")) == (False, ["Sails."])


def test_declined_and_expired_proposals_lose_their_text_after_thirty_days(host, ann, clock, database_text):
    asked = [
        ann.call("memory.propose", text=f"{verb} a {MARKER}.", reason=MARKER) for verb in ("Keeps", "Sold")
    ]
    ann.decide(asked[0], "decline")

    def shown():
        return [host.get(f"/confirmations/{one['id']}")["new_value"] for one in asked]

    clock.shift(timedelta(days=29))
    sweep()
    assert all(shown())
    clock.shift(timedelta(days=2))
    assert shown() == [None, None]
    sweep(), sweep()
    assert (MARKER in database_text(), [status(host, one) for one in asked]) == (
        False,
        ["declined", "expired"],
    )


@pytest.mark.parametrize("ticked", [False, True])
def test_a_confirmed_memory_survives_its_file_unless_the_delete_page_is_told_otherwise(host, ann, ticked):
    unrelated = ann.remember("Plays the cello.")
    lease = ann.keep(ann.upload("The landlord is Quirin Obermaier, and the rent is 1,375 euros."))
    ann.round(lease)
    memory = ann.remember("Rents from Quirin Obermaier.")
    unconfirmed = ann.call("memory.propose", text="Pays Quirin Obermaier 1,375 euros.")
    browser, path = host.browser("ann"), f"/me/materials/{lease['id']}/delete"
    listed = host.get("/memories?user=ann")["results"][0]
    assert (listed["agent"], listed["session"], listed["materials"]) == ("acme/helper", ann.id, [lease["id"]])
    assert [f'name="forget" value="{one}"' in browser.get(path).text for one in (memory, unrelated)] == [
        True,
        False,
    ]

    browser.post(path, {"forget": [memory, unrelated] if ticked else []})

    assert saved(host) == ["Plays the cello."] + ([] if ticked else ["Rents from Quirin Obermaier."])
    assert host.get(f"/confirmations/{unconfirmed['id']}")["status"] == "pending"


def test_nobody_forgets_anothers_memory_and_an_operator_reads_none(host, ann, bob):
    memory = ann.remember(f"Keeps a {MARKER}.")
    for user, standing in (("bob", None), ("ada", Standing.ADMIN)):
        browser = host.browser(user, standing)
        browser.post("/me/memories/forget", {"memory": memory})
        browser.post(f"/me/memories/conversation/{ann.id}")

    assert len(saved(host)) == 1
    assert MARKER not in browser.get(f"/admin/memories/memory/{memory}/change/").text
    assert memory not in browser.get(f"/admin/memories/memory/?q={MARKER}").text


def copy_of(proposal, **changes):
    fields = ("id", "tenant_id", "owner_id", "agent_name", "origin", "text", "as_of", "pinned", "audience")
    return Memory(
        updated_at=proposal.created_at,
        keywords=b"",
        **{name: getattr(proposal, name) for name in fields} | changes,
    )


def confirmed_behind_the_form(proposal):
    MemoryProposal.objects.filter(pk=proposal.pk).update(status="confirmed")
    return proposal


@pytest.mark.parametrize(
    "write",
    [
        lambda pending: copy_of(pending).save(force_insert=True),
        lambda pending: copy_of(confirmed_behind_the_form(pending), text="Eats meat.").save(
            force_insert=True
        ),
        lambda pending: copy_of(confirmed_behind_the_form(pending), pinned=True).save(force_insert=True),
        lambda pending: copy_of(confirmed_behind_the_form(pending), audience="tenant").save(
            force_insert=True
        ),
        lambda pending: Memory.objects.update(text="Eats meat."),
        lambda pending: Memory.objects.update(pinned=True),
        lambda pending: Memory.objects.update(audience="tenant"),
        lambda pending: Memory.objects.update(agent_name="acme/coach"),
        lambda pending: MemoryProposal.objects.filter(pk=pending.pk).update(text="Eats meat."),
        lambda pending: MemoryProposal.objects.filter(pk=pending.pk).update(session_id=None),
        lambda pending: MemoryProposal.objects.filter(spent=True).update(spent=False),
    ],
)
def test_the_database_refuses_a_write_that_no_confirmed_proposal_covers(host, ann, write):
    decide(host.browser("ann"), "/confirm/", [ann.call("memory.propose", text="Sails.")])
    pending = ann.call("memory.propose", text="Is vegetarian.")

    with pytest.raises(IntegrityError, match=r"covers this write|cannot"), host.inside():
        write(MemoryProposal.objects.get(pk=pending["id"]))


def test_forgetting_reaches_the_words_before_a_correction_and_an_unanswered_replacement(
    host, ann, database_text
):
    host.session("ann").call("memory.propose", text=f"Keeps a {MARKER}.", reason=f"You said {MARKER}")
    memory = ann.call("memory.propose", text=f"Keeps a {MARKER}.")["id"]
    decide(host.browser("ann"), "/confirm/", [memory], **{f"{memory}-text": f"Keeps a tame {MARKER}."})
    ann.call("memory.propose", text=f"Keeps a tame {MARKER} at home.", replaces=memory)

    host.delete(f"/memories/{memory}")

    assert MARKER not in str(database_text())
