"""The admin site. It is not Django's default one, so what other packages register there is never served."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, wraps
from http import HTTPStatus
from operator import itemgetter
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.db.models.expressions import Combinable
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, URLResolver, include, path, re_path, resolve, reverse
from django.views.decorators.http import require_POST, require_safe

from core.admin import menu, rights
from core.admin.operations import Operation
from core.admin.panels import Notice, Panel, Steps
from core.admin.plots import Plot
from core.auth import logins
from core.errors import NotFound
from core.handlers import changes_login
from core.models import Person, Tenant, TenantRow
from core.principal import Principal, Standing

Panels = Callable[[HttpRequest, Any], Iterable[Panel]]
HomeParts = Callable[[HttpRequest], Iterable[Panel | Notice]]
View = Callable[[HttpRequest], HttpResponse]
O = TypeVar("O", bound=type[Operation])  # noqa: E741
P = TypeVar("P", bound=Panels)


class Site(admin.AdminSite):
    enable_nav_sidebar = False
    index_title = "Overview"
    index_template = "admin/home.html"

    def __init__(self) -> None:
        super().__init__()
        self.disable_action("delete_selected")
        # Keyed by model, so that a domain can add to the pages of core's models without core importing it.
        self.operations: defaultdict[type[Model], list[type[Operation]]] = defaultdict(list)
        self.panels: defaultdict[type[Model], list[tuple[int, Panels]]] = defaultdict(list)
        self.home_page: list[HomeParts] = []
        self.pages: dict[str, View] = {}
        self.menu: Mapping[str, Sequence[menu.Entry]] = {}
        # For the audit trail. By model, the name of a row, or null if the operator may not see it.
        self.names: dict[type[TenantRow], Callable[[Principal], Combinable]] = {}
        # And by action, an entry's details in words.
        self.summaries: dict[str, Callable[[dict[str, Any]], str]] = {}

    def on_home_page(self, build: HomeParts) -> HomeParts:
        self.home_page.append(build)
        return build

    def page(self, name: str) -> Callable[[View], View]:
        """Serve a page that only reads, and is about no one model."""
        return lambda view: self.pages.setdefault(name, view)

    def operation(self, *models: type[Model]) -> Callable[[O], O]:
        """Offer an operation on these models' pages."""

        def register(kind: O) -> O:
            for model in models:
                self.operations[model].append(kind)
            return kind

        return register

    def panel(self, *models: type[Model], place: int = 0) -> Callable[[P], P]:
        """Show more on the page of one row. A lower `place` comes earlier."""

        def register(build: P) -> P:
            for model in models:
                self.panels[model].append((place, build))
                self.panels[model].sort(key=itemgetter(0))
            return build

        return register

    def has_permission(self, request: HttpRequest) -> bool:
        return rights.find_operator(request) is not None or rights.is_superuser(request)

    def permits(self, request: HttpRequest, url: str) -> bool:
        """False if this is the address of an operation that the operator may not use."""
        name = resolve(urlsplit(url).path).url_name
        return all(
            kind.is_permitted(request)
            for model, kinds in self.operations.items()
            for kind in kinds
            if name == f"{model._meta.app_label}_{model._meta.model_name}_{kind.slug}"
        )

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> Any:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            try:
                if not self.has_permission(request):
                    raise PermissionDenied
                return view(request, **arguments)
            except PermissionDenied:
                return self._refuse(request)
            except NotFound:
                raise Http404 from None

        return guarded

    def _refuse(self, request: HttpRequest) -> HttpResponse:
        return render(request, "admin/refused.html", {"title": "Not allowed"}, status=HTTPStatus.FORBIDDEN)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Django's own sign-in pages, autocomplete and redirects by content type are left out."""
        labels = "|".join(dict.fromkeys(model._meta.app_label for model in self._registry))
        return [
            path("", self.admin_view(self.index), name="index"),
            path("switch/", changes_login(require_POST(self.switch)), name="switch"),
            path("jsi18n/", self.admin_view(self.i18n_javascript), name="jsi18n"),
            *(
                path(f"{name}/", self.admin_view(require_safe(view)), name=name)
                for name, view in self.pages.items()
            ),
            re_path(rf"^(?P<app_label>{labels})/$", self.admin_view(self.app_index), name="app_list"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(model_admin.urls))
                for model, model_admin in self._registry.items()
            ),
        ]

    def switch(self, request: HttpRequest) -> HttpResponse:
        """It needs no standing in the present tenant, only in the next."""
        if not request.user.is_authenticated:
            return redirect_to_login(reverse("admin:index"))
        try:
            tenant = forms.ModelChoiceField(_tenants_run_by(request)).clean(request.POST.get("tenant"))
        except forms.ValidationError:
            raise Http404 from None
        logins.switch_tenant(request, tenant.pk)
        return redirect("admin:index")

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        who = rights.find_operator(request)
        admins: list[Any] = list(self._registry.values()) if who and who.sees_whole_tenant else []
        parts = [part for build in self.home_page for part in build(request)]
        parts += [plot for one in admins for plot in one.plots(who)]
        notices = [notice for one in admins for notice in one.notices(who)]
        notices += [part for part in parts if isinstance(part, Notice)]
        context = {
            "steps": [part for part in parts if isinstance(part, Steps)],
            "notices": sorted(notices, key=lambda notice: not notice.needs_attention),
            "panels": [part for part in parts if not isinstance(part, Notice | Steps | Plot)],
            "plots": [part for part in parts if isinstance(part, Plot) and part.bars],
        }
        return super().index(request, context)


def _tenants_run_by(request: HttpRequest) -> QuerySet[Tenant]:
    if not logins.may_switch_tenant(request):
        return Tenant.objects.none()
    memberships = Person.objects.filter(account_id=str(request.user.pk), erasing=False)
    return Tenant.objects.filter(pk__in=memberships.exclude(standing=Standing.MEMBER).values("tenant"))


site = Site()


def frame(request: HttpRequest) -> dict[str, Any]:
    """The admin's header and menu. It is a context processor, so that Django's error pages have them too."""
    if not (request.path_info.startswith("/admin/") and hasattr(request, "user")):
        return {}
    who, others = rights.find_operator(request), _tenants_run_by(request)
    return {
        "in_admin": site.has_permission(request),
        "who": who,
        "menu": menu.build(site, site.menu, request),
        "available_apps": partial(site.get_app_list, request),
        "is_superuser": rights.is_superuser(request),
        "other_tenants": others.exclude(pk=who.tenant_id) if who else others,
    }
