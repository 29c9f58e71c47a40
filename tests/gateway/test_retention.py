from datetime import timedelta

from config.installation import SERVING_ROLE
from gateway.actions import sweeping
from tests.cast import work

GROWING = ["round", "session", "sessiontoken", "signinlink", "event", "idempotencyrecord", "auditentry"]


def test_every_table_that_requests_fill_is_emptied_in_its_time_and_choices_stay(host, ann, sql, clock):
    def filled_after(days):
        clock.shift(timedelta(days=days))
        sweeping.sweep()
        sweeping.apply_retention()
        work()
        return [table for table in GROWING if sql(f"SELECT id FROM core_{table} LIMIT 1")]

    ann.save("language", "de")
    ann.round(ann.keep(ann.upload("Kept.")), key="once")
    host.post("/sign-in-links", {"user": "ann"})
    host.delete(ann.path)

    assert filled_after(0) == GROWING
    assert filled_after(29) == ["round", "session", "event", "auditentry"]
    assert filled_after(2) == ["auditentry"]
    assert filled_after(335) == []
    later = host.session("ann").round(include=["profile"])
    assert (later["preferences"]["language"]["value"], later["fragments"][0]["text"]) == ("de", "Kept.")


def test_an_old_intention_is_still_withheld_when_what_its_round_read_is_deleted(host, ann, clock):
    material = ann.keep(ann.upload("The biopsy is on Friday."))
    ann.round(material)
    ann.call("intention.log", content="Ask how the biopsy went")
    clock.shift(timedelta(days=40))
    sweeping.apply_retention()

    assert len(host.delete(f"/materials/{material['id']}")["withheld"]) == 1


def test_a_candidate_that_came_to_nothing_holds_no_round_for_ever(host, ann, sql, clock):
    material = ann.keep(ann.upload("Kept."))
    ann.round(material)
    ann.call("material.propose", id=material["id"], target="shared", reason="Others need it.")
    for days in (8, 31):
        clock.shift(timedelta(days=days))
        sweeping.sweep()
        sweeping.apply_retention()

    assert sql("SELECT status FROM materials_candidate") == [("confirmed",)]
    assert sql("SELECT 1 FROM core_round") == []


def test_a_replaced_extraction_goes_once_no_round_refers_to_it(host, ann, sql, clock):
    def versions_left():
        sweeping.apply_retention()
        return sql(
            "SELECT version FROM materials_extraction AS extraction"
            " JOIN materials_passage ON extraction_id = extraction.id ORDER BY version"
        )

    material = ann.keep(ann.upload("Kept."))
    ann.round(material)
    for _ in range(2):
        host.post(f"/materials/{material['id']}/reparse")
        work()

    assert versions_left() == [(1,), (3,)]
    clock.shift(timedelta(days=31))
    assert versions_left() == [(3,)]


def test_one_table_that_cannot_be_pruned_holds_up_no_other(host, ann, sql, clock):
    ann.round()
    clock.shift(timedelta(days=400))
    sql(f"REVOKE DELETE ON core_sessiontoken FROM {SERVING_ROLE}")
    try:
        sweeping.apply_retention()
    finally:
        sql(f"GRANT DELETE ON core_sessiontoken TO {SERVING_ROLE}")

    assert sql("SELECT id FROM core_sessiontoken") != []
    assert sql("SELECT id FROM core_auditentry") == []
