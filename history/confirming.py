"""How the requests about chat history appear on the confirm form, in rounds and in the API."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery

from core.database import prepared
from core.database.batches import Statement
from core.domains import ConfirmationKind, Particulars, Pending, Question
from core.models.confirmations import confirm_url
from core.principal import Principal
from history.actions import requests, switching
from history.models import Action, HistoryRequest, Message


def as_pending(
    pk: UUID, expires_at: datetime, action: str, message_ids: Sequence[UUID] = (), old_text: str | None = None
) -> Pending:
    pending = Pending(
        id=pk, kind="history", confirm_url=confirm_url(pk), expires_at=expires_at, action=action
    )
    if message_ids:
        pending["messages"] = list(message_ids)
    if old_text:
        pending["old_text"] = old_text
    return pending


@prepared.rows(as_pending)
def _pending_in_session(agent: Principal) -> QuerySet[Any, Any]:
    """What its agent has asked. The question whether to keep history comes from the round's own part."""
    first = Message.objects.visible_to(agent).filter(pk=OuterRef("message_ids__0"))
    return HistoryRequest.objects.pending_in_session(agent).values_list(
        "pk", "expires_at", "action", "message_ids", Subquery(first.values("text"))
    )


class HistoryKind(ConfirmationKind[HistoryRequest]):
    model = HistoryRequest
    template = "history/confirm.html"
    row_template = "history/confirm_row.html"
    in_every_session = Q(action=Action.KEEP)

    def particulars(self, confirmation: HistoryRequest) -> Particulars:
        return {
            "title": "Chat history",
            "key": None,
            "action": confirmation.action,
            "material": None,
            "old_value": confirmation.message_ids or None,
            "new_value": None,
        }

    def question(self, confirmation: HistoryRequest) -> Question:
        return Question.KEEP_HISTORY if confirmation.action == Action.KEEP else Question.DELETE_MESSAGES

    def row_contexts(self, who: Principal, confirmations: Sequence[HistoryRequest]) -> list[dict[str, Any]]:
        ids = [pk for one in confirmations for pk in one.message_ids]
        messages = list(Message.objects.visible_to(who).filter(pk__in=ids).order_by("said_at"))
        for one in confirmations if who.only_deciding else ():
            one.reason = ""  # it is likely to quote the messages, which such a link does not show
        return [
            {
                "starts_unticked": one.action == Action.KEEP or who.only_deciding,
                "messages_in_question": [message for message in messages if message.pk in one.message_ids],
            }
            for one in confirmations
        ]

    def follow_decline(self, who: Principal, confirmation: HistoryRequest) -> None:
        if confirmation.action == Action.KEEP:
            switching.turn_off(who, confirmation.owner_id, confirmation.agent_name)
        else:
            requests.unmark(who, confirmation)

    def follow_undo(self, who: Principal, confirmation: HistoryRequest) -> None:
        if confirmation.action == Action.KEEP:
            switching.take_back_no(who, confirmation.agent_name)
        else:
            requests.mark(confirmation)

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        return _pending_in_session.statement(agent)
