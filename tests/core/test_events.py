from threading import Event

import psycopg
from django.core.management import call_command

from config.settings.environment import installation
from core.ids import new_id
from core.records import events
from tests.cast import at_once, work


def feed(host, after=""):
    return host.get(f"/events?after={after}")


def test_the_feed_tells_the_whole_story_in_order_and_in_ids(host, ann, other_host):
    ann.save("nickname", "marker")
    material = ann.upload("marker", name="marker.txt")
    ann.round()
    want = ann.call("intention.log", content="Ask about the marker")["intention"]
    ann.round()
    ann.call("intention.mark", id=want["id"], status="dropped")
    host.delete(f"/materials/{material['id']}")
    before_erasure = feed(host)
    host.post("/erasures", {"user": "ann"})
    work()

    assert [(event["type"], event["status"], event["user"]) for event in before_erasure["results"]] == [
        ("confirmation.created", "pending", "ann"),
        ("confirmation.decided", "confirmed", "ann"),
        ("material.parsed", "complete", "ann"),
        ("intention.offered", None, "ann"),
        ("intention.resolved", "dropped", "ann"),
        ("material.deleted", None, "ann"),
    ]
    assert "marker" not in str(before_erasure)
    (erased,) = feed(host, before_erasure["cursor"])["results"]
    assert (erased["type"], erased["user"]) == ("user.erased", None)
    assert erased["person"] == before_erasure["results"][0]["person"]
    assert feed(other_host)["results"] == []


def test_an_event_that_commits_late_never_lands_behind_the_cursor(host):
    slow, quick, written, read = new_id(), new_id(), Event(), Event()

    def commit_late():
        with host.inside():
            events.publish(host.who, "material.parsed", slow, slow)
            written.set()
            read.wait(30)

    def commit_and_read():
        written.wait(30)
        with host.inside():
            events.publish(host.who, "material.parsed", quick, quick)
        try:
            return feed(host)
        finally:
            read.set()

    _, meanwhile = at_once(commit_late, commit_and_read)

    seen = meanwhile["results"] + feed(host, meanwhile["cursor"])["results"]
    assert [event["subject"] for event in seen] == [str(slow), str(quick)]


def test_order_survives_a_restore_into_a_cluster_that_counts_from_lower_down(host, ann, sql):
    ann.propose("language", "de")
    sql("UPDATE core_event SET position = position + 1000000")
    with host.inside():
        events.rebase(host.who)
    later = ann.propose("emoji", True)

    assert [event["subject"] for event in feed(host)["results"]][1:] == [later["id"]]


def test_preparing_brings_back_events_from_a_cluster_that_had_counted_further(host, ann, sql):
    ann.propose("language", "de")
    sql("UPDATE core_event SET position = position + 1000000000")
    assert feed(host)["results"] == []

    call_command("prepare", "--no-migrate")

    [old] = feed(host)["results"]
    later = ann.propose("verbosity", 2)
    assert [event["subject"] for event in feed(host, old["cursor"])["results"]] == [later["id"]]


def test_preparing_beside_a_running_transaction_shifts_nothing(host, ann, sql):
    with psycopg.connect(installation.superuser_database_url) as slow:
        slow.execute("SELECT pg_current_xact_id()")
        ann.propose("language", "de")
        call_command("prepare", "--no-migrate")
    assert sql("SELECT event_offset FROM core_tenant") == [(0,)]


def test_after_a_restore_no_event_lies_behind_a_cursor_from_after_the_backup(host, ann, sql):
    for _ in range(2):
        # The lost installation had counted further, and this one has none of its later events.
        sql("UPDATE core_tenant SET event_offset = event_offset + 1000")
        ann.propose("language", "de")
        cursor = feed(host)["cursor"]
        sql("DELETE FROM core_event; UPDATE core_tenant SET event_offset = 0")

        call_command("rebase_events", "--restored")

        later = ann.propose("emoji", True)
        assert later["id"] in [event["subject"] for event in feed(host, cursor)["results"]]
        sql("DELETE FROM preferences_proposal")
