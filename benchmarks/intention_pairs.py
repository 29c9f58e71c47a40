"""How many pairs of wants the dedup rule merges: python -m benchmarks.intention_pairs

Needs no database. It uses the default embedding model, or the one that the SAYSO_EMBEDDING_* variables name.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import SAMPLE_DATA
from search.embeddings import get_embedder, prepare_embedder
from search.sameness import same_meaning

HERE = Path(__file__).resolve().parent
OWN_PAIRS = HERE / "data" / "intention-pairs.jsonl"
SAMPLE_PAIRS = SAMPLE_DATA / "intention-pairs.jsonl"
BASELINE_LIKENESS = 0.90


class Pair(NamedTuple):
    a: str
    b: str
    same: bool
    part: str


class Outcome(NamedTuple):
    pair: Pair
    likeness: float
    merged: bool


def read_pairs(path: Path) -> list[Pair]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    return [Pair(row["a"], row["b"], row["same"], row.get("part", "")) for row in rows]


def judge(pairs: Sequence[Pair]) -> Iterator[Outcome]:
    for pair in pairs:
        first, second = get_embedder().embed([pair.a, pair.b])
        cosine = float(first @ second)
        yield Outcome(pair, get_embedder().likeness(cosine), same_meaning(pair.a, pair.b, cosine))


def table_row(title: str, outcomes: Sequence[Outcome]) -> str:
    same = [outcome for outcome in outcomes if outcome.pair.same]
    different = [outcome for outcome in outcomes if not outcome.pair.same]
    cells = [f"{sum(o.merged for o in group)} of {len(group)}" for group in (same, different)]
    cells += [
        f"{sum(o.likeness >= BASELINE_LIKENESS for o in group)} of {len(group)}"
        for group in (same, different)
    ]
    return f"| {title} | {' | '.join(cells)} |"


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    prepare_embedder()
    own = read_pairs(OWN_PAIRS)
    print(f"Model: {get_embedder().model}\n")
    baseline = f"likeness ≥ {BASELINE_LIKENESS:.2f}"
    print(f"| Pairs | Same, merged | Different, merged | Same, {baseline} | Different, {baseline} |")
    print("|---|---|---|---|---|")
    for part in dict.fromkeys(pair.part for pair in own):
        print(table_row(f"Own, {part}", list(judge([pair for pair in own if pair.part == part]))))
    if SAMPLE_PAIRS.is_file():
        print(table_row("Sample", list(judge(read_pairs(SAMPLE_PAIRS)))))
    else:
        print(f"Skipped the sample: {SAMPLE_PAIRS} is absent. Set SAYSO_SAMPLE_DATA.", file=sys.stderr)


if __name__ == "__main__":
    main()
