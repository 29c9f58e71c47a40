from datetime import timedelta

import pytest
from django.core.management import call_command

from gateway.actions import sweeping
from search.embeddings import EmbedderDown, get_embedder
from tests.cast import at_once, work

WANT, PARAPHRASE = "Ask whether the migration finished", "Ask if the migration has finished"


def log(session, content=WANT, **more):
    return session.call("intention.log", content=content, **more)


def test_the_same_want_refreshes_its_row_once_a_round_and_keeps_its_text(talk):
    session = talk()
    first = log(session, source_memory_id="m-1")
    again = [log(session, PARAPHRASE) for _ in range(3)][-1]

    assert (first["outcome"], first["intention"]["salience"]) == ("created", 0.5)
    assert (again["outcome"], again["intention"]["salience"]) == ("refreshed", 0.55)
    assert again["intention"] == again["intention"] | {
        "id": first["intention"]["id"],
        "content": WANT,
        "source_memory_id": "m-1",
    }
    assert [log(talk())["intention"]["salience"] for _ in range(11)][-3:] == [1, 1, 1]


def test_ten_parallel_logs_of_a_new_want_give_one_row(talk):
    session = talk()
    logged = at_once(*[lambda: log(session)] * 10)

    assert len({one["intention"]["id"] for one in logged}) == 1
    assert [one["outcome"] for one in logged].count("created") == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ask about the dentist on Monday", "Ask about the dentist on Friday"),
        ("Ask whether invoice 41 was paid", "Ask whether invoice 42 was paid"),
        ("Ask how the call with Priya went", "Ask how the call with Marta went"),
        ("Suggest renewing the lease", "Suggest not renewing the lease"),
        ("Ask whether Tom paid Lena", "Ask whether Lena paid Tom"),
    ],
)
def test_wants_that_differ_in_a_detail_are_two_rows_that_name_each_other(talk, first, second):
    session = talk()
    earlier, later = log(session, first), log(session, second)

    assert later["outcome"] == "created"
    assert [similar["id"] for similar in later["similar"]] == [earlier["intention"]["id"]]


def test_two_wants_in_a_script_that_the_model_does_not_know_are_two_rows(talk):
    session = talk()

    assert [log(session, text)["outcome"] for text in ("ስለ ሥራው ጠይቅ", "ስለ ልጆቹ ጠይቅ", "ስለ ሥራው ጠይቅ")] == [
        "created",
        "created",
        "refreshed",
    ]


def test_echoing_what_was_shown_changes_nothing_but_salience_once(talk):
    session = talk()
    dropped = log(session, "Remind them to water the ferns")["intention"]
    session.call("intention.mark", id=dropped["id"], status="dropped")
    log(session)
    shown = session.round()["intention"]

    assert {log(session, want["content"])["outcome"] for want in [shown, dropped] * 50} == {
        "refreshed",
        "suppressed",
    }
    (after,) = session.call("intention.list")["results"]
    assert after == shown | {"salience": 0.55, "date_updated": after["date_updated"]}


def test_a_resolved_want_is_suppressed_for_thirty_days(talk, clock):
    session = talk()
    session.call("intention.mark", id=log(session)["intention"]["id"], status="dropped")

    clock.shift(timedelta(days=29))
    assert log(talk(), PARAPHRASE)["outcome"] == "suppressed"
    clock.shift(timedelta(days=2))
    assert log(talk(), PARAPHRASE)["outcome"] == "created"


def test_another_users_or_agents_want_is_never_a_match(host, talk):
    host.declare("acme/other")
    other_agent = host.session("ann", "acme/other")
    other_agent.round()

    for session in (talk("ann"), talk("bob"), other_agent):
        assert (log(session)["outcome"], len(session.call("intention.list")["results"])) == ("created", 1)


def test_a_hundred_characters_copied_from_a_material_are_refused(ann):
    text = "".join(f"Clause {number} binds the tenant. " for number in range(10))
    ann.round(ann.upload(text))

    assert log(ann, f"«{text[7:107]}»", expect=422)["code"] == "copied_text"
    assert log(ann, f"«{text[7:106]}»")["outcome"] == "created"
    ann.round()
    log(ann, text[:150].upper().replace(" ", "  "), expect=422)


def test_while_the_embedder_is_down_a_want_is_stored_matched_by_text_and_embedded_later(
    host, talk, monkeypatch
):
    def refuse(_):
        raise EmbedderDown

    with monkeypatch.context() as outage:
        outage.setattr(get_embedder(), "embed", refuse)
        assert [log(talk(), text)["outcome"] for text in (WANT, f" {WANT.upper()} ")] == [
            "created",
            "refreshed",
        ]
    sweeping.sweep()
    work()

    assert log(talk(), PARAPHRASE)["outcome"] == "refreshed"


def test_vectors_of_another_model_are_never_compared_until_they_are_embedded_again(talk, sql):
    log(talk("ann"))
    log(talk("bob"))
    sql("UPDATE intentions_intention SET embedding_model = 'earlier'")
    assert log(talk("ann"), PARAPHRASE)["outcome"] == "created"

    call_command("reembed")
    assert log(talk("bob"), PARAPHRASE)["outcome"] == "refreshed"


def test_logging_needs_an_open_round(ann):
    assert log(ann, expect=409)["code"] == "round_closed"


def test_logging_again_moves_not_before_and_leaves_the_cooldown(host, talk, clock):
    log(talk())
    assert host.session("ann").round()["intention"]
    session = talk()

    for day in ("2099-05-01", "2099-03-01"):
        again = log(session, not_before=day)
        assert (again["outcome"], again["intention"]["not_before"][:10]) == ("refreshed", day)
    assert again["intention"]["salience"] == 0.55
    assert log(talk())["intention"]["not_before"][:10] == "2099-03-01"

    log(talk(), not_before="2001-01-01")
    clock.shift(timedelta(days=2))
    assert host.session("ann").round()["intention"] is None
    clock.shift(timedelta(days=6))
    assert host.session("ann").round()["intention"]
