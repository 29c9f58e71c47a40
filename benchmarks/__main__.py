"""Run the benchmarks one after another, each in a process of its own."""

import argparse
import os
import subprocess
import sys

NAMES = (
    "speed",
    "retrieval",
    "recall",
    "history",
    "poisoning",
    "small_model",
    "large_collection",
    "people",
    "tenants",
    "files",
    "second_reader",
    "uploads",
    "queues",
    "fairness",
    "intention_pairs",
    "decay",
    "memory",
    "faults",
    "upgrade",
    "fuzz",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)}; by default, all")
    parser.add_argument("--extras", metavar="PYTHON", help="also read the files with this one's extras")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"There is no benchmark named {min(unknown)}.")

    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    failed = False
    for name in options.names or NAMES:
        print(f"\n## {name}\n", flush=True)
        more = ["--also", options.extras] if name == "files" and options.extras else []
        failed |= subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *more]).returncode != 0
    return failed


sys.exit(main())
