"""Reading a journal, and doing again what it records, through each domain's own actions."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.core.files.storage import Storage, default_storage
from pydantic import AwareDatetime, BaseModel, ValidationError

from core import domains
from core.database.tenancy import in_tenant
from core.ids import first_id_at
from core.principal import Principal
from core.records.journal import FOLDER

# How far the clocks of an installation's machines may differ.
CLOCK_MARGIN = timedelta(hours=1)


class Entry(BaseModel):
    action: str
    tenant: UUID
    at: AwareDatetime
    ids: list[UUID]

    def __str__(self) -> str:
        ids = " ".join(map(str, self.ids))
        return f"{self.at.isoformat(timespec='seconds')} {self.action} in tenant {self.tenant}: {ids}"


@dataclass(frozen=True)
class Journal:
    """This installation's journal, or another's. Its methods raise whatever its storage does."""

    storage: Storage = field(default_factory=lambda: default_storage)
    folder: str = FOLDER

    def names_since(self, moment: datetime) -> list[str]:
        """The files of the entries stored since then, and for safety of those a little earlier."""
        start = (moment - CLOCK_MARGIN).astimezone(UTC)
        first = f"{start.date()}/{first_id_at(start)}"
        days = [day for day in self._list("")[0] if day[0].isdigit() and day >= str(start.date())]
        return sorted(name for day in days for name in self.names_in(day) if name >= first)

    def names_in(self, subfolder: str) -> list[str]:
        return [f"{subfolder}/{name}" for name in self._list(subfolder)[1] if name.endswith(".json")]

    def read(self, name: str) -> bytes:
        with self.storage.open(f"{self.folder}/{name}") as file:
            content: bytes = file.read()
            return content

    def entries_since(self, moment: datetime, but: Collection[str] = ()) -> dict[str, Entry | None]:
        """By the name of its file. None for a file that is damaged."""
        return {name: self._entry(name) for name in self.names_since(moment) if name not in but}

    def _entry(self, name: str) -> Entry | None:
        try:
            return Entry.model_validate_json(self.read(name))
        except ValidationError:
            return None

    def _list(self, subfolder: str) -> tuple[list[str], list[str]]:
        try:
            return self.storage.listdir(f"{self.folder}/{subfolder}")
        except FileNotFoundError:
            return [], []


def in_order(entries: dict[str, Entry | None]) -> list[Entry]:
    return sorted(filter(None, entries.values()), key=lambda entry: entry.at)


def replay(entries: dict[str, Entry | None]) -> Iterator[str]:
    """Do each entry again, oldest first, and yield a sentence for each that failed. A repeat is harmless."""
    yield from (f"The journal's file {name} is damaged." for name, entry in entries.items() if entry is None)
    replays = {
        action.value: redo for domain in domains.installed() for action, redo in domain.replays.items()
    }
    for entry in in_order(entries):
        if entry.action not in replays:
            yield f"This version of Sayso cannot replay {entry}"
            continue
        try:
            with in_tenant(entry.tenant):
                replays[entry.action](Principal.system(entry.tenant), entry.ids)
        except Exception as error:  # one failure must not leave the other people's data restored
            yield f"{type(error).__name__} stopped the replay of {entry}"
