"""Files in storage, kept in step with the database although storage has no transactions."""

import logging
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import IO
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Q, QuerySet

from core.database.tenancy import in_tenant
from core.errors import NotFound, Unavailable
from core.ids import new_id
from core.models import StoredFile
from core.principal import Principal
from core.services import disk

logger = logging.getLogger(__name__)

ABANDONED_AFTER = timedelta(minutes=15)
PURGE_BATCH = 500


class FileMissing(NotFound):
    """Storage answers, and does not have the file."""

    def __init__(self) -> None:
        super().__init__("The stored file is missing. Tell the operator.", code="file_missing")


@contextmanager
def _storage_failures() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each storage backend has exceptions of its own
        if disk.is_full(error):
            raise disk.DiskFull from error
        logger.warning("File storage failed with %s.", type(error).__name__)
        raise Unavailable("File storage is down. Try again shortly.", code="storage_unavailable") from error


@contextmanager
def arriving(tenant_id: UUID, content: IO[bytes]) -> Iterator[StoredFile]:
    """Store `content`, outside any transaction. It is removed again unless the block calls `hold`."""
    disk.check_room(stored=content.seek(0, os.SEEK_END))
    file_id = new_id()
    with in_tenant(tenant_id):
        stored = StoredFile.objects.create(
            id=file_id, tenant_id=tenant_id, key=f"{tenant_id}/{file_id.hex[-2:]}/{file_id}"
        )
    try:
        content.seek(0)
        connection.close()  # back to the pool, so that slow storage holds up no other request
        _save(stored.key, content)
        yield stored
    finally:
        if stored.state != StoredFile.State.HELD:
            with in_tenant(tenant_id):
                # A commit whose answer was lost may have held it after all.
                if StoredFile.objects.filter(pk=file_id, state=StoredFile.State.ARRIVING).exists():
                    discard(tenant_id, [file_id])


def _save(key: str, content: IO[bytes]) -> None:
    try:
        with _storage_failures():
            default_storage.save(key, content if isinstance(content, File) else File(content))
    except disk.DiskFull:
        with suppress(OSError):
            default_storage.delete(key)  # at once, since the database may need the space to record that
        raise


def hold(stored: StoredFile) -> None:
    """Keep an arriving file. Call it in the transaction that writes the row which refers to the file."""
    still_arriving = StoredFile.objects.filter(pk=stored.pk, state=StoredFile.State.ARRIVING)
    if not still_arriving.update(state=StoredFile.State.HELD):
        raise Unavailable("Storing the file took too long. Send it again.", code="storage_unavailable")
    transaction.on_commit(lambda: setattr(stored, "state", StoredFile.State.HELD))


def open_file(stored: StoredFile) -> "File[bytes]":
    with _storage_failures():
        with suppress(FileNotFoundError):
            return _open(stored.key)
        # An unmounted disk says "no such file" too, but then the tenant's folder is gone as well.
        default_storage.listdir(str(stored.tenant_id))
        with suppress(FileNotFoundError):
            return _open(stored.key)  # storage may have come back in between
    logger.error("A stored file is missing.", extra={"fields": {"key": stored.key}})
    raise FileMissing


def _open(key: str) -> "File[bytes]":
    opened = default_storage.open(key, "rb")
    opened.seek(0)  # a remote backend fetches on first use, and should fail here
    return opened


@dataclass
class Removal:
    pending: bool = False


def discard(tenant_id: UUID, file_ids: Collection[UUID]) -> Removal:
    """Doom files in this transaction, and try to remove them once it commits."""
    removal = Removal(pending=bool(file_ids))

    # Django logs a robust hook's failure by its name, so this cannot be a `partial`.
    def remove() -> None:
        removal.pending = not _purge(tenant_id, file_ids)

    if file_ids:
        StoredFile.objects.filter(pk__in=file_ids).update(state=StoredFile.State.DOOMED)
        transaction.on_commit(remove, robust=True)
    return removal


def _purge(tenant_id: UUID, file_ids: Collection[UUID]) -> bool:
    """Remove doomed files, and say whether all went. What storage will not give up waits for the sweep."""
    with in_tenant(tenant_id):
        doomed = list(StoredFile.objects.filter(pk__in=file_ids, state=StoredFile.State.DOOMED))
    removed = []
    for stored in doomed:
        try:
            with _storage_failures():
                default_storage.delete(stored.key)
        except Unavailable:
            break
        removed.append(stored.pk)
    with in_tenant(tenant_id):
        StoredFile.objects.filter(pk__in=removed).delete()
    return len(removed) == len(doomed)


def left_over(now: datetime) -> QuerySet[StoredFile]:
    """The files, in any tenant, that were deleted or whose upload was abandoned."""
    abandoned = Q(state=StoredFile.State.ARRIVING, created_at__lt=now - ABANDONED_AFTER)
    return StoredFile.objects.filter(abandoned | Q(state=StoredFile.State.DOOMED))


def remove_left_over(who: Principal) -> None:
    with in_tenant(who.tenant_id):
        abandoned = left_over(who.now).filter(tenant_id=who.tenant_id, state=StoredFile.State.ARRIVING)
        abandoned.update(state=StoredFile.State.DOOMED)
    purge_doomed(who)


def purge_doomed(who: Principal) -> bool:
    """Remove the tenant's doomed files, and say whether all went."""
    doomed = StoredFile.objects.visible_to(who).filter(state=StoredFile.State.DOOMED)
    while True:
        with in_tenant(who.tenant_id):
            batch = list(doomed.values_list("pk", flat=True)[:PURGE_BATCH])
        if not batch:
            return True
        if not _purge(who.tenant_id, batch):
            return False
