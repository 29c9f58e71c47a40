from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from core.errors import Malformed, NotFound, Problem
from core.handlers import View
from core.pages.refusals import in_words
from core.pages.visitors import send_to_sign_in


def page(*methods: str) -> Callable[[View], View]:
    """A page for someone who is signed in to a tenant. Its view takes a `PageRequest`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if vars(request)["who"] is None:
                return send_to_sign_in(
                    request, request.get_full_path() if "GET" in methods else reverse("home")
                )
            try:
                return view(request, **arguments)
            except NotFound:
                raise Http404 from None
            except Problem as problem:
                return refusal_page(request, problem)

        return require_http_methods([*methods, "HEAD"] if "GET" in methods else list(methods))(guarded)

    return decorate


def refusal_page(request: HttpRequest, problem: Problem) -> HttpResponse:
    return render(
        request,
        "errors/refused.html",
        {"problem": problem, "reason": in_words(problem)},
        status=problem.status,
    )


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    """Undo the block if an action refuses, and say why on the next page."""
    with _refusals_to(lambda reason: messages.error(request, reason)):
        yield


@contextmanager
def refusals_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Undo the block if an action refuses, and say why on the form."""
    with _refusals_to(lambda reason: form.add_error(field, reason)):
        yield


@contextmanager
def _refusals_to(tell: Callable[[str], None]) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except NotFound:
        raise
    except Problem as problem:
        tell(in_words(problem))


def posted(request: HttpRequest) -> Any:
    """A form's data. A POST with no fields is still an answer, where `request.POST or None` would be none."""
    return request.POST if request.method == "POST" else None


def posted_ids(request: HttpRequest, name: str) -> list[UUID]:
    """The ids that a form's boxes of one name have sent, each once."""
    try:
        return list(dict.fromkeys(map(UUID, request.POST.getlist(name))))
    except ValueError:
        raise Malformed(_("The form could not be read. Load the page again.")) from None


def paged(request: HttpRequest, rows: QuerySet[Any, Any], size: int = 25) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
