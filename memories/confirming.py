"""How a memory's proposal appears on the confirm forms, in rounds and in the API."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from core.actions import notes
from core.database import prepared
from core.database.batches import Statement
from core.domains import ConfirmationKind, Note, Origin, Particulars, Pending
from core.models import ConfirmationQuerySet, ConfirmationStatus
from core.models.confirmations import confirm_url
from core.principal import Actor, Principal
from memories import queries, resemblances
from memories.models import Action, Memory, MemoryProposal


class Staleness(models.TextChoices):
    GONE = "gone", _("The memory that this was about is gone.")
    CHANGED = "changed", _("The memory that this was about has changed since.")
    ENDED = "ended", _("Its end date has passed.")


def obstacle_to(who: Principal, proposal: MemoryProposal, target: Memory | None) -> Staleness | None:
    if proposal.target_id and target is None:
        return Staleness.GONE
    if target and target.revision != proposal.target_revision:
        return Staleness.CHANGED
    return Staleness.ENDED if proposal.valid_until and proposal.valid_until <= who.now else None


def _pending(pk: UUID, expires_at: datetime, action: str, text: str, target_id: UUID | None) -> Pending:
    return Pending(
        id=pk,
        kind="memory",
        confirm_url=confirm_url(pk),
        expires_at=expires_at,
        action=action,
        text=text,
        memory=target_id,
    )


@prepared.rows(_pending)
def _pending_in_session(agent: Principal) -> QuerySet[Any, Any]:
    """The host's too, if it named this session."""
    waiting = MemoryProposal.objects.visible_to(agent).pending(agent.now).filter(withheld=False)
    return waiting.order_by("-pk").values_list("pk", "expires_at", "action", "text", "target_id")


def messages_like(who: Principal, proposal: MemoryProposal, target: Memory | None) -> list[Note]:
    """The person's own words would bring a forgotten fact back, so they are offered to go with it."""
    if proposal.action != Action.FORGET or target is None or proposal.status != ConfirmationStatus.PENDING:
        return []
    return notes.find(who, Origin(proposal.owner_id, like=target.text))


class MemoryKind(ConfirmationKind[MemoryProposal]):
    model = MemoryProposal
    template = "memories/confirm.html"
    row_template = "memories/confirm_row.html"
    tools = ("memory.search", "memory.propose")

    def visible_to(self, who: Principal) -> ConfirmationQuerySet[MemoryProposal]:
        return queries.proposals_with_words(who).select_related("owner")

    def particulars(self, confirmation: MemoryProposal) -> Particulars:
        words, target_words = vars(confirmation)["words"], vars(confirmation)["target_words"]
        return {
            "title": words or target_words or "",
            "key": None,
            "action": confirmation.action,
            "material": None,
            "old_value": target_words,
            "new_value": words or None,
        }

    def row_contexts(self, who: Principal, confirmations: Sequence[MemoryProposal]) -> list[dict[str, Any]]:
        target_ids = [one.target_id for one in confirmations if one.target_id]
        targets = Memory.objects.visible_to(who).without_search_data().in_bulk(target_ids)
        contexts = [self._context(who, one, targets.get(one.target_id)) for one in confirmations]
        alike = resemblances.among(who, confirmations)
        for one, context in zip(confirmations, contexts, strict=True):
            context["subject"] = alike.subjects.get(one.pk)
            context["like_declined"] = one.pk in alike.like_declined
            context["starts_unticked"] = context["cuts_short"] or context["like_declined"]
        return contexts

    def _context(self, who: Principal, proposal: MemoryProposal, target: Memory | None) -> dict[str, Any]:
        status, obstacle = proposal.status_at(who.now), obstacle_to(who, proposal, target)
        return {
            "target": None if status is ConfirmationStatus.CONFIRMED else target,
            "obstacle": obstacle,
            "goes_with_it": self._goes_with(who, proposal) if status is ConfirmationStatus.PENDING else [],
            "messages_like": messages_like(who, proposal, target),
            "cuts_short": proposal.cuts_short(target),
            "staleness": obstacle if status is ConfirmationStatus.STALE else None,
            "longest": settings.SAYSO_MAX_MEMORY_CHARACTERS,
        }

    def _goes_with(self, who: Principal, proposal: MemoryProposal) -> list[Note]:
        if proposal.action != Action.FORGET or proposal.target_id is None:
            return []
        about = notes.find(who, Origin(proposal.owner_id, memory_ids=[proposal.target_id]))
        return [note for note in about if note.id != proposal.pk]

    def follow_decline(self, who: Principal, confirmation: MemoryProposal) -> None:
        """This also answers the lapsed requests for the same."""
        if confirmation.target_id and confirmation.origin != Actor.PERSON:
            same = MemoryProposal.objects.filter(target_id=confirmation.target_id, action=confirmation.action)
            same.with_status(ConfirmationStatus.EXPIRED, who.now).update(marks_target=False)

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        return _pending_in_session.statement(agent)
