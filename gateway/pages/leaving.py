"""Where the confirm form leads after a decision: to its result, to `return_to`, or out of its popup."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import wraps
from typing import Any

from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect

from core.auth.logins import PageRequest
from core.domains import kind_of
from core.handlers import View
from core.models import Confirmation, ConfirmationStatus
from core.pages.way_back import WayBack

# A `return_to` that has this parameter gets the outcomes in it.
_OUTCOMES_PARAMETER = re.compile(r"(?<=[?&]sayso_decided=)[^&#]*")


def _way_back(request: PageRequest, items: Sequence[dict[str, Any]] = ()) -> WayBack:
    way_back = WayBack.of(request.person.tenant, request.get_full_path())
    outcomes = "_".join(f"{one['id']}.{one['status']}{'.corrected' * ('corrected' in one)}" for one in items)
    return replace(way_back, return_to=_OUTCOMES_PARAMETER.sub(outcomes, way_back.return_to, count=1))


def _items(request: PageRequest, confirmations: Sequence[Confirmation]) -> list[dict[str, Any]]:
    """The application learns ids and outcomes, and none of the person's words."""
    return [
        {"id": one.pk, "kind": one.kind, "status": status}
        | ({"corrected": True} if kind_of(one).was_corrected(one) else {})
        for one in confirmations
        if (status := one.status_at(request.who.now)) is not ConfirmationStatus.PENDING
    ]


def leads_back(view: View) -> View:
    @wraps(view)
    def with_headers(request: PageRequest, **arguments: Any) -> HttpResponseBase:
        way_back = _way_back(request)
        return way_back.keep_opener(way_back.allow_return(view(request, **arguments)))

    return with_headers


def after_deciding(
    request: PageRequest, *, is_done: bool, settled: Sequence[Confirmation] = (), **more: str
) -> HttpResponse:
    """Unless all went as asked, the person stays to read why."""
    way_back = _way_back(request, _items(request, settled))
    if is_done and way_back.return_to and not way_back.opener:
        return way_back.redirect()
    query = request.GET.copy()
    query.pop("done", None)
    for name, value in (more | ({"done": "1"} if is_done and way_back.opener else {})).items():
        query.setlist(name, [value] if value else [])
    return HttpResponseRedirect(f"{request.path}?{query.urlencode()}".removesuffix("?"))


def page_context(request: PageRequest, confirmations: Sequence[Confirmation]) -> dict[str, Any]:
    items = _items(request, confirmations)
    way_back = _way_back(request, items)
    report = {
        "origin": way_back.opener,
        "message": {"type": "sayso.decided", "items": items},
        "leave": "done" in request.GET,
        "return_to": way_back.return_to,
    }
    return {"way_back": way_back, "report": report if way_back.opener else None}
