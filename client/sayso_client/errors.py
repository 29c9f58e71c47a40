from typing import Any

import httpx


class SaysoError(Exception):
    """The base of every error below."""


class Unreachable(SaysoError):
    """No attempt got an answer from Sayso. A write may or may not have happened."""


class StillPending(SaysoError, TimeoutError):
    """A wait ran out. The parse, decision or job itself goes on."""


class Problem(SaysoError):
    """A refusal. `code` is stable, `detail` says what to do, and `document` is the whole answer."""

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document)
        self.document = document
        self.status: int = document["status"]
        self.code: str = document["code"]
        self.detail: str = document["detail"]

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})"


class Unauthenticated(Problem):
    """401: `invalid_token`, `token_expired` or `session_ended`."""


class Forbidden(Problem):
    """403: the wrong kind of credential, or a tool outside the role."""


class NotFound(Problem):
    """404: missing, or not yours."""


class Conflict(Problem):
    """409: not in this state, as with `round_closed`."""


class TooLarge(Problem):
    """413"""


class Unsupported(Problem):
    """415: no parser takes this type of file."""


class Invalid(Problem):
    """400 or 422."""

    @property
    def field(self) -> str | None:
        return self.document.get("field")


class OverQuota(Problem):
    """429: over a rate or a quota."""

    @property
    def retry_after(self) -> int | None:
        return self.document.get("retry_after")


class Unavailable(Problem):
    """503: something that Sayso needs stayed down through every attempt."""


_BY_STATUS: dict[int, type[Problem]] = {
    400: Invalid,
    401: Unauthenticated,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    413: TooLarge,
    415: Unsupported,
    422: Invalid,
    429: OverQuota,
    503: Unavailable,
}


def error_for(response: httpx.Response) -> SaysoError:
    if response.headers.get("Content-Type") != "application/problem+json":
        return Unreachable(f"Something other than Sayso answered {response.status_code}. Check the address.")
    return _BY_STATUS.get(response.status_code, Problem)(response.json())
