"""Fill an empty installation from a backup. It never overwrites one that has data."""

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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a folder made by `sayso backup`")


def run(installation: Installation, options: argparse.Namespace) -> None:
    backup: Path = options.folder.resolve()
    manifest = Manifest.read_verified(backup)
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
    print("Repeat any erasure made since then: sayso manage erase --tenant T --user U")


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
