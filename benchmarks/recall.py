"""How often a round's memories hold what a question needs, and what they cost in characters and time."""

import argparse
import json
import sys
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import SAMPLE_DATA, in_turns, percentile, print_table
from benchmarks.remembering import save, statements
from benchmarks.site import AGENT, Site, fresh_site

OWN_CASES = Path(__file__).with_name("data") / "memory-cases.jsonl"
PLAIN_AGENT, KEYLESS_AGENT = "bench/plain", "bench/keyless"
QUESTION = "What would they like to do with their sister at the weekend?"


def hits(site: Site, person: dict[str, Any]) -> list[bool]:
    ids = save(
        site, person["id"], [{"text": one["text"], "as_of": one.get("date")} for one in person["memories"]]
    )
    session, found = site.session(person["id"])["id"], []
    for asked in person["questions"]:
        opened = json.loads(site.open_round(session, query=asked["question"]))
        found.append(
            bool({one["id"] for one in opened["memories"]} & {ids[index] for index in asked["relevant"]})
        )
    return found


def sets(site: Site) -> None:
    paths = sorted(SAMPLE_DATA.glob("recall/*.json"))
    if not paths:
        print(f"Skipped recall: {SAMPLE_DATA} has no recall/*.json. Set SAYSO_SAMPLE_DATA.", file=sys.stderr)
    results = {
        path.stem: [hit for one in json.loads(path.read_bytes()) for hit in hits(site, one)] for path in paths
    }
    rows = [
        (name, sum(found), len(found), f"{sum(found) / len(found):.1%}") for name, found in results.items()
    ]
    print_table(["Set", "Hits", "Questions", "Share"], rows)


def passes(site: Site, user: str, case: dict[str, Any], filler: dict[str, Any]) -> bool:
    """Where a case has `today`, its dates move with the calendar."""
    today = datetime.now(UTC).date()
    shift = today - date.fromisoformat(case.get("today", today.isoformat()))
    memories = [*filler[case["filler"]], *case["memories"]]
    save(site, user, [one | {"as_of": str(date.fromisoformat(one["as_of"]) + shift)} for one in memories])
    asked = {
        name: case[name]
        for name in ("query", "memory_budget", "context", "relevant_memories_only")
        if name in case
    }
    given = "\n".join(
        one["text"] for one in json.loads(site.open_round(site.session(user)["id"], **asked))["memories"]
    )
    return all(one in given for one in case["must_contain"]) and not any(
        one in given for one in case["must_not_contain"]
    )


def cases(site: Site, *, own: bool) -> None:
    folder = SAMPLE_DATA / "memory-cases"
    if not folder.is_dir():
        print(f"Skipped the cases: there is no {folder}. Set SAYSO_SAMPLE_DATA.", file=sys.stderr)
        return
    filler, name = json.loads((folder / "filler.json").read_bytes()), "Own" if own else "Sample"
    if own:
        found = list(map(json.loads, OWN_CASES.read_bytes().splitlines()))
    else:
        found = json.loads((folder / "cases.json").read_bytes())
    failed = [case["id"] for case in found if not passes(site, f"{name} {case['id']}", case, filler)]
    print_table(
        ["Cases", "Passed", "Of", "Failed"], [(name, len(found) - len(failed), len(found), ", ".join(failed))]
    )


def size(site: Site) -> None:
    """For an agent with 250 memories, and no keys or files."""
    path = SAMPLE_DATA / "memory-cases" / "filler.json"
    if not path.exists():
        return
    site.ask("PUT", f"/agents/{KEYLESS_AGENT}", json={"memories": True})
    save(site, "measured", json.loads(path.read_bytes())["en"][:250], KEYLESS_AGENT)
    session = site.ask("POST", "/sessions", json={"user": "measured", "agent": KEYLESS_AGENT})
    opened = json.loads(site.open_round(session["id"], query=QUESTION, render=True, tools=True))
    sizes = [*(len(one["content"]) for one in opened["messages"]), len(json.dumps(opened["tools"]))]
    print_table(["System message", "Data", "Tools", "Characters in all"], [(*sizes, sum(sizes))])


def speed(site: Site) -> None:
    site.ask(
        "PUT",
        f"/agents/{PLAIN_AGENT}",
        json={"preferences": site.ask("GET", f"/agents/{AGENT}")["preferences"]},
    )
    reader = site.ask("POST", "/sessions", json={"user": "reader", "agent": PLAIN_AGENT})["id"]
    facts = statements(500)
    material = site.upload(
        reader, "\n\n".join(" ".join(facts[at : at + 5]) for at in range(0, 500, 5)).encode()
    )
    site.wait_for_indexing()
    [(passages,)] = site.stack.sql("SELECT count(*) FROM materials_passage")
    calls = {
        f"{passages} passages": partial(
            site.open_round, reader, query=QUESTION, materials=[material], budget=2000
        )
    }
    for count in (250, 10_000):
        save(site, f"has {count}", [{"text": text} for text in statements(count)])
        calls[f"{count:,} memories"] = partial(
            site.open_round, site.session(f"has {count}")["id"], query=QUESTION
        )
    site.stack.sql("VACUUM ANALYZE")
    medians = [percentile(timings) for timings in in_turns(list(calls.values()), 300, turn=20)]
    rows = [(name, median, median / medians[0]) for name, median in zip(calls, medians, strict=True)]
    print_table(["A round with a query over", "p50, ms", "Times the first"], rows)


PARTS: dict[str, Callable[[Site], None]] = {
    "sets": sets,
    "cases": partial(cases, own=False),
    "own-cases": partial(cases, own=True),
    "speed": speed,
    "size": size,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recall", description=__doc__)
    parser.add_argument("--reranker", metavar="MODEL", help="needs the extra `sentence-transformers`")
    parser.add_argument("--only", nargs="+", choices=PARTS)
    options = parser.parse_args()
    # With a deadline that a busy machine meets too, since this measures the ranking.
    reranking = {"SAYSO_RERANK_MODEL": options.reranker, "SAYSO_RERANK_MILLISECONDS": "30000"}
    with fresh_site(reranking if options.reranker else None) as site:
        site.ask("PUT", f"/agents/{AGENT}", json={"memories": True})
        for name in options.only or (["sets"] if options.reranker else PARTS):
            PARTS[name](site)


main()
