"""Making a link that opens one confirm page, for a channel that has no web login."""

from urllib.parse import parse_qs, urlsplit
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from core.auth import credentials
from core.errors import Invalid
from core.models import Person, SignInLink
from core.principal import Principal
from gateway.confirmations import of_each_kind

_LIST = "/confirm/"


def issue(
    who: Principal, person: Person, next_path: str, *, seconds: int | None, auto: bool, locale: str
) -> tuple[SignInLink, str]:
    """The link holds the ids of what waits on that page now, so nothing that is asked later can join them."""
    if seconds and seconds > (longest := settings.SAYSO_MAX_DECIDING_LINK_SECONDS):
        raise Invalid("expires_in", f"Give at most {longest} seconds (SAYSO_MAX_DECIDING_LINK_SECONDS).")
    if seconds and auto:
        raise Invalid("auto", "A chat app's preview could spend such a link. Leave out auto or expires_in.")
    on_the_page = _requests_at(next_path)
    waiting = [
        pk
        for requests in of_each_kind(who)
        for pk in requests.filter(on_the_page, owner=person).pending(who.now).values_list("pk", flat=True)
    ]
    if not waiting and urlsplit(next_path).path != _LIST:
        raise Invalid("next", "No request of this user waits at that path. It may have been decided.")
    return credentials.issue_sign_in_link(
        who, person, next_path, auto=auto, locale=locale, seconds=seconds, only_requests=waiting
    )


def _requests_at(next_path: str) -> Q:
    try:
        address = urlsplit(next_path)
        if address.path == _LIST:
            sessions = parse_qs(address.query).get("session")
            return Q(session_id=UUID(sessions[-1])) if sessions else Q()
        named = UUID(address.path.removeprefix(_LIST))
        if address.path == f"{_LIST}{named}":
            return Q(pk=named) | Q(batch_id=named)
    except ValueError:
        pass
    raise Invalid("next", "With only_deciding, give /confirm/, /confirm/?session={id} or /confirm/{id}.")
