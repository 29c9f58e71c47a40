import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from redis import RedisError

from core.api import problems
from core.errors import Problem, Unavailable
from core.services import disk, valkey

PARSER_ALIVE = "sayso:parser-alive"
PULSE_SECONDS = 1


def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


def readyz(request: HttpRequest) -> HttpResponse:
    """200 if this node can open rounds, with what is degraded. With `?all=1`, only if nothing is."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except (DatabaseError, InterfaceError) as error:
        return problems.respond(problems.as_problem(error))
    degraded = list(_degraded())
    if degraded and request.GET.get("all") == "1":
        return problems.respond(degraded[0])
    return JsonResponse({"status": "ready", "degraded": [problem.code for problem in degraded]})


def _degraded() -> Iterator[Problem]:
    try:
        disk.check_room()
    except disk.DiskFull as full:
        yield full
    try:
        if not valkey.client().exists(PARSER_ALIVE):
            yield Unavailable("No worker is taking the parse queue.", code="worker_unavailable")
    except RedisError:
        yield Unavailable("The broker is unavailable.", code="broker_unavailable")


def keep_pulse() -> None:
    """Tell the web processes, for as long as this worker lives, that uploads will be parsed."""

    def pulse() -> None:
        while True:
            with suppress(RedisError):
                valkey.client().set(PARSER_ALIVE, 1, ex=15 * PULSE_SECONDS)
            time.sleep(PULSE_SECONDS)

    threading.Thread(target=pulse, daemon=True).start()
