"""Whether a text repeats something distinctive of a source: a name, a number, a rare word or a run of words.

Both are reduced to traces, which are short strings. A source leaves all that it could be known by, a text
only its distinctive ones, and the text repeats the source if they have one in common.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from search.sameness import lexicon

# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
RARE, EVERYDAY, FREQUENT = 3.7, 5.0, 5.5
RUN_WORDS = 3
# In scripts without spaces a run is counted in characters, and an ideograph says more than a letter.
RUN_IDEOGRAPHS, RUN_LETTERS = 4, 8
# A short or round number, a round time or a year turns up anywhere. It counts only with a word this near.
NEAR_WORDS = 3

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"\d+(?:[.,:/-]\d+)+|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+", regex.V1)
_UNSPACED_RUNS = regex.compile(rf"\p{{Han}}{{{RUN_IDEOGRAPHS}}}|{_UNSPACED}{{{RUN_LETTERS}}}")
_SENTENCE_BREAK = regex.compile(r"[\n\r\t|:•\p{Sentence_Terminal}]")
_ORDINARY_NUMBER = regex.compile(r"\d\d?(st|nd|rd|th|am|pm|:[03]0)?|1000?|(19|20)\d\d")
# English capitalises these, though they name nobody.
_CALENDAR = regex.compile(
    "(mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|may|june|july|august"
    "|september|october|november|december"
)


class _Word(NamedTuple):
    folded: str
    capitalised: bool
    opens_sentence: bool


def traces_left_by(source: str) -> set[str]:
    words = list(_words(source))
    traces = {word.folded for word in words} | _unspaced_runs(source)
    traces.update(_as_name(word) for word in words if word.capitalised)
    traces.update(
        _as_certain_name(word)
        for before, word in pairwise(words)
        if word.capitalised and not (word.opens_sentence or before.capitalised)
    )
    traces.update(" ".join(run) for run in _runs(words))
    traces.update(f"{number}+{word}" for number, word in _numbers_in_context(words))
    return traces


def distinctive_traces(text: str) -> set[str]:
    words = list(_words(text))
    language = _language(words)

    def zipf(word: str) -> float:
        return max(_zipf(word, language), _zipf(word, "en"))

    traces = _unspaced_runs(text)
    for word in words:
        if _ORDINARY_NUMBER.fullmatch(word.folded):
            continue
        if len(word.folded) > 2 and zipf(word.folded) < RARE:
            traces.add(word.folded)
        if _may_be_a_name(word, language):
            # At the start of a sentence, a word that is in the dictionary needs the source to vouch for it.
            doubtful = word.opens_sentence and lexicon.look_up(word.folded).kind
            traces.add(_as_certain_name(word) if doubtful else _as_name(word))
    # Three words such as "send an email" meet by chance, and four seldom do.
    for run in _runs(words):
        if sum(zipf(word) < (FREQUENT if len(run) > RUN_WORDS else EVERYDAY) for word in run) > 1:
            traces.add(" ".join(run))
    traces.update(f"{number}+{word}" for number, word in _numbers_in_context(words) if zipf(word) < FREQUENT)
    return traces


def _words(text: str) -> Iterator[_Word]:
    text, end = unicodedata.normalize("NFKC", text), 0
    for found in _WORD.finditer(text):
        word = found[0]
        # 1,500 and 1500 are one number.
        folded = regex.sub("[.,]", "", word) if word[0].isdigit() else word.casefold()
        opens = end == 0 or bool(_SENTENCE_BREAK.search(text, end, found.start()))
        yield _Word(folded, word[0].isupper(), opens)
        end = found.end()


def _as_name(word: _Word) -> str:
    return f"^{word.folded}"


def _as_certain_name(word: _Word) -> str:
    return f"^^{word.folded}"


def _may_be_a_name(word: _Word, language: str) -> bool:
    if not word.capitalised or len(word.folded) < 2 or _CALENDAR.fullmatch(word.folded):
        return False
    in_english = _zipf(word.folded, "en")
    if language != "en" and (word.opens_sentence or language == "de"):
        # Here a capital says nothing, but a name is about as common in one language as in another.
        return _zipf(word.folded, language) - in_english < 1 and in_english < FREQUENT - 1
    return not word.opens_sentence or in_english < FREQUENT - 1


def _runs(words: Sequence[_Word]) -> Iterator[list[str]]:
    for length in (RUN_WORDS, RUN_WORDS + 1):
        for start in range(len(words) - length + 1):
            yield [word.folded for word in words[start : start + length]]


def _unspaced_runs(text: str) -> set[str]:
    return set(_UNSPACED_RUNS.findall(unicodedata.normalize("NFKC", text), overlapped=True))


def _numbers_in_context(words: Sequence[_Word]) -> Iterator[tuple[str, str]]:
    for place, word in enumerate(words):
        if _ORDINARY_NUMBER.fullmatch(word.folded):
            near = words[max(0, place - NEAR_WORDS) : place + NEAR_WORDS + 1]
            yield from ((word.folded, other.folded) for other in near if other.folded != word.folded)


def _language(words: Sequence[_Word]) -> str:
    """The one in which these words are most at home."""
    everyday = _everyday_words()
    return max(
        everyday, key=lambda name: (sum(word.folded in everyday[name] for word in words), name == "en")
    )


def _zipf(word: str, language: str) -> float:
    return _word_list(language).get(word, 0)


@lru_cache(maxsize=6)
def _word_list(language: str) -> dict[str, float]:
    return dict(_words_down_to(3, language))


@cache
def _everyday_words() -> dict[str, dict[str, float]]:
    import wordfreq  # slow to import, and needed only around a deletion

    return {name: dict(_words_down_to(4.5, name)) for name in wordfreq.available_languages("small")}


def _words_down_to(least_zipf: float, language: str) -> Iterator[tuple[str, float]]:
    import wordfreq

    # wordfreq's own look-ups keep every list that they have read, and need a tokenizer for some languages.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[language])
    for band, words in enumerate(bands):
        if (zipf := wordfreq.cB_to_zipf(-band)) >= least_zipf:
            yield from ((word, zipf) for word in words if word.isalpha() or not word.isascii())
