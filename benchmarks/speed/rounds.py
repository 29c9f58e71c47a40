"""Rounds over HTTP: against the peer, under load, and as the data grows."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

from benchmarks import population
from benchmarks.measuring import Call, Poster, in_turns, meanwhile, milliseconds, percentile
from benchmarks.population import SENTENCES, User
from benchmarks.sample_pdf import text_pdf
from benchmarks.site import KEYS, Site

Rows = Iterator[tuple[object, ...]]

TIMES, CLIENTS, LOAD_TURNS, TURN_SECONDS = 2000, 16, 12, 2
BUDGET = 2000  # about five passages, which is what the peer returns
dice = random.Random(3)


@dataclass
class Load:
    """What one server did for many clients at once, over several turns."""

    timings: list[float] = field(default_factory=list)
    seconds: float = 0

    def add_turn(self, call: Call) -> None:
        started = time.perf_counter()
        with meanwhile(call, CLIENTS) as timings:
            time.sleep(TURN_SECONDS)
        self.seconds += time.perf_counter() - started
        self.timings += timings

    @property
    def rate(self) -> float:
        return len(self.timings) / self.seconds

    def figures(self) -> tuple[int, float, float]:
        return round(self.rate), percentile(self.timings), percentile(self.timings, 99)


def plain(post: Poster, users: Sequence[User]) -> bytes:
    return bytes(post(f"/api/v1/sessions/{dice.choice(users).session}/rounds", {}))


def with_query(post: Poster, users: Sequence[User], materials: Sequence[str] = ()) -> bytes:
    user = dice.choice(users)
    asked = {"materials": materials or [user.material], "query": dice.choice(SENTENCES), "budget": BUDGET}
    return bytes(post(f"/api/v1/sessions/{user.session}/rounds", asked))


WORK: dict[str, Callable[[Poster, Sequence[User]], bytes]] = {
    "without materials": plain,
    "with a query": with_query,
}


def first_rounds(site: Site, users: Sequence[User]) -> float:
    """A user's first round offers a want. The later ones, on the same day, look for one and offer none."""
    return percentile([milliseconds(partial(site.open_round, user.session)) for user in users])


def against_peer(site: Site, peer: Poster, users: Sequence[User]) -> Rows:
    for post in (site.poster, peer):
        answer = json.loads(with_query(post, users))
        if len(answer["preferences"]) != len(KEYS) or not answer["fragments"]:
            raise SystemExit("A round came back without its data, so its timing would mean nothing.")
    for name, call in WORK.items():
        ours, theirs = map(
            percentile, in_turns([partial(call, one, users) for one in (site.poster, peer)], TIMES)
        )
        yield name.capitalize(), ours, theirs, theirs / ours


def other_rounds(site: Site, peer: Poster, users: Sequence[User]) -> Rows:
    calls = {
        "A DRF view that does nothing": lambda: peer("/nothing", {}),
        "A round as the Python client asks for it": lambda: site.poster(
            f"/api/v1/sessions/{dice.choice(users).session}/rounds",
            {"render": True, "tools": True},
            {"Idempotency-Key": str(uuid4())},
        ),
    }
    return zip(calls, map(percentile, in_turns(list(calls.values()), TIMES)), strict=True)


def under_load(site: Site, peer: Poster, users: Sequence[User]) -> Rows:
    for name, call in WORK.items():
        ours, theirs = Load(), Load()
        for post in (site.poster, peer):  # to warm every connection
            Load().add_turn(partial(call, post, users))
        for _ in range(LOAD_TURNS):
            ours.add_turn(partial(call, site.poster, users))
            theirs.add_turn(partial(call, peer, users))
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


def with_more_users(site: Site, users: Sequence[User]) -> Rows:
    def medians(among: Sequence[User]) -> list[float]:
        calls = [partial(call, site.poster, among) for call in WORK.values()]
        return list(map(percentile, in_turns(calls, TIMES)))

    before, crowd = medians(users), population.grow_to(site, 10 * len(users))
    first_rounds(site, crowd)
    for name, few, many in zip(WORK, before, medians(crowd), strict=True):
        yield f"{len(crowd):,} users against {len(users):,}, {name}", few, many, many / few
