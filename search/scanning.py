"""Expressions with which PostgreSQL gives one person's many small rows as a few values, for numpy to rank."""

from typing import Any

import numpy as np
from django.db.models import BinaryField, Case, Expression, Func, QuerySet, Subquery, Value, When
from pgvector import Vector
from pgvector.django import MaxInnerProduct


def end_to_end(part: str | Expression) -> Expression:
    """That part of every row, joined. Django does not take it for an aggregate, and so adds no GROUP BY."""
    return Func(part, template="coalesce(string_agg(%(expressions)s, ''), '')", output_field=BinaryField())


def negated_products(model: str, vector: Vector) -> Expression:
    """Minus each row's product with the vector, as big-endian doubles. NaN where this model made none."""
    negated = Case(
        When(embedding_model=model, then=MaxInnerProduct("embedding", vector)), default=Value(np.nan)
    )
    return end_to_end(Func(negated, function="float8send"))


def mean_vector(sample: QuerySet[Any, Any]) -> Subquery:
    """The mean of the rows' `embedding`, in pgvector's binary form. Null without any."""
    template = "(SELECT vector_send(avg(embedding)) FROM (%(subquery)s) AS sample)"
    return Subquery(sample.values("embedding"), template=template, output_field=BinaryField())
