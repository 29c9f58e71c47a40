"""Erasing one person from one tenant."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from uuid import UUID

from django.contrib.auth.models import Group as AuthGroup
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core import domains
from core.database.tenancy import advisory_lock, in_tenant, retry_races
from core.errors import Conflict, Unavailable
from core.models import Account, Person, Round, Session, SignInLink
from core.principal import Actor, Principal, Standing
from core.records import audit, events, journal
from core.records.activity import CoreActivity
from core.records.personal_data import erase_rows
from core.services import files, jobs
from gateway.actions import exports
from gateway.models import ROWS_ERASED, UNFINISHED, Erasure, Export, JobStatus


def is_last_admin(person: Person) -> bool:
    admins = Person.objects.filter(tenant_id=person.tenant_id, standing=Standing.ADMIN, erasing=False)
    return list(admins.values_list("pk", flat=True)[:2]) == [person.pk]


def request_erasure(who: Principal, person: Person | None, *, wake_worker: bool = True) -> Erasure:
    """Lock the person out at once, and leave the rest to a worker. An unknown user has nothing to erase."""
    if person is None:
        return Erasure.objects.create(
            tenant_id=who.tenant_id, status=JobStatus.DONE, progress=100, finished_at=who.now
        )
    advisory_lock("standings", who.tenant_id)
    # A command may: after a restore it has to repeat every erasure.
    if who.kind is not Actor.SYSTEM and is_last_admin(person):
        raise Conflict(
            _(
                "This is the organisation’s only admin, so nothing was erased. "
                "Make someone else an admin first, or have the organisation deleted."
            ),
            code="last_admin",
        )
    _lock_out(who, person)
    journal.record(who, CoreActivity.ERASURE_REQUESTED, [person.pk])
    erasure, created = Erasure.objects.get_or_create(tenant_id=who.tenant_id, person_id=person.pk)
    if created:
        audit.record(who, CoreActivity.ERASURE_REQUESTED, erasure, person_id=person.pk)
    elif erasure.status == JobStatus.FAILED:
        erasure.status, erasure.finished_at = JobStatus.PENDING, None
        erasure.save(update_fields=["status", "finished_at"])
    if wake_worker:
        ERASING.enqueue(who.tenant_id, person.pk, erasure.pk)
    return erasure


def erase_again(who: Principal, person_ids: Collection[UUID]) -> None:
    """After a restore: erase those of these people whom it has brought back, without a worker."""
    for person in Person.objects.visible_to(who).filter(pk__in=person_ids):
        erasure = request_erasure(who, person, wake_worker=False)
        transaction.on_commit(partial(ERASING.run_now, who.tenant_id, erasure.pk))


def _lock_out(who: Principal, person: Person) -> None:
    Person.objects.filter(pk=person.pk).update(erasing=True)
    Session.objects.filter(owner=person, ended_at=None).update(ended_at=who.now)
    SignInLink.objects.filter(owner=person).delete()


def _erase(lease: jobs.Lease[Erasure]) -> None:
    """Each step commits with its counts, so another worker can go on where a dead one stopped."""
    who = Principal.system(lease.tenant_id)
    steps = [*_erasers(), _erase_the_rest] if lease.row.progress < ROWS_ERASED else []
    for number, step in enumerate(steps, 1):
        retry_races(who.tenant_id, partial(_take_step, who, lease, step, ROWS_ERASED * number // len(steps)))
    # A doomed file no longer says whose it was, and this person may have deleted some earlier in the outage.
    if not files.purge_doomed(who):
        detail = "The records are erased, but file storage is down. A worker removes the files later."
        raise Unavailable(detail, code="storage_unavailable")
    with in_tenant(who.tenant_id):
        if (erasure := lease.lock()) and erasure.person_id:
            lease.held.update(status=JobStatus.DONE, progress=100, finished_at=timezone.now())
            events.publish(who, "user.erased", erasure.person_id, erasure.pk)
            audit.record(who, CoreActivity.ERASURE_DONE, erasure, counts=erasure.counts)


def _give_up(lease: jobs.Lease[Erasure]) -> None:
    """The person stays locked out, and asking for their erasure again resumes it."""
    with in_tenant(lease.tenant_id):
        lease.held.update(status=JobStatus.FAILED, finished_at=timezone.now())


ERASING = jobs.Kind(
    task="gateway.erase",
    queue="default",
    waiting=lambda: Erasure.objects.filter(status__in=UNFINISHED),
    party="person_id",
    run=_erase,
    give_up=_give_up,
)


def _take_step(
    who: Principal,
    lease: jobs.Lease[Erasure],
    step: Callable[[Principal, UUID], Mapping[str, int]],
    progress: int,
) -> None:
    erasure = lease.lock()
    if erasure is None or erasure.person_id is None:
        return
    counts = Counter(erasure.counts)
    counts.update(step(who, erasure.person_id))
    lease.held.update(counts=counts, progress=progress, status=JobStatus.RUNNING)


def erase_now(who: Principal, person: Person) -> Counter[str]:
    """The whole erasure, in the caller's transaction."""
    with in_tenant(who.tenant_id):
        _lock_out(who, person)
        return _erase_the_rest(who, person.pk)


def _erasers() -> list[Callable[[Principal, UUID], Mapping[str, int]]]:
    return [_erase_exports, *(domain.erase for domain in domains.installed())]


def _erase_exports(who: Principal, person_id: UUID) -> dict[str, int]:
    return dict(exports.discard(who, Export.objects.filter(owner_id=person_id)).counts)


def _erase_the_rest(who: Principal, person_id: UUID) -> Counter[str]:
    counts: Counter[str] = Counter()
    person = Person.objects.select_for_update().filter(pk=person_id).first()
    if person is None:
        return counts
    # Nothing new can refer to the locked row, so this pass catches whatever was still on its way in.
    for step in _erasers():
        counts.update(step(who, person_id))
    counts.update(erase_rows(who, person_id, rounds=Round, sessions=Session))
    account = person.account
    for grants in (table for domain in domains.installed() for table in domain.grants):
        grants.rows.filter(tenant_id=who.tenant_id, user=account).delete()
    account.groups.remove(*AuthGroup.objects.filter(tenant_group__tenant_id=who.tenant_id))
    # The audit trail knows only this row's id, so deleting it cuts the link to the person.
    person.delete()
    _tidy_login(account)
    return counts


def _tidy_login(account: Account) -> None:
    if account.is_superuser:
        return
    if account.memberships.exists():
        account.is_staff = account.memberships.exclude(standing=Standing.MEMBER).exists()
        account.save(update_fields=["is_staff"])
    else:
        account.delete()
