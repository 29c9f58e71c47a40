"""The way on for someone who came to connect an application, and had to go elsewhere to sign in.

A cookie remembers the consent page, since signing in starts a new session. It only ever offers a link.
"""

from urllib.parse import quote, unquote

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from core.auth import credentials
from core.pages.way_back import is_consent

COOKIE = "sayso_connecting"
SECONDS = 15 * 60
# Browsers keep no larger cookie. The consent page itself still goes on once its browser is signed in.
_LONGEST = 4000


def remember(response: HttpResponse, consent_path: str) -> None:
    if len(value := quote(consent_path, safe="/?=&")) <= _LONGEST:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(COOKIE, value, SECONDS, secure=secure, httponly=True, samesite="Lax")


def consent_path(request: HttpRequest) -> str | None:
    path = unquote(request.COOKIES.get(COOKIE, ""))
    return path if is_consent(path) and credentials.is_local_path(path) else None


def offer(request: HttpRequest, response: HttpResponse) -> None:
    """On the page to which a new login leads, unless that is the consent page."""
    if path := consent_path(request):
        response.delete_cookie(COOKIE, samesite="Lax")
        if not is_consent(response["Location"]):
            words = _("You were about to connect an application."), path, _("Continue connecting")
            messages.info(request, format_html('{} <a href="{}">{}</a>', *words))
