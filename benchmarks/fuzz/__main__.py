"""Fuzz one target with atheris: `python -m benchmarks.fuzz TARGET --seconds N`."""

import argparse
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["materials"]):
    from benchmarks.fuzz.targets import TARGETS
    from materials.parsing import registry


def main() -> None:
    options = argparse.ArgumentParser(prog="python -m benchmarks.fuzz", description=__doc__)
    options.add_argument("target", choices=TARGETS)
    options.add_argument("--seconds", type=int, default=600)
    options.add_argument("--folder", type=Path, help="keeps the corpus and findings; by default, a new one")
    chosen = options.parse_args()

    # Recognition is other people's code, and thousands of times slower than ours.
    registry.EXTRAS.update(dict.fromkeys(registry.EXTRAS, ("not_installed",)))
    target = TARGETS[chosen.target]
    folder = chosen.folder or Path(tempfile.mkdtemp(prefix=f"sayso-fuzz-{chosen.target}-"))
    corpus, dictionary = folder / "corpus", folder / "dictionary"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    dictionary.write_text(
        "".join('"' + "".join(f"\\x{byte:02x}" for byte in w) + '"\n' for w in target.words)
    )
    flags = {
        "max_total_time": chosen.seconds,
        "max_len": 8192,
        "timeout": 25,
        "rss_limit_mb": 2048,
        "dict": dictionary,
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
    }
    atheris.Setup(
        [sys.argv[0], *(f"-{name}={value}" for name, value in flags.items()), str(corpus)], target.run
    )
    atheris.Fuzz()


main()
