"""How often a round's 2,000 characters hold the answer to a question of XQuAD, through the API."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import SAMPLE_DATA, print_table
from benchmarks.site import Site, fresh_site

BUDGET = 2000
ENGLISH, GERMAN = SAMPLE_DATA / "xquad-en.json", SAMPLE_DATA / "xquad-de.json"


def hits(site: Site, path: Path, asked_from: Path) -> Iterator[bool]:
    """Search the articles of one file for the questions of another, or of the same."""
    data, session = json.loads(path.read_bytes()), site.session(path.stem + asked_from.stem)["id"]
    materials = [site.upload(session, article["text"].encode()) for article in data["articles"]]
    site.wait_for_indexing()
    for asked, worded in zip(
        data["questions"], json.loads(asked_from.read_bytes())["questions"], strict=True
    ):
        opened = site.open_round(session, materials=materials, query=worded["question"], budget=BUDGET)
        yield any(
            source["id"] == materials[asked["article"]]
            and source["start"] <= asked["start"] <= source["end"] - len(asked["answer"])
            for source in (fragment["source"] for fragment in json.loads(opened)["fragments"])
        )


def main() -> None:
    paths = sorted(SAMPLE_DATA.glob("xquad-*.json"))
    if not paths:
        print(f"Skipped: {SAMPLE_DATA} has no xquad-*.json. Set SAYSO_SAMPLE_DATA.", file=sys.stderr)
        return
    with fresh_site() as site:
        results = {path.stem: list(hits(site, path, path)) for path in paths}
        if ENGLISH in paths and GERMAN in paths:
            results["English questions, German articles"] = list(hits(site, GERMAN, ENGLISH))
    rows = [
        (name, sum(found), len(found), f"{sum(found) / len(found):.1%}") for name, found in results.items()
    ]
    print_table(["Set", "Hits", "Questions", "Share"], rows)


main()
