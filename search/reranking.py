"""An optional second look at the best texts, by a model that reads each together with the question."""

import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import cached_property
from numpy.typing import NDArray

from search.embeddings import library
from search.query import Question
from search.ranking import Scores, best_first

logger = logging.getLogger(__name__)

DEPTH = 30
# Of the blend with the first score, each standardised among the candidates.
SHARE = 0.6
# A model that gives no text this chance of being the answer has nothing to add: its order is then noise.
LEAST_CHANCE = 0.1

_TRIAL = ("A question?", ["An answer.", "Another one."])
TRIAL_SECONDS = 10
_SHAPE = (
    "SAYSO_RERANK_URL must be a whole route that takes `query` and `documents`, and answers with `results` "
    "or `data`, each with `index` and `relevance_score`."
)

Scorer = Callable[[str, Sequence[str]], Sequence[float]]


def is_on() -> bool:
    return bool(settings.SAYSO_RERANK_MODEL or settings.SAYSO_RERANK_URL)


def prepare() -> None:
    """Download and load a local model, or try the endpoint. Call this at start-up.

    Raises ImproperlyConfigured for a fault that waiting will not mend, which every round would meet again.
    """
    if settings.SAYSO_RERANK_URL:
        _try_endpoint()
    elif is_on():
        local = _local(settings.SAYSO_RERANK_MODEL, Path(settings.SAYSO_MODELS_DIR))
        library.fetch(settings.SAYSO_RERANK_MODEL, local.folder, "SAYSO_RERANK_MODEL")
        if np.shape(local(*_TRIAL)) != (len(_TRIAL[1]),):
            raise ImproperlyConfigured("SAYSO_RERANK_MODEL does not give one score for each text.")


def reorder(question: Question, texts: Sequence[str], first_scores: Scores) -> NDArray[np.intp]:
    """The texts' numbers, best first. Past the deadline, or on any failure, the first ranking stands."""
    if len(texts) < 2:
        return best_first(first_scores)
    url = settings.SAYSO_RERANK_URL
    scorer: Scorer = (
        _endpoint if url else _local(settings.SAYSO_RERANK_MODEL, Path(settings.SAYSO_MODELS_DIR))
    )
    # A question that leans on earlier turns means nothing without them.
    asked = f"{question.context}\n{question.text}" if question.context_weight > 0.5 else question.text
    scoring = _threads(os.getpid(), settings.SAYSO_WEB_THREADS if url else 1).submit(
        scorer, asked.strip(), texts
    )
    try:
        second = np.array(scoring.result(settings.SAYSO_RERANK_MILLISECONDS / 1000), np.float64)
        if second.min() >= 0 and second.max() <= 1:  # some models give chances, and some their log odds
            second = _log_odds(second)
        share = SHARE * (second.max() > _log_odds(LEAST_CHANCE))
        return best_first((1 - share) * _standardised(first_scores) + share * _standardised(second))
    except Exception as error:  # a model's or an endpoint's errors share no base class, and may quote text
        scoring.cancel()
        logger.warning("The reranker gave no answer (%s), so the first ranking stands.", type(error).__name__)
        return best_first(first_scores)


def _log_odds(chance: Any) -> Any:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    return np.log(chance / (1 - chance))


def _standardised(scores: Scores) -> Scores:
    standardised: Scores = (np.asarray_chkfinite(scores) - scores.mean()) / (scores.std() or 1)
    return standardised


@cache
def _threads(process_id: int, count: int) -> ThreadPoolExecutor:
    """A model cannot be interrupted, so it runs beside the request. Threads do not survive a fork."""
    return ThreadPoolExecutor(count, "reranking")


class _CrossEncoder:
    def __init__(self, name: str, models_dir: Path) -> None:
        self.folder = library.folder_of(name, models_dir)

    @cached_property
    def _model(self) -> Any:
        try:
            return library.load("CrossEncoder", self.folder, max_length=256)
        except (OSError, ValueError) as error:
            raise ImproperlyConfigured(f"SAYSO_RERANK_MODEL cannot be loaded: {error}") from error

    def __call__(self, question: str, texts: Sequence[str]) -> Sequence[float]:
        pairs = [(question, text) for text in texts]
        scores: Sequence[float] = self._model.predict(pairs, batch_size=8, show_progress_bar=False)
        return scores


_local = cache(_CrossEncoder)


@cache
def _client(process_id: int) -> Any:
    import httpx  # spares other setups the HTTP client

    return httpx.Client()


def _try_endpoint() -> None:
    """Its errors never quote the answer or the address, which may hold a secret."""
    import httpx

    try:
        _endpoint(*_TRIAL, seconds=TRIAL_SECONDS)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise ImproperlyConfigured("SAYSO_RERANK_URL must be an http:// or https:// address.") from None
    except (httpx.LocalProtocolError, UnicodeEncodeError):
        raise ImproperlyConfigured("SAYSO_RERANK_KEY holds a character that a header cannot carry.") from None
    except httpx.RequestError as error:
        _warn_of_outage(type(error).__name__)
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        if status < 500 and status not in (408, 429):
            suspects = "SAYSO_RERANK_KEY" if status in (401, 403) else f"SAYSO_RERANK_MODEL. {_SHAPE}"
            raise ImproperlyConfigured(f"The reranker answered {status}. Check {suspects}") from None
        _warn_of_outage(f"status {status}")
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ImproperlyConfigured(f"The reranker's answer has no score for each text. {_SHAPE}") from None


def _warn_of_outage(cause: str) -> None:
    logger.warning("The reranker is down (%s). The first ranking stands until it answers.", cause)


def _endpoint(question: str, texts: Sequence[str], seconds: float = 0) -> Sequence[float]:
    """Score the texts at an endpoint like those of Cohere, Jina, Voyage, vLLM and llama.cpp."""
    model, key = settings.SAYSO_RERANK_MODEL, settings.SAYSO_RERANK_KEY.strip()
    response = _client(os.getpid()).post(
        settings.SAYSO_RERANK_URL,
        json={"query": question, "documents": list(texts)} | ({"model": model} if model else {}),
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=seconds or settings.SAYSO_RERANK_MILLISECONDS / 1000,
    )
    answer = response.raise_for_status().json()
    found = {one["index"]: float(one["relevance_score"]) for one in answer.get("results") or answer["data"]}
    return [found[number] for number in range(len(texts))]
