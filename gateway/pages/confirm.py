"""The confirm forms. Only their POST commits anything that a person has to confirm."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from core.actions import confirmations
from core.auth.logins import PageRequest
from core.domains import kind_of
from core.errors import Forbidden, Malformed, NotFound, Problem
from core.models import Confirmation, ConfirmationStatus
from core.pages.refusals import in_words
from core.pages.views import page, refusals_shown
from core.principal import Principal
from gateway.confirmations import find_confirmations, of_each_kind
from gateway.pages import confirm_rows, leaving
from gateway.pages.leaving import leads_back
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
OUTCOMES = {"confirm": ConfirmationStatus.CONFIRMED, "decline": ConfirmationStatus.DECLINED}
UNDO = "undo"


@page("GET", "POST")
@leads_back
def confirm(request: PageRequest, confirmation_id: UUID) -> HttpResponse:
    """One confirmation, or one batch of them."""
    who = request.who
    for confirmation in find_confirmations(who, [confirmation_id]):
        return _one(request, confirmation)
    if not any(rows.filter(batch_id=confirmation_id).exists() for rows in of_each_kind(who)):
        raise Http404
    return _many(request, batch_id=confirmation_id)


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


def _one(request: PageRequest, confirmation: Confirmation) -> HttpResponse:
    who = request.who
    if request.method != "POST":
        (row,) = confirm_rows.describe(who, [confirmation])
        context = {**row, "row": row, **leaving.page_context(request, [row])}
        return render(request, kind_of(confirmation).template, context)
    if request.POST.get("decision") == UNDO:
        return _undo(request, [confirmation])
    decision = _decision(request)
    _warn_if_decided_otherwise(request, [confirmation], decision)
    with refusals_shown(request):
        _decide(who, confirmation, decision, confirm_rows.fields_of(request.POST, confirmation, alone=True))
        return leaving.after_deciding(request, is_done=_went_as_asked(confirmation, decision))
    return leaving.after_deciding(request, is_done=False)


def _many(request: PageRequest, **scope: UUID) -> HttpResponse:
    if request.method != "POST":
        context = confirm_rows.page_context(request, scope)
        context |= leaving.page_context(request, context.get("decided", []))
        return render(request, "gateway/confirm_many.html", context)
    who = request.who
    if request.POST.get("decision") == UNDO:
        return _undo(request, find_confirmations(who, confirm_rows.chosen_ids(request, UNDO), **scope))
    decision = _decision(request)
    ticked = confirm_rows.chosen_ids(request, decision)
    if not ticked:
        messages.warning(request, _("Nothing was ticked, so nothing was decided."))
        return leaving.after_deciding(request, is_done=False)
    all_were_shown = confirm_rows.count_waiting(who, **scope) <= confirm_rows.ROWS_A_PAGE
    left_none_ticked = len(ticked) == len(set(request.POST.getlist("item")))
    refusals: dict[UUID, str] = {}
    as_asked = 0
    # Kind by kind, so that two tabs take their locks in the same order.
    found = list(find_confirmations(who, ticked, **scope))
    _warn_if_decided_otherwise(request, found, decision)
    for confirmation in found:
        try:
            with transaction.atomic():
                _decide_among_many(request, confirmation, decision)
            as_asked += _went_as_asked(confirmation, decision)
        except NotFound:
            continue  # it has just been deleted, and the result says that it is gone
        except Problem as problem:
            refusals[confirmation.pk] = in_words(problem)
    return leaving.after_deciding(
        request,
        is_done=all_were_shown and left_none_ticked and as_asked == len(ticked),
        decided=confirm_rows.remember_result(request, ticked, refusals),
    )


def _undo(request: PageRequest, declined: Iterable[Confirmation]) -> HttpResponse:
    for confirmation in declined:
        with refusals_shown(request):
            confirmations.undo_decline(request.who, confirmation)
    return leaving.after_deciding(request, is_done=False, decided="")


def _decide_among_many(request: PageRequest, confirmation: Confirmation, decision: str) -> None:
    who = request.who
    is_pending = confirmation.status_at(who.now) is ConfirmationStatus.PENDING
    if is_pending and decision == "confirm" and kind_of(confirmation).needs_own_form(who, confirmation):
        raise Forbidden(_("This is sensitive, so confirm it on its own page."))
    _decide(who, confirmation, decision, confirm_rows.fields_of(request.POST, confirmation))


def _warn_if_decided_otherwise(request: PageRequest, found: Sequence[Confirmation], decision: str) -> None:
    """As in an old tab, where Decline would otherwise be answered by a bare "Confirmed"."""
    statuses = {confirmation.status for confirmation in found}
    if statuses <= set(OUTCOMES.values()) and statuses - {OUTCOMES[decision]}:
        messages.warning(request, _("This had been decided already, so that changed nothing."))


def _went_as_asked(confirmation: Confirmation, decision: str) -> bool:
    return type(confirmation)._default_manager.filter(pk=confirmation.pk, status=OUTCOMES[decision]).exists()


def _decision(request: PageRequest) -> str:
    decision = request.POST.get("decision", "")
    if decision not in OUTCOMES:
        raise Malformed(_("Choose either Confirm or Decline."))
    return decision


def _decide(who: Principal, confirmation: Confirmation, decision: str, fields: Mapping[str, Any]) -> None:
    if decision == "decline":
        confirmations.decline(who, confirmation)
    else:
        COMMITS[confirmation.kind](who, confirmation, fields)
