from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.management import call_command

from benchmarks.sample_pdf import pdf_of, text_page
from tests.cast import Agent, at_once, work

DIGITS = "0123456789😀" * 10
FILLER = (
    "The committee met again and went through its usual list of routine matters without any decision. " * 4
)
ANSWERS = {
    "Which pet lives there?": "A tabby cat named Miso sleeps on the sofa all day.",
    "invoice ZX-4471": "Please settle ZX-4471 soon.",
    "会议室在哪里": "新的会议室位于三楼东侧，靠近电梯。",
}
HAYSTACK = "\n\n".join(
    part for answer in ANSWERS.values() for part in (FILLER, FILLER, answer.ljust(380, "."), FILLER)
)


def codes(answer):
    return [check["code"] for check in answer["checks"]]


def texts(answer):
    return [fragment["text"] for fragment in answer["fragments"]]


def test_if_everything_fits_everything_comes(ann):
    opened = ann.round(ann.upload(DIGITS), ann.upload("Second."), budget=len(DIGITS) + 7, query="second")

    assert (texts(opened), opened["complete"]) == ([DIGITS, "Second."], True)
    assert opened["budget"] == {"limit": 117, "used": 117}


def test_without_a_query_materials_come_in_order_from_their_start(ann):
    first, second, third = ann.upload("First."), ann.upload(DIGITS), ann.upload("Third.")
    opened = ann.round(first, second, third, budget=17)

    assert texts(opened) == ["First.", "0123456789😀"]
    assert [(check["code"], check["material"]) for check in opened["checks"]] == [
        ("budget_exceeded", None),
        ("partial_read", second["id"]),
        ("partial_read", third["id"]),
    ]


def test_a_query_picks_passages_by_meaning_or_keyword_and_each_is_an_exact_range(host, ann):
    material = ann.upload(HAYSTACK)
    text = host.get(f"/materials/{material['id']}/text")["text"]

    for query, answer in ANSWERS.items():
        opened = ann.round(material, query=query, budget=500)
        assert answer in texts(opened)[0]
        assert opened["budget"]["used"] <= 500
        assert texts(opened) == [
            text[one["source"]["start"] : one["source"]["end"]] for one in opened["fragments"]
        ]
        assert answer in texts(ann.call("material.search", query=query, limit=1))[0]


def test_text_is_searchable_by_keyword_before_it_is_embedded(ann):
    material = ann.upload(HAYSTACK, parse=False)
    assert codes(ann.round(material)) == ["parse_pending"]
    work("parse")

    opened = ann.round(material, query="invoice ZX-4471", budget=500)
    assert ("ZX-4471" in texts(opened)[0], "index_pending" in codes(opened)) == (True, True)
    work("embed")
    assert codes(ann.call("material.search", query="invoice")) == []


def test_vectors_of_another_model_are_never_compared_until_they_are_embedded_again(ann, sql):
    material = ann.upload(HAYSTACK)
    sql("UPDATE materials_passage SET embedding_model = 'earlier', embedding = '[1, 0, 0]'")
    sql("UPDATE materials_extraction SET embedded_with = 'earlier'")
    ann.round(material)
    assert codes(ann.call("material.search", query="Which pet lives there?")) == ["index_pending"]

    call_command("reembed")
    found = ann.call("material.search", query="Which pet lives there?")
    assert ("Miso" in texts(found)[0], codes(found)) == (True, [])


def test_the_command_embeds_every_batch_itself(ann, sql, monkeypatch):
    ann.upload(HAYSTACK)
    sql("UPDATE materials_passage SET embedding_model = 'earlier'")
    sql("UPDATE materials_extraction SET embedded_with = 'earlier'")
    monkeypatch.setattr("materials.actions.indexing.BATCH", 2)

    call_command("reembed")
    [(passages, left)] = sql(
        "SELECT count(*), count(*) FILTER (WHERE embedding_model = 'earlier') FROM materials_passage"
    )
    assert (passages > 4, left) == (True, 0)


def test_a_round_waits_for_an_upload_when_asked_to(ann):
    material = ann.upload("Just attached.", parse=False)
    opened, _ = at_once(lambda: ann.round(material, wait=30, query="what"), work)

    assert (texts(opened), opened["complete"]) == (["Just attached."], True)


def test_a_material_that_the_user_may_not_use_makes_the_whole_round_404(host, ann, bob, other_host):
    own, earlier = ann.upload("Mine."), ann.round()
    strangers = [
        session.upload("Not yours.", parse=False)
        for session in (bob, host.session("ann"), other_host.session("ann"))
    ]

    for material in [*strangers, {"id": str(uuid4())}]:
        assert ann.round(own, material, expect=404)["materials"] == [material["id"]]
    assert host.get(f"/rounds/{earlier['id']}")["open"]


def test_the_last_rounds_materials_are_not_this_rounds(ann):
    material = ann.upload("Only then.")
    earlier = Agent(ann.round(material)["token"])
    ann.round()

    assert ann.call("material.list")["results"] == []
    assert ann.call("material.search", query="then")["fragments"] == []
    ann.call("material.read", id=material["id"], expect=404)
    assert earlier.call("material.read", id=material["id"], expect=409)["code"] == "round_closed"


def test_concurrent_rounds_each_read_only_their_own_materials_and_budget(ann):
    materials = [ann.upload(DIGITS), ann.upload(DIGITS[::-1])]
    rounds = at_once(
        *[lambda one=one: ann.round(one, concurrent=True, budget=0, read_budget=50) for one in materials]
    )

    for opened, own, other in zip(rounds, materials, materials[::-1], strict=True):
        agent = Agent(opened["token"])
        assert len(agent.call("material.read", id=own["id"])["fragment"]["text"]) == 50
        agent.call("material.read", id=other["id"], expect=404)


def test_the_read_budget_is_charged_only_for_text_not_yet_delivered(host, ann):
    material = ann.upload(DIGITS)
    opened = ann.round(material, budget=10, read_budget=20)

    def read(**span):
        return ann.call("material.read", id=material["id"], **span)

    assert read(length=25)["next_start"] == 25
    cut = read()
    assert (cut["fragment"]["text"], cut["next_start"], codes(cut)[0]) == (DIGITS[:30], 30, "budget_exceeded")
    assert (read(start=30)["fragment"], codes(read(start=30))[0]) == (None, "budget_exceeded")
    assert read(start=5, length=20)["fragment"]["text"] == DIGITS[5:25]
    assert codes(ann.call("material.search", query="0123")) == ["budget_exceeded"]
    assert host.get(f"/rounds/{opened['id']}")["read_budget"] == {"limit": 20, "used": 20}


def test_parallel_reads_cannot_overspend(ann):
    material = ann.upload(DIGITS)
    ann.round(material, budget=0, read_budget=25)
    reads = at_once(
        *[
            lambda at=at: ann.call("material.read", id=material["id"], start=at, length=10)
            for at in range(0, 80, 10)
        ]
    )

    assert sum(len(read["fragment"]["text"]) for read in reads if read["fragment"]) == 25


def test_reading_everything_is_complete_and_past_the_end_is_422(ann):
    material = ann.upload(DIGITS)
    ann.round(material, budget=0)
    whole = ann.call("material.read", id=material["id"])

    assert (whole["fragment"]["text"], whole["next_start"], whole["complete"]) == (DIGITS, None, True)
    assert ann.call("material.read", id=material["id"], start=111, expect=422)["field"] == "start"


def test_a_retry_never_widens_what_is_visible_nor_returns_deleted_text(host, ann):
    first, second = ann.upload("First."), ann.upload("Second.")
    ann.round(include=["session"], key="k")
    ann.upload("Later.")
    host.delete(f"/materials/{first['id']}")

    again = ann.round(include=["session"], key="k")
    assert (texts(again), again["complete"]) == (["Second."], False)
    assert [one["id"] for one in Agent(again["token"]).call("material.list")["results"]] == [second["id"]]
    ann.round()
    assert texts(ann.round(include=["session"], key="k")) == []


@pytest.mark.parametrize("ending", ["next round", "closed", "expired"])
def test_a_round_material_is_bound_to_its_first_round_and_goes_with_it(host, ann, clock, ending):
    material = ann.upload("Once.", lifetime="round", parse=False)
    ann.round(material)  # not yet parsed, so not yet bound
    work()
    opened = ann.round(material)
    assert texts(opened) == ["Once."]
    ann.round(material, concurrent=True, expect=404)

    if ending == "next round":
        ann.round()
    elif ending == "closed":
        host.delete(f"/rounds/{opened['id']}", expect=204)
    else:
        clock.shift(timedelta(hours=1, seconds=1))
    host.get(f"/materials/{material['id']}", expect=404)


class TestCiting:
    @pytest.fixture
    def cite(self, ann):
        pages = (
            text_page("Rent is due monthly."),
            text_page('She said "stay', 'until March".'),
            text_page("Hidden clause."),
        )
        self.material = ann.upload(pdf_of(*pages))
        self.text = ann.host.get(f"/materials/{self.material['id']}/text")["text"]
        ann.round(self.material, budget=self.text.index("Hidden"))
        return lambda *quotes: ann.call(
            "material.cite", citations=[{"material": self.material["id"], "quote": quote} for quote in quotes]
        )

    def test_a_delivered_quote_verifies_with_its_offsets_and_page(self, cite):
        answer = cite(" said  “stay until March”")

        (citation,) = answer["citations"]
        assert (answer["status"], citation["page"]) == ("passed", 2)
        assert self.text[citation["start"] : citation["end"]].split() == ["said", '"stay', "until", 'March"']

    def test_an_altered_empty_or_undelivered_quote_fails_like_an_invented_one(self, cite):
        answer = cite("Rent is due", "Rent is due weekly.", "Hidden clause.", "Invented.", " ")

        assert answer["status"] == "failed"
        assert [citation["verified"] for citation in answer["citations"]] == [
            True,
            False,
            False,
            False,
            False,
        ]
        assert answer["citations"][2] == answer["citations"][3]

    def test_a_quote_verifies_once_it_is_read_and_in_that_round_only(self, ann, cite):
        ann.call("material.read", id=self.material["id"])
        assert cite("Hidden clause.")["status"] == "passed"

        ann.round(self.material, budget=0)
        assert cite("Hidden clause.")["status"] == "failed"


def test_a_repeat_that_waits_gets_the_round_that_bound_its_material(ann):
    material = ann.upload("For one reply.", lifetime="round")
    first, again = (ann.round(material, wait=5, key="once") for _ in range(2))
    assert (again["id"], again["fragments"]) == (first["id"], first["fragments"])


@pytest.mark.parametrize(
    ("quote", "start"),
    [
        ("is 1,50", None),
        ("is 1", None),
        ("is 1,", None),
        ("00 euros", None),
        ("500 euros", 30),
        ("is 1,500", 9),
    ],
)
def test_a_quote_that_cuts_a_number_does_not_verify(ann, quote, start):
    material = ann.upload("The rent is 1,500 euros, plus 500 euros.")
    ann.round(material)
    (citation,) = ann.call("material.cite", citations=[{"material": material["id"], "quote": quote}])[
        "citations"
    ]
    assert (citation["verified"], citation["start"]) == (start is not None, start)
