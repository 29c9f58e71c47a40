"""How often a round's chat history holds what a question needs, and what it adds to a round's time."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any
from uuid import uuid4

from benchmarks.measuring import SAMPLE_DATA, in_turns, percentile, print_table
from benchmarks.remembering import save, statements
from benchmarks.site import AGENT, Site, fresh_site
from tests.journeys.stack import eventually

FOLDER = SAMPLE_DATA / "history"
TARGETS = {"locomo": "82%", "prefeval": "70%"}
PLAIN_AGENT = "bench/plain"
FEW, MANY, TURN = 300, 20_000, 10
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")

# An excerpt's entry begins with its own id and the second half of its message's; see `history.catalogue`.
COPY = """
WITH copies AS MATERIALIZED (
    SELECT message, gen_random_uuid() AS id, (SELECT id FROM core_person WHERE external_id = %(to)s) AS owner
    FROM history_message message, generate_series(1, %(times)s::int) turn
    WHERE owner_id = (SELECT id FROM core_person WHERE external_id = %(source)s)
    ORDER BY turn, said_at LIMIT %(count)s
), messages AS (
    INSERT INTO history_message SELECT copy.* FROM copies,
    jsonb_populate_record(message, jsonb_build_object('id', id, 'owner_id', owner, 'key', '')) copy
), excerpts AS MATERIALIZED (
    SELECT excerpt, gen_random_uuid() AS id, copies.id AS message_id, owner
    FROM copies JOIN history_excerpt excerpt ON excerpt.message_id = (message).id
)
INSERT INTO history_excerpt SELECT copy.* FROM excerpts, jsonb_populate_record(excerpt, jsonb_build_object(
    'id', id, 'owner_id', owner, 'message_id', message_id, 'pack_id', NULL,
    'shuffled', floor(random() * 2 ^ 31)::int,
    'entry', uuid_send(id) || substr(uuid_send(message_id), 9) || substr((excerpt).entry, 25)
)) copy
"""


def people_of(name: str) -> list[dict[str, Any]]:
    return list(json.loads((FOLDER / f"{name}.json").read_bytes()))


def move_in(site: Site, person: dict[str, Any]) -> None:
    site.ask("POST", "/history", json={"user": person["id"], "agent": AGENT, "messages": person["messages"]})
    site.wait_for_messages()


def holds_half(evidence: str, recalled: Sequence[str]) -> bool:
    """Whether the recalled sentences make up at least half of the evidence."""
    sentences = SENTENCE_END.split(evidence.strip())
    held = [one for one in sentences if any(one in text for text in recalled)]
    return 2 * len(" ".join(held)) >= len(" ".join(sentences))


def hits(site: Site, person: dict[str, Any]) -> Iterator[bool]:
    """Each question has a new session, since a first round spends some of its budget on the most recent."""
    move_in(site, person)
    for asked in person["questions"]:
        opened = json.loads(site.open_round(site.session(person["id"])["id"], query=asked["question"]))
        recalled = [one["text"] for one in opened["history"]]
        yield any(holds_half(evidence, recalled) for evidence in asked["evidence"])


def sets(site: Site, *, odd: bool) -> None:
    def row(name: str) -> tuple[object, ...]:
        people = people_of(name)[1::2] if odd else people_of(name)
        found = [hit for person in people for hit in hits(site, person)]
        return name, len(people), sum(found), len(found), f"{sum(found) / len(found):.1%}", TARGETS[name]

    print_table(["Set", "People", "Hits", "Questions", "Share", "Target"], map(row, TARGETS))


def full_round(site: Site, user: str, agent: str, texts: Iterator[str]) -> Callable[[], Any]:
    """As the clients ask for it, for a new person with 250 memories and 100 passages."""
    save(site, user, [{"text": text} for text in statements(250)], agent)
    session = site.ask("POST", "/sessions", json={"user": user, "agent": agent})["id"]
    facts = statements(500)
    notes = "\n\n".join(" ".join(facts[at : at + 5]) for at in range(0, 500, 5))
    asked = {"materials": [site.upload(session, notes.encode())], "budget": 2000, "memory_budget": 2000}
    field = "message" if agent == AGENT else "query"

    def call() -> Any:
        body = asked | {field: next(texts), "render": True, "tools": True}
        return site.poster(f"/api/v1/sessions/{session}/rounds", body, {"Idempotency-Key": str(uuid4())})

    return call


def speed(site: Site, rounds: int) -> None:
    """The histories are copies of one person's rows, since embedding so many takes minutes."""
    people = people_of("locomo")
    source, questions = people[1], [one["question"] for person in people for one in person["questions"]]
    move_in(site, source)
    preferences = site.ask("GET", f"/agents/{AGENT}")["preferences"]
    site.ask("PUT", f"/agents/{PLAIN_AGENT}", json={"preferences": preferences, "memories": True})
    calls = {"No history": full_round(site, "has none", PLAIN_AGENT, cycle(questions))}
    for count in (FEW, MANY):
        user, times = f"has {count}", count // len(source["messages"]) + 1
        calls[f"{count:,} messages"] = full_round(site, user, AGENT, cycle(questions))
        site.stack.sql(COPY, {"source": source["id"], "to": user, "count": count, "times": times})
    site.wait_for_indexing()
    site.stack.sql("ANALYZE")
    # The first search also starts the packing.
    for number, (name, call) in enumerate(calls.items()):
        opened = json.loads(call())
        parts = ["fragments", "memories", *(["history", "kept_message"] if number else [])]
        if empty := [part for part in parts if not opened[part]]:
            raise RuntimeError(f"The round with {name} has no {empty[0]}.")
    eventually(lambda: not site.stack.sql("SELECT 1 FROM history_packingjob"), "packing", seconds=900)
    site.stack.sql("VACUUM ANALYZE")
    none, few, many = map(percentile, in_turns(list(calls.values()), rounds, turn=TURN))
    rows = zip(calls, (none, few, many), ("", few / none, many / few), ("", 1.3, 3.0), strict=True)
    print_table(["A full round with", "p50, ms", "Times the row above", "Target"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.history", description=__doc__)
    parser.add_argument("--only", choices=["sets", "speed"])
    parser.add_argument("--odd", action="store_true", help="only the people who did not set the weights")
    parser.add_argument("--rounds", type=int, default=100, help="timed of each kind; each adds a message")
    options = parser.parse_args()
    if not FOLDER.is_dir():
        print(f"Skipped history: there is no {FOLDER}. Set SAYSO_SAMPLE_DATA.", file=sys.stderr)
        return
    with fresh_site() as site:
        site.ask("PUT", f"/agents/{AGENT}", json={"memories": True, "history": "on"})
        if options.only != "speed":
            sets(site, odd=options.odd)
        if options.only != "sets":
            speed(site, options.rounds)


main()
