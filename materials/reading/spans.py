"""Ranges of text, as (start, end) in code points with the end excluded."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Span = tuple[int, int]


def pack_ends(ends: Sequence[int]) -> bytes:
    return np.asarray(ends, dtype="<i4").tobytes()


def unpack_ends(packed: bytes) -> NDArray[np.int32]:
    return np.frombuffer(packed, dtype="<i4")


def merge(spans: Iterable[Sequence[int]]) -> list[Span]:
    """The same characters as sorted spans that neither overlap nor touch."""
    merged: list[Span] = []
    for start, end in sorted(map(tuple, spans)):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def size(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


def affordable_end(wanted: Span, delivered: Sequence[Span], allowance: int) -> int:
    """How far into `wanted` an allowance of new characters reaches. What was delivered costs nothing."""
    position, end = wanted
    for free_start, free_end in delivered:
        if free_end <= position:
            continue
        cost = max(0, free_start - position)
        if cost > allowance:
            break
        position, allowance = free_end, allowance - cost
    return min(end, position + allowance)
