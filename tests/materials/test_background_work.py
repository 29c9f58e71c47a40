from datetime import timedelta

import pytest
from django.core.management import call_command

from core.services import jobs, valkey
from gateway.actions import sweeping
from materials import tasks
from materials.actions import extracting
from materials.parsing import kernel
from search.embeddings import EmbedderDown, get_embedder
from tests.cast import at_once, stored_files, work


def status(host, material):
    return host.get(f"/materials/{material['id']}")["status"]


def sweep_a_minute_later(host, clock):
    clock.shift(timedelta(seconds=50))
    sweeping.sweep()
    work()


def test_an_upload_whose_message_was_lost_is_parsed_within_a_minute(host, ann, clock):
    material = ann.upload("Some text.", parse=False)
    valkey.client().flushall()
    work()
    assert status(host, material) == "pending"

    sweep_a_minute_later(host, clock)
    assert status(host, material) == "complete"


@pytest.mark.parametrize(("deaths", "outcome"), [(1, "complete"), (jobs.MAX_ATTEMPTS, "failed")])
def test_a_dead_workers_job_is_taken_over_unless_it_keeps_killing_them(
    host, ann, clock, sql, deaths, outcome
):
    material = ann.upload("Some text.", parse=False)
    sql(
        "UPDATE materials_material SET (lease_id, leased_until, attempts) = (uuidv7(), now() + %s, %s)",
        [jobs.LEASE, deaths],
    )
    work()
    assert status(host, material) == "pending"

    sweep_a_minute_later(host, clock)
    assert status(host, material) == outcome


def test_two_workers_woken_for_one_upload_write_one_extraction(host, ann, sql):
    material = ann.upload("Some text.", parse=False)
    at_once(*[lambda: tasks.parse(str(host.tenant.pk), material["id"])] * 2)

    assert sql("SELECT version FROM materials_extraction") == [(1,)]


def test_a_deletion_while_the_parser_runs_leaves_nothing(host, ann, monkeypatch, database_text):
    material, parse = ann.upload("marker-text", parse=False), extracting.parse_in_child

    def delete_meanwhile(*arguments, **options):
        host.delete(f"/materials/{material['id']}")
        return parse(*arguments, **options)

    monkeypatch.setattr(extracting, "parse_in_child", delete_meanwhile)
    work()

    assert ("marker-text" in database_text(), stored_files()) == (False, [])


def test_parsing_waits_for_storage_however_long_it_is_down(host, ann, clock, storage_down):
    material = ann.upload("Some text.", parse=False)
    with storage_down():
        for _ in range(jobs.MAX_ATTEMPTS + 2):
            sweep_a_minute_later(host, clock)

    sweep_a_minute_later(host, clock)
    assert status(host, material) == "complete"


def test_indexing_waits_for_the_embedder_and_goes_on_in_small_batches(host, ann, clock, monkeypatch, sql):
    def refuse(_):
        raise EmbedderDown

    with monkeypatch.context() as outage:
        outage.setattr(get_embedder(), "embed", refuse)
        material = ann.upload(pages_of_numbers(40))
    assert (material["status"], material["indexed"]) == ("complete", False)

    sweep_a_minute_later(host, clock)
    assert host.get(f"/materials/{material['id']}")["indexed"]
    assert sql("SELECT count(*) > 32, bool_and(embedding IS NOT NULL) FROM materials_passage") == [
        (True, True)
    ]


def pages_of_numbers(count):
    return "\n\n".join(f"Paragraph {number}." + " Unquestionably." * 20 for number in range(count))


@pytest.mark.parametrize("missing", ["landlock_version", "has_seccomp"])
def test_a_system_that_cannot_confine_a_parser_reads_only_plain_text_until_told_to(
    host, ann, settings, monkeypatch, missing
):
    settings.SAYSO_PARSE_UNCONFINED = False
    monkeypatch.setattr(kernel, missing, lambda: 0)

    plain, page = ann.upload("Some text."), ann.upload("<html><p>Some text.</p></html>", "page.html")

    assert (status(host, plain), status(host, page)) == ("complete", "failed")
    assert "SAYSO_PARSE_UNCONFINED" in str(host.get(f"/materials/{page['id']}"))

    settings.SAYSO_PARSE_UNCONFINED = True
    call_command("reparse")
    assert status(host, page) == "complete"
