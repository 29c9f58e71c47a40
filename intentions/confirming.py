"""How an unconfirmed intention appears on the confirm form, in rounds and in the API."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from core.database import prepared
from core.database.batches import Statement
from core.domains import ConfirmationKind, Particulars, Pending, Question
from core.models import ConfirmationQuerySet
from core.models.confirmations import confirm_url
from core.principal import Principal
from intentions import queries
from intentions.actions import lifecycle
from intentions.models import UNRESOLVED, Intention, IntentionRequest, IntentionStatus, Pause


def _its_intention(who: Principal) -> QuerySet[Intention]:
    return Intention.objects.visible_to(who).filter(agent_id=OuterRef("agent_id"), pk=OuterRef("pk"))


def _pending(pk: UUID, expires_at: datetime, text: str) -> Pending:
    return Pending(
        id=pk, kind="intention", confirm_url=confirm_url(pk), expires_at=expires_at, action="add", text=text
    )


@prepared.rows(_pending)
def _pending_in_session(agent: Principal) -> QuerySet[Any, Any]:
    paused = Exists(Pause.objects.filter(owner_id=agent.required_person_id))
    waiting = IntentionRequest.objects.pending_in_session(agent).filter(~paused)
    with_words = waiting.annotate(words=Subquery(_its_intention(agent).values("content")))
    return with_words.filter(words__isnull=False).values_list("pk", "expires_at", "words")


class IntentionKind(ConfirmationKind[IntentionRequest]):
    model = IntentionRequest
    template = "intentions/confirm.html"
    row_template = "intentions/confirm_row.html"
    tools = ("intention.list",)

    def visible_to(self, who: Principal) -> ConfirmationQuerySet[IntentionRequest]:
        words = Subquery(_its_intention(who).values("content"))
        return cast("ConfirmationQuerySet[IntentionRequest]", super().visible_to(who).annotate(words=words))

    def particulars(self, confirmation: IntentionRequest) -> Particulars:
        words = vars(confirmation)["words"]
        return {
            "title": words or "",
            "key": None,
            "action": "add",
            "material": None,
            "old_value": None,
            "new_value": words,
        }

    def question(self, confirmation: IntentionRequest) -> Question:
        return Question.FOLLOW_UP

    def row_contexts(self, who: Principal, confirmations: Sequence[IntentionRequest]) -> list[dict[str, Any]]:
        theirs = queries.intentions_of(who, who.required_person_id)
        found = {
            one.pk: one for one in queries.fetch(theirs.filter(pk__in=[one.pk for one in confirmations]))
        }
        return [{"intention": found.get(one.pk)} for one in confirmations]

    def follow_decline(self, who: Principal, confirmation: IntentionRequest) -> None:
        theirs = queries.intentions_of(who, confirmation.owner_id)
        if theirs.filter(pk=confirmation.pk, present_status__in=UNRESOLVED).exists():
            lifecycle.mark(who, confirmation.owner_id, confirmation.pk, IntentionStatus.DROPPED)

    def follow_undo(self, who: Principal, confirmation: IntentionRequest) -> None:
        lifecycle.revive(who, confirmation.pk)

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        return _pending_in_session.statement(agent)
