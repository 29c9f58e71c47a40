"""The person's days. A session names their time zone, and without one it is UTC.

A tool that can be limited to a period derives its arguments from `Period`. For a column of dates, filter
with `arguments.since` and `arguments.until`, which are both included. For a column of times, use
`start, end = arguments.moments(agent)` and `at__gte=start, at__lt=end`. To show a time to the model as the
person's day, use `day_of(at, agent.time_zone)`.
"""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

from core.principal import Principal
from core.schemas import Input, Moment

FIRST_DAY, LAST_DAY = date(100, 1, 2), date(8999, 12, 30)

_BARE_DAY, _NAMES_A_ZONE = re.compile(r"\d{4}-\d\d-\d\d"), re.compile("[Zz+-]")
_zone_names = cache(available_timezones)


class _WholeDay(datetime):
    """A day that was given without a time."""


def _known_zone(name: str) -> str:
    if name not in _zone_names():
        raise ValueError("Give an IANA time zone, such as Europe/Berlin.")
    return name


def _date_part(value: Any) -> str:
    if not (isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d($|[T ])", value)):
        raise ValueError("Give a date, such as 2026-03-01.")
    return value[:10]


def _as_written(value: Any, as_moment: ValidatorFunctionWrapHandler) -> datetime:
    moment: datetime = as_moment(value)
    if _BARE_DAY.fullmatch(value):
        return _WholeDay.combine(moment.date(), time.min)
    return moment if _NAMES_A_ZONE.search(value[10:]) else moment.replace(tzinfo=None)


# A date or a time that is the person's own, unless it names a zone. `moment_of` says when that is.
LocalMoment = Annotated[Moment, WrapValidator(_as_written)]
TimeZone = Annotated[
    str, AfterValidator(_known_zone), Field(description="The person's, as an IANA name. By default, UTC.")
]
Day = Annotated[date, Field(strict=False), BeforeValidator(_date_part)]


class Period(Input):
    since: Day | None = None
    until: Day | None = Field(None, description="Included.")

    @field_validator("until")
    @classmethod
    def _in_order(cls, until: date | None, given: ValidationInfo) -> date | None:
        if until and until < (given.data.get("since") or until):
            raise ValueError("Give a day that is not before `since`.")
        return until

    def moments(self, who: Principal) -> tuple[datetime, datetime]:
        """Its first moment, and the first one after it. An open end lies beyond all data."""
        first, last = (
            min(max(day, FIRST_DAY), LAST_DAY) for day in (self.since or FIRST_DAY, self.until or LAST_DAY)
        )
        return start_of(first, who.time_zone), start_of(last + timedelta(days=1), who.time_zone)


def zone(name: str) -> tzinfo:
    return ZoneInfo(name) if name else UTC


def day_of(moment: datetime, time_zone: str) -> date:
    return moment.astimezone(zone(time_zone)).date()


def today(who: Principal) -> date:
    return day_of(who.now, who.time_zone)


def start_of(day: date, time_zone: str) -> datetime:
    return datetime.combine(day, time.min, zone(time_zone)).astimezone(UTC)


def end_of(day: date, time_zone: str) -> datetime:
    """Its last second, since what holds "until the 5th" still holds on the 5th."""
    return start_of(min(max(day, FIRST_DAY), LAST_DAY) + timedelta(days=1), time_zone) - timedelta(seconds=1)


def moment_of(given: datetime | None, time_zone: str, *, ending: bool = False) -> datetime | None:
    """When a `LocalMoment` is. A bare date stands for its start, or with `ending` for its end."""
    if given is None or given.tzinfo:
        return given
    if isinstance(given, _WholeDay):
        return (end_of if ending else start_of)(given.date(), time_zone)
    return given.replace(tzinfo=zone(time_zone)).astimezone(UTC)
