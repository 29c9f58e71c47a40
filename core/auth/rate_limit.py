"""Requests per credential and minute, counted in Valkey. While that is down, none is refused."""

from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.conf import settings
from redis import RedisError

from core.errors import OverQuota, describe_limit
from core.services import valkey


def count_request(credential_id: UUID, now: datetime, setting: str = "SAYSO_REQUESTS_PER_MINUTE") -> None:
    minute, second = divmod(int(now.timestamp()), 60)
    key = f"sayso:requests:{credential_id}:{minute}"
    with suppress(RedisError), valkey.unless_silent() as counters:
        counting = counters.pipeline()
        counting.incr(key)
        counting.expire(key, 120)
        if counting.execute()[0] > getattr(settings, setting):
            detail = f"{describe_limit(setting, 'requests a minute')} Wait for the next minute."
            raise OverQuota(detail, code="rate_limited", retry_after=60 - second, limit=setting)
