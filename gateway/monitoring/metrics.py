"""Prometheus metrics. The gauges describe the whole installation, and are read at each scrape."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from redis import RedisError

from core.api import problems
from core.database import across_tenants
from core.errors import NotFound, Unauthenticated
from core.models import StoredFile
from core.services import valkey
from gateway.monitoring import backlog
from webhooks.models import Webhook

QUEUES = ("default", "webhooks", "export", "parse", "embed")


class _Queues:
    def collect(self) -> list[GaugeMetricFamily]:
        up = GaugeMetricFamily("sayso_broker_up", "Whether the broker answers.")
        waiting = GaugeMetricFamily("sayso_queue_length", "Messages waiting for a worker.", labels=["queue"])
        try:
            for queue in QUEUES:
                waiting.add_metric([queue], valkey.client().llen(queue))
        except RedisError:
            up.add_metric([], 0)
        else:
            up.add_metric([], 1)
        return [up, waiting]


class _Backlog:
    def collect(self) -> list[GaugeMetricFamily]:
        try:
            gauges = list(self._gauges())
        except (DatabaseError, InterfaceError):
            gauges = []
        return [
            *gauges,
            GaugeMetricFamily("sayso_database_up", "Whether the database answers.", bool(gauges)),
        ]

    def _gauges(self) -> Iterator[GaugeMetricFamily]:
        waits = list(backlog.waits(timezone.now()))
        oldest = GaugeMetricFamily(
            "sayso_oldest_job_seconds", "How long the oldest job has waited for a worker.", labels=["queue"]
        )
        for queue in QUEUES:
            seconds = [wait.longest.total_seconds() for wait in waits if wait.queue == queue]
            oldest.add_metric([queue], max(seconds, default=0))
        yield oldest
        doomed = across_tenants.count(StoredFile.objects.filter(state=StoredFile.State.DOOMED))
        yield GaugeMetricFamily(
            "sayso_pending_cleanups", "Deleted files that storage has yet to remove.", doomed
        )
        webhooks = GaugeMetricFamily(
            "sayso_failing_webhooks", "Webhooks whose last attempt failed.", labels=["state"]
        )
        retrying = Webhook.objects.filter(disabled_at=None).exclude(failing_since=None)
        webhooks.add_metric(["retrying"], across_tenants.count(retrying))
        webhooks.add_metric(["disabled"], across_tenants.count(Webhook.objects.exclude(disabled_at=None)))
        yield webhooks


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.SAYSO_METRICS_TOKEN:
        return problems.respond(NotFound("Metrics are off. Set SAYSO_METRICS_TOKEN to turn them on."))
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.SAYSO_METRICS_TOKEN}"
    ):
        return problems.respond(Unauthenticated("Send SAYSO_METRICS_TOKEN as a bearer token."))
    registry = CollectorRegistry()
    registry.register(_Queues())
    registry.register(_Backlog())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
