"""Notices when two texts use the same words, but change who does what to whom."""

from itertools import combinations

from search.sameness import grammar
from search.sameness.lexicon import Kind, Meaning
from search.sameness.wording import Word, Wording

Pair = tuple[Word, Word]


def changes_who_does_what(a: Wording, b: Wording) -> bool:
    pairs = _shared(_with_the_person(a), _with_the_person(b))
    verbs = [pair for pair in pairs if pair[0].meaning.kind is Kind.ACTION and pair[0].is_form_of(pair[1])]
    return _direction_differs(a, b, pairs) or any(
        _are_swapped(a, b, first, second, verbs) for first, second in combinations(pairs, 2)
    )


def _with_the_person(wording: Wording) -> list[Word]:
    pronouns = [
        Word(token, place, Meaning(Kind.PERSON, frozenset([_referent(token)]), frozenset(), frozenset()))
        for place, token in enumerate(wording.tokens)
        if place >= wording.start and token in grammar.THE_PERSON
    ]
    return sorted([*wording.words, *pronouns], key=lambda word: word.place)


def _referent(pronoun: str) -> str:
    return {"he": "he", "him": "he", "she": "she", "her": "she"}.get(pronoun, "they")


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


def _are_swapped(a: Wording, b: Wording, first: Pair, second: Pair, verbs: list[Pair]) -> bool:
    is_reversed = first[1].place > second[1].place
    ours, theirs = _between(a, first[0], second[0]), _between(b, first[1], second[1])
    if is_reversed and ours == theirs != ():
        return ours not in (("and",), ("or",))
    if not (first[0].is_noun and second[0].is_noun):
        return False
    our_span, their_span = _span(first[0], second[0]), _span(first[1], second[1])
    if any(verb.place in our_span and other.place in their_span for verb, other in verbs):
        # A passive turns the order round and keeps the meaning.
        one_is_passive = ("by" in ours) != ("by" in theirs)
        return is_reversed != one_is_passive and not second[0].is_decisive  # "by Friday" is no passive
    if not is_reversed or ("of" in ours) != ("of" in theirs):
        return False
    both = (first[0], second[0])
    return all(word.is_number for word in both) or all(map(_is_someone, both))


def _span(one: Word, other: Word) -> range:
    return range(min(one.place, other.place) + 1, max(one.place, other.place))


def _between(wording: Wording, one: Word, other: Word) -> tuple[str, ...]:
    tokens = (wording.tokens[place] for place in _span(one, other))
    return tuple(token for token in tokens if token not in grammar.ARTICLES)


def _is_someone(word: Word) -> bool:
    if word.is_decisive or word.text in grammar.THE_PERSON:
        return False
    return word.is_name or word.meaning.kind is Kind.PERSON
