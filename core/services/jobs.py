"""Background work. The row is the job, and Celery only wakes a worker.

A woken worker takes one job: not the one that the message names, but that of whoever's turn it is
(`core.services.fair_queue`). It claims the row with a short lease and keeps it by a heartbeat. If the
worker or the message is lost, the lease runs out and the sweep wakes another.
"""

import json
import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar, cast
from uuid import UUID, uuid4

from celery import current_app
from django.db import DatabaseError, connection, models, transaction
from django.db.models import Q
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

from core.database import deadlines
from core.database.tenancy import in_tenant
from core.errors import Unavailable
from core.models.base import Leased
from core.monitoring import log_context, tracing
from core.principal import Principal
from core.services import disk, fair_queue, valkey

logger = logging.getLogger(__name__)
L = TypeVar("L", bound=Leased)

LEASE = timedelta(seconds=25)
HEARTBEAT_SECONDS = 5
# A job that nobody took up in this time has probably lost its message. One that failed rests as long.
PATIENCE = timedelta(seconds=10)
RESEND_BATCH = 100
MAX_ATTEMPTS = 5
# A job that waits longer than this starts a trace of its own.
TRACE_LIFE = timedelta(hours=1)

_LAST_SWEEP = "sayso:last-sweep"

_kinds: dict[str, "Kind[Any]"] = {}
# Threads that chose at once would all pick the same job, and use up the pool's connections in losing it.
_choosing = threading.Lock()


@dataclass(frozen=True)
class Lease(Generic[L]):
    tenant_id: UUID
    row: L
    held: models.QuerySet[L]

    def lock(self) -> L | None:
        """Lock the row in order to write a result. None if it was deleted or another worker took over."""
        return self.held.select_for_update(of=["self"]).first()


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[L]):
    """One kind of job. Making it is enough for workers to choose it, and for the sweep to look after it."""

    # The Celery task that calls `work`. The kinds of one queue share its workers fairly.
    task: str
    queue: str
    # The rows that are not done, in any tenant.
    waiting: Callable[[], models.QuerySet[L]]
    # The lookup of a row's party: the id of the person, or of whatever else takes turns. Never null.
    party: str
    # Both run outside any transaction. If `run` leaves the row waiting, it goes on at a later turn.
    run: Callable[[Lease[L]], object]
    # Takes the row out of `waiting`, once `run` has raised or killed its worker MAX_ATTEMPTS times in a row.
    give_up: Callable[[Lease[L]], object]
    # What `run` raises when a service of its own is down. An outage costs no attempt.
    outages: tuple[type[Exception], ...] = ()

    def __post_init__(self) -> None:
        _kinds[self.task] = self

    def enqueue(self, tenant_id: UUID, party_id: UUID, row_id: UUID) -> None:
        """Call this in the transaction that makes the row wait."""
        fair_queue.join(tenant_id, self.queue, self.task, party_id)
        wake(self.task, tenant_id, row_id, queue=self.queue)

    def work(self, tenant_id: UUID, row_id: UUID) -> None:
        """Answer a message. The row that it names is taken only if nobody is in line."""
        if not _serve_next(self.queue):
            self._run_row(tenant_id, row_id)

    def run_now(self, tenant_id: UUID, row_id: UUID) -> None:
        """For commands: run one row to its end, out of turn, unless a worker has it. A failure is raised."""
        while (outcome := self._run_row(tenant_id, row_id)) is True:
            pass
        if isinstance(outcome, Exception):
            raise outcome

    def lost(self, now: datetime) -> models.QuerySet[L]:
        """The jobs, in any tenant, that have lost their message or worker, or have rested after a failure."""
        running_out = Q(lease_id__isnull=False, leased_until__lt=now)
        return self.waiting().filter(running_out | Q(leased_until__lt=now - PATIENCE))

    def resend_lost(self, who: Principal) -> None:
        """Put a tenant's lost jobs back in line."""
        lost = self.lost(who.now).filter(tenant_id=who.tenant_id)
        with in_tenant(who.tenant_id):
            for party_id in lost.values_list(self.party, flat=True).order_by(self.party).distinct():
                fair_queue.join(who.tenant_id, self.queue, self.task, party_id)
            for row_id in lost.values_list("pk", flat=True)[:RESEND_BATCH]:
                # The next sweep sends it again, so copies need not pile up behind a long queue.
                wake(self.task, who.tenant_id, row_id, queue=self.queue, expires=60)

    def _run_row(self, tenant_id: UUID, row_id: UUID) -> bool | Exception:
        with in_tenant(tenant_id):
            lease = _claim(self, tenant_id, pk=row_id)
        return lease is not None and _attempt(self, lease)


def kinds() -> Mapping[str, Kind[Any]]:
    """By task."""
    return _kinds


def wake(task: str, tenant_id: UUID, *row_ids: UUID, **options: Any) -> None:
    """Wake a worker once the transaction commits. Only ids travel."""
    trace = tracing.carrier()
    if trace and task not in _kinds:
        options["headers"] = {tracing.TASK_HEADER: trace}

    def send() -> None:
        try:
            with valkey.unless_silent() as broker:
                broker.ping()  # Celery's connection would wait twenty times as long for a silent server
                # Another message may be the one that leads a worker to this job, so the trace goes by row.
                for row_id in row_ids if trace and task in _kinds else ():
                    broker.set(_trace_key(task, row_id), json.dumps(trace), ex=TRACE_LIFE)
            current_app.send_task(task, [str(id_) for id_ in (tenant_id, *row_ids)], retry=False, **options)
        except (BrokerError, RedisError, OSError):
            logger.warning("The broker is down; the sweep will resend %s.", task)

    transaction.on_commit(send)


def note_sweep() -> None:
    with suppress(RedisError), valkey.unless_silent() as broker:
        broker.set(_LAST_SWEEP, timezone.now().isoformat())


def last_sweep() -> datetime | None:
    """When a worker last swept. None if the broker is down, or has restarted since."""
    with suppress(RedisError), valkey.unless_silent() as broker:
        if noted := cast("bytes | None", broker.get(_LAST_SWEEP)):
            return datetime.fromisoformat(noted.decode())
    return None


def _serve_next(queue: str) -> bool:
    with _choosing:
        chosen = _choose(queue)
    if chosen is None:
        return False
    place, lease = chosen
    _attempt(_kinds[place.task], lease)
    with transaction.atomic():
        fair_queue.send_to_back(place)  # again, behind whoever has come since
    return True


def _choose(queue: str) -> tuple[fair_queue.Place, Lease[Any]] | None:
    tasks = [kind.task for kind in _kinds.values() if kind.queue == queue]
    while place := fair_queue.first(queue, tasks):
        kind = _kinds[place.task]
        with in_tenant(place.tenant_id):
            lease = _claim(kind, place.tenant_id, **{kind.party: place.party_id})
        with transaction.atomic():
            if lease is None:
                fair_queue.leave(place)
                continue
            fair_queue.send_to_back(place)  # so that other workers serve somebody else meanwhile
        return place, lease
    return None


def _claim(kind: Kind[L], tenant_id: UUID, **which: UUID) -> Lease[L] | None:
    """Lease the row that has waited longest, of those that nobody holds."""
    lease_id, now = uuid4(), timezone.now()
    waiting = kind.waiting()
    free = waiting.filter(Q(lease_id__isnull=True) | Q(leased_until__lt=now), tenant_id=tenant_id, **which)
    row = free.order_by("leased_until").select_for_update(of=["self"], no_key=True).first()
    if row is None:
        return None
    row.lease_id, row.leased_until, row.attempts = lease_id, now + LEASE, row.attempts + 1
    row.save(update_fields=["lease_id", "leased_until", "attempts"])
    return Lease(tenant_id, row, waiting.filter(pk=row.pk, lease_id=lease_id))


def _trace_key(task: str, row_id: UUID) -> str:
    return f"sayso:trace:{task}:{row_id}"


def _attempt(kind: Kind[L], lease: Lease[L]) -> bool | Exception:
    """Run a claimed job in the trace of the request that caused it."""
    sent: Any = None
    if tracing.is_on():
        with suppress(RedisError), valkey.unless_silent() as broker:
            sent = broker.getdel(_trace_key(kind.task, lease.row.pk))
    with (
        log_context.serving(log_context.Ids(tenant_id=lease.tenant_id)),
        tracing.continuing(f"task {kind.task}", json.loads(sent or "{}"), "CONSUMER"),
    ):
        outcome = _run(kind, lease)
        about = {"sayso.job.id": str(lease.row.pk), "sayso.job.attempt": lease.row.attempts}
        tracing.describe(about, failed=isinstance(outcome, Exception))
        return outcome


def _run(kind: Kind[L], lease: Lease[L]) -> bool | Exception:
    """Run a claimed job, and let go of it. Gives its failure, or else whether it has more to do."""
    row, finished = lease.row, threading.Event()
    mine = type(row)._default_manager.filter(pk=row.pk, lease_id=row.lease_id)
    about = {"fields": {"task": kind.task, "job": str(row.pk), "attempt": row.attempts}}
    threading.Thread(target=_beat, args=(lease.tenant_id, mine, finished), daemon=True).start()
    try:
        if row.attempts > MAX_ATTEMPTS:
            logger.error("A job has failed too often, and is given up.", extra=about)
            kind.give_up(lease)
        else:
            kind.run(lease)
    except Exception as error:
        if outage := isinstance(error, kind.outages) or _is_outage(error):
            logger.warning("A job waits for an outage to end (%s).", type(error).__name__, extra=about)
        else:
            logger.exception("A job failed.", extra=about)
        finished.set()
        with in_tenant(lease.tenant_id):
            # Keeping the lease makes the row rest, and the sweep brings it back.
            mine.update(leased_until=_from_now(PATIENCE), attempts=row.attempts - int(outage))
        return error
    finally:
        finished.set()
    with in_tenant(lease.tenant_id):
        mine.update(lease_id=None, leased_until=timezone.now(), attempts=0)
        party_id = kind.waiting().filter(pk=row.pk).values_list(kind.party, flat=True).first()
        if party_id:
            kind.enqueue(lease.tenant_id, party_id, row.pk)
    return party_id is not None


def _is_outage(error: Exception) -> bool:
    return isinstance(error, Unavailable) or deadlines.is_outage(error) or disk.is_full(error)


def _from_now(span: timedelta) -> datetime:
    return timezone.now() + span


def _beat(tenant_id: UUID, mine: models.QuerySet[Any], finished: threading.Event) -> None:
    while not finished.wait(HEARTBEAT_SECONDS):
        try:
            with in_tenant(tenant_id):
                mine.update(leased_until=_from_now(LEASE))
        except DatabaseError:
            logger.warning("A lease could not be renewed.")
        finally:
            connection.close()
