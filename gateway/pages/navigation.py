from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core import domains
from core.domains import Tab
from core.pages import way_back

TABS = [
    Tab(_("Waiting"), "home"),
    *(domain.tab for domain in domains.installed() if domain.tab),
    Tab(_("Activity"), "activity"),
    Tab(_("Account"), "account"),
]


def tabs(request: HttpRequest) -> dict[str, Any]:
    """A context processor. It gives functions, so that only a page which shows the tabs works them out."""

    def links() -> list[dict[str, Any]]:
        urls = {reverse(tab.url_name): tab for tab in TABS}
        current = max(filter(request.path.startswith, urls), key=len, default=None)
        return [{"url": url, "title": tab.title, "current": url == current} for url, tab in urls.items()]

    def application_url() -> str:
        return way_back.from_own_pages(request, vars(request)["person"].tenant)

    return {"tabs": links, "application_url": application_url}
