"""Copy the database and the stored files into a new folder, whether or not Sayso is being served."""

import argparse
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from config.installation import Installation, InstallationError
from sayso.cli import project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where to put the backup; new or empty")


def run(installation: Installation, options: argparse.Namespace) -> None:
    target: Path = options.folder.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InstallationError(f"{target} already holds something. Name a new folder for each backup.")
    if installation.embeds_database and not installation.postgres_dir.exists():
        raise InstallationError(f"There is no installation in {installation.data_dir}. Check --data-dir.")
    with project.servers(installation):
        project.check_database(installation)
        project.load()
        from sayso.backups.taking import take  # it needs Django's models

        try:
            manifest = take(installation, target)
        except (OSError, ImproperlyConfigured) as error:
            raise InstallationError(f"No backup was made: {error}") from error
    print(f"Backed up the database and {len(manifest.keys)} files, as of {manifest.taken_at}, to {target}")
