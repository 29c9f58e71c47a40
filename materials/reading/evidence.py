"""Comparing what an agent writes with the text that it was really given."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from core.principal import Principal
from materials import queries
from materials.models import Extraction
from materials.reading import fragments, spans
from materials.reading.fragments import Pick, Piece
from materials.reading.sources import Source

_QUOTATION_MARKS = str.maketrans(dict.fromkeys("\"'‘’‚‛“”„‟‹›«»′″「」『』＂＇", '"'))
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")
COPY_LENGTH = 100
RECENT_READINGS = 200


class Location(NamedTuple):
    start: int
    end: int
    page: int | None


def normalise(text: str) -> str:
    return " ".join(text.translate(_QUOTATION_MARKS).split())


@dataclass(frozen=True)
class _Stretch:
    """One unbroken stretch of delivered text, normalised, with the way back to its offsets."""

    pieces: list[Piece]
    normalised: str
    word_starts: list[int]
    normalised_word_starts: list[int]

    @classmethod
    def of(cls, pieces: list[Piece]) -> "_Stretch":
        text = "".join(piece.text for piece in pieces).translate(_QUOTATION_MARKS)
        words = list(re.finditer(r"\S+", text))
        starts = [pieces[0].start + word.start() for word in words]
        normalised_starts = list(accumulate((len(word[0]) + 1 for word in words), initial=0))
        return cls(pieces, " ".join(word[0] for word in words), starts, normalised_starts)

    def locate(self, quote: str) -> Location | None:
        first = self.normalised.find(quote)
        # "500 euros" is not what "1,500 euros" says.
        while first >= 0 and any(
            _INSIDE_A_NUMBER.match(self.normalised, at) for at in (first, first + len(quote))
        ):
            first = self.normalised.find(quote, first + 1)
        if first < 0:
            return None
        start, end = self._offset(first), self._offset(first + len(quote) - 1) + 1
        return Location(
            start, end, next(piece.page for piece in reversed(self.pieces) if piece.start <= start)
        )

    def _offset(self, normalised_offset: int) -> int:
        word = bisect_right(self.normalised_word_starts, normalised_offset) - 1
        return self.word_starts[word] + normalised_offset - self.normalised_word_starts[word]


class Delivered:
    """The text that a round was given of one material. The rest of it is never loaded, so it cannot leak."""

    def __init__(self, source: Source) -> None:
        picks = [Pick(source, start, end) for start, end in source.delivered]
        self.stretches = [_Stretch.of(pieces) for pieces in fragments.read_picks(picks).run() if pieces]

    def locate(self, quote: str) -> Location | None:
        wanted = normalise(quote)
        return (
            next(filter(None, (stretch.locate(wanted) for stretch in self.stretches)), None)
            if wanted
            else None
        )


def copies_a_material(agent: Principal, text: str) -> bool:
    """Whether a long run of `text` was delivered in this session, as it stands or respaced and recased."""
    if len(text) < COPY_LENGTH:
        return False
    for delivered in _delivered_in_session(agent):
        if _shares_a_run(text, delivered) or _shares_a_run(
            normalise(text).casefold(), normalise(delivered).casefold()
        ):
            return True
    return False


def _shares_a_run(text: str, other: str) -> bool:
    return any(text[start : start + COPY_LENGTH] in other for start in range(len(text) - COPY_LENGTH + 1))


def _delivered_in_session(agent: Principal) -> Iterator[str]:
    readings = queries.readings(agent).filter(round__session_id=agent.required_session_id)
    ranges: dict[Any, list[spans.Span]] = defaultdict(list)
    of_round = readings.filter(round_id=agent.round_id) if agent.round_id else readings.none()
    for some in (of_round, readings.order_by("-pk")[:RECENT_READINGS]):
        for extraction_id, delivered in some.values_list("extraction_id", "delivered"):
            ranges[extraction_id] += delivered
    for extraction_id, ends in Extraction.objects.filter(pk__in=ranges).values_list("pk", "passage_ends"):
        wanted = [
            (extraction_id, bytes(ends), start, end) for start, end in spans.merge(ranges[extraction_id])
        ]
        for pieces in fragments.read_pieces(wanted).run():
            yield fragments.with_context(pieces)
