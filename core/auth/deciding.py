"""What an `only_deciding` link leaves in a browser: the right to use one confirm page, for a while.

It is no login. Django sees an anonymous visitor, and only a request for that very path gets a person. So
every other page is closed to it without knowing of it.
"""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.utils import timezone

from core.auth import credentials, logins
from core.models import SignInLink
from core.principal import Actor, Principal, SignInMethod

# In the browser's session: the id of a link, by the path that it opens.
LINKS = "sayso_deciding"


def start(request: HttpRequest, link: SignInLink) -> None:
    """Let this browser use the link's page. The owner's own login stays, and anyone else's ends."""
    if logins.current_person(request) == link.owner:
        return
    if request.user.is_authenticated:
        auth.logout(request)
    request.session.cycle_key()
    request.session[LINKS] = request.session.get(LINKS, {}) | {link.page: str(link.pk)}
    logins.record_sign_in(link.owner, SignInMethod.LINK)


def link_for(request: HttpRequest, path: str) -> SignInLink | None:
    """The link that this browser has lately used for this path, if any."""
    if (link_id := request.session.get(LINKS, {}).get(path)) is None:
        return None
    since = timezone.now() - timedelta(seconds=settings.SAYSO_DECIDING_SECONDS)
    links = credentials.sign_in_links_in_force().select_related("owner__tenant").defer("request_ids")
    return links.filter(pk=link_id, used_at__gt=since).first()


def principal_of(link: SignInLink) -> Principal:
    return Principal(
        Actor.PERSON,
        link.tenant_id,
        person_id=link.owner_id,
        credential_id=link.pk,
        signed_in_by=SignInMethod.LINK,
        signed_in_at=link.used_at,
        only_deciding=True,
    )
