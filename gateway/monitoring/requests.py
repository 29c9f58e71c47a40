"""Each request's id, span, log line and timing."""

import logging
import re
import secrets
import time
from http import HTTPStatus

from django.http import HttpRequest, HttpResponseBase
from prometheus_client import Histogram

from core.handlers import Handler
from core.monitoring import log_context, tracing

logger = logging.getLogger("sayso.requests")

_USABLE_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
_PROBES = frozenset({"/healthz", "/readyz", "/metrics"})
_TRACE_HEADERS = {"traceparent": "HTTP_TRACEPARENT", "tracestate": "HTTP_TRACESTATE"}
_DURATION = Histogram(
    "sayso_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=[0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
)


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        identity = given if _USABLE_ID.fullmatch(given) else secrets.token_hex(12)
        sent = {name: request.META[key] for name, key in _TRACE_HEADERS.items() if key in request.META}
        with log_context.serving(log_context.Ids(identity)):
            if request.path_info in _PROBES:
                return _timed(get_response, request, identity)[0]
            with tracing.continuing("request", sent, "SERVER"):
                response, fields = _timed(get_response, request, identity)
                logger.info("request", extra={"fields": fields})
                tracing.describe(
                    {
                        "http.request.method": fields["method"],
                        "http.route": f"/{fields['route']}",
                        "http.response.status_code": response.status_code,
                        "sayso.request.id": identity,
                    },
                    name=f"{fields['method']} /{fields['route']}",
                    failed=response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR,
                )
                return response

    return middleware


def _timed(
    get_response: Handler, request: HttpRequest, identity: str
) -> tuple[HttpResponseBase, dict[str, object]]:
    started = time.perf_counter()
    response = get_response(request)
    seconds = time.perf_counter() - started
    # Django would add a line of its own for each refusal, with the path.
    response._has_been_logged = True  # type: ignore[attr-defined]
    response["X-Request-ID"] = identity
    # The route's pattern, because a path can hold a token and a query a user's id.
    route = request.resolver_match.route if request.resolver_match else "other"
    method = request.method if request.method in _METHODS else "other"
    _DURATION.labels(method, route, response.status_code).observe(seconds)
    fields = {"method": method, "route": route, "status": response.status_code, "ms": round(seconds * 1e3, 2)}
    return response, fields
