"""Fuzz one target in this process. The arguments are the target, its folder and the seconds."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["materials"]):
    from benchmarks.fuzz.targets import TARGETS
    from materials.parsing import registry


def fuzz(name: str, folder: Path, seconds: int) -> None:
    # Recognition is other people's code, and thousands of times slower than ours.
    registry.EXTRAS.update(dict.fromkeys(registry.EXTRAS, ("not_installed",)))
    target, corpus, dictionary = TARGETS[name], folder / "corpus", folder / "dictionary"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    dictionary.write_text(
        "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in target.words)
    )
    flags = {
        "max_total_time": seconds,
        "max_len": 8192,
        "timeout": 25,
        "rss_limit_mb": 2048,
        "dict": dictionary,
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
    }
    atheris.Setup(
        [sys.argv[0], *(f"-{flag}={value}" for flag, value in flags.items()), str(corpus)], target.run
    )
    atheris.Fuzz()


fuzz(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
