"""Housekeeping. Reads never depend on it: it frees space, and resends lost work."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core import domains
from core.actions import confirmations
from core.database import across_tenants
from core.database.tenancy import in_own_transaction, retry_races
from core.domains import Chore, ConfirmationKind
from core.ids import first_id_at
from core.models import (
    ConfirmationStatus,
    Event,
    IdempotencyRecord,
    Round,
    Session,
    SessionToken,
    SignInLink,
    StoredEntry,
    Tenant,
)
from core.principal import Principal
from core.records import journal
from core.services import jobs
from gateway.actions import exports, lifecycle
from gateway.models import Erasure, Export, JobStatus
from search import embedding_jobs

logger = logging.getLogger(__name__)

BATCH = 2000
# A dead token is kept this long, so that its holder is told why it stopped working.
DEAD_TOKEN_LIFE = timedelta(days=2)

# The web server runs it too, as it stops.
STORING_THE_JOURNAL = Chore(due=journal.waiting, run=journal.store_waiting)


def sweep() -> None:
    """Run each chore for the tenants in which it is due."""
    for chore in chores():
        run(chore)
    jobs.note_sweep()


def chores() -> list[Chore]:
    return [
        *(Chore(due=kind.lost, run=kind.resend_lost) for kind in jobs.kinds().values()),
        *(
            Chore(due=partial(_expired, kind), run=in_own_transaction(partial(_store_expiries, kind)))
            for kind in domains.confirmation_kinds()
        ),
        *embedding_jobs.chores(),
        *(chore for domain in domains.installed() for chore in domain.chores),
    ]


def run(chore: Chore) -> None:
    """Run one chore. A failure is logged, and holds up no other tenant or chore."""
    due = chore.due(timezone.now())
    with _failing_alone(due):
        for tenant_id in across_tenants.tenants_of(due):
            with _failing_alone(due, tenant_id):
                chore.run(Principal.system(tenant_id))


@contextmanager
def _failing_alone(due: QuerySet[Any], tenant_id: UUID | None = None) -> Iterator[None]:
    try:
        yield
    except Exception:
        # A tenant that was deleted meanwhile has nothing left to do.
        if tenant_id is None or Tenant.objects.filter(pk=tenant_id).exists():
            logger.exception("A chore failed.", extra={"fields": {"chore": due.model._meta.label}})


def idle_sessions(now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(ended_at=None, idles_at__lte=now)


@in_own_transaction
def end_idle_sessions(who: Principal) -> None:
    idle = idle_sessions(who.now).filter(tenant_id=who.tenant_id)
    for session in idle.select_for_update(no_key=True, skip_locked=True)[:500]:
        lifecycle.end_session(who, session)


def _expired(kind: ConfirmationKind[Any], now: datetime) -> QuerySet[Any]:
    rows: QuerySet[Any] = kind.model._default_manager.all()
    return rows.filter(status=ConfirmationStatus.PENDING, expires_at__lte=now)


def _store_expiries(kind: ConfirmationKind[Any], who: Principal) -> None:
    confirmations.store_expiries(who, kind.visible_to(who))


def old_exports(now: datetime) -> QuerySet[Export]:
    return Export.objects.filter(expires_at__lte=now)


@in_own_transaction
def discard_old_exports(who: Principal) -> None:
    exports.discard(who, old_exports(who.now).filter(tenant_id=who.tenant_id))


def apply_retention() -> None:
    """Keep the tables that every request writes to bounded. Tenants that keep as long are asked together."""
    periods = Tenant.objects.order_by().values("history_retention_days", "audit_retention_days").distinct()
    for period in periods:
        for outdated in _outdated(timezone.now(), **period):
            _delete_everywhere(outdated.filter(tenant__in=Tenant.objects.filter(**period)))


def _outdated(now: datetime, history_retention_days: int, audit_retention_days: int) -> list[QuerySet[Any]]:
    history = now - timedelta(days=history_retention_days)
    kinds = [kind.model._default_manager for kind in domains.confirmation_kinds()]
    keep_round: list[Exists] = []
    keep_session = [Exists(Round.objects.filter(session=OuterRef("pk")))]
    for domain in domains.installed():
        keep_round += domain.keeps_rounds
        keep_session += domain.keeps_sessions
    cited, in_use = Q(*keep_round, _connector=Q.OR), Q(*keep_session, _connector=Q.OR)
    came_to_nothing = Q(decided_at__lt=history) & ~Q(status=ConfirmationStatus.CONFIRMED)
    long_dead = Q(expires_at__lt=now - DEAD_TOKEN_LIFE, pk__lt=first_id_at(now - DEAD_TOKEN_LIFE))
    return [
        SessionToken.objects.filter(long_dead),
        SignInLink.objects.filter(long_dead),
        IdempotencyRecord.objects.filter(
            pk__lt=first_id_at(now - timedelta(seconds=settings.SAYSO_IDEMPOTENCY_SECONDS))
        ),
        # A refusal has to be remembered for as long as it holds.
        *(
            kind.filter(
                came_to_nothing,
                ~kind.model.outlasts_retention(),
                decided_at__lt=now - kind.model.refusal_lasts(),
            )
            for kind in kinds
        ),
        Round.objects.filter(~cited, pk__lt=first_id_at(history), expires_at__lt=now),
        Session.objects.filter(~in_use, ended_at__lt=history),
        *(rows for domain in domains.installed() for rows in domain.outdated(history)),
        Event.objects.filter(pk__lt=first_id_at(history)),
        Erasure.objects.filter(finished_at__lt=history, status=JobStatus.DONE),
        StoredEntry.objects.filter(pk__lt=first_id_at(now - timedelta(days=audit_retention_days))),
    ]


def _delete_everywhere(rows: QuerySet[Any]) -> None:
    run(Chore(due=lambda now: rows, run=lambda who: _delete_all(who, rows.filter(tenant_id=who.tenant_id))))


def _delete_all(who: Principal, rows: QuerySet[Any]) -> None:
    """Delete in batches. Each begins after the last, so that rows which stay are passed over only once."""
    remaining = rows
    while len(batch := retry_races(who.tenant_id, partial(_delete_batch, remaining))) == BATCH:
        remaining = rows.filter(pk__gt=batch[-1])


def _delete_batch(rows: QuerySet[Any]) -> list[UUID]:
    batch = list(rows.order_by("pk").values_list("pk", flat=True)[:BATCH])
    rows.model._default_manager.filter(pk__in=batch).only("pk").delete()
    return batch
