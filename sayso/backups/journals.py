"""How a backup leads to the journal of the installation that it came from.

A backup leaves a mark in that journal, so a restore can tell it from an empty folder in the same place.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.utils.module_loading import import_string

from core.actions.replaying import Entry, Journal
from core.ids import new_id
from core.records.journal import FOLDER
from sayso.backups.manifest import JournalPlace, Manifest

# A `folder`, or the options that name a bucket. Never a credential.
Location = dict[str, str]

_BACKUPS, _RESTORES = "backups", "restores"


def own_location() -> Location:
    options = settings.STORAGES["default"]["OPTIONS"]
    if "bucket_name" in options:
        return {
            name: options[name] for name in ("bucket_name", "endpoint_url", "region_name") if options[name]
        }
    return {"folder": str(Path(options["location"], FOLDER))}


def describe(location: Location) -> str:
    return location.get("folder") or f"s3://{location['bucket_name']}/{FOLDER}"


def _open(location: Location) -> Journal:
    if location == own_location():
        return Journal()
    if "folder" in location:
        folder = Path(location["folder"])
        return Journal(FileSystemStorage(folder.parent), folder.name)
    return Journal(import_string("core.services.s3.Bucket")(**location))  # it needs the extra `s3`


def _write(journal: Journal, subfolder: str) -> str:
    name = f"{subfolder}/{new_id()}.json"
    journal.storage.save(f"{journal.folder}/{name}", ContentFile(json.dumps(own_location()).encode()))
    return name


def mark() -> JournalPlace:
    """Mark this installation's journal. Call it before the snapshot, which then holds all that is listed."""
    journal = Journal()
    included = journal.names_since(datetime.now(UTC))
    return {"location": own_location(), "mark": _write(journal, _BACKUPS), "included": included}


@dataclass
class Findings:
    """What the journals that could be read say about the time since a backup."""

    entries: dict[str, Entry | None] = field(default_factory=dict)
    # Where the journal with the backup's mark is. None if it was not reached.
    source: Location | None = None
    # Sentences on what may be missing from `entries`.
    doubts: list[str] = field(default_factory=list)


def find(manifest: Manifest, folders: Sequence[Path]) -> Findings:
    """Read the journal that the backup names, this installation's own, and those in `folders`."""
    place, found, successors = manifest.journal, Findings(), set()
    taken_at, included = datetime.fromisoformat(manifest.taken_at), set(place["included"] if place else ())
    named = [{"folder": str(folder.resolve())} for folder in folders]
    locations = {
        describe(one): one for one in (*([place["location"]] if place else ()), own_location(), *named)
    }
    for where, location in locations.items():
        try:
            journal = _open(location)
            found.entries |= journal.entries_since(taken_at, but=included)
            if place and place["mark"] in journal.names_in(_BACKUPS):
                found.source = location
            since = place["mark"].replace(_BACKUPS, _RESTORES) if place else ""
            notes = [name for name in journal.names_in(_RESTORES) if name > since]
            successors |= {describe(json.loads(journal.read(name))) for name in notes}
        except Exception as error:  # each storage backend has exceptions of its own
            found.doubts.append(f"The journal in {where} could not be read ({type(error).__name__}).")
    if place is None:
        found.doubts.append("This backup does not say where its installation's journal is.")
    elif found.source is None:
        found.doubts.append(f"This backup's journal was not found in {describe(place['location'])}.")
    found.doubts += [
        f"An earlier restore went on with a journal in {where}, which was not read."
        for where in sorted(successors - set(locations))
    ]
    return found


def note_successor(source: Location) -> None:
    """Tell later restores from the same journal that this installation has one of its own.

    They only warn of it: this may be a drill, whose erasures nobody meant.
    """
    if source != own_location():
        with suppress(OSError):  # it may be mounted read-only
            _write(_open(source), _RESTORES)
