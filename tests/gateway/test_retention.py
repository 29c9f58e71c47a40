from datetime import timedelta

from gateway import sweeping
from tests.cast import work

GROWING = ["round", "session", "sessiontoken", "signinlink", "event", "idempotencyrecord", "auditentry"]


def test_every_table_that_requests_fill_is_emptied_in_its_time_and_choices_stay(host, ann, sql, clock):
    def filled_after(days):
        clock.shift(timedelta(days=days))
        sweeping.sweep(host.who)
        sweeping.apply_retention(host.who)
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


def test_an_old_round_stays_while_a_want_written_in_it_must_go_with_what_it_read(host, ann, clock):
    material = ann.keep(ann.upload("The biopsy is on Friday."))
    ann.round(material)
    ann.call("intention.log", content="Ask how the appointment went")
    clock.shift(timedelta(days=40))
    sweeping.apply_retention(host.who)

    assert host.delete(f"/materials/{material['id']}")["counts"]["intentions"] == 1
