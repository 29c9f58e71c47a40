"""Memories and their requests, as pages list them before something is deleted."""

from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from core.actions.notes import RequestNotes
from core.domains import Counts, Note, Origin
from core.principal import Principal
from memories.actions import forgetting
from memories.confirming import MemoryKind
from memories.models import Memory, MemoryProposal


class MemoryNotes:
    def find(self, who: Principal, origin: Origin) -> Iterator[Note]:
        fitting = Q(read_material_ids__overlap=list(origin.material_ids)) | Q(
            session_id__in=origin.session_ids
        )
        memories = Memory.objects.visible_to(who).filter(fitting, owner_id=origin.person_id)
        for pk, text in memories.order_by("pk").values_list("pk", "text"):
            yield Note(pk, _("Memory"), text, confirmed=True)

    def withhold(self, who: Principal, note_ids: Collection[UUID]) -> None:
        raise NotImplementedError("Every memory is confirmed.")

    def delete(self, who: Principal, note_ids: Collection[UUID]) -> Counts:
        return forgetting.forget_chosen(who, note_ids).counts


class MemoryProposalNotes(RequestNotes[MemoryProposal]):
    kind = MemoryKind()
    label = _("Request about a memory")
    counted_as = "memory_proposals"

    def fitting(self, origin: Origin) -> Q:
        about = Q(target_id__in=origin.memory_ids) & ~Q(pk__in=forgetting.outliving(origin.memory_ids))
        return (super().fitting(origin) | about) & Q(spent=False)

    def words_of(self, request: MemoryProposal) -> str:
        return self.kind.particulars(request)["title"] or request.reason

    def remove(self, requests: QuerySet[Any]) -> None:
        forgetting.wipe(requests)
