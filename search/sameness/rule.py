"""The embedding says that two texts share a topic; their words say whether anything differs.

The less of the difference in wording a dictionary explains, the nearer the vectors have to be.
"""

from itertools import pairwise, product

from search import thresholds
from search.embeddings import get_embedder
from search.sameness import grammar
from search.sameness.lexicon import Kind
from search.sameness.word_order import changes_who_does_what
from search.sameness.wording import Word, Wording, normalise, read

NEVER = float("inf")

_TELLING_FUNCTION_WORDS = grammar.PREPOSITIONS | grammar.LINKS


def same_meaning(a: str, b: str, cosine: float) -> bool:
    """Whether the two say the same. `cosine` is that of their embeddings."""
    if normalise(a) == normalise(b):
        return True
    likeness = get_embedder().likeness(cosine)
    # Sorted, so that the answer cannot depend on which text came first.
    return bool(likeness >= thresholds.SIMILAR and likeness >= _likeness_needed(*map(read, sorted([a, b]))))


def similar_meaning(a: str, b: str, cosine: float) -> bool:
    """Whether one is worth naming beside the other: they share a topic, or most of their words."""
    ours, theirs = (set(normalise(text).split()) for text in (a, b))
    share_most_words = 2 * len(ours & theirs) > len(ours | theirs)
    needed = thresholds.SIMILAR_WORDING if share_most_words else thresholds.SIMILAR
    return get_embedder().likeness(cosine) >= needed


def _likeness_needed(a: Wording, b: Wording) -> float:
    if a.tokens == b.tokens:
        return thresholds.PARAPHRASE
    if not (a.is_english and b.is_english) or any(differs(a, b) for differs in _DECISIVE_CHECKS):
        return NEVER
    if (edit := _single_edit(a, b)) is not None:
        # Whoever changes one word and leaves the rest means that word, unless it is a synonym.
        changes_sense = edit & _TELLING_FUNCTION_WORDS or _unmatched(a, b) or _unmatched(b, a)
        return NEVER if changes_sense else thresholds.NEAR_MISS
    only_a, only_b = _unexplained(a, b), _unexplained(b, a)
    if len(only_a) == len(only_b) == 1 or _narrows(a, only_a) or _narrows(b, only_b):
        return thresholds.NEAR_MISS
    if only_a and only_b:
        return thresholds.REWORDING
    return thresholds.ADDITION if only_a or only_b else thresholds.PARAPHRASE


def _unmatched(ours: Wording, theirs: Wording) -> list[Word]:
    """Our words for which they have neither a form nor a synonym."""
    return [word for word in ours.words if not any(map(word.matches, theirs.words))]


def _unexplained(ours: Wording, theirs: Wording) -> list[Word]:
    return [word for word in _unmatched(ours, theirs) if not word.is_light]


def _not_repeated(ours: Wording, theirs: Wording) -> list[Word]:
    return [word for word in ours.words if not any(map(word.is_form_of, theirs.words))]


def _single_edit(a: Wording, b: Wording) -> set[str] | None:
    """If one insertion or one replaced word is all that differs, the tokens that it changes in the bodies."""
    ours, theirs = ([token for token in each.tokens if token not in grammar.ARTICLES] for each in (a, b))
    for end in (0, -1):
        while ours and theirs and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    if ours and theirs and len(ours) + len(theirs) > 2:
        return None
    return {*ours} & {*a.tokens[a.start :]} | {*theirs} & {*b.tokens[b.start :]}


def _narrows(wording: Wording, extra: list[Word]) -> bool:
    """Whether an extra noun makes a compound with a shared one: "wedding budget" is not "wedding"."""
    shared_nouns = {word.place for word in wording.words if word.is_noun and word not in extra}
    return any(
        word.meaning.kind is Kind.THING and {word.place - 1, word.place + 1} & shared_nouns for word in extra
    )


def _particulars_differ(a: Wording, b: Wording) -> bool:
    unmatched = _unmatched(a, b) + _unmatched(b, a)
    return any(word.is_literal or word.meaning.kind is Kind.PERSON for word in unmatched)


def _negations_differ(a: Wording, b: Wording) -> bool:
    ours, theirs = _negated(a), _negated(b)
    return len(ours) != len(theirs) or not all(
        x is y is None or (x and y and x.matches(y)) for x, y in zip(ours, theirs, strict=True)
    )


def _negated(wording: Wording) -> list[Word | None]:
    """For each negation, the next word that means something."""
    places = [place for place, token in enumerate(wording.tokens) if token in grammar.NEGATIONS]
    return [next((word for word in wording.words if word.place > place), None) for place in places]


def _words_oppose(a: Wording, b: Wording) -> bool:
    return any(
        x.meaning.is_opposite(y.meaning)
        or (not x.is_light and not y.is_light and x.meaning.is_like_an_opposite(y.meaning))
        for x, y in product(_not_repeated(a, b), _not_repeated(b, a))
    )


def _function_words_oppose(a: Wording, b: Wording) -> bool:
    only_a, only_b = set(a.tokens) - set(b.tokens), set(b.tokens) - set(a.tokens)
    if any(
        (only_a & left and only_b & right) or (only_a & right and only_b & left)
        for left, right in grammar.CONTRASTS
    ):
        return True
    ours, theirs = set(pairwise(a.tokens[a.start :])), set(pairwise(b.tokens[b.start :]))
    return any(
        x[0] == y[0] and {x[1], y[1]} in grammar.PARTICLES for x, y in product(ours - theirs, theirs - ours)
    )


def _times_differ(a: Wording, b: Wording) -> bool:
    """Offering to cancel something is not asking whether it was cancelled."""
    return (a.looks_ahead and b.looks_back) or (b.looks_ahead and a.looks_back)


_DECISIVE_CHECKS = (
    _particulars_differ,
    _negations_differ,
    _words_oppose,
    _function_words_oppose,
    _times_differ,
    changes_who_does_what,
)
