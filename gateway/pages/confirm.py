"""The confirm forms. Only their POST commits anything that a person has to confirm."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core.actions import confirmations
from core.auth.logins import PageRequest
from core.database.tenancy import in_tenant
from core.domains import kind_of
from core.errors import Forbidden, NotFound, Problem
from core.handlers import own_transactions
from core.models import Confirmation, ConfirmationStatus
from core.pages import visitors
from core.pages.refusals import in_words
from core.pages.views import page, refusals_shown
from core.pages.way_back import WayBack
from core.principal import Principal
from gateway.confirmations import find_confirmations, of_each_kind
from gateway.pages import confirm_choices, confirm_list, confirm_results, confirm_rows, leaving
from gateway.pages.confirm_choices import OUTCOMES
from gateway.pages.leaving import leads_back
from gateway.pages.signing_in import wanted_path
from history import commit as history_commit
from intentions import commit as intentions_commit
from materials import commit as materials_commit
from memories import commit as memories_commit
from preferences import commit as preferences_commit

# Listed here and not in the domains' declarations, so that the import contract can hold them to this view.
COMMITS: dict[str, Callable[[Principal, Any, Mapping[str, Any]], None]] = {
    "proposal": preferences_commit.confirm,
    "candidate": materials_commit.confirm,
    "memory": memories_commit.confirm,
    "intention": intentions_commit.confirm,
    "history": history_commit.confirm,
}
UNDO = "undo"


@own_transactions
@page("GET", "POST")
@leads_back
def confirm(request: PageRequest, confirmation_id: UUID) -> HttpResponse:
    """One confirmation, or one batch of them."""
    who = request.who
    with in_tenant(who.tenant_id):
        for confirmation in find_confirmations(who, [confirmation_id]):
            return _one(request, confirmation)
        if not any(rows.filter(batch_id=confirmation_id).exists() for rows in of_each_kind(who)):
            raise Http404
    return _many(request, batch_id=confirmation_id)


@own_transactions
@page("GET", "POST")
@leads_back
def confirm_all(request: PageRequest) -> HttpResponse:
    """All that waits, or with `?session=` what one conversation proposed."""
    if "session" not in request.GET:
        return _many(request)
    try:
        session_id = UUID(request.GET["session"])
    except ValueError:
        raise Http404 from None
    return _many(request, session_id=session_id)


@require_safe
def enter(request: HttpRequest) -> HttpResponse:
    """Lead from the card to a form by the host's login, since the browser may still hold someone else's."""
    path = wanted_path(request)
    tenant = visitors.tenant_for(request, path)
    onward = HttpResponseRedirect(visitors.host_login_url(tenant, path) or path)
    return WayBack.of(tenant, path).keep_opener(onward)


def _one(request: PageRequest, confirmation: Confirmation) -> HttpResponse:
    who = request.who
    if request.method != "POST":
        (row,) = confirm_rows.describe(who, [confirmation])
        context = {**row, "row": row, **leaving.page_context(request, [confirmation])}
        return render(request, kind_of(confirmation).template, context)
    if request.POST.get("decision") == UNDO:
        _undo(request, [confirmation])
        return leaving.after_deciding(request, is_done=False)
    decision = confirm_choices.decision(request)
    if _decided_otherwise(confirmation, decision):
        messages.warning(request, _("This had been decided already, so that changed nothing."))
    with refusals_shown(request):
        fields = confirm_choices.fields_of(request.POST, confirmation, alone=True)
        _decide(who, confirmation, decision, fields)
        decided = list(find_confirmations(who, [confirmation.pk]))
        is_done = _went_as_asked(decided, {confirmation.pk: decision})
        return leaving.after_deciding(request, is_done=is_done, settled=decided)
    return leaving.after_deciding(request, is_done=False)


def _many(request: PageRequest, **scope: UUID) -> HttpResponse:
    if request.method == "POST" and request.POST.get("decision") != UNDO:
        return _decide_many(request, scope)
    with in_tenant(request.who.tenant_id):
        if request.method != "POST":
            return render(request, "gateway/confirm_many.html", _list_context(request, scope))
        declined = confirm_choices.ids(request, "item")
        _undo(request, find_confirmations(request.who, declined, **scope))
        unticked = confirm_results.remember(request, {}, dict.fromkeys(declined, ""))
        return leaving.after_deciding(request, is_done=False, decided=unticked)


def _list_context(request: PageRequest, scope: Mapping[str, UUID]) -> dict[str, Any]:
    blocks = confirm_list.page(request.who, confirm_results.marks(request), **scope)
    rows = [row for block in blocks for row in block.rows]
    waiting, result = confirm_list.count_waiting(request.who, **scope), confirm_results.page_context(request)
    at_first = max(waiting.fresh, _fresh_at_first(request))
    return {
        "blocks": blocks,
        "rows": rows,
        "ticked": sum(row["ticked"] for row in rows),
        "waiting": waiting,
        "progress": {"passed": at_first - waiting.fresh, "of": at_first},
        **result,
        **leaving.page_context(request, [row["confirmation"] for row in result.get("decided", [])]),
    }


def _fresh_at_first(request: PageRequest) -> int:
    """How many there were to go through when the person began. It travels in the address."""
    return int(given) if re.fullmatch("[0-9]{1,6}", given := request.GET.get("of", "")) else 0


def _decide_many(request: PageRequest, scope: Mapping[str, UUID]) -> HttpResponse:
    who, (decisions, left, marks) = request.who, confirm_choices.of_list(request)
    with in_tenant(who.tenant_id):
        before = confirm_list.count_waiting(who, **scope)
        found = list(find_confirmations(who, decisions, **scope))
    if not (decisions or left):
        messages.warning(request, _("Nothing was ticked, so nothing was decided."))
    refusals = dict.fromkeys(decisions, "") | {
        one.pk: _decide_row(request, one, decisions[one.pk]) for one in found
    }
    with in_tenant(who.tenant_id):
        for rows in of_each_kind(who) if left else ():
            confirmations.postpone(who, rows.filter(pk__in=left, **scope))
        after = confirm_list.count_waiting(who, **scope)
        settled = list(find_confirmations(who, decisions, **scope))
        for one in settled:
            refusals[one.pk] = _decided_otherwise(one, decisions[one.pk]) or refusals[one.pk]
        all_were_seen = after.fresh == 0 and (before.fresh > 0 or after.total <= len(left))
        # A form that does not say what it showed has shown all, if that fits a page.
        if "shown" not in request.POST:
            all_were_seen = before.total <= confirm_list.ROWS_A_PAGE
        return leaving.after_deciding(
            request,
            is_done=bool(decisions or left)
            and all_were_seen
            and _went_as_asked(settled, decisions)
            and not any(refusals.values()),
            settled=settled,
            decided=confirm_results.remember(request, refusals, marks),
            of=str(max(before.fresh, _fresh_at_first(request))),
        )


def _decide_row(request: PageRequest, confirmation: Confirmation, decision: str) -> str:
    """Decide one row of a list. Gives the reason if that is refused.

    Each row commits by itself, because every tenant's feed waits for the oldest running transaction.
    """
    who = request.who
    try:
        with in_tenant(who.tenant_id):
            would_commit = decision == "confirm" and confirmation.status == ConfirmationStatus.PENDING
            if would_commit and kind_of(confirmation).needs_own_form(who, confirmation):
                raise Forbidden(_("This is sensitive, so confirm it on its own page."))
            _decide(who, confirmation, decision, confirm_choices.fields_of(request.POST, confirmation))
    except (NotFound, ObjectDoesNotExist):
        pass  # it has just been deleted, and the result says that it is gone
    except Problem as problem:
        return in_words(problem)
    return ""


def _undo(request: PageRequest, declined: Iterable[Confirmation]) -> None:
    for confirmation in declined:
        with refusals_shown(request):
            confirmations.undo_decline(request.who, confirmation)


def _decided_otherwise(confirmation: Confirmation, decision: str) -> str:
    """Says so if another tab's answer stands, since Decline would otherwise be met by a bare "Confirmed"."""
    if confirmation.status == OUTCOMES[decision]:
        return ""
    if confirmation.status == ConfirmationStatus.CONFIRMED:
        return _("You had already confirmed this, and it stays confirmed.")
    if confirmation.status == ConfirmationStatus.DECLINED:
        return _("You had already declined this, and it stays declined.")
    return ""


def _went_as_asked(settled: Sequence[Confirmation], decisions: Mapping[UUID, str]) -> bool:
    asked = {pk: OUTCOMES[decision] for pk, decision in decisions.items()}
    return asked == {one.pk: one.status for one in settled}


def _decide(who: Principal, confirmation: Confirmation, decision: str, fields: Mapping[str, Any]) -> None:
    if decision == "decline":
        confirmations.decline(who, confirmation)
    elif decision == "dismiss":
        confirmations.dismiss(who, confirmation)
    else:
        COMMITS[confirmation.kind](who, confirmation, fields)
