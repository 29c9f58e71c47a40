"""Search finds what people ask."""

import json

import pytest

from benchmarks.measuring import SAMPLE_DATA
from gateway.actions.sweeping import sweep
from materials.context import Outline
from tests.cast import work

PROSE = "Have the frame checked by a dealer, keep the receipt, and store the bicycle somewhere dry. " * 3
MONTHS = {"Kestrel": 12, "Osprey": 24, "Merlin": 36, "Harrier": 60}
MANUAL = "".join(
    f"## {model}\n\n### Care\n\n{PROSE}\n\n"
    f"### Guarantee\n\nThe frame is covered for {months} months. {PROSE}\n\n"
    for model, months in MONTHS.items()
)
GUARANTEE = "How long is the guarantee on the Merlin?"
CASES = SAMPLE_DATA / "cases/cases.json"


def delivered(answer):
    return "\n".join(f"{one['context']}\n{one['text']}" for one in answer["fragments"])


def codes(answer):
    return [check["code"] for check in answer["checks"]]


@pytest.mark.parametrize(
    ("media_type", "text", "context"),
    [
        ("text/markdown", "# A\n## B\nx\n## C\n```\n# no\n```\nHERE", "A > C"),
        ("text/markdown", "# A\n## B\nx\n## HERE\ny", "A"),
        ("text/markdown", "A\n===\n\n| n | m |\n|---|---|\n| 1 | 2 |\n| HERE | 4 |", "A\n| n | m |"),
        ("text/plain", "x = 1\n# a comment\ny = 2\nHERE", ""),
        ("", "Book\nOak\nCare\nOil it.\nAsh\nCare\nWax it.\nPrice\nIt is HERE.", "Book > Ash > Price"),
        ("", "Buy these.\nMilk\nEggs\nFlour\nSalt\nThen bake HERE.", ""),
        (
            "",
            "[sheet 1: Stock]\nMay\t2026\nid\ta\tb\tc\n1\t2\t3\t4\nTools\nHERE\t5\t6",
            "sheet 1: Stock\nid\ta\tb\tc",
        ),
        ("", "a\tb\n1\t2\nthen another table:\nc\td\nHERE\t4", "c\td"),
        ("", "7\t8\n1\t2\nHERE\t4", ""),
        ("text/csv", "id,name\n1,Ann\n2,HERE", "id,name"),
    ],
)
def test_the_context_of_a_line(media_type, text, context):
    start = text.rindex("\n", 0, text.index("HERE")) + 1
    assert Outline(text, media_type).context_of(start, text[start:]) == context


def test_a_passage_is_found_and_delivered_with_its_context_which_the_budget_pays_for(host, ann):
    material = ann.upload(MANUAL, "manual.md")
    opened = ann.round(material, query=GUARANTEE, budget=400, key="once")

    (fragment,) = opened["fragments"]
    assert (fragment["context"], "36 months" in fragment["text"]) == ("Merlin", True)
    assert fragment["text"] == MANUAL[fragment["source"]["start"] : fragment["source"]["end"]]
    assert opened["budget"]["used"] == len(fragment["text"]) + len("Merlin")
    assert ann.round(material, query=GUARANTEE, budget=400, key="once")["fragments"] == [fragment]
    assert all(
        ann.round(material, query=GUARANTEE, budget=size)["budget"]["used"] <= size for size in (5, 99)
    )

    opened = ann.round(material, budget=0)
    assert ann.call("material.search", query=GUARANTEE, limit=1)["fragments"] == [fragment]
    assert host.get(f"/rounds/{opened['id']}")["read_budget"]["used"] == len(fragment["text"]) + len("Merlin")


def test_a_files_name_helps_to_find_it(ann):
    materials = [
        ann.upload(f"It is covered for {months} months.", f"{model}.txt") for model, months in MONTHS.items()
    ]
    assert "36 months" in delivered(ann.round(*materials, query=GUARANTEE, budget=30))


def test_what_an_earlier_release_stored_is_indexed_again_and_stays_searchable_meanwhile(host, ann, sql):
    material = ann.upload(MANUAL, "manual.md")
    sql("UPDATE materials_passage SET context = ''")
    sql("UPDATE materials_passage SET embedding = (SELECT avg(embedding) FROM materials_passage)")
    sql("UPDATE materials_extraction SET stale_from = DEFAULT, context_lengths = '', leased_until = 'epoch'")
    before = ann.round(material, query="36 months", budget=400)
    assert ("36 months" in delivered(before), "index_pending" in codes(before)) == (True, False)

    sweep()
    work()

    assert delivered(ann.round(material, query=GUARANTEE, budget=400)).startswith("Merlin\n### Guarantee")
    assert sql("SELECT count(DISTINCT embedding::text) FROM materials_passage") == [(8,)]


@pytest.mark.parametrize(("written", "typed"), [("AB-{}", "ab7031"), ("AB{}", "AB-7031"), ("A-{}", "A7031")])
def test_an_identifier_is_found_however_it_is_typed(ann, written, typed):
    material = ann.upload(
        "\n\n".join(f"Order {written.format(7020 + n)} is late. {PROSE}{PROSE[:90]}" for n in range(20))
    )
    assert written.format(7031) in delivered(ann.round(material, query=typed, budget=420))


def test_a_follow_up_is_read_with_earlier_turns_which_a_new_subject_outweighs(ann, database_text):
    material, earlier = ann.upload(MANUAL, "manual.md"), ["Hello there, Zed.", "How do I care for my Osprey?"]
    asked = {"query": "And the guarantee?", "context": earlier}

    assert "24 months" in delivered(ann.round(material, **asked, budget=400))
    assert "24 months" in delivered(ann.call("material.search", **asked, limit=1))
    assert "36 months" in delivered(ann.round(material, query=GUARANTEE, context=earlier[1], budget=400))
    assert "Zed" not in database_text()


@pytest.mark.parametrize(
    "message",
    ["{paste}\n\n{question}", "{paste}{question}", "{question}\n{paste}", "{paste}{question} {paste}"],
)
def test_a_question_is_found_around_a_long_paste_and_the_cut_is_named(ann, message):
    query = message.format(paste=PROSE * 40, question=GUARANTEE)
    opened = ann.round(ann.upload(MANUAL, "manual.md"), query=query, budget=400)
    assert ("36 months" in delivered(opened), "query_cut" in codes(opened)) == (True, True)


def test_relevant_only_leaves_out_what_bears_on_nothing_even_if_it_would_fit(ann):
    ann.upload(MANUAL, "manual.md")

    def opened(query):
        return ann.round(include=["session"], query=query, relevant_only=True)

    for query in ("thanks!", "Vielen Dank :)", "Who painted the Sistine Chapel?"):
        assert (delivered(opened(query)), codes(opened(query))) == ("", ["not_delivered"])
    assert "36 months" in delivered(opened(GUARANTEE))


@pytest.mark.heavy
@pytest.mark.skipif(not CASES.exists(), reason="The sample data is not here; set SAYSO_SAMPLE_DATA.")
def test_the_sample_questions(ann):
    missed = []
    for case in (one for one in json.loads(CASES.read_bytes()) if "query" in one):
        material = ann.upload((CASES.parent / case["file"]).read_bytes(), case["file"])
        opened = ann.round(material, **{name: case.get(name) for name in ("query", "budget", "context")})
        missed += [phrase for phrase in case["answer_must_contain"] if phrase not in delivered(opened)]
    assert missed == []
