"""Which language a page is in: the sign-in link's, else the browser's, else English."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import translation

from core.handlers import Handler
from core.languages import shipped_language


def choose_language(get_response: Handler) -> Handler:
    """Django's own middleware would leave the language on the thread, for the next API call to answer in."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_admin = request.path_info.startswith("/admin/")
        language = settings.LANGUAGE_CODE if is_admin else translation.get_language_from_request(request)
        with translation.override(language):
            response = get_response(request)
            response.setdefault("Content-Language", translation.get_language() or language)
        return response

    return middleware


def speak(locale: str) -> None:
    """For the rest of this request. A language that we lack leaves the choice to the browser."""
    if language := shipped_language(locale):
        translation.activate(language)


def remember(response: HttpResponse, locale: str) -> None:
    """Until the next sign-in link. A cookie, so that it outlasts signing in again for a sensitive key."""
    if language := shipped_language(locale):
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            language,
            settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    else:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")
