"""What English words mean, as far as WordNet knows.

An embedding puts "buy" as near to "sell" as to "purchase", so synonyms have to come from a dictionary.
The file holds one sorted line per word: the word, its kind, its irregular bases, words alike, and opposites.
"""

import lzma
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

PATH = Path(__file__).with_name("lexicon.tsv.xz")


class Kind(StrEnum):
    PERSON = "p"
    THING = "t"
    ACTION = "a"
    QUALITY = "q"


# A regular ending, what it replaces, and the kinds of word that take it.
_ENDINGS = (
    ("s", "", "pta"),
    ("es", "", "pta"),
    ("ies", "y", "pta"),
    ("ed", "e", "ptaq"),
    ("ed", "", "ptaq"),
    ("ing", "e", "ptaq"),
    ("ing", "", "ptaq"),
    ("er", "", "q"),
    ("er", "e", "q"),
    ("est", "", "q"),
    ("est", "e", "q"),
)


@dataclass(frozen=True)
class Meaning:
    kind: Kind | None  # None for a word that the lexicon does not know
    forms: frozenset[str]  # the word itself, and what it may be an inflection of
    alike: frozenset[str]
    opposed: frozenset[str]

    def is_like(self, other: "Meaning") -> bool:
        if self.forms & other.forms:
            return True
        return not self.is_opposite(other) and bool(self.alike & other.forms or other.alike & self.forms)

    def is_opposite(self, other: "Meaning") -> bool:
        return bool(self.opposed & other.forms or other.opposed & self.forms)


def look_up(word: str) -> Meaning:
    entries = list(_entries(word))
    kinds = [Kind(entry[1]) for entry in entries if entry[1]]
    if word.endswith("ed") and len(entries) > 1:
        kinds.insert(0, Kind.ACTION)
    return Meaning(
        kind=kinds[0] if kinds else None,
        forms=frozenset([word, *(entry[0] for entry in entries)]),
        alike=frozenset(other for entry in entries for other in entry[3].split()),
        opposed=frozenset(other for entry in entries for other in entry[4].split()),
    )


def _entries(word: str) -> Iterator[list[str]]:
    if own := _entry(word):
        yield own
        yield from filter(None, map(_entry, own[2].split()))
    for ending, replacement, kinds in _ENDINGS:
        base = word.removesuffix(ending) + replacement
        if word.endswith(ending) and len(base) > 2 and (entry := _entry(base)) and entry[1] in kinds:
            yield entry


def _entry(word: str) -> list[str] | None:
    lines = _lines()
    key = word.encode(errors="replace") + b"\t"
    place = bisect_left(lines, key)
    return lines[place].decode().split("\t") if place < len(lines) and lines[place].startswith(key) else None


@cache
def _lines() -> list[bytes]:
    return lzma.decompress(PATH.read_bytes()).split(b"\n")
