"""Where the confirm form leads after a decision: to its result, to `return_to`, or out of its popup."""

from collections.abc import Mapping, Sequence
from functools import wraps
from typing import Any

from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect

from core.auth.logins import PageRequest
from core.handlers import View
from core.models import ConfirmationStatus
from core.pages.way_back import WayBack


def _way_back(request: PageRequest) -> WayBack:
    return WayBack.of(request.person.tenant, request.get_full_path())


def leads_back(view: View) -> View:
    @wraps(view)
    def with_headers(request: PageRequest, **arguments: Any) -> HttpResponseBase:
        way_back = _way_back(request)
        return way_back.keep_opener(way_back.allow_return(view(request, **arguments)))

    return with_headers


def after_deciding(request: PageRequest, *, is_done: bool, **more: str) -> HttpResponse:
    """Unless all went as asked, the person stays to read why."""
    way_back = _way_back(request)
    if is_done and way_back.return_to and not way_back.opener:
        return way_back.redirect()
    query = request.GET.copy()
    query.pop("done", None)
    for name, value in (more | ({"done": "1"} if is_done and way_back.opener else {})).items():
        query.setlist(name, [value] if value else [])
    return HttpResponseRedirect(f"{request.path}?{query.urlencode()}".removesuffix("?"))


def page_context(request: PageRequest, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The opener learns ids and outcomes, and none of the person's words."""
    way_back = _way_back(request)
    items = [
        {"id": row["confirmation"].pk, "kind": row["confirmation"].kind, "status": row["status"]}
        for row in rows
        if row["status"] is not ConfirmationStatus.PENDING
    ]
    report = {
        "origin": way_back.opener,
        "message": {"type": "sayso.decided", "items": items},
        "leave": bool(items) and "done" in request.GET,
        "return_to": way_back.return_to,
    }
    return {"way_back": way_back, "report": report if way_back.opener else None}
