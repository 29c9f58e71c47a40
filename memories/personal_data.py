from collections.abc import Iterator
from uuid import UUID

from core.principal import Principal
from core.records.personal_data import ExportFile, erase_rows
from memories import queries
from memories.models import Memory, MemoryProposal
from memories.presenting import present_stored


def export(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    memories = Memory.objects.visible_to(who).filter(owner_id=person_id).without_search_data().order_by("pk")
    yield ExportFile("memories.json", records=map(present_stored, queries.with_requested(who, memories)))
    proposals = queries.proposals_with_words(who).filter(owner_id=person_id).order_by("pk")
    asked = (
        "id",
        "agent_name",
        "action",
        "words",
        "project",
        "target_id",
        "reason",
        "origin",
        "session_id",
        "created_at",
    )
    yield ExportFile(
        "memory_proposals.json", records=proposals.values(*asked, "status", "decided_at", "signed_in_by")
    )


def erase(who: Principal, person_id: UUID) -> dict[str, int]:
    return erase_rows(who, person_id, memories=Memory, memory_proposals=MemoryProposal)
