"""Rounds over HTTP: against the peer, under load, and as the data grows."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import psutil

from benchmarks import population
from benchmarks.measuring import (
    Call,
    Poster,
    in_turns,
    meanwhile,
    milliseconds,
    percentile,
    processor_seconds,
)
from benchmarks.population import SENTENCES, User
from benchmarks.sample_pdf import text_pdf
from benchmarks.site import KEYS, Site

Rows = Iterator[tuple[object, ...]]

TIMES, CLIENTS, TURN_SECONDS = 1000, 16, 2
BUDGET = 2000  # about five passages, which is what the peer returns
# All that a round adds rows to, apart from its message.
TABLES = ["core_round", "core_sessiontoken", "core_auditentry", "core_event"]
TABLES += ["core_idempotencyrecord", "materials_authorisation"]
dice = random.Random(3)


@dataclass
class Load:
    """What one server did for many clients at once, over several turns."""

    timings: list[float] = field(default_factory=list)
    seconds: float = 0
    processor: float = 0

    def add_turn(self, site: Site, call: Call) -> None:
        """The processor time is that of both servers and PostgreSQL, with the work left to workers."""
        used, started = _processor_used(), time.perf_counter()
        with meanwhile(call, CLIENTS) as timings:
            time.sleep(TURN_SECONDS)
        self.seconds += time.perf_counter() - started
        self.timings += timings
        site.wait_for_messages()
        self.processor += _processor_used() - used

    @property
    def rate(self) -> float:
        return len(self.timings) / self.seconds

    def figures(self) -> tuple[int, float, float, float]:
        each = 1000 * self.processor / len(self.timings)
        return round(self.rate), percentile(self.timings), percentile(self.timings, 99), each


def _processor_used() -> float:
    return processor_seconds(psutil.Process().children(recursive=True))


def plain(post: Poster, users: Sequence[User]) -> bytes:
    return bytes(post(f"/api/v1/sessions/{dice.choice(users).session}/rounds", {}))


def with_query(post: Poster, users: Sequence[User], materials: Sequence[str] = ()) -> bytes:
    user = dice.choice(users)
    asked = {"materials": materials or [user.material], "query": dice.choice(SENTENCES), "budget": BUDGET}
    return bytes(post(f"/api/v1/sessions/{user.session}/rounds", asked))


def in_full(post: Poster, users: Sequence[User]) -> bytes:
    """As the clients ask for it."""
    user = dice.choice(users)
    asked = {"materials": [user.material], "message": dice.choice(SENTENCES), "render": True, "tools": True}
    budgets = {"budget": BUDGET, "memory_budget": BUDGET}
    return bytes(
        post(f"/api/v1/sessions/{user.session}/rounds", asked | budgets, {"Idempotency-Key": str(uuid4())})
    )


Work = Callable[[Poster, Sequence[User]], bytes]
# With the parts of the answer that must not be empty.
WORK: dict[str, tuple[Work, list[str]]] = {
    "plain": (plain, ["preferences"]),
    "with a query": (with_query, ["preferences", "fragments"]),
    "full": (in_full, ["preferences", "fragments", "memories", "history", "messages", "tools"]),
}


def each_work(site: Site) -> Iterator[tuple[str, Work]]:
    """The agent has memories and history for the full round alone."""
    for name, (call, parts) in WORK.items():
        with site.remembering() if "memories" in parts else nullcontext():
            yield name, call


def offering(site: Site, users: Sequence[User]) -> tuple[object, ...]:
    """A user's first round offers a want. The later ones, on the same day, look for one and offer none."""
    answers: list[bytes] = []

    def timed(user: User) -> float:
        return milliseconds(lambda: answers.append(site.open_round(user.session)))

    site.open_round(users[0].session)
    timings = [(timed(user), timed(users[number // 2])) for number, user in enumerate(users[1:])]
    if [bool(json.loads(answer)["intention"]) for answer in answers] != [True, False] * len(timings):
        raise SystemExit("The wrong rounds made offers, so their timing would mean nothing.")
    offers, others = map(percentile, zip(*timings, strict=True))
    return "A round that offers an intention, against a plain one", others, offers, offers / others


def against_peer(site: Site, peer: Poster, users: Sequence[User], times: int) -> Rows:
    """Each kind's time, then the same less the embedding that both pay, and what Sayso stored for it."""
    for name, call in each_work(site):
        for post in (site.poster, peer):
            answer = json.loads(call(post, users))
            if len(answer["preferences"]) != len(KEYS) or not all(map(answer.get, WORK[name][1])):
                raise SystemExit("A round came back without its data, so its timing would mean nothing.")
        embeddings: list[float] = []
        calls: list[Call] = [partial(call, one, users) for one in (site.poster, peer)]
        if call is not plain:
            calls.append(partial(_time_embedding, peer, embeddings))
        with storing(site) as stored:
            ours, theirs, *_ = map(percentile, in_turns(calls, times))
        shared = percentile(embeddings or [0])
        ratios = theirs / ours, shared, (theirs - shared) / (ours - shared)
        yield name.capitalize(), ours, theirs, *ratios, *stored


def _time_embedding(peer: Poster, timings: list[float]) -> None:
    timings.append(float(peer("/embedding", {"query": dice.choice(SENTENCES)})))


@contextmanager
def storing(site: Site) -> Iterator[list[int]]:
    """The bytes that each round of the block adds, with indexes: before any vacuum, and once compacted."""

    def size() -> int:
        total = "SELECT sum(pg_total_relation_size(name)) FROM unnest(%s::regclass[]) AS name"
        return int(site.stack.sql(total, [TABLES])[0][0])

    def compacted() -> tuple[int, int]:
        site.stack.sql(f"VACUUM (FULL, ANALYZE) {', '.join(TABLES)}")
        return size(), site.stack.sql("SELECT count(*) FROM core_round")[0][0]

    (before, earlier_rounds), each = compacted(), list[int]()
    yield each
    written, (kept, rounds) = size(), compacted()
    each += [(after - before) // (rounds - earlier_rounds) for after in (written, kept)]


def under_load(site: Site, peer: Poster, users: Sequence[User], turns: int) -> Rows:
    for name, call in each_work(site):
        ours, theirs = Load(), Load()
        for post in (site.poster, peer):  # to warm every connection
            Load().add_turn(site, partial(call, post, users))
        for _ in range(turns):
            ours.add_turn(site, partial(call, site.poster, users))
            theirs.add_turn(site, partial(call, peer, users))
        yield name.capitalize(), *ours.figures(), *theirs.figures(), ours.rate / theirs.rate


def while_parsing(site: Site, users: Sequence[User]) -> tuple[object, ...]:
    def slow_rounds() -> float:
        return percentile([milliseconds(partial(plain, site.poster, users)) for _ in range(TIMES)], 95)

    idle, session = slow_rounds(), site.session("uploader")["id"]
    *_, last = (site.upload(session, text_pdf(2000)) for _ in range(6))
    busy = slow_rounds()
    if site.ask("GET", f"/materials/{last}")["status"] != "pending":
        raise SystemExit("The parsing ended before the measuring did.")
    site.ask("DELETE", f"/sessions/{session}")
    site.wait_for_indexing()
    return "While large PDFs are parsed and embedded, p95", idle, busy, busy / idle


def over_many_passages(site: Site, users: Sequence[User]) -> tuple[object, ...]:
    session = site.session("reader")["id"]
    materials = [site.upload(session, b"\n\n".join([population.document(dice)] * 10)) for _ in range(10)]
    site.wait_for_indexing()
    site.stack.sql("VACUUM ANALYZE materials_passage")
    ((passages,),) = site.stack.sql(
        "SELECT count(*) FROM materials_passage JOIN materials_material USING (extraction_id)"
        " WHERE session_id = %s",
        [session],
    )
    calls = [
        partial(with_query, site.poster, users),
        partial(with_query, site.poster, [User("reader", session, "")], materials),
    ]
    few, many = map(percentile, in_turns(calls, TIMES // 5))
    return f"A query over {passages:,} passages, against 100", few, many, many / few
