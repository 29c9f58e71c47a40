"""Reads a text into the words that say what it is about."""

import re
import unicodedata
from dataclasses import dataclass

from search.sameness import grammar
from search.sameness.lexicon import Kind, Meaning, look_up

_TYPOGRAPHY = str.maketrans("‘’ʼ“”„‐‑–—−。", "'''\"\"\"-----.", "\u00ad\u200b\u2060\ufeff")
# Spellings of one thing are made one: contractions, "whether or not", "1,200", "3rd", "e-mail", "#12".
_REWRITES = (
    (re.compile(r"^\W*(?:next time\W+|(?:don't|do not) forget to\b)", re.I), ""),
    (re.compile(r" & "), " and "),
    (re.compile(r"\b(?:can't|cannot|won't|shan't)|n't\b", re.I), " not"),
    (re.compile(r"\b(?:whether or not|or not\b(?=\W*$))", re.I), " if "),
    (re.compile(r"\bwhether\b", re.I), "if"),
    (re.compile(r"(?<=\w)('(?:s|d|ll|m|re|ve))\b", re.I), r" \1"),
    (re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\b[a-zA-Z])-(?=[a-zA-Z])"), ""),
    (re.compile(r"(?<=[a-zA-Z])-(?=[a-zA-Z])|#(?=\d)"), " "),
)
# A word with whatever is glued into it ("v2.1", "C++", "a@b.org"), or any other sign that may carry meaning.
_TOKEN = re.compile(r"""'(?:s|d|ll|m|re|ve)\b|-?\w+(?:[-.:/@']\w+)*[+#]*|[^\w\s,'"()\[\]`*¿¡-]""", re.I)
_SENTENCE_MARKS = frozenset(".!?:;")
_EMPTY_WORDS = grammar.FUNCTION_WORDS | grammar.NEGATIONS


def normalise(text: str) -> str:
    """Equal for texts that differ only in case, spacing, typography or closing punctuation."""
    plain = " ".join(_plain(_plain(text).casefold()).split())
    return plain.rstrip(".!? ") or plain


@dataclass(frozen=True)
class Word:
    text: str
    place: int
    meaning: Meaning
    is_name: bool = False
    before: str = ""  # the token that precedes it

    @property
    def is_number(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def is_decisive(self) -> bool:
        return self.is_number or bool(self.meaning.forms & grammar.DECISIVE_WORDS)

    @property
    def is_literal(self) -> bool:
        """No synonym can stand for a name, number, unit or date, or a word that the lexicon lacks."""
        is_unit = self.before[-1:].isdigit() and self.meaning.kind is Kind.THING
        return self.meaning.kind is None or self.is_name or self.is_decisive or is_unit

    @property
    def is_light(self) -> bool:
        return bool(self.meaning.forms & grammar.LIGHT_WORDS)

    @property
    def is_noun(self) -> bool:
        return (
            self.is_name
            or self.before in grammar.ARTICLES
            or self.meaning.kind in (Kind.PERSON, Kind.THING, None)
        )

    def is_form_of(self, other: "Word") -> bool:
        if self.is_name or other.is_name:
            return self.text == other.text  # Lucas is not the plural of Luca
        return bool(self.meaning.forms & other.meaning.forms)

    def matches(self, other: "Word") -> bool:
        if self.is_literal or other.is_literal:
            return self.is_form_of(other)
        return self.meaning.is_like(other.meaning)


@dataclass(frozen=True)
class Wording:
    tokens: tuple[str, ...]  # everything, in small letters
    start: int  # where the opening ("Check in on") ends
    words: tuple[Word, ...]  # from there on, without function words

    @property
    def is_english(self) -> bool:
        words = [word for word in self.words if not word.is_name and not word.is_number]
        return 2 * sum(word.meaning.kind is None for word in words) <= len(words) and bool(self.words)

    @property
    def looks_ahead(self) -> bool:
        """Whether it is about something still to be done."""
        opening = set(self.tokens[: self.start])
        if opening & grammar.URGING and not opening & grammar.ASKING:
            return True
        return any(token.removesuffix("s") in grammar.WISHES for token in self.tokens[self.start :])

    @property
    def looks_back(self) -> bool:
        """Whether it is about something done, and nothing else."""
        if self.looks_ahead or any(word.meaning.forms & grammar.WISHES for word in self.words):
            return False
        has_past_form = any(word.meaning.is_past for word in self.words)
        return has_past_form or not grammar.PAST.isdisjoint(self.tokens[self.start :])


def read(text: str) -> Wording:
    text = _plain(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens, names = _tokens_and_names(text)
    start = _opening_length(tokens)
    padded = ["", *tokens, ""]
    words = tuple(
        Word(token, place, look_up(token, after), place in names, before)
        for place, (before, token, after) in enumerate(zip(padded, tokens, padded[2:], strict=False))
        if place in names or (place >= start and token not in _EMPTY_WORDS)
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
    urging = False
    for place, token in enumerate(tokens):
        if token in grammar.CLAUSE_STARTS and tokens[place + 1 : place + 2] != ["user"]:
            return place
        if token not in grammar.OPENERS and token not in grammar.FUNCTION_WORDS:
            return place
        # In "Remind them to check the oven", the checking is theirs.
        if urging and token == "to" and tokens[place + 1 : place + 2] != ["ask"]:
            return place
        urging = urging or token in grammar.URGING or token in grammar.THE_PERSON
    return len(tokens)
