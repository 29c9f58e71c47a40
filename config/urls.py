from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from config import health, observability
from config.celery import app as celery_app  # noqa: F401  requests send tasks through it
from gateway.mcp.views import mcp

urlpatterns = [
    path("api/v1/", include("gateway.api")),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/docs", SpectacularSwaggerSplitView.as_view(url_name="schema")),
    path("mcp", mcp),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", observability.metrics),
    path("", include("gateway.pages.urls")),
    path("admin/", admin.site.urls),
]
