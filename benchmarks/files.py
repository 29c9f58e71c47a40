"""How much of a folder of ordinary files is read: `python -m benchmarks.files`.

Prints the figures for this environment, and for each `--also PYTHON`, such as one with the extras.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.measuring import SAMPLE_DATA
from materials.parsing.limits import ParseLimits
from materials.parsing.outcomes import Extracted, Failed
from materials.parsing.registry import EXTRAS, has_extra, parser_for
from materials.parsing.sandbox import confinement, parse_in_child
from materials.parsing.sniffing import media_type_of

ROOT = Path(__file__).resolve().parents[1]
SAMPLE_FILES = SAMPLE_DATA / "files"
MODELS_DIR = Path(os.environ.get("SAYSO_DATA_DIR", ROOT / ".sayso")) / "models"
CASES = sorted(SAMPLE_DATA.glob("*/cases.json"))
PHRASE_TARGET = 0.95
DEMOTED_TARGET = 2


@dataclass(frozen=True, slots=True)
class Result:
    name: str
    expected: str
    status: str
    phrases: int
    missing: int
    deleted_shown: int
    seconds: float

    @property
    def is_silent_loss(self) -> bool:
        return self.status == "complete" and self.missing > 0

    @property
    def is_demoted(self) -> bool:
        return self.expected == "complete" and self.status != "complete"


def comparable(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def parsed(path: Path, models_dir: Path) -> Extracted | Failed | None:
    """None if no parser takes the file."""
    with path.open("rb") as source:
        media_type = media_type_of(source, path.name)
    if parser_for(media_type) is None:
        return None
    return parse_in_child(path, media_type, ParseLimits(), models_dir=models_dir)


def measure(entry: dict[str, Any], folder: Path, models_dir: Path) -> Result:
    path = folder / entry["file"]
    started = time.perf_counter()
    text, status = "", "refused"
    if outcome := parsed(path, models_dir):
        if isinstance(outcome, Failed):
            status = f"failed: {outcome.code}"
        else:
            text, status = comparable(outcome.text), "partial" if outcome.gaps else "complete"
    return Result(
        name=path.name,
        expected=entry["expect_status"],
        status=status,
        phrases=len(entry["must_contain"]),
        missing=sum(comparable(phrase) not in text for phrase in entry["must_contain"]),
        deleted_shown=sum(comparable(phrase) in text for phrase in entry.get("must_not_contain", [])),
        seconds=time.perf_counter() - started,
    )


def measure_all(folder: Path, models_dir: Path) -> list[Result]:
    return [
        measure(entry, folder, models_dir) for entry in json.loads((folder / "manifest.json").read_text())
    ]


def report(results: list[Result]) -> bool:
    """Print the figures, and say whether they meet the targets."""
    print(f"{'file':28}{'expected':11}{'status':19}{'phrases':9}seconds")
    for one in results:
        phrases = f"{one.phrases - one.missing}/{one.phrases}"
        print(f"{one.name:28}{one.expected:11}{one.status:19}{phrases:9}{one.seconds:.2f}")
    total = sum(one.phrases for one in results)
    found = total - sum(one.missing for one in results)
    losses = sum(one.is_silent_loss for one in results)
    demoted = sum(one.is_demoted for one in results)
    deleted = sum(one.deleted_shown for one in results)
    print(f"\nSilent losses: {losses} of {len(results)} files")
    print(f"Phrases found: {found} of {total} ({found / total:.1%})")
    print(f"Expected complete, reported otherwise: {demoted}")
    print(f"Deleted phrases shown: {deleted}")
    finds_enough = found / total >= PHRASE_TARGET or not all(map(has_extra, EXTRAS))
    return not losses and not deleted and demoted <= DEMOTED_TARGET and finds_enough


def report_cases(models_dir: Path) -> bool:
    """Small files of kinds that are easily misread. Those with a query are about search, not parsing."""
    listed = ((path.parent, json.loads(path.read_text())) for path in CASES)
    cases = [
        (folder, case) for folder, some in listed for case in some if "file" in case and "query" not in case
    ]
    misread = []
    for folder, case in cases:
        outcome = parsed(folder / case["file"], models_dir)
        if (
            not isinstance(outcome, Extracted)
            or any(phrase not in outcome.text for phrase in case["must_contain"])
            or any(phrase in outcome.text for phrase in case["must_not_contain"])
            or any(gap.where in case.get("must_not_gap", ()) for gap in outcome.gaps)
        ):
            misread.append(case["file"])
    print(f"Cases misread: {len(misread)} of {len(cases)}", *misread)
    return not misread


def main() -> int:
    options = argparse.ArgumentParser(prog="python -m benchmarks.files", description=__doc__)
    options.add_argument("--files", type=Path, default=SAMPLE_FILES, help="a folder with a manifest.json")
    options.add_argument("--models", type=Path, default=MODELS_DIR, help="where the speech model is kept")
    options.add_argument("--also", action="append", default=[], metavar="PYTHON")
    chosen = options.parse_args()

    print(f"Extras: {', '.join(filter(has_extra, EXTRAS)) or 'none'}. {confinement()}\n")
    passed = True
    if (chosen.files / "manifest.json").is_file():
        passed = report(measure_all(chosen.files, chosen.models))
    else:
        print(f"Skipped the sample files: {chosen.files} has no manifest.json. Set SAYSO_SAMPLE_DATA.")
    if CASES:
        passed &= report_cases(chosen.models)
    print(flush=True)
    for python in chosen.also:
        command = [python, "-m", "benchmarks.files", "--files", chosen.files, "--models", chosen.models]
        passed &= subprocess.run(command, check=False).returncode == 0
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
