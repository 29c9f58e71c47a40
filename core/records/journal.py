"""The journal: what a restore must not undo, as ids in file storage, which outlasts the database.

An action notes itself in its own transaction, and the note moves to storage once that commits. While storage
is down the note waits in the database, so an outage neither fails the action nor loses the note.
`core.actions.replaying` reads the journal.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from pydantic_core import to_jsonable_python

from core.database import statements
from core.database.tenancy import in_tenant
from core.ids import made_at, new_id
from core.models import JournalEntry
from core.models.records import Activity
from core.principal import Principal
from core.records.activity import CoreActivity

logger = logging.getLogger(__name__)

FOLDER = "journal"
BATCH = 500
# Every chat may cause these, and a round must not wait for storage. The sweep stores many in one file.
IN_BULK = (CoreActivity.SESSION_ENDED, CoreActivity.SESSION_EXPOSED)


def record(who: Principal, action: Activity, ids: Collection[UUID]) -> None:
    """Note that `action` was done to these rows. Some domain lists it in its `replays`."""
    if not ids:
        return
    entry = JournalEntry(tenant_id=who.tenant_id, created_at=who.now, action=action.value, ids=list(ids))
    statements.insert_many([entry])
    if action not in IN_BULK:
        # Django logs a robust hook's failure by its name, so this cannot be a `partial`.
        transaction.on_commit(lambda: _store([entry]), robust=True)


def waiting(now: datetime) -> QuerySet[JournalEntry]:
    """The entries, in any tenant, that have not reached storage."""
    return JournalEntry.objects.all()


def store_waiting(who: Principal) -> None:
    with in_tenant(who.tenant_id):
        entries = list(JournalEntry.objects.visible_to(who).order_by("pk")[:BATCH])
    files = defaultdict(list)
    for entry in entries:
        files[entry.action if entry.action in IN_BULK else entry.pk].append(entry)
    for alike in files.values():
        if not _store(alike):
            return


def _store(alike: list[JournalEntry]) -> bool:
    """Write entries of one action and tenant as one, and say whether storage took it.

    Its name tells when it was stored, which is after its commit. So whatever a backup lacks has a later name.
    """
    name, entry, ids = new_id(), alike[-1], [pk for one in alike for pk in one.ids]
    fields = {"action": entry.action, "tenant": entry.tenant_id, "at": entry.created_at, "ids": ids}
    content = ContentFile(json.dumps(to_jsonable_python(fields)).encode())
    try:
        default_storage.save(f"{FOLDER}/{made_at(name).date()}/{name}.json", content)
    except OSError as error:
        logger.warning("File storage failed with %s; the sweep will write the journal.", type(error).__name__)
        return False
    with in_tenant(entry.tenant_id):
        JournalEntry.objects.filter(pk__in=[one.pk for one in alike]).delete()
    return True
