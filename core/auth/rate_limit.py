"""Requests per credential and minute, counted in Valkey. While that is down, each process counts its own."""

import itertools
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.conf import settings
from redis import RedisError

from core.errors import OverQuota, describe_limit
from core.services import valkey


def count_request(credential_id: UUID, now: datetime, setting: str = "SAYSO_REQUESTS_PER_MINUTE") -> None:
    minute, second = divmod(int(now.timestamp()), 60)
    if _count(f"sayso:requests:{credential_id}:{minute}") > getattr(settings, setting):
        detail = f"{describe_limit(setting, 'requests a minute')} Wait for the next minute."
        raise OverQuota(detail, code="rate_limited", retry_after=60 - second, limit=setting)


def _count(key: str) -> int:
    try:
        with valkey.unless_silent() as counters:
            counting = counters.pipeline()
            counting.incr(key)
            counting.expire(key, 120)
            return int(counting.execute()[0])
    except RedisError:
        return next(_own_counter(key))


@lru_cache(maxsize=10_000)
def _own_counter(key: str) -> Iterator[int]:
    return itertools.count(1)
