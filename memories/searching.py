"""Exact search within one person's memories."""

from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import BinaryField, Exists, QuerySet, RowRange, Subquery, Sum, Window
from django.db.models.functions import Length
from numpy.typing import NDArray
from pgvector import Vector

from core.database import prepared
from core.database.batches import Statement
from core.models import Tenant
from core.principal import Principal
from memories import catalogue, presenting
from memories.catalogue import Catalogue
from memories.models import Memory
from search import keywords, ranking, reranking
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.query import Query, Question
from search.thresholds import COMMON_SHARE

# So many of a person's memories give their mean vector.
SAMPLE = 32
KEYWORDS_ONLY = "Some memories were searched by keyword only, so a better one may have been missed."


class Survey(NamedTuple):
    """What a few memories tell, before the query is embedded and all are read."""

    exceed_budget: bool
    mean_vector: bytes | None


@prepared.rows(Survey)
def _survey(who: Principal, model: str, budget: int) -> QuerySet[Any, Any]:
    memories = Memory.objects.visible_to(who)
    # A running total, so that PostgreSQL stops at the first memory that does not fit.
    so_far = Window(Sum(Length("text")), frame=RowRange(None, 0))
    beyond = memories.annotate(so_far=so_far).filter(so_far__gt=budget).values("so_far")
    # Digests are as good as random, and have an index.
    sample = memories.filter(embedding_model=model).order_by("digest").values("embedding")[:SAMPLE]
    mean = Subquery(
        sample,
        template="(SELECT vector_send(avg(embedding)) FROM (%(subquery)s) AS sample)",
        output_field=BinaryField(),
    )
    # Django selects nothing without a table, so the tenant lends its row.
    return Tenant.objects.filter(pk=who.tenant_id).order_by().values_list(Exists(beyond), mean)


def survey(who: Principal, budget: int) -> Statement[list[Survey]]:
    return _survey.statement(who, get_embedder().model, budget)


class Scored(NamedTuple):
    catalogue: Catalogue
    # One for each entry.
    scores: NDArray[np.float64]
    # False if some or all were ranked by keywords alone.
    by_meaning: bool

    @property
    def notes(self) -> list[str]:
        return [] if self.by_meaning else [KEYWORDS_ONLY]

    def best_first(self) -> NDArray[np.intp]:
        """Of equals, the newest comes first."""
        newest = self.catalogue.newest_first()
        return newest[ranking.best_first(self.scores[newest])]


def scan(who: Principal, survey: Survey, query: Query) -> Statement[list[Catalogue]]:
    """The read of all that `score` needs. This embeds the query."""
    return catalogue.read(who, with_keywords=True, vectors=_vectors(survey, query))


def score(who: Principal, found: Catalogue, query: Query) -> Scored:
    """Score every memory. Each question of a long message brings its own best to the top."""
    sizes = found.entries["keyword_bytes"]
    likenesses = [_likeness(products) for products in found.products]
    likenesses = likenesses or [np.full(sizes.size, np.nan)] * len(query.questions)
    first, *others = [
        ranking.score(keywords.scores_of_packed(found.keywords, sizes, question.wanted), likeness)
        for question, likeness in zip(query.questions, likenesses, strict=True)
    ]
    scored = Scored(found, first, not np.isnan(likenesses[0]).any())
    if not sizes.size:
        return scored
    scores = _reranked(who, scored, query.questions[0]) if reranking.is_on() else first
    for other in others:
        scores = np.maximum(scores, other - other.max() + np.nextafter(first.max(), -1))
    return scored._replace(scores=scores)


def _vectors(survey: Survey, query: Query) -> list[Vectors]:
    """One for each question, or none if the memories or the questions lack theirs."""
    if survey.mean_vector is None:
        return []
    common = COMMON_SHARE * Vector.from_binary(survey.mean_vector).to_numpy()
    vectors = [one.vector - common for one in query.questions if one.vector is not None]
    return vectors if len(vectors) == len(query.questions) else []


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


def search(who: Principal, query: Query, limit: int) -> Found:
    (surveyed,) = survey(who, 0).run()
    (found,) = scan(who, surveyed, query).run()
    scored = score(who, found, query)
    return Found([scored.catalogue.id_of(number) for number in scored.best_first()[:limit]], scored.notes)
