"""The year, month or day that a question names, as in "What happened in March 2024?".

"Last week" and the like are left to the model, which is told the date and can pass `since` and `until`.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from django.conf import settings
from django.utils import dates, translation
from numpy.typing import NDArray

_YEAR = re.compile(r"(?<![\d.,$€£-])(?:19|20)\d\d(?![\d%]|[.,]\d)")
_NUMERIC = re.compile(
    r"(?:(?<=\d{4})-|(?<!\d)(?=\d\d?月))(?P<month>\d\d?)(?!\d)月?(?:-?(?P<day>\d\d?)(?!\d))?"
)
# "May" and "march" are also verbs.
_VERB = re.compile(r"^(?:May (?:I|we)\b|may\b|march\b)")


class NamedDate(NamedTuple):
    """0 for a part that is not named."""

    year: int
    month: int
    day: int

    def covers(self, days: NDArray[np.datetime64]) -> NDArray[np.bool_]:
        months = days.astype("M8[M]")
        year, month = np.divmod(months.astype(int), 12)
        parts = (year + 1970, month + 1, (days - months).astype(int) + 1)
        covered: NDArray[np.bool_] = np.all(
            [part == named for part, named in zip(parts, self, strict=True) if named], axis=0
        )
        return covered


def named_in(question: str) -> NamedDate | None:
    year = int(found[0]) if (found := _YEAR.search(question)) else 0
    if numeric := _NUMERIC.search(question):
        return (
            NamedDate(year, int(numeric["month"]), int(numeric["day"] or 0))
            if int(numeric["month"])
            else None
        )
    for found in _written().finditer(question):
        day = int(found["before"] or found["after"] or 0)
        if year or day or not _VERB.match(question[found.start("month") :]):
            return NamedDate(year, _months().get(found["month"].lower(), 0), day)
    return NamedDate(year, 0, 0) if year else None


@cache
def _months() -> dict[str, int]:
    """Their names in the languages of the pages, from Django's own catalogues."""
    names: dict[str, int] = {}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            names |= {str(name).lower(): number for number, name in dates.MONTHS.items()}
    return names


@cache
def _written() -> re.Pattern[str]:
    names = "|".join(map(re.escape, _months()))
    return re.compile(
        rf"(?:\b(?P<before>\d\d?)(?:\.|[a-z]{{2}})? (?:of |de )?)?"
        rf"\b(?P<month>{names})\b(?: (?P<after>\d\d?)(?!\d))?",
        re.IGNORECASE,
    )
