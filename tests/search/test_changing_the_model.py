import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection

from gateway.actions import sweeping
from search import embedding_jobs
from search.embeddings import EmbedderDown, get_embedder
from tests.cast import work

TABLES = {
    "memories_memory": "embedding_model",
    "memories_memoryproposal": "embedding_model",
    "intentions_intention": "embedding_model",
    "materials_passage": "embedding_model",
    "materials_extraction": "embedded_with",
}
FOOD = {"query": "What can I cook?", "memory_budget": 20}


@pytest.fixture
def ann(host):
    host.declare(memories=True)
    ann = host.session("ann")
    ann.upload("The rent is 900 a month.")
    for text in ("Is vegetarian.", "Plays the cello.", "Drives a van."):
        ann.remember(text)
    ann.round()
    ann.call("memory.propose", text="Has a dog.")
    ann.call("intention.log", content="Ask how the concert went")
    return ann


@pytest.fixture
def models_in_use(sql):
    every = " UNION ".join(f"SELECT {column} FROM {table}" for table, column in TABLES.items())
    return lambda: {model for (model,) in sql(every)} - {""}


@pytest.fixture
def change_model(settings, clock):
    def change():
        settings.SAYSO_EMBEDDING_DIMENSIONS = 256
        clock.shift(timedelta(minutes=1))

    return change


@pytest.mark.parametrize("earlier", ["a name before the default", "the name after it"])
def test_what_any_other_model_embedded_is_embedded_again_without_a_command(
    ann, sql, clock, models_in_use, earlier
):
    for table, column in TABLES.items():
        sql(f"UPDATE {table} SET {column} = %s WHERE {column} <> ''", [earlier])
    clock.shift(timedelta(minutes=1))

    sweeping.sweep()
    work()

    assert models_in_use() == {get_embedder().model}
    assert sql("SELECT FROM search_embeddingjob") == []


def test_the_agent_is_told_that_only_keywords_were_searched_until_all_is_embedded_again(ann, change_model):
    def warnings():
        opened = ann.round(include=["session"], **FOOD)
        checks = [one for one in opened["checks"] if one["code"] == "index_pending"]
        return (
            len(opened["notes"]),
            len(checks),
            len(ann.call("memory.search", query="food").get("notes", [])),
        )

    change_model()
    assert warnings() == (1, 1, 1)

    sweeping.sweep()
    work()
    assert warnings() == (0, 0, 0)
    assert [one["text"] for one in ann.round(**FOOD)["memories"]] == ["Is vegetarian."]


def test_embedding_again_goes_on_after_an_outage_and_repeats_nothing(
    ann, change_model, clock, models_in_use, monkeypatch
):
    change_model()
    embedded, embed = [], get_embedder().embed

    def embed_two(texts):
        if len(embedded) == 2:
            raise EmbedderDown
        embedded.extend(texts)
        return embed(texts)

    monkeypatch.setattr(embedding_jobs, "BATCH", 1)
    monkeypatch.setattr(get_embedder(), "embed", embed_two)
    sweeping.sweep()
    work()
    assert len(models_in_use()) == 2

    monkeypatch.setattr(get_embedder(), "embed", lambda texts: embedded.extend(texts) or embed(texts))
    clock.shift(timedelta(minutes=1))
    sweeping.sweep()
    work()
    assert (models_in_use(), len(embedded)) == ({get_embedder().model}, 6)


def test_a_text_that_keeps_failing_is_given_up_until_the_command_tries_again(
    ann, change_model, clock, models_in_use, monkeypatch
):
    change_model()
    embed = get_embedder().embed
    with monkeypatch.context() as fault:
        fault.setattr(get_embedder(), "embed", lambda texts: 1 / 0 if "Has a dog." in texts else embed(texts))
        for _ in range(8):
            sweeping.sweep()
            work()
            clock.shift(timedelta(minutes=1))
    assert models_in_use() == {get_embedder().model, embedding_jobs.FAILED}

    call_command("reembed", stdout=(said := StringIO()))
    assert (models_in_use(), "1 memory proposals" in said.getvalue()) == ({get_embedder().model}, True)


def test_an_index_finds_what_another_model_embedded(sql):
    # What autovacuum has learnt of earlier tests' rows must not sway the planner.
    ours = "SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'"
    sql(f"DELETE FROM pg_statistic WHERE starelid IN ({ours})")
    sql(f"UPDATE pg_class SET reltuples = -1, relpages = 0 WHERE oid IN ({ours})")
    with connection.cursor() as cursor:
        # The tables are empty, so make it dear to read a row that the index could rule out.
        cursor.execute("SET enable_seqscan = off; SET cpu_tuple_cost = 10")
        plans = [
            embedding_jobs._outdated(table).values("tenant").explain() for table in embedding_jobs._tables()
        ]
        cursor.execute("RESET enable_seqscan; RESET cpu_tuple_cost")
    assert all(re.search(r"Index Cond: \(+embedding_model\)::text >", plan) for plan in plans)
