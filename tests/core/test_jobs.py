"""Whose job a worker takes, and what becomes of one that fails."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from core.services import jobs, valkey
from gateway.actions import exports, sweeping
from materials.actions import extracting, indexing
from materials.parsing.outcomes import Extracted
from search.embeddings import EmbedderDown, get_embedder
from tests.cast import stored_files, work
from tests.materials.conftest import storage_down  # noqa: F401


@pytest.fixture
def parsed(monkeypatch):
    """The texts, in the order in which they reach the parser. `meanwhile` runs during the first."""

    class Parsed(list):
        def meanwhile(self):
            pass

    def parse(path, *_, **__):
        texts.append(path.read_text())
        if len(texts) == 1:
            texts.meanwhile()
        return Extracted(texts[-1], (), (), (), False)

    texts = Parsed()
    monkeypatch.setattr(extracting, "parse_in_child", parse)
    return texts


@pytest.fixture
def minutes_pass(host, clock):
    def sweep_and_work(minutes=jobs.MAX_ATTEMPTS + 1):
        work()
        for _ in range(minutes):
            clock.shift(timedelta(minutes=1))
            sweeping.sweep()
            work()

    return sweep_and_work


def upload(session, times=1):
    for _ in range(times):
        session.upload(session.user, parse=False)


def fail(*_, **__):
    raise ZeroDivisionError


def test_a_colleagues_file_waits_only_for_the_one_being_parsed(ann, bob, parsed):
    upload(ann, 6)
    parsed.meanwhile = lambda: upload(bob)
    work()

    assert parsed == ["ann", "bob", *["ann"] * 5]


def test_tenants_take_turns_however_many_people_each_has(host, other_host, parsed):
    for user in ("a1", "a2", "a3"):
        upload(host.session(user), 2)
    upload(other_host.session("zoe"), 3)
    work()

    assert parsed == ["a1", "zoe", "a2", "zoe", "a3", "zoe", "a1", "a2", "a3"]


def test_a_short_text_is_indexed_between_the_batches_of_long_ones(ann, bob, parsed, monkeypatch):
    for _ in range(3):
        ann.upload("\n\n".join(f"Part {n}." + " Unquestionably." * 30 for n in range(70)), parse=False)
    upload(bob)
    batches, embed = [], get_embedder().embed
    monkeypatch.setattr(
        get_embedder(), "embed", lambda texts: batches.append(texts) or embed(["a"] * len(texts))
    )
    work()

    assert len(batches) > 9
    assert batches[1] == ["notes\nbob"]


def test_exports_and_erasures_need_no_parsing_worker(host, ann, bob):
    upload(ann, 2)
    export, erased = host.post("/exports", {"user": "ann"}), host.post("/erasures", {"user": "bob"})
    work("default", "export")

    assert host.get(f"/exports/{export['id']}")["status"] == "done"
    assert host.get(f"/erasures/{erased['id']}")["status"] == "done"


def test_work_whose_messages_were_lost_is_still_shared_fairly(ann, bob, parsed, sql, minutes_pass):
    upload(ann, 3)
    upload(bob)
    sql("DELETE FROM core_queueplace")
    valkey.client().flushall()
    minutes_pass(1)

    assert sorted(parsed[:2]) == ["ann", "bob"]
    assert len(parsed) == 4


def test_a_parse_that_always_raises_fails_and_logs_why(host, ann, monkeypatch, minutes_pass, caplog):
    monkeypatch.setattr(extracting, "parse_in_child", fail)
    material = ann.upload("Some text.", parse=False)
    minutes_pass()

    assert host.get(f"/materials/{material['id']}")["status"] == "failed"
    causes = [record.exc_info[0] for record in caplog.records if record.exc_info]
    assert causes == [ZeroDivisionError] * jobs.MAX_ATTEMPTS


def test_a_missing_original_fails_the_parse_and_the_export(host, ann, minutes_pass, caplog):
    material = ann.upload("Some text.", parse=False)
    stored_files()[0].unlink()
    export = host.post("/exports", {"user": "ann"})
    minutes_pass()

    assert host.get(f"/materials/{material['id']}")["status"] == "failed"
    assert host.get(f"/exports/{export['id']}")["status"] == "failed"
    assert host.get(f"/materials/{material['id']}/original", expect=404)["code"] == "file_missing"
    assert "A stored file is missing." in caplog.messages


def test_indexing_that_always_raises_is_given_up(host, ann, monkeypatch, minutes_pass, sql):
    monkeypatch.setattr(get_embedder(), "embed", fail)
    ann.upload("Some text.", parse=False)
    minutes_pass()

    assert sql("SELECT embedded_with FROM materials_extraction") == [("failed",)]

    monkeypatch.undo()
    call_command("reembed")
    assert sql("SELECT embedded_with FROM materials_extraction") == [(get_embedder().model,)]


def test_a_command_that_meets_an_outage_does_not_report_success(ann, monkeypatch, storage_down):  # noqa: F811
    def refuse(_):
        raise EmbedderDown

    ann.upload("Some text.", parse=False)
    work("parse")
    monkeypatch.setattr(get_embedder(), "embed", refuse)
    with pytest.raises(EmbedderDown):
        indexing.reembed(ann.host.who)
    with storage_down(), pytest.raises(CommandError, match="file storage is down"):
        call_command("erase", tenant="acme", user="ann")


def test_a_failed_erasure_says_so_and_resumes_when_asked_again(host, ann, monkeypatch, minutes_pass):
    browser = host.browser("ann")
    with monkeypatch.context() as fault:
        fault.setattr(exports, "discard", fail)
        page = browser.post("/me/account/erase", {"understood": "on"}).url
        minutes_pass()
    assert "could not be finished" in browser.get(page).text

    again = host.post("/erasures", {"user": "ann"})
    work()
    assert host.get(f"/erasures/{again['id']}")["status"] == "done"


def test_an_erasure_is_done_only_when_the_files_are_gone(host, ann, storage_down, minutes_pass):  # noqa: F811
    ann.upload("Some text.")
    browser = host.browser("ann")
    page = browser.post("/me/account/erase", {"understood": "on"}).url
    path = f"/erasures/{host.post('/erasures', {'user': 'ann'})['id']}"
    with storage_down():
        minutes_pass()
        assert (host.get(path)["status"], host.get(path)["pending"]) == ("running", ["stored_files"])
        assert "Your stored files are still to go" in browser.get(page).text
        assert "user.erased" not in str(host.get("/events"))

    minutes_pass(1)
    done = host.get(path)
    assert (done["status"], done["pending"], done["receipt"]["materials"]) == ("done", [], 1)
    assert stored_files() == []
