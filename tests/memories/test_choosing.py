"""Which memories a round gets when not all fit."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from search import dates
from tests.memories.helpers import load, texts

TASTES = "noodles|roast chicken|lemon tart|lamb curry|mushroom soup|fried rice|tomato salad|grilled fish"
PASTIMES = "chess|jazz records|old maps|crime novels|tennis|board games|pottery|westerns|rowing|origami"
FILLER = [
    {"text": f"{how} {what}.", "as_of": "2021-05-01"}
    for how, things in (("Often cooks", TASTES), ("Has a good recipe for", TASTES), ("Enjoys", PASTIMES))
    for what in things.split("|")
]


def given(host, ann, *memories, memory_budget=300, **request):
    load(host, *FILLER, *({"as_of": "2020-02-03"} | one for one in memories))
    return texts(ann.round(memory_budget=memory_budget, **request))


@pytest.mark.parametrize("query", ["Give me a recipe for chicken satay.", None])
def test_what_safety_depends_on_who_they_are_and_what_is_recent_come_unasked(host, ann, query):
    recent = {"text": "Was made redundant.", "as_of": str(timezone.now().date() - timedelta(days=20))}
    unasked = [
        {"text": "Verträgt keine Erdnüsse: schwere Allergie."},
        {"text": "Lives in Harrogate."},
        recent,
    ]

    found = given(host, ann, *unasked, {"text": "Once lost an umbrella."}, query=query)

    assert {one["text"] for one in unasked} <= set(found)
    assert "Once lost an umbrella." not in found
    assert sum(map(len, found)) <= 300


def test_of_a_series_the_newest_comes_and_leaves_room_for_other_facts(host, ann):
    weeks = [
        {"text": f"Weighs {90 - n}.5 kg.", "as_of": str(date(2020, 1, 1) + timedelta(weeks=n))}
        for n in range(30)
    ]

    found = given(
        host, ann, *weeks, {"text": "Wants to weigh less."}, query="How much do I weigh?", memory_budget=90
    )

    assert {"Weighs 61.5 kg.", "Wants to weigh less."} <= set(found)


def test_the_member_of_a_series_that_is_asked_for_still_comes(host, ann):
    orders = [{"text": f"Order {7100 + n} was late.", "as_of": f"2020-01-{n + 1:02}"} for n in range(20)]

    assert "Order 7102 was late." in given(
        host, ann, *orders, query="What about order 7102?", memory_budget=60
    )


def test_rewordings_of_one_fact_leave_room_for_another(host, ann):
    ways = "Loves|Really enjoys|Likes to go|Is fond of|Is passionate about|Often goes|Is a fan of|Adores"
    repeats = [{"text": f"{way} hiking."} for way in ways.split("|")]

    found = given(
        host,
        ann,
        *repeats,
        {"text": "Her walking boots leak."},
        query="Shall I go hiking?",
        memory_budget=150,
    )

    assert "Her walking boots leak." in found


def test_a_date_in_the_question_finds_what_was_said_then(host, ann):
    assert "Sold the canoe." in given(
        host, ann, {"text": "Sold the canoe."}, query="Was war im Februar 2020?", memory_budget=60
    )


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("What did I say on 11 June 2024?", (2024, 6, 11)),
        ("And on May 3?", (0, 5, 3)),
        ("Anything from 2025-09-18?", (2025, 9, 18)),
        ("我2024年7月3日说了什么？", (2024, 7, 3)),
        ("¿Qué hice en 2022?", (2022, 0, 0)),
        ("May I spend $2000?", None),
    ],
)
def test_dates_are_read_as_people_write_them(question, named):
    assert dates.named_in(question) == named


def test_a_vague_follow_up_keeps_its_subject(host, ann):
    turns = ["My printer has run out of toner.", "I can look for some."]

    found = given(
        host,
        ann,
        {"text": "Her printer is a Brother."},
        query="Great, please cook up a good shortlist then.",
        context=turns,
    )

    assert "Her printer is a Brother." in found


def test_a_host_can_ask_for_only_the_relevant_and_the_pinned_though_all_would_fit(host, ann):
    load(
        host, {"text": "Is pregnant."}, {"text": "Plays the oboe."}, {"text": "Goes by Nan.", "pinned": True}
    )

    def relevant(query):
        return texts(ann.round(query=query, relevant_memories_only=True))

    assert relevant("Which instrument do I play?") == ["Goes by Nan.", "Plays the oboe."]
    assert (
        relevant("hi") == relevant(None) == relevant("What is the capital of Mongolia?") == ["Goes by Nan."]
    )


def test_the_agent_searches_and_lists_by_date(host, ann):
    load(
        host,
        *(
            {"text": text, "as_of": f"202{n}-06-01"}
            for n, text in enumerate(["Sails.", "Rows.", "Knits.", "Skis."])
        ),
    )
    period = {"since": "2020-06-01", "until": "2022-06-01"}

    first = ann.call("memory.search", limit=2, **period)
    rest = ann.call("memory.search", limit=2, cursor=first["next"], **period)
    best = ann.call("memory.search", query="sailing", since="2022-01-01")

    assert [one["text"] for one in first["results"] + rest["results"]] == ["Knits.", "Rows.", "Sails."]
    assert "next" not in rest
    assert {one["text"] for one in best["results"]} == {"Knits.", "Skis."}
