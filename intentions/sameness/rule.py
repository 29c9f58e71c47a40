"""The embedding says that two wants are about the same thing; their words say whether anything differs."""

from itertools import pairwise

from intentions.sameness import grammar
from intentions.sameness.lexicon import Kind
from intentions.sameness.roles import roles_differ
from intentions.sameness.wording import Word, Wording, normalise, read

NEIGHBOUR_COSINE = 0.70
LOOSE_COSINE = 0.80


def same_want(a: str, b: str, cosine: float) -> bool:
    return normalise(a) == normalise(b) or difference(a, b, cosine) is None


def difference(a: str, b: str, cosine: float) -> str | None:
    """Why two wants stay apart, or None if nothing separates them."""
    if not cosine >= NEIGHBOUR_COSINE:
        return "topic"
    ours, theirs = read(a), read(b)
    if _negations(ours) != _negations(theirs):
        return "negation"
    only_ours, only_theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
    if any(word.is_literal or word.meaning.kind is Kind.PERSON for word in only_ours + only_theirs):
        return "literal"
    if _contrast(ours, theirs) or any(
        x.meaning.is_opposite(y.meaning) for x in only_ours for y in only_theirs
    ):
        return "opposite"
    if roles_differ(ours, theirs):
        return "roles"
    only_ours = [w for w in only_ours if not w.is_light]
    only_theirs = [w for w in only_theirs if not w.is_light]
    if only_ours and only_theirs:
        return "swap"
    if only_ours or only_theirs:
        if ours.tokens[: ours.start + 1] == theirs.tokens[: theirs.start + 1] and (
            set(ours.tokens) <= set(theirs.tokens) or set(theirs.tokens) <= set(ours.tokens)
        ):
            return "detail"
        if cosine < LOOSE_COSINE:
            return "loose"
    return None


def _negations(wording: Wording) -> int:
    return sum(token in grammar.NEGATIONS for token in wording.tokens)


def _unmatched(ours: Wording, theirs: Wording) -> list[Word]:
    return [word for word in ours.words if not any(word.matches(other) for other in theirs.words)]


def _contrast(ours: Wording, theirs: Wording) -> bool:
    only_ours, only_theirs = set(ours.tokens) - set(theirs.tokens), set(theirs.tokens) - set(ours.tokens)
    for left, right in grammar.CONTRASTS:
        if (only_ours & left and only_theirs & right) or (only_ours & right and only_theirs & left):
            return True
    return any(
        before == other_before and {particle, other} in grammar.PARTICLES
        for before, particle in pairwise(ours.tokens)
        for other_before, other in pairwise(theirs.tokens)
    )
