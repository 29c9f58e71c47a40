from http import HTTPStatus

from django.db import connection, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from core.api import problems
from core.auth import deciding, logins
from core.database import deadlines
from core.database.tenancy import in_tenant
from core.errors import Conflict, NotFound
from core.handlers import CONTENT_SECURITY_POLICY, Handler
from core.models import Person
from core.pages import resending, stamps

TOKEN_PATHS = ("/api/", "/mcp", "/oauth/", "/.well-known/oauth-", "/healthz", "/readyz", "/metrics")


def web_request(get_response: Handler) -> Handler:
    """Give a request its deadlines, and leave its response as the web server needs it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        with deadlines.for_a_request():
            response = get_response(request)
        if isinstance(response, StreamingHttpResponse):
            connection.close()  # another thread sends a file, and so cannot return this one's connection
            if request.method == "HEAD":
                response.streaming_content = []
        elif isinstance(response, HttpResponse) and response.status_code != HTTPStatus.NO_CONTENT:
            response["Content-Length"] = len(response.content)  # or the connection is not kept alive
            if request.method == "HEAD":
                response.content = b""
        return response

    return middleware


def response_policy(get_response: Handler) -> Handler:
    """Agents' text shares an origin with the confirm form, so nothing inline runs. Nothing is cached."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def token_paths(get_response: Handler) -> Handler:
    """Serve the routes that take tokens from here, so that the cookie middleware below never sees them."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(TOKEN_PATHS):
            return get_response(request)
        return _call_view(request)

    return middleware


def _call_view(request: HttpRequest) -> HttpResponseBase:
    try:
        request.resolver_match = match = resolve(request.path_info)
    except Resolver404:
        return problems.respond(
            NotFound("No such route or id. Routes have no trailing slash; see /api/v1/docs.")
        )
    response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
    return response.render() if hasattr(response, "render") else response


def tenant_pages(get_response: Handler) -> Handler:
    """Give a signed-in request its `person` and `who`, and run it in their tenant's transaction.

    This is middleware because admin templates run their queries after the view has returned.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path_info:  # PostgreSQL would refuse to look it up
            raise Http404
        person = logins.current_person(request)
        as_operator = request.path_info.startswith("/admin/")
        who = person and logins.principal_of(request, person, as_operator=as_operator)
        if person is None and (link := deciding.link_for(request, request.path_info)):
            person, who = link.owner, deciding.principal_of(link)
        vars(request).update(person=person, who=who)
        try:
            _check_form(request, person)
        except Conflict as refusal:
            return render(request, "errors/refused.html", {"problem": refusal}, status=refusal.status)
        if who is None or _is_marked(request, "own_transactions"):
            return get_response(request)
        with in_tenant(who.tenant_id):
            response = get_response(request)
            # Django has already turned any exception into a response.
            if response.status_code >= HTTPStatus.BAD_REQUEST:
                transaction.set_rollback(True)
        return response

    return middleware


def _check_form(request: HttpRequest, person: Person | None) -> None:
    resending.refuse_if_sent_before(request)
    if person and stamps.is_for_someone_else(request, person.pk) and not _is_marked(request, "changes_login"):
        raise Conflict(
            _(
                "Nothing was changed. Since that page was opened, this browser has become %(name)s in "
                "%(tenant)s. Switch back and send the form again, or open it afresh."
            )
            % {"name": person, "tenant": person.tenant}
        )


def _is_marked(request: HttpRequest, mark: str) -> bool:
    try:
        return hasattr(resolve(request.path_info).func, mark)
    except Resolver404:
        return False
