"""Derives the lexicon from WordNet 3.0, as Debian's wordnet-base installs it:

python -m search.sameness.build_lexicon /usr/share/wordnet
"""

import lzma
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from search.sameness.grammar import PREPOSITIONS
from search.sameness.lexicon import PATH, Kind

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# Senses are listed by frequency, and the rare ones make nearly everything a synonym of everything.
COMMON_SENSES = 3
PERSON_FILE = 18
ANTONYM, DERIVED, PERTAINS, SIMILAR, BROADER = "!", "+", "\\", "&", "@"
WORD_OR_PHRASAL_VERB = re.compile(f"[a-z]+(_({'|'.join(sorted(PREPOSITIONS))}))?")

SynsetId = tuple[str, str]


@dataclass(frozen=True)
class Pointer:
    relation: str
    target: SynsetId
    # Places among the two synsets' words, counted from 1; 0 stands for all of them.
    source_place: int
    target_place: int


@dataclass(frozen=True)
class Synset:
    part: str
    file: int
    words: list[str]
    pointers: list[Pointer]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[SynsetId, Synset] = {}
        self.senses: dict[str, dict[str, list[Synset]]] = defaultdict(dict)
        self.bases: dict[str, set[str]] = defaultdict(set)
        self.uses: Counter[tuple[str, str]] = Counter()
        for part, name in PARTS.items():
            for row in _rows(folder / f"data.{name}"):
                self.synsets[part, row[0]] = _synset(part, row)
            for row in _rows(folder / f"index.{name}"):
                senses = [self.synsets[part, offset] for offset in row[-int(row[2]) :]]
                # Names are capitalised in their synsets, and so drop out here.
                if senses := [sense for sense in senses if row[0] in sense.words]:
                    self.senses[row[0]][part] = senses
            for inflected, *bases in _rows(folder / f"{name}.exc"):
                self.bases[inflected].update(bases)
        for key, _, count in _rows(folder / "cntlist.rev"):
            word, _, sense = key.partition("%")
            self.uses[word, SENSE_KEY_PARTS[sense[0]]] += int(count)

    def line(self, word: str) -> str:
        columns = (self.bases.get(word, set()), self._alike(word), self._opposed(word))
        lists = (
            " ".join(sorted(filter(WORD_OR_PHRASAL_VERB.fullmatch, words - {word}))) for words in columns
        )
        return "\t".join([word, self._kind(word), *lists])

    def _kind(self, word: str) -> str:
        senses = self.senses.get(word)
        if not senses:
            return ""
        part = max(senses, key=lambda part: (self.uses[word, part], len(senses[part])))
        if part == "n":
            return Kind.PERSON if senses[part][0].file == PERSON_FILE else Kind.THING
        return Kind.ACTION if part == "v" else Kind.QUALITY

    def _alike(self, word: str) -> set[str]:
        found: set[str] = set()
        for part, senses in self.senses.get(word, {}).items():
            for sense in senses[:COMMON_SENSES]:
                found.update(sense.words, self._related(word, sense, DERIVED, PERTAINS))
                if part == "a":
                    found.update(self._related(word, sense, SIMILAR))
            # One step broader keeps the sense of a verb or a person ("mom"), but not of a thing.
            if part == "v" or senses[0].file == PERSON_FILE:
                found.update(self._related(word, senses[0], BROADER))
        return found - self._opposed(word)

    def _opposed(self, word: str) -> set[str]:
        senses = [sense for senses in self.senses.get(word, {}).values() for sense in senses]
        return {other for sense in senses for other in self._related(word, sense, ANTONYM)}

    def _related(self, word: str, sense: Synset, *relations: str) -> Iterator[str]:
        for pointer in sense.pointers:
            if pointer.relation in relations and pointer.source_place in (0, sense.words.index(word) + 1):
                words = self.synsets[pointer.target].words
                yield from [words[pointer.target_place - 1]] if pointer.target_place else words


def _rows(path: Path) -> Iterator[list[str]]:
    lines = path.read_text(encoding="ascii").splitlines()
    return (line.split() for line in lines if not line.startswith(" "))  # the licence is indented


def _synset(part: str, row: list[str]) -> Synset:
    words_end = 4 + 2 * int(row[3], 16)
    pointers = []
    for number in range(int(row[words_end])):
        relation, offset, target_part, places = row[words_end + 1 + 4 * number :][:4]
        target = (target_part.replace("s", "a"), offset)
        pointers.append(Pointer(relation, target, int(places[:2], 16), int(places[2:], 16)))
    return Synset(part, int(row[1]), [word.partition("(")[0] for word in row[4:words_end:2]], pointers)


def main(folder: str) -> None:
    wordnet = WordNet(Path(folder))
    words = sorted(filter(WORD_OR_PHRASAL_VERB.fullmatch, {*wordnet.senses, *wordnet.bases}))
    # The dictionary size is what reading the file costs in memory.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 1 << 22}]
    PATH.write_bytes(lzma.compress("\n".join(map(wordnet.line, words)).encode(), filters=filters))


if __name__ == "__main__":
    main(*sys.argv[1:])
