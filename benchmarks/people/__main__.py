"""What a round, the sweep, the API's lists and the admin cost with a million people."""

import argparse
import json
import logging
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.measuring import in_turns, percentile, print_table
from benchmarks.people import loading
from benchmarks.population import SENTENCES
from benchmarks.site import Site
from tests.journeys.stack import Stack

Rows = Iterator[tuple[object, ...]]

FEW, TIMES = 500, 1000
# Room for two or three of a person's memories, so that the query has to choose.
MEMORY_BUDGET = 200
_TABLES_OF = {
    "A person, with their login": ["core_person", "core_account"],
    "A session": ["core_session"],
    "A preference": ["preferences_preference"],
    "Its confirmed proposal": ["preferences_proposal"],
    "A memory, with its vector": ["memories_memory"],
    "Its spent proposal": ["memories_memoryproposal"],
    "A plain round": ["core_round"],
    "An audit entry, such as a deleted round leaves": ["core_auditentry"],
    "A session's token": ["core_sessiontoken"],
    "An idempotency key": ["core_idempotencyrecord"],
    "An event": ["core_event"],
}
dice = random.Random(1)


def populated(stack: Stack, people: int) -> Site:
    site = Site(stack)
    if not stack.sql("SELECT 1 FROM core_person LIMIT 1"):
        loading.make_original(site)
        with stack.connect() as server:
            loading.copy_original(server, people)
    return site


def sessions_of(site: Site, one_in: int) -> list[str]:
    """Of people from the whole population, in no order."""
    found = site.stack.sql(
        """
        SELECT session.id::text FROM core_session AS session
        JOIN core_person AS person ON person.id = owner_id
        WHERE substring(person.external_id FROM '^user([0-9]+)$')::int %% %s = 0 ORDER BY random() LIMIT %s
        """,
        [one_in, 10 * TIMES],
    )
    return [session for (session,) in found]


def plain(site: Site, sessions: list[str]) -> None:
    opened = json.loads(site.open_round(dice.choice(sessions)))
    if sum(one["source"] == "user" for one in opened["preferences"].values()) != loading.PREFERENCES:
        raise SystemExit("A round came back without its preferences, so its timing would mean nothing.")


def with_query(site: Site, sessions: list[str]) -> None:
    asked = {"query": dice.choice(SENTENCES), "memory_budget": MEMORY_BUDGET}
    opened = json.loads(site.open_round(dice.choice(sessions), **asked))
    if not (opened["memories"] and opened["memories_omitted"]):
        raise SystemExit("A round did not choose among memories, so its timing would mean nothing.")


def rounds(sites: list[Site]) -> Rows:
    def wal_written() -> list[int]:
        return [int(site.stack.sql("SELECT pg_current_wal_lsn() - '0/0'")[0][0]) for site in sites]

    for name, call, one_in in (
        ("Plain", plain, 1),
        ("With a query over memories", with_query, loading.WITH_MEMORIES),
    ):
        calls = [partial(call, site, sessions_of(site, one_in)) for site in sites]
        for site in sites:  # after which each page that changes is first written whole
            site.stack.sql("CHECKPOINT")
        before = wal_written()
        few, many = map(percentile, in_turns(calls, TIMES, turn=10))
        yield f"{name}, p50, ms", few, many, many / few
        few, many = ((end - start) / (TIMES + 10) for start, end in zip(before, wal_written(), strict=True))
        yield "Its WAL just after a checkpoint, bytes", f"{few:,.0f}", f"{many:,.0f}", many / few


def bytes_on_disk(site: Site) -> Rows:
    per_row = "SELECT sum(pg_total_relation_size(oid) / reltuples) FROM pg_class WHERE relname = ANY(%s)"
    for name, tables in _TABLES_OF.items():
        yield name, f"{site.stack.sql(per_row, [tables])[0][0]:,.0f}"


def reads(site: Site, *, each: bool) -> Rows:
    """With the stack stopped, since its own sweep would be counted too."""
    [(user,)] = site.stack.sql(
        "SELECT external_id FROM core_person WHERE id = (SELECT owner_id FROM memories_memoryproposal"
        " ORDER BY id LIMIT 1)"
    )
    site.stack.stop()
    site.join()
    from django.test import override_settings

    from benchmarks.people import reading
    from config.settings.environment import installation
    from sayso.stack import embedded_postgres, embedded_valkey
    from tests.cast import Host

    logging.getLogger("sayso.requests").setLevel(logging.WARNING)
    groups = defaultdict(list)
    with (
        embedded_postgres(installation),
        embedded_valkey(installation),
        override_settings(ALLOWED_HOSTS=["*"]),
    ):
        for probe in reading.probes(Host("bench"), user):
            groups[probe.name if each else probe.group].append(reading.cost_of(probe.call))
    for name, costs in groups.items():
        yield name, len(costs), *(f"{max(column):,.0f}" for column in zip(*costs, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.people", description=__doc__)
    parser.add_argument("--people", type=int, default=1_000_000, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="load the data here, or use what is here")
    parser.add_argument(
        "--each", action="store_true", help="list every page and chore, and not only the worst"
    )
    options = parser.parse_args()
    if options.people <= FEW:
        parser.error(f"--people must be more than {FEW}.")
    with ExitStack() as running:
        folder = options.keep or Path(
            running.enter_context(tempfile.TemporaryDirectory(prefix="sayso-bench-"))
        )
        few, many = (
            populated(running.enter_context(Stack(folder.resolve() / str(people) / "data")), people)
            for people in (FEW, options.people)
        )
        print_table(["With its indexes", "Bytes on disk"], bytes_on_disk(many))
        print_table(["A round", f"{FEW} people", f"{options.people:,} people", "Ratio"], rounds([few, many]))
        few.stack.stop()
        print_table(
            ["", "Tried", "Most rows read", "Most buffers", "Slowest, ms"], reads(many, each=options.each)
        )


main()
