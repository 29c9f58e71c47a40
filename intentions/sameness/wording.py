"""Reads a want into the words that say what it is about."""

import re
import unicodedata
from dataclasses import dataclass

from intentions.sameness import grammar
from intentions.sameness.lexicon import Kind, Meaning, look_up

_TYPOGRAPHY = str.maketrans("‘’ʼ“”„‐‑–—−。", "'''\"\"\"-----.", "\u00ad\u200b\u2060\ufeff")
_REWRITES = (
    (re.compile(r"\b(?:can't|cannot|won't|shan't)|n't\b", re.I), " not"),
    (re.compile(r"\b(?:whether or not|or not\b(?=\W*$))", re.I), " whether "),
    (re.compile(r"(?<=\w)('(?:s|d|ll|m|re|ve))\b", re.I), r" \1"),
    (re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\b[a-zA-Z])-(?=[a-zA-Z])"), ""),
    (re.compile(r"(?<=[a-zA-Z])-(?=[a-zA-Z])|#(?=\d)"), " "),
)
# A word with whatever is glued into it ("v2.1", "C++", "a@b.org"), or any other sign that may carry meaning.
_TOKEN = re.compile(r"""'(?:s|d|ll|m|re|ve)\b|-?\w+(?:[-.:/@']\w+)*[+#]*|[^\w\s,'"()\[\]`*¿¡-]""", re.I)
_SENTENCE_MARKS = frozenset(".!?:;")


def normalise(text: str) -> str:
    """Equal for texts that differ only in case, spacing, typography or closing punctuation."""
    plain = " ".join(_plain(_plain(text).casefold()).split())
    return plain.rstrip(".!? ") or plain


@dataclass(frozen=True)
class Word:
    text: str
    place: int
    meaning: Meaning
    is_name: bool

    @property
    def is_number(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def is_literal(self) -> bool:
        """Only the very same word can stand for it."""
        unknown = self.meaning.kind is None
        return unknown or self.is_name or bool(self.meaning.forms & grammar.DECISIVE_WORDS)

    @property
    def is_light(self) -> bool:
        return not self.is_name and bool(self.meaning.forms & grammar.LIGHT_WORDS)

    @property
    def is_noun(self) -> bool:
        return self.is_name or self.meaning.kind in (Kind.PERSON, Kind.THING, None)

    def matches(self, other: "Word") -> bool:
        if self.is_literal or other.is_literal:
            same_form = self.meaning.forms & other.meaning.forms and not (self.is_name and other.is_name)
            return bool(same_form) or self.text.removesuffix("s") == other.text.removesuffix("s")
        return self.meaning.is_like(other.meaning)


@dataclass(frozen=True)
class Wording:
    tokens: tuple[str, ...]  # everything, in small letters
    start: int  # where the opening ("Check in on whether") ends
    words: tuple[Word, ...]  # from there on, without function words


def read(text: str) -> Wording:
    text = _plain(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens, names = _tokens_and_names(text)
    start = _opening_length(tokens)
    words = tuple(
        Word(token, place, look_up(token), place in names)
        for place, token in enumerate(tokens)
        if place in names or (place >= start and _is_content(token))
    )
    return Wording(tuple(tokens), start, words)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def _tokens_and_names(text: str) -> tuple[list[str], set[int]]:
    tokens: list[str] = []
    names = set()
    capitals_tell = not text.isupper()
    opens_sentence = True
    for token in _TOKEN.findall(text):
        if token not in _SENTENCE_MARKS:
            if capitals_tell and not opens_sentence and token[0].isupper() and token != "I":
                names.add(len(tokens))
            tokens.append(grammar.NUMBERS.get(token.casefold(), token.casefold()))
        opens_sentence = token in _SENTENCE_MARKS
    return tokens, names


def _opening_length(tokens: list[str]) -> int:
    for place, token in enumerate(tokens):
        if token in (
            "if",
            "whether",
            "how",
            "what",
            "which",
            "about",
            "that",
        ) or token in grammar.ARTICLES - {"a", "an", "the"}:
            return place
        if token not in grammar.OPENERS and token not in grammar.FUNCTION_WORDS:
            return place
    return len(tokens)


def _is_content(token: str) -> bool:
    return (
        token not in grammar.FUNCTION_WORDS
        and token not in grammar.NEGATIONS
        and token not in ("before", "after", "since", "during")
    )
