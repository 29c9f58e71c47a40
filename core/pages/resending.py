"""A form that is sent twice, by a double click or a reload, has one effect and gives the same answer again.

The answer may hold a new key or a login. It waits in Valkey, encrypted with a key that only the same browser,
sending the same form, can make. While Valkey is away, each sending is handled by itself.
"""

import base64
import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from itertools import chain
from typing import cast

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from redis import RedisError

from core.errors import Conflict
from core.pages import stamps
from core.services import valkey

Handler = Callable[[HttpRequest], HttpResponseBase]

# How long the answer is kept, and how long afterwards the form is still known to have been sent.
ANSWER_SECONDS, SENT_SECONDS = 15 * 60, 7 * 86_400
# A process that dies in mid-request holds the form no longer than this.
RUNNING_SECONDS = 3
WAIT_SECONDS, POLL_SECONDS = 8, 0.05
_RUNNING, _SENT = b"running", b"sent"


def answer_once(get_response: Handler) -> Handler:
    """Middleware. It stands outside the session's, because the cookies are part of the answer."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_cookie = settings.CSRF_COOKIE_NAME in request.COOKIES
        if request.method != "POST" or not has_cookie or stamps.FIELD not in request.POST:
            return get_response(request)
        sending = _Sending(request)
        try:
            is_first = sending.claim()
            earlier = None if is_first else sending.earlier_answer()
        except RedisError:
            return get_response(request)
        if not is_first:
            vars(request)["was_sent_before"] = True
            return earlier or get_response(request)
        with sending.kept_running():
            response = get_response(request)
        with suppress(RedisError):
            sending.finish(response)
        return response

    return middleware


def refuse_if_sent_before(request: HttpRequest) -> None:
    """For a form whose answer is not ready, no longer kept, or was given to another login."""
    if vars(request).get("was_sent_before"):
        raise Conflict(_("This form has been sent already, so it was not carried out again."))


class _Sending:
    def __init__(self, request: HttpRequest) -> None:
        uploads = chain.from_iterable(files for _field, files in request.FILES.lists())
        files = [(str(file), getattr(file, "sha256", "")) for file in uploads]
        files += [(name, "refused") for name, _problem in vars(request).get("skipped_uploads", ())]
        form = [request.COOKIES[settings.CSRF_COOKIE_NAME], request.path, sorted(request.POST.lists()), files]
        digest = salted_hmac(__name__, json.dumps(form), algorithm="sha512").digest()
        self.state_key = f"sayso:form:{digest[:16].hex()}"
        self.answer_key = f"{self.state_key}:answer"
        self.cipher = Fernet(base64.urlsafe_b64encode(digest[32:]))
        self.login = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        self.store = valkey.client()

    def claim(self) -> bool:
        """True if this sending is the one to handle. It waits for another that is under way."""
        deadline = time.monotonic() + WAIT_SECONDS
        while state := self.store.set(self.state_key, _RUNNING, nx=True, get=True, ex=RUNNING_SECONDS):
            if state == _SENT or time.monotonic() > deadline:
                return False
            time.sleep(POLL_SECONDS)
        return True

    @contextmanager
    def kept_running(self) -> Iterator[None]:
        over = threading.Event()

        def renew() -> None:
            while not over.wait(RUNNING_SECONDS / 4):
                with suppress(RedisError):
                    self.store.expire(self.state_key, RUNNING_SECONDS)

        renewing = threading.Thread(target=renew, daemon=True)
        renewing.start()
        try:
            yield
        finally:
            over.set()
            renewing.join()

    def finish(self, response: HttpResponseBase) -> None:
        if response.status_code >= HTTPStatus.BAD_REQUEST or not isinstance(response, HttpResponse):
            self.store.delete(self.state_key)
            return
        new_login = response.cookies.get(settings.SESSION_COOKIE_NAME)
        answer = {
            "logins": [self.login, new_login.value if new_login else self.login],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "content": response.content.decode("latin-1"),
        }
        self.store.set(self.answer_key, self.cipher.encrypt(json.dumps(answer).encode()), ex=ANSWER_SECONDS)
        self.store.set(self.state_key, _SENT, ex=SENT_SECONDS)

    def earlier_answer(self) -> HttpResponse | None:
        if not (sealed := cast("bytes | None", self.store.get(self.answer_key))):
            return None
        answer = json.loads(self.cipher.decrypt(sealed))
        # After signing out, the Back button must not bring a key back.
        if self.login not in answer["logins"]:
            return None
        response = HttpResponse(
            answer["content"].encode("latin-1"), status=answer["status"], headers=answer["headers"]
        )
        for cookie in answer["cookies"]:
            response.cookies.load(cookie)
        return response
