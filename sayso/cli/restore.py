"""Fill an empty installation from a backup. It never overwrites one that has data.

It then repeats the erasures, forgetting and revocations that the journal has recorded since the backup.
"""

import argparse
from pathlib import Path

import psycopg
from django.core.files import File
from django.core.files.storage import default_storage

from config.installation import Installation, InstallationError
from sayso.backups import database
from sayso.backups.manifest import DUMP, FILES, SECRET_KEY, Manifest
from sayso.cli import project
from sayso.cli.serve import exclusive

MAY_BE_BACK = (
    "People who were erased since the backup may be back, and so may forgotten memories and preferences. "
    "Revoked keys and connections may work again. Before serving, restore again with --journal FOLDER, "
    "or repeat each by hand, as with: sayso manage erase --tenant T --user U"
)
NOT_JOURNALLED = (
    "Everyone is signed out. Everything else is as in the backup, including deleted files and most settings."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a folder made by `sayso backup`")
    parser.add_argument(
        "--no-replay", action="store_true", help="list the journal's entries, and repeat none"
    )
    parser.add_argument(
        "--journal",
        action="append",
        default=[],
        type=Path,
        metavar="FOLDER",
        help="also read this journal, such as files/journal in a data folder that has moved",
    )


def run(installation: Installation, options: argparse.Namespace) -> None:
    backup: Path = options.folder.resolve()
    manifest = Manifest.read_verified(backup)
    for folder in options.journal:
        if not (folder / "backups").is_dir() and not any(folder.glob("????-??-??/*.json")):
            raise InstallationError(f"{folder} is no journal. Name files/journal in a data folder.")
    with exclusive(installation), project.servers(installation):
        project.check_database(installation)
        _require_empty_database(installation)
        if SECRET_KEY in manifest.sha256:
            installation.secret_key_path.touch(mode=0o600)
            installation.secret_key_path.write_bytes((backup / SECRET_KEY).read_bytes())
        project.load()
        # Files first: until the dump is in, the database is empty and the restore can simply be repeated.
        for key in manifest.keys:
            _store(key, backup / FILES / key)
        database.load(installation.owner_database_url, backup / DUMP)
        project.run_django_command("migrate", "--verbosity=0")
        project.run_django_command("rebase_events", "--restored")
        print(f"Restored the database and {len(manifest.keys)} files, as of {manifest.taken_at}.")
        _catch_up(manifest, options.journal, replay=not options.no_replay)


def _catch_up(manifest: Manifest, folders: list[Path], *, replay: bool) -> None:
    """List and repeat what the journal has recorded since the backup, and say what may have come back."""
    # These need Django's models.
    from core.actions import lost_access, replaying
    from sayso.backups import journals

    lost_access.sign_everyone_out()
    found = journals.find(manifest, folders)
    for entry in replaying.in_order(found.entries):
        print(entry)
    failures = list(replaying.replay(found.entries)) if replay else []
    outcome = "replayed" if replay else "not replayed, so all that they name is back"
    print(f"Journal entries since the backup, {outcome}: {len(found.entries) - len(failures):,}.")
    if found.doubts:
        print(*found.doubts, MAY_BE_BACK, sep="\n")
    print(NOT_JOURNALLED)
    if found.source:
        journals.note_successor(found.source)
    if failures:
        raise InstallationError("\n".join([*failures, "The rest is restored. Repeat these before serving."]))


def _require_empty_database(installation: Installation) -> None:
    with psycopg.connect(installation.owner_database_url) as connection:
        if connection.execute("SELECT 1 WHERE to_regclass('django_migrations') IS NOT NULL").fetchall():
            raise InstallationError(
                "This database is already in use. Restore into a new --data-dir or an empty database."
            )


def _store(key: str, source: Path) -> None:
    try:
        default_storage.delete(key)  # what an interrupted restore left; storage would pick another name
        with source.open("rb") as content:
            default_storage.save(key, File(content))
    except OSError as error:
        raise InstallationError(f"Could not store {key}, and the database is still empty: {error}") from error
