"""An intention that is not locked is updated by a compare-and-swap on `date_updated`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar
from uuid import UUID

from core.database import statements
from core.database.batches import Statement
from core.database.tenancy import locking
from core.errors import Conflict
from core.models import StoredEntry
from core.models.records import Activity
from core.principal import Principal
from core.records import audit
from intentions.models import UNRESOLVED, Intention
from intentions.queries import IntentionState

T = TypeVar("T")
ATTEMPTS = 5


class LostRace(Conflict):
    code = "stale"

    def __init__(self) -> None:
        super().__init__("The intention changed in the meantime. Read it again, then retry.")


def lock_intentions(person_id: UUID) -> None:
    locking_intentions(person_id).run()


def locking_intentions(person_id: UUID) -> Statement[Any]:
    return locking("intentions", person_id)


def next_date_updated(who: Principal, intention: IntentionState) -> datetime:
    return max(who.now, intention.date_updated + timedelta(microseconds=1))


def swap(who: Principal, intention: IntentionState, **changes: Any) -> None:
    # Decay leaves `date_updated` alone, so that it fails no caller, but it may have dropped the row.
    unchanged = Intention.objects.filter(
        agent_id=intention.agent_id,
        pk=intention.pk,
        date_updated=intention.date_updated,
        status__in=UNRESOLVED,
    )
    if not unchanged.update(date_updated=next_date_updated(who, intention), **changes):
        raise LostRace


def retrying(read_and_swap: Callable[[], T]) -> T:
    for _ in range(ATTEMPTS - 1):
        try:
            return read_and_swap()
        except LostRace:
            continue
    return read_and_swap()


def audit_entry(
    who: Principal, action: Activity, intention_id: UUID, person_id: UUID, **details: Any
) -> StoredEntry:
    return audit.entry(who, action, "intention", intention_id, person_id=person_id, **details)


def record(who: Principal, action: Activity, intention: IntentionState, **details: Any) -> None:
    statements.insert(audit_entry(who, action, intention.pk, intention.owner_id, **details))
