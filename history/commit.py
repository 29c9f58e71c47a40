"""What the person's yes to a request about history does. The linter lets the confirm view alone import it."""

from collections.abc import Mapping
from typing import Any

from core.actions import confirmations
from core.models import ConfirmationStatus
from core.principal import Principal
from history.actions import forgetting, switching
from history.actions.locks import lock_history
from history.models import Action, HistoryRequest, Message


def confirm(who: Principal, request: HistoryRequest, form: Mapping[str, Any]) -> None:
    confirmations.require_owner_in_browser(who, request)
    lock_history(request.owner_id)
    request.refresh_from_db()
    if request.status_at(who.now) is not ConfirmationStatus.PENDING:
        return
    if not confirmations.settle(who, request, ConfirmationStatus.CONFIRMED):
        return
    if request.action == Action.KEEP:
        switching.turn_on(who, request.agent_name)
    else:
        # Not through `visible_to`: a link that is only for deciding may delete what it cannot read.
        forgetting.forget(who, Message.objects.filter(owner_id=request.owner_id, pk__in=request.message_ids))
