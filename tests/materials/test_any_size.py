"""Sets and collections of any size. A collection is packed here from its first few passages."""

import json
from datetime import timedelta

import pytest

from core.principal import Standing
from gateway.actions import sweeping
from materials.actions import packing, publishing
from materials.reading import ranking
from search.embeddings import get_embedder
from tests.cast import Agent, work

FACTS = {
    "cats": "A tabby cat named Miso sleeps in the lobby.",
    "parking": "Visitors park behind the warehouse.",
    "leave": "Everyone has 25 days of holiday.",
    "fire": "In a fire, meet under the oak tree.",
    "lunch": "The canteen serves soup at noon.",
    "wifi": "The wireless password changes monthly.",
}
PET = {"collections": ["handbook"], "query": "Which pet lives here?", "budget": 50}


def texts(answer):
    return [fragment["text"] for fragment in answer["fragments"]]


def counted(answer):
    return [(check["code"], check.get("count")) for check in answer["checks"]]


def listed(agent, limit):
    page = agent.call("material.list", limit=limit)
    found = page["results"]
    while "next" in page:
        page = agent.call("material.list", limit=limit, cursor=page["next"])
        found += page["results"]
    return [one["name"] for one in found]


@pytest.fixture
def documents(host, sql, monkeypatch):
    """Some are packed, and some loose."""
    monkeypatch.setattr(packing, "SMALLEST", 4)
    monkeypatch.setattr(ranking, "CANDIDATES", 0)
    host.collection("handbook")
    made = {name: host.document("handbook", name, text) for name, text in FACTS.items()}
    assert sql("SELECT documents FROM materials_segment") == [(4,)]
    return made


def test_a_round_records_only_what_it_delivered_and_its_tools_reach_the_rest(host, ann, documents):
    opened = ann.round(**PET, key="once")
    assert (texts(opened), counted(opened)) == (
        [FACTS["cats"]],
        [("budget_exceeded", None), ("not_delivered", 5)],
    )
    assert [one["id"] for one in host.get(f"/rounds/{opened['id']}")["materials"]] == [
        documents["cats"]["id"]
    ]
    assert ann.round(**PET, key="once")["checks"] == opened["checks"]

    for name, query in {"parking": "Where do I put my car?", "wifi": "internet", "cats": "Miso"}.items():
        found = texts(ann.call("material.search", query=query, limit=6))
        assert (found[0], sorted(found)) == (FACTS[name], sorted(FACTS.values()))
    quote = {"material": documents["fire"]["id"], "quote": "under the oak"}
    assert ann.call("material.cite", citations=[quote])["status"] == "passed"


def test_a_collection_is_listed_in_pages_and_comes_whole_if_it_fits(ann, documents):
    ann.upload("Mine.")
    opened = ann.round(include=["session", "knowledge"], query="anything")
    assert (texts(opened), opened["complete"]) == (["Mine.", *FACTS.values()], True)

    ann.round(include=["session", "knowledge"], budget=0)
    assert [listed(ann, limit) for limit in (1, 3, 7)] == [["notes.txt", *FACTS]] * 3
    assert ann.call("material.read", id=documents["leave"]["id"])["fragment"]["text"] == FACTS["leave"]


def test_a_round_reads_only_the_collections_that_it_names_and_that_its_person_may(host, ann, documents):
    host.collection("board", groups=[])
    host.collection("menus")
    for name in ("board", "missing"):
        assert ann.round(collections=["menus", name], expect=404)["collections"] == [name]
    ann.round(collections=["menus"])
    ann.call("material.read", id=documents["cats"]["id"], expect=404)

    ann.round(**PET)
    host.put("/collections/handbook", {"groups": []})
    assert (texts(ann.call("material.search", query="Miso")), listed(ann, 9)) == ([], [])


def test_what_leaves_a_segment_is_gone_at_once_and_soon_from_its_bytes(host, ann, documents, operator, sql):
    with host.inside():
        publishing.withdraw(operator, documents["parking"]["id"])
    host.delete("/collections/handbook/documents/fire")
    host.document("handbook", "cats", "A dog named Rex.", parse=False)
    work("parse")
    remaining = sorted(["A dog named Rex.", FACTS["leave"], FACTS["lunch"], FACTS["wifi"]])

    for _ in ("before it is packed anew", "and after"):
        assert counted(ann.round(**PET | {"budget": 0}))[-1] == ("not_delivered", 4)
        assert sorted(texts(ann.call("material.search", query="Miso, oak, park", limit=9))) == remaining
        work()
    assert sql("SELECT sum(passages - documents) FROM materials_segment") == [(0,)]


def test_a_segment_of_another_model_is_searched_by_keyword_until_it_is_embedded_again(
    ann, documents, sql, clock
):
    for table, column in {
        "segment": "embedded_with",
        "extraction": "embedded_with",
        "passage": "embedding_model",
    }.items():
        sql(f"UPDATE materials_{table} SET {column} = 'earlier'")
    opened = ann.round(**PET | {"query": "Miso"})
    assert (texts(opened), ("index_pending", 4) in counted(opened)) == ([FACTS["cats"]], True)

    clock.shift(timedelta(minutes=1))
    sweeping.sweep()
    work()
    assert texts(ann.round(**PET)) == [FACTS["cats"]]
    assert sql("SELECT embedded_with FROM materials_segment") == [(get_embedder().model,)]


def test_a_segment_of_another_model_stays_until_all_its_documents_are_embedded_again(host, documents, sql):
    sql("UPDATE materials_segment SET embedded_with = 'earlier'")
    packed = "SELECT extraction_id FROM materials_material WHERE segment_id IS NOT NULL"
    sql(f"UPDATE materials_extraction SET embedded_with = 'earlier' WHERE id IN ({packed} LIMIT 1)")
    for name in ("gym", "post", "bikes"):
        host.document("handbook", name, f"Ask at the desk about the {name}.")

    assert sql("SELECT documents FROM materials_segment WHERE embedded_with = 'earlier'") == [(4,)]


@pytest.mark.parametrize("query", ["What is invoice 88213 for?", "88213"])
def test_an_updated_document_is_found_by_its_exact_number_before_it_is_embedded(host, ann, documents, query):
    host.document("handbook", "billing", "Bills are paid within 30 days. Ask accounts what one is for.")
    host.document("handbook", "lunch", "No. 88213: soup, bread and forty chairs.", parse=False)
    work("parse")

    ann.round(collections=["handbook"], budget=0)
    assert "88213" in texts(ann.call("material.search", query=query))[0]


def test_a_large_set_is_kept_by_name_and_a_search_says_what_it_left_out(host, ann, settings):
    settings.SAYSO_MAX_ROUND_MATERIALS, settings.SAYSO_MAX_SEARCHED_PASSAGES = 2, 4
    materials = [ann.upload(text, name) for name, text in reversed(FACTS.items())]
    opened = ann.round(include=["session"], query=PET["query"], budget=50)
    ann.upload("Too late.", parse=False)

    assert texts(opened) == [FACTS["cats"]]
    assert counted(opened) == [("search_cut", 2), ("budget_exceeded", None), ("not_delivered", 5)]
    assert len(host.get(f"/rounds/{opened['id']}")["materials"]) == 1
    assert sorted(listed(Agent(opened["token"]), 4)) == sorted(FACTS)
    assert ann.call("material.read", id=materials[0]["id"])["complete"]


def test_the_message_groups_its_checks(ann):
    pending = [ann.upload(f"Text {number}", parse=False) for number in range(3)]
    (check,) = json.loads(ann.round(*pending, render=True)["messages"][1]["content"])["checks"]
    assert (check["code"], check["materials"]) == ("parse_pending", [one["id"] for one in pending])


def test_an_operator_tries_a_question(host, documents):
    address = f"/admin/materials/collection/{host.get('/collections/handbook')['id']}/try/"
    page = (
        host.browser("olga", Standing.OPERATOR).post(address, {"question": PET["query"], "budget": 50}).text
    )
    assert [name for name, text in FACTS.items() if text in page] == ["cats"]
