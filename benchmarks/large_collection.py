"""What a round costs over a collection of 100,000 passages, and whether it finds what exact search does.

Embedding so many would take an hour. So the passages are XQuAD's, each copied many times with noise added to
its real vector, and are loaded by SQL. Packing and rounds are the product's own.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import cycle
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np

from benchmarks.measuring import SAMPLE_DATA, Poster, in_turns, meanwhile, percentile, print_table
from benchmarks.site import Site, fresh_site
from materials import splitting
from search import keywords, ranking

PASSAGES, BEST, QUESTIONS, BUDGET = 10, 10, 100, 2000
# The length of the noise beside a vector's own. Copies of one passage then have a cosine of about 0.75.
NOISE, NEAR_COPY_NOISE = 0.6, 0.05


class Loaded(NamedTuple):
    material_ids: list[UUID]
    starts: list[int]
    vectors: Any
    keyword_index: keywords.Index


class Originals:
    def __init__(self, articles: Sequence[Any]) -> None:
        from search.embeddings import get_embedder

        self.embedder = get_embedder()
        self.texts = [
            one["text"][start:end] for one in articles for start, end in splitting.split(one["text"])
        ]
        self.vectors = self.embedder.embed(self.texts)
        self.indexes = [keywords.open_index(keywords.build_index([text])) for text in self.texts]

    def copies(self, documents: int) -> tuple[Any, Any]:
        """Each document is a run of consecutive passages. Gives their numbers, and their vectors."""
        firsts = np.random.default_rng(1).integers(len(self.texts) - PASSAGES, size=(documents, 1))
        numbers = (firsts + np.arange(PASSAGES)).ravel()
        return numbers, _noisy(self.vectors[numbers], NOISE, seed=2)


def _noisy(vectors: Any, length: float, seed: int) -> Any:
    noisy = np.random.default_rng(seed).standard_normal(vectors.shape, np.float32)
    noisy *= length / np.sqrt(vectors.shape[1])
    noisy += vectors
    noisy /= np.linalg.norm(noisy, axis=1, keepdims=True)
    return noisy


def load(site: Site, name: str, originals: Originals, numbers: Any, vectors: Any) -> Loaded:
    from core.database.tenancy import in_tenant
    from materials.actions import packing

    collection_id = UUID(site.ask("PUT", f"/collections/{name}", json={})["id"])
    [(tenant_id,)] = site.stack.sql(
        "SELECT tenant_id FROM materials_collection WHERE id = %s", [collection_id]
    )
    material_ids, starts, indexes = [], [], []
    for first in range(0, len(numbers), 1000 * PASSAGES):
        documents = numbers[first : first + 1000 * PASSAGES].reshape(-1, PASSAGES)
        rows = [_document(tenant_id, collection_id, originals, of_one) for of_one in documents]
        with in_tenant(tenant_id):
            for of_a_model in zip(*rows, strict=True):
                type(of_a_model[0]).objects.bulk_create(of_a_model)
        starts += _copy_passages(site, [one[2] for one in rows], originals, documents, vectors[first:])
        material_ids += [one[1].pk for one in rows]
        indexes += [keywords.open_index(one[2].keyword_index) for one in rows]
    site.stack.sql("ANALYZE")
    began = time.monotonic()
    with in_tenant(tenant_id):
        packing.request_packing(tenant_id, collection_id)
    while site.stack.sql("SELECT 1 FROM materials_collection WHERE needs_packing"):
        time.sleep(0.2)
    print(f"{len(numbers):,} passages were packed in {time.monotonic() - began:.0f} s.", file=sys.stderr)
    return Loaded(material_ids, starts, vectors, keywords.merge(indexes))


def _document(tenant_id: UUID, collection_id: UUID, originals: Originals, numbers: Any) -> list[Any]:
    from core.models import StoredFile
    from materials.models import Extraction, Material
    from materials.reading.spans import pack_ends

    ends = np.cumsum([len(originals.texts[number]) for number in numbers]).tolist()
    original = StoredFile(tenant_id=tenant_id, state="held")
    material = Material(
        tenant_id=tenant_id,
        collection_id=collection_id,
        external_id=str(original.pk),
        name="article.txt",
        size=ends[-1],
        original=original,
        lifetime="persistent",
        scope="shared",
        publication="published",
        status="complete",
    )
    extraction = Extraction(
        tenant_id=tenant_id,
        material_id=material.pk,
        version=1,
        status="complete",
        characters=ends[-1],
        passage_ends=pack_ends(ends),
        keyword_index=keywords.merge([originals.indexes[number] for number in numbers]).stored(),
        embedded_with=originals.embedder.model,
    )
    material.extraction_id = extraction.pk
    return [original, material, extraction]


def _copy_passages(
    site: Site, extractions: Sequence[Any], originals: Originals, documents: Any, vectors: Any
) -> list[int]:
    from core.ids import new_id

    columns = "id, tenant_id, extraction_id, created_at, position, start, text, embedding_model, embedding"
    width, model, starts = vectors.shape[1].to_bytes(2) + bytes(2), originals.embedder.model, list[int]()
    with (
        site.stack.connect() as server,
        server.cursor().copy(f"COPY materials_passage ({columns}) FROM STDIN BINARY") as copy,
    ):
        copy.set_types(["uuid", "uuid", "uuid", "timestamptz", "int4", "int4", "text", "text", "bytea"])
        for one, numbers in zip(extractions, documents, strict=True):
            start = 0
            for position, text in enumerate(originals.texts[number] for number in numbers):
                vector = width + vectors[len(starts)].astype(">f4").tobytes()
                copy.write_row(
                    (new_id(), one.tenant_id, one.pk, one.created_at, position, start, text, model, vector)
                )
                starts.append(start)
                start += len(text)
    return starts


def agreement(site: Site, name: str, loaded: Loaded, originals: Originals, questions: Sequence[str]) -> float:
    session, same = site.session("reader"), 0
    site.open_round(session["id"], collections=[name], budget=0, read_budget=1_000_000)
    agent, firsts = Poster(site.stack.port, session["token"]), np.arange(0, len(loaded.starts) + 1, PASSAGES)
    for question in questions:
        likeness = originals.embedder.likeness(loaded.vectors @ originals.embedder.embed_query(question))
        scores = ranking.score(keywords.keyword_scores([loaded.keyword_index], question), likeness)
        best = ranking.the_best(ranking.with_neighbours(scores, firsts), BEST)
        exact = {(str(loaded.material_ids[number // PASSAGES]), loaded.starts[number]) for number in best}
        found = json.loads(agent("/api/v1/tools/material.search", {"query": question, "limit": BEST}))
        same += len(exact & {(one["source"]["id"], one["source"]["start"]) for one in found["fragments"]})
    return same / BEST / len(questions)


def sizes(site: Site, name: str, questions: Sequence[str]) -> tuple[float, float]:
    """Of a round, on average: the bytes of its rows, and the characters of its message."""
    session = site.session("reader")["id"]
    opened = [
        json.loads(site.open_round(session, collections=[name], query=question, budget=BUDGET, render=True))
        for question in questions
    ]
    stored = sum(
        site.stack.sql(
            f"SELECT sum(pg_column_size(t.*)) FROM {table} AS t WHERE {column} = ANY(%s::uuid[])",
            [[one["id"] for one in opened]],
        )[0][0]
        for table, column in (
            ("core_round", "id"),
            ("materials_authorisation", "round_id"),
            ("core_auditentry", "round_id"),
        )
    )
    return stored / len(opened), sum(len(one["messages"][1]["content"]) for one in opened) / len(opened)


def web_megabytes(site: Site) -> float:
    """The resident size of the largest web process."""
    import psutil

    web = psutil.Process(site.stack.pid("web"))
    return float(max(one.memory_info().rss for one in (web, *web.children(recursive=True))) / 10**6)


def measure(site: Site, data: Any, documents: int, *, neighbour: bool) -> Iterator[tuple[object, ...]]:
    originals, questions = Originals(data["articles"]), [one["question"] for one in data["questions"]]
    questions = questions[:: len(questions) // QUESTIONS][:QUESTIONS]
    load(site, "small", originals, *originals.copies(10))
    numbers, vectors = originals.copies(documents)
    large = load(site, "large", originals, numbers, vectors)
    if neighbour:
        load(Site(site.stack, "other"), "large", originals, numbers, _noisy(vectors, NEAR_COPY_NOISE, seed=3))
    site.stack.sql("VACUUM ANALYZE")

    def open_round(name: str, session: str, asking: Iterator[str]) -> None:
        site.open_round(session, collections=[name], query=next(asking), budget=BUDGET, concurrent=True)

    calls = [
        partial(open_round, name, site.session("reader")["id"], cycle(questions))
        for name in ("small", "large")
    ]
    in_turns(calls[:1], 20, turn=10)
    idle, peak = web_megabytes(site), 0.0
    small_ms, large_ms = map(percentile, in_turns(calls, QUESTIONS, turn=10))
    yield "A round with a query, p50, ms", small_ms, large_ms, large_ms / small_ms
    of_both = (sizes(site, name, questions[:30]) for name in ("small", "large"))
    for label, few, many in zip(
        ("Bytes stored per round", "Characters of its message"), *of_both, strict=True
    ):
        yield label, round(few), round(many), many / few
    yield (
        "The ten best, the same as exact search",
        "",
        f"{agreement(site, 'large', large, originals, questions):.1%}",
        "",
    )
    with meanwhile(lambda: open_round("large", site.session("reader")["id"], iter(questions)), clients=4):
        for _ in range(200):
            peak = max(peak, web_megabytes(site))
            time.sleep(0.02)
    yield "A web process with four clients, peak RSS, MB", round(idle), round(peak), f"+{peak - idle:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.large_collection", description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000, help="of ten passages; default: %(default)s")
    parser.add_argument("--alone", action="store_true", help="without a second tenant that holds near copies")
    options, path = parser.parse_args(), SAMPLE_DATA / "xquad-en.json"
    if not path.exists():
        print(f"Skipped: {SAMPLE_DATA} has no xquad-en.json. Set SAYSO_SAMPLE_DATA.", file=sys.stderr)
        return
    with fresh_site() as site:
        site.join()
        import_module("config.celery")  # so that this process wakes the site's own workers
        rows = measure(site, json.loads(path.read_bytes()), options.documents, neighbour=not options.alone)
        print_table(["", "10 documents", f"{options.documents:,} documents", "Ratio"], rows)


main()
