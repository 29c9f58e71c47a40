"""Takes a backup of one moment, while the installation goes on serving."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psycopg
from django.core.files.storage import default_storage

from config.installation import Installation, InstallationError
from core.services.storage import check_storage
from sayso.backups import database, journals
from sayso.backups.manifest import DUMP, FILES, FORMAT, SECRET_KEY, Manifest, checksum, inside
from sayso.stack.console import say

_ATTEMPTS = 10


def take(installation: Installation, target: Path) -> Manifest:
    """Build the backup beside `target`, and give it that name only when it is whole."""
    check_storage()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{target.name}.partial-", dir=target.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.mkdir(mode=0o700)
        journal = journals.mark()
        taken_at = _capture(installation.owner_database_url, draft)
        if not os.environ.get("SAYSO_SECRET_KEY"):
            (draft / SECRET_KEY).write_text(installation.secret_key)
        contents = {
            str(path.relative_to(draft)): checksum(path) for path in draft.rglob("*") if path.is_file()
        }
        manifest = Manifest(
            FORMAT, version("sayso"), taken_at.isoformat(timespec="seconds"), contents, journal
        )
        manifest.write(draft)
        os.sync()
        draft.rename(target)
    return manifest


def _capture(url: str, draft: Path) -> datetime:
    """Copy the files, then dump a snapshot of the database whose files we hold.

    Copying comes first, so that only the newest files can be deleted between a snapshot and their copy.
    If one is, that snapshot is given up for a newer one.
    """
    with psycopg.connect(url, autocommit=True) as present, psycopg.connect(url) as frozen:
        frozen.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        copied = _copy(_stored_keys(present), draft / FILES)
        for _ in range(_ATTEMPTS):
            taken_at = datetime.now(UTC)
            [(snapshot,)] = frozen.execute("SELECT pg_export_snapshot()").fetchall()
            wanted = _stored_keys(frozen)
            copied |= _copy(wanted - copied, draft / FILES)
            if (absent := wanted - copied) <= _stored_keys(present):
                break
            frozen.rollback()
        else:
            raise InstallationError("Files were being deleted too fast to take a backup. Try again.")
        database.dump(url, snapshot, draft / DUMP)
    for key in copied - wanted:
        inside(draft / FILES, key).unlink()
    if absent:
        say(f"Not in storage, so not in the backup: {', '.join(sorted(absent))}")
    return taken_at


def _stored_keys(connection: psycopg.Connection[Any]) -> set[str]:
    """The files that rows refer to. Those still arriving or already doomed belong in no backup."""
    try:
        connection.execute("SET row_security = off")  # an error, in place of a backup that lacks rows
        return {key for (key,) in connection.execute("SELECT key FROM core_storedfile WHERE state = 'held'")}
    except psycopg.errors.UndefinedTable:
        raise InstallationError("There is nothing to back up: this database is empty.") from None
    except psycopg.errors.InsufficientPrivilege:
        raise InstallationError(
            "A backup has to read every tenant. Set DATABASE_OWNER_URL to a role that row-level security "
            "does not bind: the tables' owner if another role serves, or else one with BYPASSRLS."
        ) from None


def _copy(keys: Iterable[str], folder: Path) -> set[str]:
    """Returns the keys that storage had."""
    copied = set()
    for key in keys:
        try:
            source = default_storage.open(key)
        except FileNotFoundError:
            continue
        path = inside(folder, key)
        path.parent.mkdir(parents=True, exist_ok=True)
        with source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        copied.add(key)
    return copied
