"""Ranking the excerpts of one person's history by a query."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import Case, Exists, QuerySet, When
from numpy.typing import NDArray
from pgvector import Vector

from core.database import batches, prepared
from core.database.batches import Statement
from core.models import Tenant
from core.principal import Principal
from history import catalogue
from history.catalogue import Catalogue
from history.models import Excerpt, kept_since
from search import keywords, ranking, thresholds
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.query import Query, Question
from search.ranking import Scores
from search.scanning import mean_vector

# So many of a person's excerpts give their mean vector.
SAMPLE = 48
# So many of the packed excerpts with the best estimates are then scored exactly.
CANDIDATES = 200
# So many of the best are put in order, unless more are wanted.
ORDERED = 100
KEYWORDS_ONLY = "The chat history was searched by keyword only, so a better message may have been missed."


class Survey(NamedTuple):
    """What has to be known before the query is embedded."""

    is_empty: bool
    mean_vector: bytes | None
    # Packs may still hold what retention has put out of sight.
    kept_since: datetime | None


@prepared.rows(Survey)
def _survey(who: Principal, model: str) -> QuerySet[Any, Any]:
    excerpts = Excerpt.objects.visible_to(who).filter(owner_id=who.required_person_id)
    sample = excerpts.filter(embedding_model=model).order_by("shuffled")[:SAMPLE]
    since = Case(When(message_retention_days__isnull=False, then=kept_since(who)))
    # Django selects nothing without a table, so the tenant lends its row.
    tenant = Tenant.objects.filter(pk=who.tenant_id).order_by()
    return tenant.values_list(~Exists(excerpts), mean_vector(sample), since)


def survey(who: Principal) -> Statement[list[Survey]]:
    return _survey.statement(who, get_embedder().model)


class Found(NamedTuple):
    id: UUID
    characters: int
    score: float


class Search:
    """One query's search. Making it embeds the query. Run its `reads`, and then call `best_first`."""

    def __init__(self, who: Principal, survey: Survey, query: Query, *, relevant_only: bool = False) -> None:
        self.who, self.survey, self.query, self.relevant_only = who, survey, query, relevant_only
        self._vectors: list[Vectors] = []
        self._common = 0.0
        vectors = [one.vector for one in query.questions] if survey.mean_vector else []
        if survey.mean_vector and all(vector is not None for vector in vectors):
            # An excerpt that is near everything that the person says is no nearer to this query.
            # That also lifts whatever is unlike the rest, so it must not decide what counts as relevant.
            share = 0 if relevant_only else thresholds.HISTORY_COMMON_SHARE
            mean = Vector.from_binary(survey.mean_vector).to_numpy()
            self._vectors = [vector - share * mean for vector in vectors if vector is not None]
            self._common = share * float(mean @ mean)
        self._reader = catalogue.Reader(who, self._vectors)
        self.reads = self._reader.reads

    def best_first(
        self,
        wanted: int = ORDERED,
        *,
        but: Collection[UUID] = (),
        between: tuple[datetime, datetime] | None = None,
    ) -> list[Found]:
        """The best excerpts, apart from those of the messages `but`. Of equals, the newest comes first."""
        self.catalogue = found = self._reader.catalogue()
        entries = found.entries
        allowed = ~np.isin(entries["message"], np.array(list(map(catalogue.message_number, but)), np.uint64))
        if self.survey.kept_since:
            allowed &= entries["said_at"] >= self.survey.kept_since.timestamp()
        if between:
            allowed &= (entries["said_at"] >= between[0].timestamp()) & (
                entries["said_at"] < between[1].timestamp()
            )
        if not allowed.any():
            return []
        first, *others = [
            self._scores(found, number, question, allowed)
            for number, question in enumerate(self.query.questions)
        ]
        scores = ranking.with_other_questions(first, others)
        best = ranking.the_best(scores, wanted)
        best = best[np.isfinite(scores[best])]
        best = best[np.lexsort((-entries["said_at"][best], -scores[best]))]
        ranked = (
            Found(found.id_of(one), int(entries["characters"][one]), float(scores[one])) for one in best
        )
        return list({one.id: one for one in ranked}.values())

    @property
    def notes(self) -> list[str]:
        """A message that has only just arrived is no cause for a note, so this is about most of them."""
        products = self.catalogue.products
        return [KEYWORDS_ONLY] if products and np.isnan(products[0]).mean() > 1 / 2 else []

    def _scores(
        self,
        found: Catalogue,
        number: int,
        question: Question,
        allowed: NDArray[np.bool_],
    ) -> Scores:
        """Minus infinity for what must not come."""
        keyword = thresholds.HISTORY_KEYWORD_WEIGHT * keywords.scores_of_packed(
            found.keywords, found.entries["keyword_bytes"].astype(np.intp), question.wanted
        )
        products = found.products[number] if found.products else np.full(keyword.size, np.nan)
        own = ranking.score(keyword, self._likeness(products))
        if found.products and found.loose < keyword.size:
            estimated = np.where(allowed & ~np.isnan(products), own, -np.inf)[found.loose :]
            self._make_exact(found, number, found.loose + ranking.the_best(estimated, CANDIDATES))
            own = ranking.score(keyword, self._likeness(products))
        scores = _with_their_messages(own, found.entries["message"])
        scores -= thresholds.LONE_QUESTION * found.entries["is_question"]
        if self.relevant_only:
            allowed = allowed & np.where(np.isnan(products), keyword > 0, own >= thresholds.RELEVANT)
        return np.where(allowed, scores, -np.inf)

    def _likeness(self, products: Scores) -> Scores:
        return get_embedder().likeness(products + self._common) if self._vectors else products

    def _make_exact(self, found: Catalogue, question: int, numbers: NDArray[np.intp]) -> None:
        by_id = {found.id_of(number): number for number in numbers.tolist()}
        vector = Vector(self._vectors[question])
        for pk, product in catalogue.exact_products(self.who, list(by_id), get_embedder().model, vector):
            found.products[question][by_id[pk]] = product


def _with_their_messages(scores: Scores, messages: NDArray[Any]) -> NDArray[np.float64]:
    """Each excerpt gains from the best of its message, since the answer often follows the subject."""
    _, of_message = np.unique(messages, return_inverse=True)
    best = np.full(of_message.max() + 1, -np.inf)
    np.maximum.at(best, of_message, scores)
    raised: NDArray[np.float64] = scores + thresholds.MESSAGE_WEIGHT * (best[of_message] - scores)
    return raised


def search(
    who: Principal, query: Query, limit: int, between: tuple[datetime, datetime] | None = None
) -> list[Found]:
    """A search outside a round."""
    (surveyed,) = survey(who).run()
    if surveyed.is_empty:
        return []
    searching = Search(who, surveyed, query)
    batches.run_together(searching.reads)
    return searching.best_first(limit, between=between)
