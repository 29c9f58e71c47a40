"""What a backup holds. It is written last and checked first, so a damaged backup is never half restored."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Self, TypedDict

from config.installation import InstallationError

FORMAT = 1
DUMP = "database.dump"
FILES = "files"
SECRET_KEY = "secret_key"
_NAME = "manifest.json"


class JournalPlace(TypedDict):
    """Where the installation's journal is, and how far it had got; see `sayso.backups.journals`."""

    location: dict[str, str]
    mark: str
    # The latest entries whose effects the backup holds.
    included: list[str]


@dataclass(frozen=True)
class Manifest:
    format: int
    sayso: str
    taken_at: str
    sha256: dict[str, str]  # by path within the backup
    journal: JournalPlace | None = None

    @property
    def keys(self) -> list[str]:
        """The storage names of its files."""
        return [name.removeprefix(f"{FILES}/") for name in self.sha256 if name.startswith(f"{FILES}/")]

    def write(self, folder: Path) -> None:
        (folder / _NAME).write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def read_verified(cls, folder: Path) -> Self:
        try:
            manifest = cls(**json.loads((folder / _NAME).read_bytes()))
            checksums = dict(manifest.sha256)
        except (OSError, ValueError, TypeError) as error:
            raise InstallationError(
                f"{folder} is not a finished backup: its {_NAME} cannot be read."
            ) from error
        if manifest.format != FORMAT or DUMP not in checksums:
            raise InstallationError(
                f"This Sayso cannot read that backup. Use Sayso {manifest.sayso} or later."
            )
        for name, expected in checksums.items():
            path = inside(folder, name)
            if not path.is_file() or checksum(path) != expected:
                raise InstallationError(f"The backup is damaged: {name} is missing or has changed.")
        return manifest


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def inside(folder: Path, name: str) -> Path:
    relative = PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts:
        raise InstallationError(f"The name {name!r} leads outside the backup.")
    return folder / relative
