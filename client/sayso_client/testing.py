"""For an application's own tests, against a running server: a fresh tenant, and a person who decides.

Installing the client registers this module with pytest, which makes the fixture `sayso` available.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html.parser import HTMLParser
from urllib.parse import urlsplit
from uuid import UUID, uuid4

import httpx

from sayso_client import Host, Installation, SaysoError, answers

_OUTCOMES = {"confirm": "confirmed", "decline": "declined"}


class NotDecided(SaysoError):
    """The form did not do what the person asked, or had nothing to decide."""


class Person:
    """One of the host's users, who follows a sign-in link and submits the real confirm form."""

    def __init__(self, host: Host, user: str) -> None:
        self.host, self.user = host, user

    def confirm(self, request: str | UUID | None = None) -> list[answers.Confirmation]:
        """Confirm a request or a batch, by its `confirm_url` or id, or else all that waits. Gives those."""
        return self._decide("confirm", request)

    def decline(self, request: str | UUID | None = None) -> list[answers.Confirmation]:
        """As `confirm`."""
        return self._decide("decline", request)

    def _decide(self, decision: str, request: str | UUID | None) -> list[answers.Confirmation]:
        waiting = {one["id"] for one in self.host.list_confirmations(self.user, status="pending")}
        path = _on_the_server(str(request)) if "/" in str(request) else f"/confirm/{request or ''}"
        with httpx.Client(base_url=self.host.url, timeout=60) as browser:
            link = _on_the_server(self.host.create_sign_in_link(self.user, path)["url"])
            _Form(browser, link).submit()
            if (alone := urlsplit(path).path.rpartition("/")[2]) in waiting:
                _Form(browser, path).submit(decision=decision)
                chosen = {alone}
            else:
                chosen = _decide_every_page(browser, path, decision, waiting)
        wanted = chosen if request else waiting
        decided = [one for one in self.host.list_confirmations(self.user) if one["id"] in wanted]
        if not decided:
            raise NotDecided(f"Nothing waits for {self.user} at {path}.")
        if others := [
            f"{one['id']} is {one['status']}" for one in decided if one["status"] != _OUTCOMES[decision]
        ]:
            raise NotDecided(f"{', '.join(others)}. It may be out of date, or need a fresh sign-in.")
        return decided


def _decide_every_page(browser: httpx.Client, path: str, decision: str, waiting: set[str]) -> set[str]:
    chosen: set[str] = set()
    while items := (form := _Form(browser, path)).items & waiting - chosen:
        form.submit(decision=decision, item=sorted(items))
        chosen |= items
    return chosen


def _on_the_server(url: str) -> str:
    """Links hold the server's public address, which a test may not be able to reach."""
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


class _Form(HTMLParser):
    """A page's CSRF token, and the ids of the requests that it lists."""

    def __init__(self, browser: httpx.Client, path: str) -> None:
        super().__init__()
        self._browser, self._token = browser, ""
        self.items: set[str] = set()
        self._page = _checked(browser.get(path))
        self.feed(self._page.text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        match dict(attrs):
            case {"name": "csrfmiddlewaretoken", "value": str(token)}:
                self._token = token
            case {"name": "item" | "shown", "value": str(item)}:
                self.items.add(item)

    def submit(self, **fields: str | list[str]) -> None:
        sent = {"csrfmiddlewaretoken": self._token, **fields}
        _checked(self._browser.post(self._page.url, data=sent, headers={"Referer": str(self._page.url)}))


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_error:
        raise NotDecided(f"The page answered {response.status_code}. Is the request this person's?")
    return response


@contextmanager
def fresh_tenant(url: str | None = None, installation_key: str | None = None) -> Iterator[Host]:
    """The host of a new tenant, deleted afterwards. By default from SAYSO_URL and SAYSO_INSTALLATION_KEY."""
    name = f"test-{uuid4().hex}"
    with Installation(url, installation_key) as installation:
        installation.put_tenant(name)
        try:
            with Host(installation.url, installation.create_host_key(name)["key"]) as host:
                yield host
        finally:
            installation.delete_tenant(name, confirm=name)


with suppress(ImportError):  # the rest serves any test runner
    import pytest

    @pytest.fixture
    def sayso() -> Iterator[Host]:
        """The host of a tenant that only this test uses."""
        with fresh_tenant() as host:
            yield host
