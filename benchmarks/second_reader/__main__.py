"""Reads the sample files and generated documents twice, and lists each number that only one reading has.

A generated document's rows, passages and charts are known, so its reading is checked against them too.
"""

import argparse
import re
import sys
import unicodedata
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from benchmarks.measuring import SAMPLE_DATA
from benchmarks.second_reader import drawn, office, programs
from benchmarks.second_reader.content import Document
from materials.parsing.child import parse_here
from materials.parsing.job import Job
from materials.parsing.outcomes import Extracted
from materials.parsing.registry import parser_for
from materials.parsing.sniffing import media_type_of

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
GROUPED = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")
# What Sayso adds to a file's own text.
LABELS = re.compile(r"\[(sheet|slide|footnote|endnote|embedded object) \d+[^\]]*\]|\]\(\S+\)")
SUFFIXES = {"text": ".fodt", "spreadsheet": ".fods", "presentation": ".fodp"}


def numbers(text: str) -> set[str]:
    """By value, since Sayso neither groups a spreadsheet's thousands nor pads its decimals."""
    found = NUMBER.findall(unicodedata.normalize("NFKC", LABELS.sub(" ", text)))
    plain = (one.replace(",", "") if GROUPED.fullmatch(one) else one for one in found)
    return {one.rstrip("0").rstrip(".") if "." in one else one for one in plain}


def read(path: Path) -> Extracted | None:
    source = BytesIO(path.read_bytes())
    parser = parser_for(media_type_of(source, path.name))
    outcome = parser and parse_here(parser, source, Job())
    return outcome if isinstance(outcome, Extracted) else None


def differences(ours: Extracted, theirs: str) -> list[str]:
    one, other = numbers(ours.text), numbers(theirs)
    sides = ("only Sayso", one - other), ("only the second reader", other - one)
    return [f"{side}: {' '.join(sorted(some))}" for side, some in sides if some]


def generated(seeds: range) -> Iterator[tuple[Path, Document]]:
    for document in map(drawn.document, seeds):
        yield programs.kept(document.data, ".pdf"), document
    documents = list(map(office.document, seeds[: len(seeds) // 4]))
    for kind, targets in office.EXPORTS.items():
        sources = {programs.kept(one.data, SUFFIXES[kind]): one for its, one in documents if its == kind}
        for target in targets:
            for source, (path,) in programs.exported(sources, target).items():
                if target != "html" or sources[source].layout != "boxes":  # Those become linked pictures.
                    yield path, sources[source]


def compare_samples(paths: list[Path]) -> None:
    readings = [(path, ours, text) for path, text in programs.texts(paths).items() if (ours := read(path))]
    differing = {path: found for path, ours, text in readings if (found := differences(ours, text))}
    for path, found in differing.items():
        print(path.name, *found, sep="\n    ")
    print(f"\nSample files whose numbers differ: {len(differing)} of {len(readings)}\n")


def check_generated(seeds: range) -> bool:
    documents = dict(generated(seeds))
    theirs, misread, differing = programs.texts(list(documents)), 0, 0
    for path, document in documents.items():
        ours = read(path)
        faults = document.faults(ours, is_drawn=path.suffix == ".pdf") if ours else ["not read"]
        # Outside a PDF, Sayso gives a chart's data, where the other reader sees its axes.
        is_comparable = path in theirs and (path.suffix == ".pdf" or not document.has_chart)
        found = differences(ours, theirs[path]) if ours and is_comparable else []
        misread, differing = misread + bool(faults), differing + bool(found)
        if faults or found:
            print(f"{document.layout}: {path}", *faults[:3], *found, sep="\n    ")
    print(f"\nOf {len(documents)} generated files, {misread} are misread, and {differing} differ in numbers.")
    return not misread


def main() -> int:
    options = argparse.ArgumentParser(prog="python -m benchmarks.second_reader", description=__doc__)
    options.add_argument("files", nargs="*", type=Path, help="compare these, in place of the sample files")
    options.add_argument("--seed", type=int, default=0, help="the first of the documents' seeds")
    options.add_argument(
        "--count", type=int, default=192, help="PDFs to draw; a quarter as many are exported"
    )
    chosen = options.parse_args()
    if not programs.are_installed():
        print("Skipped: this needs Poppler's pdftotext and LibreOffice's soffice.")
        return 0
    compare_samples(chosen.files or sorted(path for path in SAMPLE_DATA.glob("*/*") if path.is_file()))
    return 0 if check_generated(range(chosen.seed, chosen.seed + chosen.count)) else 1


if __name__ == "__main__":
    sys.exit(main())
