"""What a request's own page, and its row in a list, say about it."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from core import domains
from core.models import Confirmation, ConfirmationStatus
from core.models.agents import AgentLabels
from core.models.confirmations import DISMISSED
from core.principal import Actor, Principal
from history import queries as history


def describe(who: Principal, confirmations: Sequence[Confirmation]) -> list[dict[str, Any]]:
    """A template's context for each, in the given order."""
    assistants = AgentLabels(who)
    names = domains.readings().names_of(who, {pk for one in confirmations for pk in one.read_material_ids})
    said = history.said_in(who, {one.round_id for one in confirmations if one.round_id})
    rows: dict[UUID, dict[str, Any]] = {
        one.pk: {
            "confirmation": one,
            "status": one.status_at(who.now),
            "cancelled": one.status == ConfirmationStatus.DECLINED and one.origin == Actor.PERSON,
            "dismissed": one.cause == DISMISSED,
            "assistant": assistants[one.agent_name],
            "exposed": one.exposed,
            "said": said.get(one.round_id),
            "read": list(map(names.get, one.read_material_ids)),
            "can_undo": one.can_be_reopened(who.now),
        }
        for one in confirmations
    }
    for kind in domains.confirmation_kinds():
        alike = [one for one in confirmations if isinstance(one, kind.model)]
        for one, context in zip(alike, kind.row_contexts(who, alike), strict=True):
            rows[one.pk] |= context | {
                "template": kind.row_template,
                "question": kind.question(one),
                "is_blocked": bool(context.get("obstacle")) and not context.get("is_acceptable"),
            }
    return list(rows.values())
