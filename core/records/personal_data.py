"""What a domain hands to an export, and how it erases. Each domain has a `personal_data` module."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import IO, Any
from uuid import UUID

from core.models import OwnedRow
from core.principal import Principal


@dataclass(frozen=True)
class ExportFile:
    """One file of an export: a JSON list of `records`, or whatever `content` opens."""

    path: str
    records: Iterable[Mapping[str, Any]] | None = None
    content: Callable[[], IO[bytes]] | None = None
    # The export goes when this material does.
    material_id: UUID | None = None


def erase_rows(who: Principal, person_id: UUID, **kinds: type[OwnedRow]) -> dict[str, int]:
    """Delete a person's rows of each kind, and count them under the given names."""
    counts = {}
    for name, model in kinds.items():
        _, deleted = model._default_manager.filter(tenant_id=who.tenant_id, owner_id=person_id).delete()
        counts[name] = deleted.get(model._meta.label, 0)
    return counts
