"""What a round or a tool searches for: one question, or those found in a long message."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Annotated

import numpy as np
from django.utils.functional import cached_property
from pydantic import ConfigDict, Field

from core.monitoring import tracing
from core.schemas import Input, or_else
from search import keywords, terms
from search.embeddings import EmbedderDown, get_embedder
from search.embeddings.base import Vectors
from search.thresholds import CONTEXT_FADING, CONTEXT_WEIGHT

MAX_QUERY_CHARACTERS = 100_000
# About what an embedding model reads, and the most that is taken for a question inside a longer message.
READ_WHOLE, LONGEST_QUESTION = 1000, 300
# Of a run of questions that ends a long message. Each costs an embedding and a search.
CLOSING_QUESTIONS = 5
CONTEXT_CHARACTERS = 600

Context = Annotated[
    str | list[str] | None,
    or_else("Give a text, or a list of texts."),
    Field(description="Earlier turns, oldest first, by which a follow-up question is read. Never stored."),
]

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\n")
_QUESTION_MARKS = ("?", "？", "؟")


class Question:
    """It is embedded once, and only if a search needs that."""

    def __init__(self, text: str, earlier: "Question | None" = None) -> None:
        self.text, self._earlier, self.context = text, earlier, earlier.text if earlier else ""
        self.context_weight = CONTEXT_WEIGHT * CONTEXT_FADING ** max(terms.count_words(text) - 1, 0)

    @cached_property
    def wanted(self) -> keywords.Wanted:
        return keywords.Wanted.of(self.text, self.context, self.context_weight)

    @cached_property
    def vector(self) -> Vectors | None:
        """None while the embedder is down, when keywords alone rank."""
        try:
            with tracing.span("embed query"):
                vector: Vectors = get_embedder().embed_query(self.text)
                if self._earlier and self._earlier.vector is not None:
                    vector = vector + self.context_weight * self._earlier.vector
                    vector /= np.linalg.norm(vector)
        except EmbedderDown:
            return None
        return vector


class Query:
    def __init__(self, text: str, context: str | Sequence[str] | None = None) -> None:
        self.text = text
        turns = [context] if isinstance(context, str) else context or []
        said = "\n".join(turns).strip()[-CONTEXT_CHARACTERS:]
        # The earlier turns as a question of their own, by which a vague follow-up keeps its subject.
        self.earlier = Question(said) if said else None

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def is_cut(self) -> bool:
        return len(self.text.strip()) > keywords.MAX_QUERY_CHARACTERS

    @property
    def was_cut(self) -> bool:
        """Whether it is cut, and some search has used it."""
        return self.is_cut and "questions" in vars(self)

    @property
    def asks_nothing(self) -> bool:
        return terms.is_courtesy(self.text)

    @property
    def known_vectors(self) -> dict[str, Vectors]:
        """By text, the vectors that searches have made and that can be stored as that text's own."""
        alone = [] if self.earlier or not get_embedder().is_symmetric else vars(self).get("questions", [])
        return {one.text: one.vector for one in alone if vars(one).get("vector") is not None}

    @cached_property
    def questions(self) -> list[Question]:
        """The likeliest first. Each is searched by itself, or a pasted text would drown the question."""
        text = self.text.strip()
        if len(text) <= READ_WHOLE:
            return [Question(text, self.earlier)]
        asked = [Question(one, self.earlier) for one in _questions_in(text)]
        return [*asked, Question(text[: keywords.MAX_QUERY_CHARACTERS])]


class SearchRequest(Input):
    """The fields of a round that say what to search for."""

    model_config = ConfigDict(ignored_types=(cached_property,))
    mended_fields = ("message",)

    query: str | None = Field(
        None, max_length=MAX_QUERY_CHARACTERS, description="Picks passages and memories if not all fit."
    )
    message: str | None = Field(
        None, description="The person's own words in this turn, for history. Without `query`, it is that too."
    )
    context: Context = None
    relevant_memories_only: bool = Field(
        False, description="True gives only the memories that bear on `query`, and the pinned ones."
    )

    @cached_property
    def searched(self) -> Query:
        """Every part that searches uses this one, so that it is embedded once."""
        return Query(self.query or _ends_of(self.message or ""), self.context)


def _ends_of(message: str) -> str:
    """No message is refused for its length, and people ask at its start or its end."""
    half = MAX_QUERY_CHARACTERS // 2
    return message if len(message) <= MAX_QUERY_CHARACTERS else message[:half] + message[-half:]


def _questions_in(text: str) -> list[str]:
    """People ask after what they paste, or before it, or between two pastes."""
    paragraphs = _PARAGRAPH_BREAK.split(text)
    sentences = [one.strip()[-LONGEST_QUESTION:] for one in _SENTENCE_BREAK.split(text) if one.strip()]
    ending = paragraphs[-1].strip() if len(paragraphs[-1]) <= LONGEST_QUESTION else sentences[-1]
    opening = paragraphs[0] if len(paragraphs[0]) <= LONGEST_QUESTION else sentences[0]
    marked = [one for one in sentences if one.endswith(_QUESTION_MARKS)]
    inner = [one for one in marked if one not in ending and one not in opening]
    closing = takewhile(lambda one: one.endswith(_QUESTION_MARKS), reversed(sentences))
    elsewhere = [one for one in islice(closing, CLOSING_QUESTIONS) if one in inner] or inner[-1:]
    edges = list(dict.fromkeys([ending, opening]))
    ask = [one for one in edges if any(mark in one for mark in _QUESTION_MARKS)]
    return list(dict.fromkeys([*ask, *elsewhere, ending])) if ask or elsewhere else edges
