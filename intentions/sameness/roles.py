"""Notices when two wants use the same words, but change who does what to whom."""

from itertools import combinations

from intentions.sameness import grammar
from intentions.sameness.lexicon import Kind, look_up
from intentions.sameness.wording import Word, Wording

Pair = tuple[Word, Word]


def roles_differ(a: Wording, b: Wording) -> bool:
    pairs = _shared(_with_the_person(a), _with_the_person(b))
    return _direction_differs(a, b, pairs) or any(
        _trade_places(a, b, first, second, pairs) for first, second in combinations(pairs, 2)
    )


def _with_the_person(wording: Wording) -> list[Word]:
    pronouns = [
        Word(_referent(token), place, look_up(_referent(token)), is_name=False)
        for place, token in enumerate(wording.tokens)
        if place >= wording.start and token in grammar.THE_PERSON
    ]
    return sorted([*wording.words, *pronouns], key=lambda word: word.place)


def _referent(pronoun: str) -> str:
    return {"he": "man", "him": "man", "she": "woman", "her": "woman"}.get(pronoun, "user")


def _shared(ours: list[Word], theirs: list[Word]) -> list[Pair]:
    """Each of our words with its counterpart, in our order."""
    pairs = []
    for word in ours:
        candidates = [other for other in theirs if word.matches(other)]
        if candidates:
            partner = max(candidates, key=lambda other: other.text == word.text)
            theirs.remove(partner)
            pairs.append((word, partner))
    return pairs


def _direction_differs(a: Wording, b: Wording, pairs: list[Pair]) -> bool:
    markers = ({_marker(a, ours), _marker(b, theirs)} for ours, theirs in pairs)
    return any(both & grammar.SOURCES and both & grammar.DESTINATIONS for both in markers)


def _marker(wording: Wording, word: Word) -> str:
    """The token that introduces a word, such as its preposition."""
    return next(
        (token for token in reversed(wording.tokens[: word.place]) if token not in grammar.ARTICLES), ""
    )


def _trade_places(a: Wording, b: Wording, first: Pair, second: Pair, pairs: list[Pair]) -> bool:
    if not (first[0].is_noun and second[0].is_noun):
        return False
    swapped = first[1].place > second[1].place
    ours, theirs = _between(a, first[0], second[0]), _between(b, first[1], second[1])
    if ours in (("and",), ("or",)) and ours == theirs:
        return False
    verb_between = any(
        verb.meaning.kind is Kind.ACTION and verb.place in ours_span and other.place in theirs_span
        for ours_span, theirs_span in [(_span(first[0], second[0]), _span(first[1], second[1]))]
        for verb, other in pairs
    )
    if verb_between:
        # A passive turns the order round and keeps the meaning.
        return swapped != (("by" in ours) != ("by" in theirs))
    if not swapped:
        return False
    if ours and ours == theirs:
        return True
    return bool(ours and theirs) and _sort(first[0]) == _sort(second[0]) != "thing"


def _span(one: Word, other: Word) -> range:
    return range(min(one.place, other.place) + 1, max(one.place, other.place))


def _between(wording: Wording, one: Word, other: Word) -> tuple[str, ...]:
    tokens = (wording.tokens[place] for place in _span(one, other))
    return tuple(token for token in tokens if token not in grammar.ARTICLES)


def _sort(word: Word) -> str:
    if word.is_number:
        return "number"
    if word.meaning.forms & grammar.DECISIVE_WORDS:
        return "thing"
    return "party" if word.is_literal or word.meaning.kind is Kind.PERSON else "thing"
