"""Turns text into search terms, by the same rules for every language.

Stored indexes depend on these rules: a change to `terms` needs a migration that sets `stale_from`.
"""

import re
import unicodedata
from functools import cache

# A word also counts by its beginnings, which stands in for a stemmer without knowing the language.
PREFIX_LENGTHS = (4, 7)

# Scripts that put no spaces between words. Korean has spaces, but glues particles to its words.
_IDEOGRAPHS = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_SYLLABLES = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uac00-\ud7a3"
_SOUTHEAST_ASIAN = "\u0e01-\u0eff\u1000-\u1049\u1050-\u109f\u1780-\u17d3"
_UNSPACED = re.compile(f"([{_IDEOGRAPHS}{_SYLLABLES}{_SOUTHEAST_ASIAN}]+)")
# What people leave out when they type: accents, Hebrew and Arabic vowel points, and invisible hints.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0640\u00ad\u200c\u200d\u2060\ufe00-\ufe0f]"
)


# Statements seldom hold the words that questions are built from, so these would pass for rare ones.
_FUNCTION_WORDS = re.compile(
    r"\b(?:an?|the|and|or|but|if|of|to|in|on|at|by|for|with|from|as|about|into|is|are|was|were|be|been|being"
    r"|am|do|does|did|done|have|has|had|having|i|me|my|mine|we|our|you|your|he|him|his|she|her|it|its|they"
    r"|them|their|this|that|these|those|what|which|who|whom|whose|when|where|why|how|can|could|should|would"
    r"|will|shall|may|might|must|some|any|there|not|no|so|than|too|very|just|also)\b"
    r"|(?<=\w)['’](?:[stmd]|ll|re|ve)\b",
    re.IGNORECASE,
)


# An identifier is written QRT-1029, QRT1029 or QRT 1029.
_JOINED = re.compile(r"(?<![^\W_])[^\W_]{1,20}(?:[-‐‑–./][^\W_]{1,20}){1,5}(?![^\W_])")
_LETTERS_OR_DIGITS = re.compile(r"\d+|[^\W\d_]+")


# Whole messages that ask for nothing, in a few languages. "Yes" and "please" may ask.
_COURTESIES = re.compile(
    r"\b(?:thanks?|thx|ty|cheers|ok|okay|great|cool|nice|perfect|awesome|got it|hello|hi|hey|bye|goodbye"
    r"|good (?:morning|evening|night)|lot|much|many|all|danke|dank|vielen|schon|hallo|tschuss|merci|beaucoup"
    r"|bonjour|salut|gracias|muchas|hola|adios|grazie|ciao|obrigad[oa]|ola|شكرا|مرحبا)\b"
    r"|谢谢|你好|ありがとう(?:ございます)?|こんにちは"
)


def is_courtesy(message: str) -> bool:
    rest, found = _COURTESIES.subn(" ", _fold(message[:200]))
    return not terms(_FUNCTION_WORDS.sub(" ", rest) if found else rest) and len(message) <= 200


def count_words(query: str) -> int:
    """About how many carry meaning. Where a script has no spaces, a word has two characters or so."""
    runs = _UNSPACED.split(_FUNCTION_WORDS.sub(" ", query))
    return sum(len(run) // 2 if place % 2 else len(re.findall(r"\w+", run)) for place, run in enumerate(runs))


def query_terms(query: str) -> list[str]:
    return content_terms(query) or terms(query)


def content_terms(query: str) -> list[str]:
    """Without English function words. One in capitals ("IT") is a name, and one in "A-12" no word."""
    kept = _FUNCTION_WORDS.sub(lambda word: word[0] if len(word[0]) > 1 and word[0].isupper() else " ", query)
    found = terms(kept)
    return found + [joined for joined in _joined_identifiers(_fold(query)) if joined not in found]


def terms(text: str) -> list[str]:
    """Words and their prefixes; where a script has no spaces, its characters and their adjacent pairs."""
    found: list[str] = []
    for place, run in enumerate(_UNSPACED.split(_fold(text))):
        if place % 2:
            found += run
            found += map(str.__add__, run, run[1:])
        else:
            words = _word_pattern().findall(run)
            found += words
            stemmable = [word for word in words if not word[0].isdigit()]
            if mixed := [word for word in words if not word.isalpha() and any(map(str.isdecimal, word))]:
                pieces = (_LETTERS_OR_DIGITS.findall(word) for word in mixed if not word.isdecimal())
                found += [
                    piece for of_word in pieces if len(of_word) <= 4 for piece in of_word if len(piece) > 1
                ]
                found += _joined_identifiers(run)
            found += [word[:size] for size in PREFIX_LENGTHS for word in stemmable if len(word) > size]
    return found


def _joined_identifiers(folded: str) -> list[str]:
    """A decimal number or a fraction is none: 1.5 must not find 15."""
    return [
        "".join(filter(str.isalnum, one))
        for one in _JOINED.findall(folded)
        if any(map(str.isdecimal, one)) and (any(map(str.isalpha, one)) or ("-" in one and len(one) > 6))
    ]


def _fold(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().replace("_", " ")


@cache
def _word_pattern() -> re.Pattern[str]:
    # `\w` leaves out combining marks, which would cut Hindi or Tamil words at every vowel.
    marks = "".join(char for char in map(chr, range(0x10000)) if unicodedata.category(char) in ("Mn", "Mc"))
    return re.compile(rf"\w[\w{marks}]*")
