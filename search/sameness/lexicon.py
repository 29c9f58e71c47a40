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
from typing import NamedTuple

PATH = Path(__file__).with_name("lexicon.tsv.xz")


class Kind(StrEnum):
    PERSON = "p"
    THING = "t"
    ACTION = "a"
    QUALITY = "q"


# Regular endings, each with what it replaces.
_INFLECTIONS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
_DEGREES = (("er", ""), ("er", "e"), ("est", ""), ("est", "e"))
_REVERSING_PREFIXES = ("un", "non", "dis", "de", "in", "im", "mis")


class _Entry(NamedTuple):
    word: str
    kind: str
    bases: str
    alike: str
    opposed: str


@dataclass(frozen=True)
class Meaning:
    kind: Kind | None  # None for a word that the lexicon does not know
    forms: frozenset[str]  # the word itself, and what it may be an inflection of
    alike: frozenset[str]
    opposed: frozenset[str]
    is_past: bool = False

    def is_like(self, other: "Meaning") -> bool:
        if self.forms & other.forms:
            return True
        return not self.is_opposite(other) and bool(self.alike & other.forms or other.alike & self.forms)

    def is_opposite(self, other: "Meaning") -> bool:
        return bool(self.opposed & other.forms or other.opposed & self.forms)

    def is_like_an_opposite(self, other: "Meaning") -> bool:
        """As "complete" is to "start", whose opposite in the dictionary is "finish"."""
        return not self.is_like(other) and bool(self.opposed & other.alike or other.opposed & self.alike)


def look_up(word: str, following: str = "") -> Meaning:
    """The following word counts where the two make a phrasal verb, such as "call off"."""
    entries = list(_entries(word))
    forms = frozenset([word, *(entry.word for entry in entries)])
    kind = next((Kind(entry.kind) for entry in entries if entry.kind), None)
    is_past = len(forms) > 1 and not word.endswith(("s", "er", "est", "ing")) and kind is not Kind.PERSON
    if kind is None and word.isascii() and word.isalpha():
        forms |= set(_regular_bases(word))  # jargon is inflected like any other word
    phrasal = [entry for form in forms if (entry := _entry(f"{form}_{following}"))]
    return Meaning(
        kind=Kind.ACTION if is_past else kind,
        is_past=is_past,
        forms=forms,
        alike=frozenset(other for entry in entries + phrasal for other in entry.alike.split()),
        opposed=frozenset(other for entry in entries + phrasal for other in entry.opposed.split())
        | {prefix + form for prefix in _REVERSING_PREFIXES for form in forms},
    )


def _entries(word: str) -> Iterator[_Entry]:
    if own := _entry(word):
        yield own
        yield from filter(None, map(_entry, own.bases.split()))
    yield from (entry for base in _regular_bases(word) if (entry := _entry(base)) and entry.kind)
    graded = map(_entry, _regular_bases(word, _DEGREES))
    yield from (entry for entry in graded if entry and entry.kind == Kind.QUALITY)


def _regular_bases(word: str, endings: tuple[tuple[str, str], ...] = _INFLECTIONS) -> list[str]:
    bases = [word.removesuffix(ending) + restored for ending, restored in endings if word.endswith(ending)]
    return [base for base in bases if len(base) > 2]


def _entry(word: str) -> _Entry | None:
    lines = _lines()
    key = word.encode(errors="replace") + b"\t"
    place = bisect_left(lines, key)
    if place < len(lines) and lines[place].startswith(key):
        return _Entry(*lines[place].decode().split("\t"))
    return None


@cache
def _lines() -> list[bytes]:
    return lzma.decompress(PATH.read_bytes()).split(b"\n")
