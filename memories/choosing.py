"""Which memories fit in a round's budget."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from memories.catalogue import Catalogue

# Past this many that do not fit, whatever would still fit is not worth its space.
MISFITS = 8


def choose(found: Catalogue, order: NDArray[np.intp], budget: int) -> list[int]:
    """The numbers of the memories that come: the pinned ones first, and each kind in the given order."""
    lengths, pinned = found.entries["characters"], found.entries["pinned"]
    chosen: list[int] = []
    for numbers, patience in ((order[pinned[order]], len(order)), (order[~pinned[order]], MISFITS)):
        small_enough = numbers[lengths[numbers] <= budget]
        fitting = list(_fitting(((int(one), int(lengths[one])) for one in small_enough), budget, patience))
        budget -= int(lengths[fitting].sum())
        chosen += fitting
    return chosen


def _fitting(lengths: Iterable[tuple[int, int]], budget: int, patience: int) -> Iterable[int]:
    for number, length in lengths:
        if length <= budget:
            budget -= length
            yield number
        elif (patience := patience - 1) <= 0:
            return
