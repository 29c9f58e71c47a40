"""Exact search within one person's memories."""

import math
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import BinaryField, Exists, Func, QuerySet, RowRange, Sum, Window
from django.db.models.functions import Length
from numpy.typing import NDArray
from pgvector import Vector

from core.database import prepared
from core.database.batches import Statement
from core.days import Period
from core.models import Tenant
from core.principal import Principal
from memories import catalogue, essentials, presenting, queries
from memories.catalogue import Catalogue
from memories.models import Memory
from search import dates, keywords, ranking, reranking
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.query import Query, Question
from search.scanning import mean_vector
from search.thresholds import COMMON_SHARE, DATE_WEIGHT, RELEVANT, RELEVANT_WITH_WORD, SERIES_FADING

# So many of a person's memories give their mean vector.
SAMPLE = 32
ANY_TIME = Period(until=None)
KEYWORDS_ONLY = "Some memories were searched by keyword only, so a better one may have been missed."


class Survey(NamedTuple):
    """What a few memories tell, before the query is embedded and all are read."""

    exceed_budget: bool
    mean: Vectors | None


@prepared.rows(lambda exceed, mean: Survey(exceed, mean and Vector.from_binary(mean).to_numpy()))
def _survey(who: Principal, model: str, budget: int) -> QuerySet[Any, Any]:
    memories = Memory.objects.visible_to(who)
    # A running total, so that PostgreSQL stops at the first memory that does not fit.
    so_far = Window(Sum(Length("text")), frame=RowRange(None, 0))
    beyond = memories.annotate(so_far=so_far).filter(so_far__gt=budget).values("so_far")
    # Digests are as good as random, and have an index.
    sample = memories.filter(embedding_model=model).order_by("digest")[:SAMPLE]
    # Django selects nothing without a table, so the tenant lends its row.
    return Tenant.objects.filter(pk=who.tenant_id).order_by().values_list(Exists(beyond), mean_vector(sample))


def survey(who: Principal, budget: int) -> Statement[list[Survey]]:
    return _survey.statement(who, get_embedder().model, budget)


class Scored(NamedTuple):
    catalogue: Catalogue
    # One for each entry: the score, and the part that shared words alone give.
    scores: NDArray[np.float64]
    keyword: NDArray[np.float32]
    # False if some or all were ranked by keywords alone.
    by_meaning: bool
    # For a follow-up: the scores for the earlier turns alone.
    by_context: NDArray[np.float64] | None = None

    @property
    def notes(self) -> list[str]:
        return [] if self.by_meaning else [KEYWORDS_ONLY]

    def best_first(self) -> NDArray[np.intp]:
        """Of equals, the newest comes first."""
        newest = self.catalogue.newest_first
        return newest[ranking.best_first(self.scores[newest])]

    def are_relevant(self) -> NDArray[np.bool_]:
        """Without any vectors, a shared word will do."""
        with_word = self.scores >= RELEVANT_WITH_WORD if self.catalogue.products else self.scores > 0
        return (self.scores >= RELEVANT) | (with_word & (self.keyword > 0))


def scan(
    who: Principal, survey: Survey, query: Query, *, with_essentials: bool = False
) -> Statement[list[Catalogue]]:
    """The read of all that `score` needs. This embeds the query."""
    vectors = _vectors(survey, query)
    directions = essentials.directions() if with_essentials and vectors else []
    return catalogue.read(who, with_keywords=True, vectors=vectors, directions=directions)


def score(who: Principal, found: Catalogue, query: Query) -> Scored:
    """Score every memory. Each question of a long message brings its own best to the top."""
    sizes, asked = found.entries["keyword_bytes"], _asked(query)
    likenesses = [_likeness(products) for products in found.products]
    likenesses = likenesses or [np.full(sizes.size, np.nan)] * len(asked)
    by_words = [keywords.scores_of_packed(found.keywords, sizes, one.wanted) for one in asked]
    first, *others = map(ranking.score, by_words, likenesses)
    by_context = others.pop() if query.earlier else None
    if not sizes.size:
        return Scored(found, first, by_words[0], by_meaning=True)
    first += _for_date(found, query.questions[0])
    scored = Scored(found, first, by_words[0], not np.isnan(likenesses[0]).any(), by_context)
    scores = _reranked(who, scored, query.questions[0]) if reranking.is_on() else first
    for other in others:
        scores = np.maximum(scores, other - other.max() + np.nextafter(first.max(), -1))
    return scored._replace(scores=_newest_of_each_series(found, scores))


def _asked(query: Query) -> list[Question]:
    return [*query.questions, query.earlier] if query.earlier else query.questions


def _for_date(found: Catalogue, question: Question) -> NDArray[np.float64] | float:
    """What a memory gains by being from a date that the question names: the more, the fewer are."""
    named = dates.named_in(question.text)
    if named is None or not (covered := named.covers(found.days)).any():
        return 0
    rarity = 1 - math.log(covered.sum()) / math.log(covered.size + 1)
    # A month alone is as often one that is yet to come.
    return covered * rarity * (DATE_WEIGHT if named.year or named.day else DATE_WEIGHT / 3)


def _newest_of_each_series(found: Catalogue, scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The newest comes with the best of its series, and the others fall back by their age."""
    newest, place = found.series
    if not place.any():
        return scores
    best = np.full(scores.size, -np.inf)
    np.maximum.at(best, newest, scores)
    faded = scores - SERIES_FADING * np.log1p(place) * (scores < best[newest])
    return np.where(place == 0, best, faded)


def _vectors(survey: Survey, query: Query) -> list[Vectors]:
    """One for each question, or none if the memories or the questions lack theirs."""
    if survey.mean is None:
        return []
    common, asked = COMMON_SHARE * survey.mean, _asked(query)
    vectors = [one.vector - common for one in asked if one.vector is not None]
    return vectors if len(vectors) == len(asked) else []


@prepared.rows(lambda pk, vector: (pk, Vector.from_binary(vector).to_numpy()))
def vectors_among(who: Principal, model: str, memory_ids: list[UUID]) -> QuerySet[Any, Any]:
    packed = Func("embedding", function="vector_send", output_field=BinaryField())
    return queries.among(who, memory_ids).filter(embedding_model=model).values_list("pk", packed)


def _likeness(products: ranking.Scores) -> ranking.Scores:
    """Give back what unrelated texts lost with the common share, so that they stay at about 0."""
    embedder = get_embedder()
    return embedder.likeness(products + COMMON_SHARE * embedder.unrelated_cosine())


def _reranked(who: Principal, scored: Scored, question: Question) -> NDArray[np.float64]:
    """Let the reranker reorder the best memories, by giving them each other's scores."""
    numbers = {scored.catalogue.id_of(number): number for number in scored.best_first()[: reranking.DEPTH]}
    found = presenting.fetch(who, list(numbers))
    best = np.array([numbers[memory["id"]] for memory in found], np.intp)
    # With their dates, by which people ask: "what was I reading in March?"
    texts = [f"{one['as_of'].day} {one['as_of']:%B %Y}: {one['text']}" for one in found]
    order = reranking.reorder(question, texts, scored.scores[best])
    traded = scored.scores.copy()
    traded[best[order]] = scored.scores[best]
    return traded


class Found(NamedTuple):
    ids: list[UUID]
    notes: list[str]


def search(who: Principal, query: Query, limit: int, period: Period = ANY_TIME) -> Found:
    """The best of a period, or without a query its newest."""
    (found,) = (scan(who, survey(who, 0).run()[0], query) if query else catalogue.read(who)).run()
    scored = score(who, found, query) if query else None
    order = scored.best_first() if scored else found.newest_first
    days = found.days[order]
    within = (days >= np.datetime64(period.since or date.min)) & (
        days <= np.datetime64(period.until or date.max)
    )
    return Found(list(map(found.id_of, order[within][:limit])), scored.notes if scored else [])
