"""A memory's words: how they are tidied, compared and embedded."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

import regex

from core.errors import Invalid, check_limit
from memories.models import Statement
from search import sameness, secrets
from search.embeddings import EmbedderDown, get_embedder

# "I am…", "The user is…" and "Is…" are about the same person, whom the model would tell apart.
_SUBJECT = re.compile(
    r"^(?:(?:the|this) )?(?:user|person|i|they|he|she|my|his|her|their)(?:['’](?:s|m|re))? ", re.I
)
_WORD = regex.compile(r"[-$€£¥<>]?[\w\p{M}]+[+#%]*")
_SYMBOL, _NUMBER = regex.compile(r"\p{S}"), re.compile(r"\d+")
_COUNTER = re.compile(r"[(\[#]\d+[)\]]?\W*$")
_CLOSING_MARKS = " .,;:!?।॥،؟۔։።။។"
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def tidy(field: str, text: str) -> str:
    tidied = text.replace("\r\n", "\n").strip()
    if not any(character.isprintable() and not character.isspace() for character in tidied):
        raise Invalid(field, "Say what is to be remembered.")
    check_limit(field, len(tidied), "SAYSO_MAX_MEMORY_CHARACTERS", "characters")
    if secrets.find(tidied):
        advice = "This holds a password, key, token or card number, which is never remembered. Leave it out."
        raise Invalid(field, advice, code="secret")
    return tidied


def _visible(text: str) -> str:
    shown = (character for character in text if unicodedata.category(character) != "Cf")
    return _VARIATION_SELECTORS.sub("", "".join(shown))


def digest(text: str) -> str:
    plain = sameness.normalise(_visible(text))
    return hashlib.sha256((plain.rstrip(_CLOSING_MARKS) or plain).encode()).hexdigest()[:32]


def quotes(text: str, other: str) -> bool:
    """Whether `text` has the whole of `other` in it."""
    plain, quoted = (sameness.normalise(_visible(one)) for one in (text, other))
    return quoted.rstrip(_CLOSING_MARKS) in plain


def _only_adorns(longer: str, shorter: str) -> bool:
    """Whether it is the other with a symbol or a counter set beside it, such as an emoji or "(2)"."""
    words, wanted = _WORD.findall(sameness.normalise(longer)), _WORD.findall(sameness.normalise(shorter))
    is_counted = bool(_COUNTER.search(longer)) and words[:-1] == wanted
    keeps_symbols = set(_SYMBOL.findall(shorter)) <= set(_SYMBOL.findall(longer))
    return bool(wanted) and keeps_symbols and (words == wanted or is_counted)


def differ_in_figures(a: str, b: str) -> bool:
    """Whether they name other numbers or symbols, which a vector hardly shows."""
    found = ((set(kind.findall(a)), set(kind.findall(b))) for kind in (_SYMBOL, _NUMBER))
    return any(ours and theirs and ours != theirs for ours, theirs in found)


def say_the_same(a: str, b: str, cosine: float) -> bool:
    """By the rule for intentions, as they stand or without their subjects."""
    a, b = _visible(a), _visible(b)
    if (
        digest(a) == digest(b)
        or _only_adorns(a, b)
        or _only_adorns(b, a)
        or sameness.same_meaning(a, b, cosine)
    ):
        return True
    bare = _SUBJECT.sub("", a), _SUBJECT.sub("", b)
    if bare == (a, b):
        return False
    try:
        vectors = get_embedder().embed(bare)
    except EmbedderDown:
        return False
    return sameness.same_meaning(*bare, float(vectors[0] @ vectors[1]))


def embed(statements: Sequence[Statement]) -> bool:
    """Give each its vector. False while the embedder is down, and then a worker does it later."""
    embedder = get_embedder()
    try:
        vectors = embedder.embed([statement.text for statement in statements])
    except EmbedderDown:
        return False
    for statement, vector in zip(statements, vectors, strict=True):
        statement.embedding, statement.embedding_model = vector, embedder.model
    return True
