"""How a memory's proposal appears on the confirm forms, in rounds and in the API."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.lookups import LessThanOrEqual
from django.utils.translation import gettext as _
from pgvector.django import MaxInnerProduct

from core.actions import notes
from core.database import prepared
from core.database.batches import Statement
from core.domains import ConfirmationKind, Note, Origin, Particulars, Pending, Question
from core.models import ConfirmationQuerySet, ConfirmationStatus
from core.models.confirmations import confirm_url
from core.principal import Actor, Principal
from memories import essentials, previews, queries, resemblances, wording
from memories.models import Action, Audience, Cause, Memory, MemoryProposal
from search import thresholds
from search.embeddings import get_embedder


def _pending(
    pk: UUID, expires_at: datetime, action: str, text: str, target_id: UUID | None, old_text: str | None
) -> Pending:
    pending = Pending(
        id=pk,
        kind="memory",
        confirm_url=confirm_url(pk),
        expires_at=expires_at,
        action=action,
        text=text,
        memory=target_id if old_text else None,
    )
    if old_text:
        pending["old_text"] = old_text
    return pending


@prepared.rows(_pending)
def _pending_in_session(agent: Principal) -> QuerySet[Any, Any]:
    """The host's too, if it named this session."""
    waiting = MemoryProposal.objects.visible_to(agent).pending(agent.now).filter(withheld=False)
    old_text = Subquery(Memory.objects.visible_to(agent).filter(pk=OuterRef("target_id")).values("text"))
    return waiting.order_by("-pk").values_list("pk", "expires_at", "action", "text", "target_id", old_text)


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
    can_be_dismissed = True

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

    def question(self, confirmation: MemoryProposal) -> Question:
        if confirmation.action == Action.FORGET:
            return Question.FORGET
        return Question.CHANGE if vars(confirmation)["target_words"] else Question.REMEMBER

    def priorities(self) -> list[Any]:
        """Changes, then what chats proposed. Of an import, pins and the essentials, such as an allergy."""
        first: list[Any] = [Q(target_id__isnull=False), Q(batch_id=None), Q(pinned=True)]
        for direction, threshold in zip(
            essentials.directions(), (thresholds.SAFETY, thresholds.IDENTITY), strict=False
        ):
            least = threshold + direction.offset
            # pgvector negates the product.
            is_of_kind = LessThanOrEqual(MaxInnerProduct("embedding", direction.vector), -least)
            first.append(Case(When(embedding_model=get_embedder().model, then=is_of_kind), default=False))
        return [Case(*(When(condition, then=rank) for rank, condition in enumerate(first)))]

    def was_corrected(self, confirmation: MemoryProposal) -> bool:
        words = vars(confirmation)["words"]
        is_saved = confirmation.status == ConfirmationStatus.CONFIRMED and bool(words)
        return is_saved and wording.digest(words) != confirmation.digest

    def row_contexts(self, who: Principal, confirmations: Sequence[MemoryProposal]) -> list[dict[str, Any]]:
        target_ids = [one.target_id for one in confirmations if one.target_id]
        targets = Memory.objects.visible_to(who).without_search_data().in_bulk(target_ids)
        contexts = [self._context(who, one, targets.get(one.target_id)) for one in confirmations]
        alike = resemblances.among(who, confirmations)
        for one, context in zip(confirmations, contexts, strict=True):
            context["subject"] = alike.subjects.get(one.pk)
            context["like_declined"] = one.pk in alike.like_declined
            context["starts_unticked"] = context.get("cuts_short") or context["like_declined"]
        return contexts

    def _context(self, who: Principal, proposal: MemoryProposal, target: Memory | None) -> dict[str, Any]:
        status = proposal.status_at(who.now)
        if status is not ConfirmationStatus.PENDING:
            return {
                "target": None if status is ConfirmationStatus.CONFIRMED else target,
                "cause": Cause(proposal.cause) if proposal.cause in Cause.values else None,
            }
        previews.catch_up(proposal, target)
        has_same_words = target is not None and target.text == proposal.text
        present = previews.preview(who, proposal, target)
        reach = (proposal.audience, proposal.project, proposal.pinned, proposal.valid_until)
        return present._asdict() | {
            "is_editable": proposal.action != Action.FORGET
            and (present.is_acceptable or not present.obstacle),
            "has_unusual_terms": has_same_words or reach != (Audience.AGENT, "", False, None),
            "target": target,
            "has_same_words": has_same_words,
            "changes_pin": target and has_same_words and target.pinned != proposal.pinned,
            "goes_with_it": self._goes_with(who, proposal),
            "messages_like": messages_like(who, proposal, target),
            "cuts_short": proposal.cuts_short(target),
            "longest": settings.SAYSO_MAX_MEMORY_CHARACTERS,
        }

    def _goes_with(self, who: Principal, proposal: MemoryProposal) -> list[Note]:
        if proposal.action != Action.FORGET or proposal.target_id is None:
            return []
        about = notes.find(who, Origin(proposal.owner_id, memory_ids=[proposal.target_id]))
        if who.only_deciding and who.credential_id:  # ids sort by time, and its link shows no later words
            unshown = _("(added after this link was sent)")
            about = [note if note.id < who.credential_id else note._replace(text=unshown) for note in about]
        return [note for note in about if note.id != proposal.pk]

    def follow_decline(self, who: Principal, confirmation: MemoryProposal) -> None:
        """This also answers the lapsed requests for the same."""
        if confirmation.target_id and confirmation.origin != Actor.PERSON:
            same = MemoryProposal.objects.filter(target_id=confirmation.target_id, action=confirmation.action)
            same.with_status(ConfirmationStatus.EXPIRED, who.now).update(marks_target=False)

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        return _pending_in_session.statement(agent)
