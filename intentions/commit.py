"""The only code that releases an intention. The linter lets the confirm view alone import it."""

from collections.abc import Mapping
from typing import Any

from core.actions import confirmations
from core.models import ConfirmationStatus
from core.principal import Principal
from intentions import queries
from intentions.actions import compare_and_swap
from intentions.models import IntentionRequest


def confirm(who: Principal, request: IntentionRequest, form: Mapping[str, Any]) -> None:
    confirmations.require_owner_in_browser(who, request)
    compare_and_swap.lock_intentions(request.owner_id)
    if request.status_at(who.now) is not ConfirmationStatus.PENDING:
        return
    waiting = queries.unresolved(queries.intentions_of(who, request.owner_id)).filter(pk=request.pk)
    intention = next(iter(queries.fetch(waiting.select_for_update(no_key=True, of=["self"]))), None)
    if intention is None:
        confirmations.settle(who, request, ConfirmationStatus.STALE)
    elif confirmations.settle(who, request, ConfirmationStatus.CONFIRMED):
        compare_and_swap.swap(who, intention, unconfirmed_until=None, withheld=False, check_due_at=who.now)
