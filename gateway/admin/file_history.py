"""How a file stood at a past moment. Its row, if any, says how it stands now; the trail says the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from core.admin.panels import link_to_id, link_with_id
from core.models import AuditEntry
from core.principal import Principal
from core.templatetags.untrusted import reveal
from materials.activity import MaterialActivity
from materials.admin.library import readable_name
from materials.models import Material, Publication

GOING = {
    MaterialActivity.EXPIRED.value: "expired",
    MaterialActivity.DELETED.value: "been deleted",
    MaterialActivity.REPLACED.value: "been replaced by a newer version",
}
_PUBLICATIONS = {
    MaterialActivity.OFFERED.value: Publication.IN_REVIEW,
    MaterialActivity.PUBLISHED.value: Publication.PUBLISHED,
    MaterialActivity.REJECTED.value: Publication.REJECTED,
    MaterialActivity.WITHDRAWN.value: Publication.WITHDRAWN,
}
_ACCEPTING = (MaterialActivity.ACCEPTED, MaterialActivity.REMOVED)
_ACTIONS = [*GOING, *_PUBLICATIONS, *_ACCEPTING, MaterialActivity.RECEIVED, MaterialActivity.KEPT]


@dataclass(frozen=True)
class File:
    id: UUID
    row: Material | None
    # Oldest first.
    entries: Sequence[AuditEntry]

    def first(self, *actions: str) -> AuditEntry | None:
        return next((entry for entry in self.entries if entry.action in actions), None)

    @property
    def label(self) -> str:
        """Its name only if the operator may read it."""
        if name := self.row and vars(self.row)["readable_name"]:
            return link_to_id(self.id, reveal(name))
        return link_with_id(self.id, "Private file" if self.row else "Deleted file")

    @property
    def arrived_at(self) -> datetime | None:
        source = self.row or self.first(MaterialActivity.RECEIVED)
        return source.created_at if source else None

    @property
    def owner_id(self) -> UUID | None:
        if self.row:
            return self.row.owner_id
        entry = self.first(MaterialActivity.RECEIVED, *GOING)
        return entry.person_id if entry else None

    @property
    def ends_at(self) -> datetime | None:
        return vars(self.row)["ends_at"] if self.row else None

    def as_received(self, name: str) -> str | None:
        """Its `lifetime`, `session`, `collection` or `replaces_id` on arrival."""
        entry = self.first(MaterialActivity.RECEIVED)
        value = entry.details.get(name) if entry else None
        value = value or (self.row and self.row.serializable_value(name))
        return str(value) if value else None

    def was_kept(self, moment: datetime) -> bool:
        entry = self.first(MaterialActivity.KEPT)
        kept_at = self.row.kept_at if self.row else entry.created_at if entry else None
        return kept_at is not None and kept_at <= moment

    def was_accepted(self, person_id: UUID, moment: datetime) -> bool:
        theirs = [one for one in self.entries if one.action in _ACCEPTING and one.person_id == person_id]
        before = [one.action for one in theirs if one.created_at <= moment]
        return before[-1:] == [MaterialActivity.ACCEPTED]

    def was_published_by(self, moment: datetime) -> bool:
        entry = self.first(MaterialActivity.PUBLISHED)
        return entry is not None and entry.created_at <= moment

    def publication_at(self, moment: datetime) -> Publication:
        changes = [entry for entry in self.entries if entry.action in _PUBLICATIONS]
        before = [_PUBLICATIONS[entry.action] for entry in changes if entry.created_at <= moment]
        if self.row and len(before) == len(changes):
            return Publication(self.row.publication)
        return before[-1] if before else Publication.NONE


def fetch(who: Principal, material_ids: Collection[UUID]) -> dict[UUID, File]:
    """Also what has expired or is gone. Only ids and states are taken from a row that is not readable."""
    of_tenant = Material.objects.filter(tenant_id=who.tenant_id).with_details()
    rows = of_tenant.annotate(readable_name=readable_name(who)).in_bulk(material_ids)
    entries = defaultdict(list)
    trail = AuditEntry.objects.visible_to(who).filter(target_kind="material", action__in=_ACTIONS)
    for entry in trail.filter(target_id__in=list(map(str, material_ids))).order_by("pk"):
        entries[entry.target_id].append(entry)
    return {pk: File(pk, rows.get(pk), entries[str(pk)]) for pk in material_ids}
