"""Searching what one round may read. There is no shared index to filter.

Loose materials are scored exactly. A packed passage has an exact keyword score and an estimated cosine, and
the best by those are then scored exactly too.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.utils.functional import cached_property
from numpy.typing import NDArray
from pgvector import Vector

from core.database import prepared
from core.database.batches import Rows, Statement
from core.database.tenancy import Overtaken
from core.monitoring import tracing
from materials.context import indexed_text
from materials.models import Extraction
from materials.reading import checks, fragments, segments, sources, spans
from materials.reading.fragments import Pick
from materials.reading.selecting import Selection
from materials.reading.sources import Source
from search import keywords, ranking, reranking
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.packed import Directory
from search.query import Query, Question
from search.ranking import Scores

# So many packed passages are scored exactly, and two more for each that is wanted. Among more passages
# than the second number, the best lie closer together, and so the candidates grow in proportion.
CANDIDATES, CANDIDATES_AMONG = 300, 100_000

Numbers = NDArray[np.intp]


class Ranked(NamedTuple):
    best_first: Iterator[Pick]
    checks: list[checks.Check]
    # Of the passages that have been taken so far.
    scores: dict[Pick, float]


def _within_limit(selection: Selection) -> tuple[list[Source], int]:
    """Named materials first, then the newest. Also gives how many are left out."""
    readable, named = [source for source in selection.loose if source.characters], set(selection.named)
    room, left_out = settings.SAYSO_MAX_SEARCHED_PASSAGES, set()
    if sum(source.passages for source in readable) > room:
        for source in sorted(readable, key=lambda one: (one in named, one.material.id), reverse=True):
            if source.passages <= room:
                room -= source.passages
            else:
                left_out.add(source)
    return [source for source in readable if source not in left_out], len(left_out)


def _in_turns(rankings: Sequence[Iterable[tuple[Pick, float]]], seen: dict[Pick, float]) -> Iterator[Pick]:
    for pick, score in filter(None, chain.from_iterable(zip_longest(*rankings))):
        if pick not in seen:
            seen[pick] = round(float(score), 3)
            yield pick


def _reranked(question: Question, ranked: Iterator[tuple[Pick, float]]) -> Iterator[tuple[Pick, float]]:
    best = list(islice(ranked, reranking.DEPTH))
    found = fragments.fetch([pick for pick, _ in best], by_page=False)
    texts = [indexed_text(one["source"]["name"], one["context"], one["text"]) for one in found]
    with tracing.span("rerank"):
        order = reranking.reorder(question, texts, np.array([score for _, score in best]))
    return chain([best[number] for number in order], ranked)


@prepared.rows(lambda extraction_id, index: (extraction_id, index))
def keyword_indexes(extraction_ids: list[UUID]) -> QuerySet[Any, Any]:
    return Extraction.objects.filter(pk__in=extraction_ids).values_list("pk", "keyword_index")


class Search:
    """One query's search of a selection. Run its `reads`, and then call `rank`.

    Texts and their passages are numbered through the loose materials, and on through the segments.
    """

    def __init__(
        self, selection: Selection, query: Query, wanted: int, *, relevant_only: bool = False
    ) -> None:
        self.selection, self.query, self.wanted, self.relevant_only = selection, query, wanted, relevant_only
        self.loose, self._left_out = _within_limit(selection)
        self.directories: list[Directory] = []
        self._sources = dict(enumerate(self.loose))
        is_idle = not selection.with_text or (relevant_only and query.asks_nothing)
        self._cosines = {
            question: read_cosines(selection.who.tenant_id, self.loose, question.vector)
            for question in (() if is_idle else query.questions)
        }
        self._indexes = keyword_indexes.statement([source.parsed.id for source in self.loose])
        self.reads: list[Statement[Any]] = [] if is_idle else [self._indexes, *self._cosines.values()]

    def rank(self) -> Ranked:
        """Gives at least `wanted` passages, if there are as many."""
        if not self._cosines:
            return Ranked(iter(()), [], {})
        rankings, scores = list(map(self._best_first, self._cosines)), dict[Pick, float]()
        if reranking.is_on():
            rankings[0] = _reranked(self.query.questions[0], rankings[0])
        return Ranked(_in_turns(rankings, scores), self._checks(), scores)

    def _checks(self) -> list[checks.Check]:
        embedded = all(question.vector is not None for question in self._cosines)
        unindexed = [
            one
            for one in self.selection.segments
            if not embedded or one.embedded_with != get_embedder().model
        ]
        counts: dict[checks.Code, int] = {
            "index_pending": sum(segment.documents for segment in unindexed),
            "search_cut": self._left_out,
        }
        return [
            *checks.on_indexing(self.loose, query_embedded=embedded),
            *(checks.check(code, count=count) for code, count in counts.items() if count),
            *[checks.check("query_cut")] * self.query.is_cut,
        ]

    @cached_property
    def firsts(self) -> Numbers:
        """The number of each text's first passage, and then the total."""
        sizes: list[Any] = [
            [0, *(source.passages for source in self.loose)],
            *(np.diff(one.firsts) for one in self.directories),
        ]
        return np.concatenate(sizes, dtype=np.intp).cumsum()

    @cached_property
    def packed_ids(self) -> NDArray[np.void]:
        return np.concatenate([one.ids for one in self.directories])

    def _best_first(self, question: Question) -> Iterator[tuple[Pick, float]]:
        keyword, likeness = self._measure(question)
        if self.directories:
            scores = self._score_in_parts(keyword, likeness)
            numbers, raised = self._look_closer(question, keyword, likeness, scores)
        else:
            scores = ranking.score(keyword, likeness)
            numbers, raised = np.arange(scores.size), ranking.with_neighbours(scores, self.firsts)
        if self.relevant_only:
            bearing = ranking.are_relevant(scores, keyword, likeness, self.firsts)[numbers]
            numbers, raised = numbers[bearing], raised[bearing]
        order = ranking.best_first(raised)
        return self._picks(numbers[order], raised[order])

    def _measure(self, question: Question) -> tuple[Scores, Scores]:
        """Every passage's keyword score, and its likeness or an estimate of that."""
        stored = dict(self._indexes.result)
        if len(stored) < len(self.loose):
            raise Overtaken
        estimates = self._estimate(question.vector)
        postings = segments.postings_of(self.selection.segments, self.directories, question.wanted)
        indexes = [*(stored[source.parsed.id] for source in self.loose), *postings]
        every = np.concatenate(
            [self._cosines[question].result, *estimates], dtype=np.float32 if estimates else None
        )
        likeness = every if question.vector is None else get_embedder().likeness(every)
        return keywords.keyword_scores(indexes, question.wanted), likeness

    def _estimate(self, vector: Vectors | None) -> list[Scores]:
        """Each segment's cosines. Sketches are too large to keep, so another question reads them again."""
        self.directories, estimates = [], list[Scores]()
        for segment in self.selection.segments:
            sketch = segments.sketches_of(segment)
            self.directories.append(sketch.directory())
            estimates.append(
                sketch.estimate_cosines(vector)
                if vector is not None and segment.embedded_with == get_embedder().model
                else np.full(sketch.lengths.size, np.nan, np.float32)
            )
        return estimates

    @cached_property
    def _segment_spans(self) -> list[slice]:
        edges = np.cumsum([self.firsts[len(self.loose)], *(one.lengths.size for one in self.directories)])
        return [slice(start, end) for start, end in pairwise(edges.tolist())]

    def _score_in_parts(self, keyword: Scores, likeness: Scores) -> Scores:
        """A segment at a time, because scoring needs several times the memory of its result."""
        guessed, scores = ranking.with_guesses(keyword, likeness), np.empty(likeness.size, np.float32)
        for span in (slice(0, self._segment_spans[0].start), *self._segment_spans):
            scores[span] = ranking.score(keyword[span], guessed[span], among=scores.size)
        return scores

    def _candidates(self, scores: Scores, mean: float) -> Numbers:
        """The packed passages whose estimates are best."""
        count = CANDIDATES * max(scores.size, CANDIDATES_AMONG) // CANDIDATES_AMONG + 2 * self.wanted
        best, estimates = np.empty(0, np.intp), np.empty(0, np.float32)
        for segment, directory, span in zip(
            self.selection.segments, self.directories, self._segment_spans, strict=True
        ):
            raised = ranking.with_neighbours(scores[span], directory.firsts.astype(np.intp), mean)
            if segment.retired:
                raised[directory.passages_of(segment.retired)] = -np.inf
            rivals = np.flatnonzero(raised > (estimates.min() if best.size == count else -np.inf))
            best, estimates = np.append(best, span.start + rivals), np.append(estimates, raised[rivals])
            staying = ranking.the_best(estimates, count)
            best, estimates = best[staying], estimates[staying]
        return best

    def _look_closer(
        self, question: Question, keyword: Scores, likeness: Scores, scores: Scores
    ) -> tuple[Numbers, Scores]:
        """Make the best packed passages' scores exact, in place. Gives all that are, with final scores."""
        mean = float(scores.mean())

        def raised(numbers: Numbers) -> Scores:
            return ranking.some_with_neighbours(numbers, scores, self.firsts, mean)

        def make_exact(numbers: Numbers) -> None:
            numbers = numbers[~np.isnan(likeness[numbers])]
            if question.vector is not None and numbers.size:
                texts = self._texts_of(numbers)
                ids, positions = self.packed_ids[texts - len(self.loose)], numbers - self.firsts[texts]
                exact = segments.exact_cosines(self.selection.who.tenant_id, ids, positions, question.vector)
                likeness[numbers] = get_embedder().likeness(exact)
                scores[numbers] = ranking.score(keyword[numbers], likeness[numbers], among=scores.size)

        make_exact(best := self._candidates(scores, mean))
        # A passage's rank also depends on the two beside it.
        leading = best[ranking.the_best(raised(best), max(20, best.size // 16) + self.wanted)]
        beside = np.concatenate([leading - 1, leading + 1])
        beside = np.setdiff1d(beside[self._texts_of(beside) == np.tile(self._texts_of(leading), 2)], best)
        make_exact(beside)
        numbers = np.sort(np.concatenate([np.arange(self._segment_spans[0].start), best, beside]))
        return numbers, raised(numbers)

    def _texts_of(self, numbers: Numbers) -> Numbers:
        return self.firsts.searchsorted(numbers, side="right") - 1

    def _picks(self, numbers: Numbers, scores: Scores) -> Iterator[tuple[Pick, float]]:
        step = self.wanted + 10
        for done in range(0, numbers.size, step):
            some = numbers[done : done + step]
            texts = self._texts_of(some)
            self._fetch_sources(set(texts.tolist()).difference(self._sources))
            for text, number, score in zip(
                texts.tolist(), some.tolist(), scores[done : done + step], strict=True
            ):
                source = self._sources[text]
                if text >= len(self.loose) and source.parsed.id.bytes != self._packed_id(text):
                    continue  # the round keeps an earlier extraction, which is searched loose
                ends, position = spans.unpack_ends(source.parsed.passage_ends), number - self.firsts[text]
                start = int(ends[position - 1]) if position else 0
                yield Pick(source, start, int(ends[position]), source.context_length(start)), score

    def _packed_id(self, text: int) -> bytes:
        return bytes(self.packed_ids[text - len(self.loose)].tobytes())

    def _fetch_sources(self, texts: set[int]) -> None:
        """Each packed document passes the same access check as any other material."""
        by_id = {UUID(bytes=self._packed_id(text)): text for text in texts}
        found = sources.documents_with(self.selection.who, list(by_id)) if texts else []
        if len(found) < len(texts):
            raise Overtaken
        for source in found:
            self._sources[by_id[source.parsed.id]] = self.selection.same_as(source)


def read_cosines(tenant_id: UUID, sources: Sequence[Source], vector: Vectors | None) -> Statement[Scores]:
    """The read of each passage's cosine, in order. NaN without a vector of this model, or if just gone."""

    def end_to_end(rows: Rows) -> Scores:
        each = [cosines or [np.nan] * one.passages for one, (cosines,) in zip(sources, rows, strict=True)]
        return np.concatenate(each) if each else np.empty(0, np.float32)

    # The vectors have unit length, so their inner product is their cosine.
    # With the tenant named, row-level security checks it once instead of for each passage.
    sql = """
        SELECT ARRAY(
            SELECT coalesce(CASE WHEN embedding_model = $3::text THEN -(embedding <#> $4::vector) END, 'NaN')
            FROM materials_passage WHERE tenant_id = $1::uuid AND extraction_id = extraction.id
            ORDER BY position
        )
        FROM unnest($2::uuid[]) WITH ORDINALITY AS extraction (id, number) ORDER BY number
    """
    ids = [source.parsed.id for source in sources]
    values = (tenant_id, ids, get_embedder().model, None if vector is None else Vector(vector))
    return Statement(sql if sources else "", values, end_to_end)
