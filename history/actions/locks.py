from typing import Any
from uuid import UUID

from core.database.batches import Statement
from core.database.tenancy import locking


def locking_history(person_id: UUID) -> Statement[Any]:
    """Every write to a person's history takes this, so that no message slips in behind their "off"."""
    return locking("history", person_id)


def lock_history(person_id: UUID) -> None:
    locking_history(person_id).run()
