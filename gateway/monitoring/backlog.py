"""What waits for the workers."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Min

from core.database.tenancy import in_tenant
from core.models import QueuePlace
from core.services import jobs


class Wait(NamedTuple):
    tenant_id: UUID
    queue: str
    jobs: int
    longest: timedelta


def waits(now: datetime) -> Iterator[Wait]:
    """Of each tenant and queue, the jobs that no worker holds. Only those who are in line can have any."""
    in_line: defaultdict[tuple[UUID, str], list[tuple[str, datetime]]] = defaultdict(list)
    places = QueuePlace.objects.filter(task__in=jobs.kinds()).values_list("tenant_id", "queue", "task")
    for tenant_id, queue, task, joined_at in places.annotate(joined_at=Min("created_at")):
        in_line[tenant_id, queue].append((task, joined_at))
    for (tenant_id, queue), tasks in in_line.items():
        count, since = 0, now
        with in_tenant(tenant_id):
            for task, joined_at in tasks:
                rows = jobs.kinds()[task].waiting().filter(tenant_id=tenant_id, leased_until__lte=now)
                found = rows.aggregate(count=Count("pk"), since=Min("leased_until"))
                if found["count"]:
                    # A row that is a job again and again has rested since its last lease, not waited.
                    count, since = count + found["count"], min(since, max(found["since"], joined_at))
        if count:
            yield Wait(tenant_id, queue, count, now - since)
