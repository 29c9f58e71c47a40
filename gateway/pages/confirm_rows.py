"""What the confirm forms show and read: their rows, each row's fields, and the result of deciding many."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.http import QueryDict
from django.utils.translation import gettext as _

from core import domains
from core.auth.logins import PageRequest
from core.errors import Malformed
from core.models import Confirmation, ConfirmationStatus
from core.models.agents import AgentLabels
from core.pages.views import posted_ids
from core.principal import Actor, Principal
from gateway.confirmations import find_confirmations, of_each_kind
from history import queries as history

ROWS_A_PAGE = 200
_LEAVE_UNTICKED = ("exposed", "has_rival", "obstacle", "own_form", "starts_unticked", "was_left")
# Results live in the login, as ids and our own words. A few are kept, so that each tab can reload its own.
RESULTS, RESULTS_KEPT = "sayso_decided", 4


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
            rows[one.pk] |= context | {"template": kind.row_template}
    return list(rows.values())


def waiting(who: Principal, most: int, **scope: UUID) -> tuple[list[Confirmation], int]:
    """The oldest that wait, and how many do in all."""
    kinds = [rows.filter(**scope).pending(who.now).order_by("pk") for rows in of_each_kind(who)]
    oldest = sorted((one for rows in kinds for one in rows[:most]), key=lambda one: one.pk)
    return oldest[:most], len(oldest) if len(oldest) < most else count_waiting(who, **scope)


def count_waiting(who: Principal, **scope: UUID) -> int:
    return sum(rows.filter(**scope).pending(who.now).count() for rows in of_each_kind(who))


def page_context(request: PageRequest, scope: Mapping[str, UUID]) -> dict[str, Any]:
    shown, total = waiting(request.who, ROWS_A_PAGE, **scope)
    rows, result = describe(request.who, shown), _result(request)
    if result:
        # These were on the page that has just been sent, and the person left them out.
        for row in rows[: ROWS_A_PAGE - sum(result["counts"].values())]:
            row["was_left"] = True
    rows = _with_rivals_together(rows)
    for row in rows:
        row["ticked"] = not any(map(row.get, _LEAVE_UNTICKED))
    return {
        "rows": rows,
        "ticked": sum(row["ticked"] for row in rows),
        "total": total,
        "scope": scope,
        **result,
    }


def _with_rivals_together(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Requests about one thing, of which only one can hold, follow the oldest of them."""
    by_subject: dict[object, list[dict[str, Any]]] = {}
    for row in rows:
        by_subject.setdefault(row.get("subject") or row["confirmation"].pk, []).append(row)
    return [row | {"has_rival": len(rivals) > 1} for rivals in by_subject.values() for row in rivals]


def chosen_ids(request: PageRequest, decision: str) -> list[UUID]:
    """The rows that a decision is about.

    Someone who ticks rows in order to decline them does not mean those that started ticked, perhaps out of
    sight. So where both are sent, a decline leaves the latter waiting.
    """
    ticked = posted_ids(request, "item")
    if len(ticked) > ROWS_A_PAGE:
        raise Malformed(_("Decide at most %d at once.") % ROWS_A_PAGE)
    preset = set(request.POST.get("preset", "").split())
    by_hand = [pk for pk in ticked if str(pk) not in preset]
    return by_hand if decision == "decline" and by_hand else ticked


def fields_of(posted: QueryDict, confirmation: Confirmation, *, alone: bool = False) -> dict[str, Any]:
    """A row's fields are named `ID-name`. On a confirmation's own page the id may be left out."""
    prefix = f"{confirmation.pk}-"
    return {name.removeprefix(prefix): posted[name] for name in posted if alone or name.startswith(prefix)}


def remember_result(request: PageRequest, ticked: Sequence[UUID], refusals: Mapping[UUID, str]) -> str:
    """Gives the value of `?decided=` that shows the result, above whatever is left."""
    token, earlier = secrets.token_hex(4), request.session.get(RESULTS, [])
    result = [token, {str(pk): str(refusals.get(pk, "")) for pk in ticked}]
    request.session[RESULTS] = [*earlier, result][-RESULTS_KEPT:]
    return token


def _result(request: PageRequest) -> dict[str, Any]:
    refusals: dict[str, str] = dict(request.session.get(RESULTS, [])).get(request.GET.get("decided"), {})
    if not refusals:
        return {}
    found = sorted(find_confirmations(request.who, list(map(UUID, refusals))), key=lambda one: one.pk)
    rows: list[dict[str, Any]] = [
        row | {"refusal": refusals[str(row["confirmation"].pk)]} for row in describe(request.who, found)
    ]
    as_asked = ("confirmed", "declined")
    return {
        # What did not go as asked comes first.
        "decided": sorted(rows, key=lambda row: row["status"] in as_asked),
        "counts": {status: sum(row["status"] == status for row in rows) for status in as_asked},
        "undoable": [row["confirmation"].pk for row in rows if row["can_undo"]],
        "unsaved": sum(row["status"] not in as_asked for row in rows),
        "gone": len(refusals) - len(rows),
    }
