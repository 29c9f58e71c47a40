"""How a proposal appears on the confirm form and in the API."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from core.actions.notes import RequestNotes
from core.database import prepared
from core.database.batches import Statement
from core.domains import ConfirmationKind, Particulars, Pending, Question
from core.models import ConfirmationStatus
from core.models.confirmations import confirm_url
from core.principal import Principal
from preferences import labels, previews
from preferences.actions.proposals import Change
from preferences.key_schemas import Schema
from preferences.models import Action, PreferenceKey, Proposal


def _pending(
    pk: UUID, expires_at: datetime, action: str, title: str, key: str, value: Any, schema: Schema | None
) -> Pending:
    pending = Pending(
        id=pk,
        kind="proposal",
        confirm_url=confirm_url(pk),
        expires_at=expires_at,
        action=action,
        title=title,
        key=key,
        value=value,
    )
    return cast("Pending", pending | labels.for_card(schema or {}, value))


@prepared.rows(_pending)
def _pending_in_session(agent: Principal) -> QuerySet[Any, Any]:
    declared = PreferenceKey.objects.filter(agent_id=OuterRef("agent_id"), key=OuterRef("key"))
    return Proposal.objects.pending_in_session(agent).values_list(
        "pk", "expires_at", "action", "title", "key", "value", Subquery(declared.values("schema")[:1])
    )


def _context(who: Principal, proposal: Proposal, preview: previews.Preview) -> dict[str, Any]:
    """While it waits, what confirming would do now. Afterwards, what was asked for, and what holds now."""
    declared, status = preview.declared, proposal.status_at(who.now)
    context = {
        "preview": preview,
        "subject": (proposal.agent_name, proposal.key),
        "title": declared.label if declared else proposal.title,
        "schema": declared.schema if declared else {},
        "obstacle": preview.obstacle,
        # Such a link may be forwarded.
        "hides_values": who.only_deciding and preview.is_sensitive,
    }
    if status is ConfirmationStatus.PENDING and (declared or proposal.forgets):
        return context | {"before": preview.before, "after": preview.after, "own_form": preview.is_sensitive}
    change = Change(proposal.key, Action(proposal.action), proposal.value)
    after = {"value": proposal.value, "source": "user" if proposal.action == Action.SET else "cleared"}
    return context | {
        "before": {"value": proposal.old_value, "source": proposal.old_source},
        "after": None if proposal.action == Action.RESET else after,
        "overtaken": not proposal.forgets and not (preview.before and change.is_already(preview.before)),
        "cause": proposal.stale_because and previews.Staleness(proposal.stale_because),
    }


class ProposalKind(ConfirmationKind[Proposal]):
    model = Proposal
    template = "preferences/confirm.html"
    row_template = "preferences/confirm_row.html"
    can_be_dismissed = True

    def particulars(self, confirmation: Proposal) -> Particulars:
        return {
            "title": confirmation.title,
            "key": confirmation.key,
            "action": confirmation.action,
            "material": None,
            "old_value": confirmation.old_value,
            "new_value": confirmation.value,
        }

    def question(self, confirmation: Proposal) -> Question:
        return Question.PREFERENCE

    def row_contexts(self, who: Principal, confirmations: Sequence[Proposal]) -> list[dict[str, Any]]:
        both = zip(confirmations, previews.preview_own(who, confirmations), strict=True)
        return [_context(who, proposal, preview) for proposal, preview in both]

    def needs_own_form(self, who: Principal, confirmation: Proposal) -> bool:
        return previews.preview(who, confirmation).is_sensitive

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        return _pending_in_session.statement(agent)


class ProposalNotes(RequestNotes[Proposal]):
    kind = ProposalKind()
    label = _("Proposed preference")
    counted_as = "proposals"

    def words_of(self, request: Proposal) -> str:
        values = request.value if isinstance(request.value, list) else [request.value]
        shown = ", ".join(str(value) for value in values if value is not None)
        return f"{request.title}: {shown}" if shown else request.title
