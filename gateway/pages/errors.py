"""The page for an unexpected error. Django finds those for 400, 403 and 404 by their template names."""

import sys
from http import HTTPStatus

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from core.api import problems


def server_error(request: HttpRequest) -> HttpResponse:
    """Drawn without the request, whose login and messages would need the database."""
    error, frame = sys.exception(), {"in_admin": request.path_info.startswith("/admin/")}
    if isinstance(error, OperationalError | InterfaceError):
        status = problems.as_problem(error).status
        return HttpResponse(render_to_string("503.html", frame), status=status, headers={"Retry-After": "5"})
    return HttpResponse(render_to_string("500.html", frame), status=HTTPStatus.INTERNAL_SERVER_ERROR)
