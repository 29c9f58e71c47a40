"""The audit trail. An entry is written in the transaction of its action, and holds ids, never text."""

from typing import Any
from uuid import UUID

from django.db import models
from pydantic_core import to_jsonable_python

from core.database import statements
from core.models import StoredEntry
from core.models.records import Activity
from core.monitoring import log_context
from core.principal import Actor, Principal


def record(
    who: Principal, action: Activity, target: models.Model, *, person_id: UUID | None = None, **details: Any
) -> None:
    """Note that `who` did `action` to `target`. The entry appears in the activity of the target's owner."""
    if batch_id := getattr(target, "batch_id", None):
        details["batch"] = batch_id
    statements.insert(
        entry(
            who,
            action,
            getattr(target, "audit_kind", target._meta.model_name or ""),
            getattr(target, "audit_id", target.pk),
            person_id=person_id or getattr(target, "owner_id", None),
            **details,
        )
    )


def entry(
    who: Principal, action: Activity, kind: str, target_id: object, *, person_id: UUID | None, **details: Any
) -> StoredEntry:
    """An unsaved entry, for actions that have only an id or that write many at once."""
    return StoredEntry(
        tenant_id=who.tenant_id,
        created_at=who.now,
        action=action.value,
        person_id=person_id,
        round_id=who.round_id,
        target_kind=kind,
        target_id=str(target_id),
        **attribution(who, **details),
    )


def attribution(who: Principal, **details: Any) -> dict[str, Any]:
    """The fields that say who acted and in which request, for an entry or for a round, which is its own."""
    if who.kind is Actor.PERSONAL_KEY:
        details["through"] = who.credential_id
    elif who.mixes_chats:
        details["session"] = who.session_id  # which leads to the application that acted
    return {
        "actor": who.kind,
        "actor_id": who.agent_id if who.kind is Actor.AGENT else who.person_id or who.credential_id,
        "request_id": log_context.current().request_id or "",
        "details": to_jsonable_python(details),
    }
