"""Dates as people and programs write them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from dateutil import parser

Order = Literal["dmy", "mdy"]

_ISO = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d)?)?")
# With dots, the day comes first wherever dates are written so.
_EITHER_ORDER = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d")
_YEAR_AT_EITHER_END = re.compile(r"\d\d-\d\d-\d\d(?!\d)")
_EPOCH_SECONDS = range(10**8, 10**10)


def order_shown_by(values: Iterable[object]) -> Order | None:
    """The order of day and month, if some of the dates allow only one and none contradicts it."""
    with_years = (text for text in map(str, values) if not _YEAR_AT_EITHER_END.match(text.strip()))
    pairs = [found for text in with_years if (found := _EITHER_ORDER.search(text))]
    day_first, month_first = (any(int(pair[place]) > 12 for pair in pairs) for place in (1, 2))
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def as_iso(value: object, order: Order | None) -> str:
    """Raises ValueError, with advice, rather than guess."""
    text = str(value).strip()
    if _ISO.fullmatch(text):
        return text
    if re.fullmatch(r"\d{9,13}(\.\d+)?", text):
        seconds = int(float(text))
        return datetime.fromtimestamp(
            seconds if seconds in _EPOCH_SECONDS else seconds / 1000, UTC
        ).isoformat()
    if order is None and _YEAR_AT_EITHER_END.match(text):
        raise ValueError(
            f"{text} has no whole year. Write it as 2026-03-01, or pass --date-order dmy or mdy."
        )
    if (either := _EITHER_ORDER.search(text)) and order is None:
        first, second = int(either[1]), int(either[2])
        if first != second and max(first, second) <= 12:
            raise ValueError(f"{text} can be read in two ways. Pass --date-order dmy or mdy.")
    day_first = order == "dmy" if either else not re.match(r"\d{4}", text)
    try:
        # A part that the text leaves out comes from the default, and so differs between the two.
        (day,) = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
        }
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]} is no whole date that can be read. Write it as 2026-03-01.") from None
    return str(day)
