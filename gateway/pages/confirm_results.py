"""What came of sending a list, for the page that follows.

Results live in the login, as ids and our own words. A few are kept, so that each tab can reload its own.
"""

import secrets
from collections import Counter
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from core.auth.logins import PageRequest
from core.models import ConfirmationStatus
from gateway.confirmations import find_confirmations
from gateway.pages import confirm_rows

RESULTS, RESULTS_KEPT = "sayso_results", 4


def remember(request: PageRequest, refusals: Mapping[UUID, str], marks: Mapping[UUID, str]) -> str:
    """Gives the value of `?decided=` that shows it. `refusals` has each row that was sent, mostly with ""."""
    token, earlier = secrets.token_hex(4), request.session.get(RESULTS, [])
    result = {
        "refusals": {str(pk): str(words) for pk, words in refusals.items()},
        "marks": {str(pk): mark for pk, mark in marks.items()},
    }
    request.session[RESULTS] = [*earlier, [token, result]][-RESULTS_KEPT:]
    return token


def _recalled(request: PageRequest, part: str) -> dict[str, str]:
    result = dict(request.session.get(RESULTS, [])).get(request.GET.get("decided"))
    return result[part] if result else {}


def marks(request: PageRequest) -> dict[str, str]:
    return _recalled(request, "marks")


def page_context(request: PageRequest) -> dict[str, Any]:
    """Outcomes are read from the requests themselves, so they are true whichever tab reached them."""
    if not (refusals := _recalled(request, "refusals")):
        return {}
    found = sorted(find_confirmations(request.who, list(map(UUID, refusals))), key=lambda one: one.pk)
    rows = confirm_rows.describe(request.who, found)
    for row in rows:
        row["refusal"] = refusals[str(row["confirmation"].pk)]
        row["outcome"] = _outcome(row)
    return {
        "decided": sorted(rows, key=lambda row: row["outcome"] != "unsaved"),
        "counts": dict(Counter(row["outcome"] for row in rows)),
        "undoable": [row["confirmation"].pk for row in rows if row["can_undo"]],
        "gone": len(refusals) - len(rows),
    }


def _outcome(row: Mapping[str, Any]) -> str:
    if row["dismissed"]:
        return "dismissed"
    is_answered = row["status"] in (ConfirmationStatus.CONFIRMED, ConfirmationStatus.DECLINED)
    return str(row["status"].value) if is_answered and not row["refusal"] else "unsaved"
