"""The search step alone: from a query's vector to the text of one user's best five passages."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np

from benchmarks.measuring import milliseconds, percentile
from benchmarks.population import SENTENCES, User
from benchmarks.site import Site
from benchmarks.speed import stores
from core.actions.sessions import LiveSession
from core.database import batches
from core.database.tenancy import in_tenant
from core.ids import new_id
from core.models import Session, Tenant
from core.principal import Principal
from materials.reading import fragments, ranking, selecting, sources, spans
from materials.reading.fragments import Pick
from materials.reading.sources import Source
from search.embeddings import get_embedder
from search.query import Query

QUERIES, BEST = 200, 5


class Case(NamedTuple):
    tenant_id: UUID
    user: User
    query: str
    vector: Any
    source: Source
    true_best: set[int]


def _case(site: Site, host: Principal, user: User, query: str) -> Case:
    vector = get_embedder().embed_query(query)
    agent = LiveSession.of(Session.objects.get(pk=user.session)).agent_in(host, "dev", new_id())
    (source,) = sources.usable_among(agent, [UUID(user.material)])
    stored = "SELECT embedding::real[] FROM materials_passage WHERE extraction_id = %s ORDER BY position"
    vectors = np.array([row for (row,) in site.stack.sql(stored, [source.parsed.id])])
    return Case(host.tenant_id, user, query, vector, source, _best(vectors @ vector))


def _best(cosines: Any) -> set[int]:
    return set(np.argsort(-cosines)[:BEST].tolist())


def _nearest(case: Case) -> list[Pick]:
    cosines = ranking.read_cosines(case.tenant_id, [case.source], case.vector).run()
    edges = [0, *spans.unpack_ends(case.source.parsed.passage_ends).tolist()]
    return [Pick(case.source, edges[number], edges[number + 1]) for number in _best(cosines)]


def _ranked(case: Case) -> Iterator[Pick]:
    query = Query(case.query)
    vars(query.questions[0])["vector"] = case.vector
    search = ranking.Search(selecting.Selection(Principal.system(case.tenant_id), [case.source]), query, BEST)
    batches.run_together(search.reads)
    return search.rank().best_first


def _row(name: str, cases: Sequence[Case], search: Callable[[Case], set[int]]) -> tuple[object, ...]:
    hits = sum(len(search(case) & case.true_best) for case in cases)
    timings = [milliseconds(partial(search, case)) for case in cases]
    return name, percentile(timings), f"{hits / BEST / len(cases):.1%}"


def compare(site: Site, users: Sequence[User]) -> Iterator[tuple[object, ...]]:
    dice, host = random.Random(2), Principal.system(Tenant.objects.get().pk)
    with in_tenant(host.tenant_id):
        cases = [_case(site, host, dice.choice(users), dice.choice(SENTENCES)) for _ in range(QUERIES)]

    def ours(choose: Callable[[Case], Iterable[Pick]], case: Case) -> set[int]:
        with in_tenant(host.tenant_id):
            found = fragments.fetch(list(islice(choose(case), BEST)))
        ends = spans.unpack_ends(case.source.parsed.passage_ends)
        return {int(ends.searchsorted(fragment["source"]["end"])) for fragment in found}

    yield _row("Sayso, by embedding alone", cases, partial(ours, _nearest))
    yield _row("Sayso, with keywords too, as a round ranks", cases, partial(ours, _ranked))

    known = {case.query: case.vector.tolist() for case in cases}
    store = stores.langgraph_store(stores.database_of(site), lambda texts: [known[text] for text in texts])

    def langgraph(case: Case) -> set[int]:
        found = store.search(("passages", case.user.name), query=case.query, limit=BEST, refresh_ttl=False)
        return {int(item.key) for item in found}

    yield _row("`PostgresStore`", cases, langgraph)

    memories = stores.filled_mem0(site)

    def mem0(case: Case) -> set[int]:
        found = memories.search(case.query, known[case.query], BEST, {"user_id": case.user.name})
        return {item.payload["position"] for item in found}

    yield _row("mem0 on pgvector", cases, mem0)
