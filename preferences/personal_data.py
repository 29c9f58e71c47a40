from collections.abc import Iterator
from typing import Any
from uuid import UUID

from core.principal import Principal
from core.records.personal_data import ExportFile, erase_rows
from preferences.models import Preference, Proposal


def export(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    preferences = (
        Preference.objects.visible_to(who).filter(owner_id=person_id).order_by("namespace", "name", "key")
    )
    yield ExportFile("preferences.json", records=map(_describe, preferences))
    proposals = Proposal.objects.visible_to(who).filter(owner_id=person_id).order_by("pk")
    fields = (
        "id",
        "agent_name",
        "key",
        "action",
        "value",
        "old_value",
        "old_source",
        "reason",
        "origin",
        "status",
    )
    yield ExportFile(
        "proposals.json",
        records=proposals.values(*fields, "session_id", "created_at", "decided_at", "signed_in_by"),
    )


def _describe(preference: Preference) -> dict[str, Any]:
    return {
        "kind": preference.audit_kind,
        "id": preference.public_id,
        "agent": f"{preference.namespace}/{preference.name}",
        "key": preference.key,
        "value": preference.value,
        "set_via_session": preference.set_via_session,
        "updated_at": preference.updated_at,
    }


def erase(who: Principal, person_id: UUID) -> dict[str, int]:
    return erase_rows(who, person_id, preferences=Preference, proposals=Proposal)
