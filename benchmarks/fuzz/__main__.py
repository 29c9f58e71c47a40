"""Fuzz the parsers with atheris, one target on each core."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.fuzz.targets import TARGETS
from benchmarks.measuring import print_table

NOTHING = "nothing"


def fuzz(name: str, *, folder: Path, seconds: int) -> tuple[str, str, str]:
    (folder := folder / name).mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "benchmarks.fuzz.one_target", name, str(folder), str(seconds)]
    with (log := folder / "log").open("w") as output:
        failed = subprocess.run(command, stdout=output, stderr=output).returncode
    inputs = re.search(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    return name, f"{int(inputs[1]):,}" if inputs else "", f"see {log}" if failed else NOTHING


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)}; by default, all")
    parser.add_argument("--seconds", type=int, default=600, help="for each target; default: %(default)s")
    parser.add_argument("--folder", type=Path, help="keeps the corpora and findings; by default, a new one")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"There is no target named {min(unknown)}.")
    if not find_spec("atheris"):
        print("Skipped: atheris, from the extra `fuzz`, is not installed. It has wheels only for x86-64.")
        return 0

    folder = options.folder or Path(tempfile.mkdtemp(prefix="sayso-fuzz-"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        run = partial(fuzz, folder=folder, seconds=options.seconds)
        rows = list(pool.map(run, options.targets or TARGETS))
    print_table(["Target", "Inputs", "Found"], rows)
    return any(found != NOTHING for *_, found in rows)


sys.exit(main())
