"""Reading what the person chose on a confirm form."""

from typing import Any, NamedTuple
from uuid import UUID

from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from core.errors import Malformed
from core.models import Confirmation, ConfirmationStatus
from core.pages.views import posted_ids

MOST_AT_ONCE = 200
# Each decision, with the status that it leads to if all goes as asked.
OUTCOMES = {
    "confirm": ConfirmationStatus.CONFIRMED,
    "decline": ConfirmationStatus.DECLINED,
    "dismiss": ConfirmationStatus.STALE,
}


class Choices(NamedTuple):
    decisions: dict[UUID, str]
    # On the page, and left for later.
    left: list[UUID]
    # How the other rows stood, if the person sent only one.
    marks: dict[UUID, str]


def decision(request: HttpRequest) -> str:
    chosen = request.POST.get("decision", "")
    if chosen not in OUTCOMES:
        raise Malformed(_("Choose either Confirm or Decline."))
    return chosen


def of_list(request: HttpRequest) -> Choices:
    """Ticked rows get the button's decision. Crossed rows are declined, or dismissed if shown as outdated."""
    shown, outdated = ids(request, "shown"), ids(request, "outdated")
    crossed = shown if "decline_all" in request.POST else ids(request, "decline")
    refused = {pk: "dismiss" if pk in outdated else "decline" for pk in crossed}
    if "decline_all" in request.POST:
        return Choices(refused, [], {})
    only = ids(request, "only")
    chosen = dict.fromkeys(ids(request, "item"), "confirm" if only else decision(request)) | refused
    if only:
        return Choices({only[0]: "confirm"}, [], {pk: chosen.get(pk, "") for pk in shown})
    return Choices(chosen, [pk for pk in shown if pk not in chosen], {})


def ids(request: HttpRequest, name: str) -> list[UUID]:
    posted = posted_ids(request, name)
    if len(posted) > MOST_AT_ONCE:
        raise Malformed(_("Decide at most %d at once.") % MOST_AT_ONCE)
    return posted


def fields_of(posted: QueryDict, confirmation: Confirmation, *, alone: bool = False) -> dict[str, Any]:
    """A row's fields are named `ID-name`. On a confirmation's own page the id may be left out."""
    prefix = f"{confirmation.pk}-"
    return {name.removeprefix(prefix): posted[name] for name in posted if alone or name.startswith(prefix)}
