"""Fill release 0.1.0, start this version on its data, and time the start and the re-indexing."""

import argparse
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.upgrade import contents, release
from config.installation import Installation
from sayso.stack import embedded_postgres
from search.embeddings import default_model
from tests.compatibility import history
from tests.journeys.stack import Stack

REINDEXED = f"SELECT count(*) FROM materials_passage WHERE embedding_model = '{default_model.NAME}'"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.upgrade", description=__doc__)
    parser.add_argument("--passages", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=60, help="of re-indexing (default: %(default)s)")
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="keep the release installed here")
    options = parser.parse_args()
    if options.passages < release.PASSAGES_A_USER:
        parser.error(f"It takes at least {release.PASSAGES_A_USER} passages.")
    if not history.is_available("0.1.0"):
        parser.error(f"It takes a clone that has the commit {history.COMMITS['0.1.0']}.")

    with tempfile.TemporaryDirectory(prefix="sayso-upgrade-") as scratch:
        folder, stack = (options.release or Path(scratch, "release")).resolve(), Stack(Path(scratch, "data"))
        release.install(folder)
        release.populate(folder, stack, options.passages)
        measure(stack, options.seconds)


def measure(stack: Stack, seconds: float) -> None:
    with embedded_postgres(Installation(stack.data_dir)):
        before = contents.digests(stack)
        ((passages,),) = stack.sql("SELECT count(*) FROM materials_passage")

    started = time.monotonic()
    with stack:
        print(f"With {passages:,} passages, it was ready {time.monotonic() - started:.1f} s after the start.")
        _time_reindexing(stack, passages, seconds)
        if changed := [table for table, digest in contents.digests(stack).items() if digest != before[table]]:
            raise SystemExit(f"The upgrade changed {', '.join(changed)}.")
        found, asked = contents.search(stack)
        print(f"Its rows are unchanged. Asked for {asked} passages by their words, rounds gave {found}.")
        if found < asked:
            raise SystemExit(1)

    started = time.monotonic()
    with stack:
        print(f"The next start, with nothing to migrate, took {time.monotonic() - started:.1f} s.")


def _time_reindexing(stack: Stack, passages: int, seconds: float) -> None:
    def progress() -> tuple[int, float, float]:
        return stack.sql(REINDEXED)[0][0], time.monotonic(), _processor_seconds(stack)

    first = last = progress()
    while last[0] < passages and last[1] < first[1] + seconds:
        time.sleep(min(seconds, 5))
        last = progress()
    done, elapsed, worked = (after - before for before, after in zip(first, last, strict=True))
    if not done:
        print("No re-indexing was seen.")
        return
    print(
        f"It re-indexed {done:,.0f} in {elapsed:.0f} s: {done / elapsed:.1f} a second, or"
        f" {passages * elapsed / done / 60:.0f} minutes for all. Each took the worker"
        f" {1000 * worked / done:.1f} ms of processor time."
    )


def _processor_seconds(stack: Stack) -> float:
    """The worker yields to all other work, so on a busy machine this says more than the clock."""
    worker, total = psutil.Process(stack.pid("worker-embed")), 0.0
    for process in (worker, *worker.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # its own and its ended children's
    return total


if __name__ == "__main__":
    main()
