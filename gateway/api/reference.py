"""The OpenAPI schema, and the page that shows it. Both are public."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from pydantic_core import to_json

# Swagger UI's stylesheet has its icons as data: addresses. No other page allows those.
DOCS_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self';"
    " form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


@cache  # generating it takes far longer than anyone without a credential should be able to ask for
def schema_json() -> bytes:
    generated = SchemaGenerator().get_schema(public=True)
    return to_json(generated, indent=2) + b"\n"


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(schema_json(), content_type="application/json")


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    page = render_to_string("gateway/api_docs.html")
    return HttpResponse(page, headers={"Content-Security-Policy": DOCS_POLICY})


urlpatterns = [path("schema", schema, name="schema"), path("docs", docs)]
