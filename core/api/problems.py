"""RFC 9457 problem documents."""

import logging
from http import HTTPStatus
from typing import Any, NotRequired

from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from psycopg.errors import ForeignKeyViolation
from psycopg_pool import PoolTimeout, TooManyRequests
from pydantic_core import to_json
from typing_extensions import TypedDict

from core.database import deadlines
from core.errors import Malformed, NotFound, Problem, Unavailable
from core.services import disk

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
WORTH_RETRYING = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class ProblemDocument(TypedDict):
    """`code` is stable, and `detail` says what to do."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: NotRequired[str]
    limit: NotRequired[str]


class MethodNotAllowed(Problem):
    status, code = 405, "method_not_allowed"


def as_problem(error: Exception) -> Problem:
    """What a caller may be told about an error. Unexpected ones are logged."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, MultiPartParserError | SuspiciousOperation | UnreadablePostError):
        return Malformed("The request could not be read. Check its encoding and its number of fields.")
    if isinstance(error.__cause__, TooManyRequests):
        return Unavailable("The server is busy. Try again shortly.", code="server_busy")
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database is unavailable (%s).", type(error.__cause__).__name__)
        if deadlines.is_outage(error) and not isinstance(error.__cause__, PoolTimeout):
            # Every idle connection is dead too, and each would cost another request.
            connection.pool.drain()  # type: ignore[attr-defined]
        return Unavailable("The database is down or busy. Try again shortly.", code="database_unavailable")
    if isinstance(error.__cause__, ForeignKeyViolation):
        return NotFound("Something that this request names was deleted meanwhile.")
    if disk.is_full(error):
        return disk.DiskFull()
    logger.error("Unexpected error.", exc_info=error)
    return Problem("Something went wrong on our side. Quote the X-Request-ID header when you report it.")


def document(problem: Problem) -> dict[str, Any]:
    return {
        "type": "about:blank",
        "title": HTTPStatus(problem.status).phrase,
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
        **problem.members,
    }


def respond(problem: Problem) -> HttpResponse:
    response = HttpResponse(to_json(document(problem)), status=problem.status, content_type=MEDIA_TYPE)
    if problem.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    if problem.status in WORTH_RETRYING:
        response["Retry-After"] = str(problem.members.get("retry_after", 1))
    return response
