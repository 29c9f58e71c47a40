"""The base of every admin. It reads through `visible_to`, and never saves or deletes by itself."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import ALL_VAR, ORDER_VAR, PAGE_VAR
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods

from core.actions import people
from core.admin import columns, menu, rights
from core.admin.ids import typed_id
from core.admin.operation_view import operate
from core.admin.operations import Operation, RowOperation, as_tools
from core.admin.panels import Notice, Panel, Summary, Table, Warnings, own_name, show_moment, url_of
from core.admin.site import site
from core.admin.windows import WindowedList
from core.handlers import own_transactions
from core.models import AuditEntry, Person
from core.principal import Principal, Standing

M = TypeVar("M", bound=models.Model)

_FILTER_LOOKUPS = ("exact", "gte", "lt", "isnull")
_OWNERS_ID = "owner__external_id"


class TenantSafeAdmin(admin.ModelAdmin[M]):
    """Only what a subclass names can be shown, searched or filtered by: a new column is private."""

    needs: ClassVar[Standing] = Standing.OPERATOR
    about: ClassVar[str] = ""
    when_empty: ClassVar[str] = "There are none."
    # False leaves it to its app's own page. True lists it under "Records", unless `site.menu` places it.
    in_menu: ClassVar[bool] = True
    # What a row's page shows after the list's columns, unless `fields` names everything.
    details: ClassVar[Sequence[str]] = ()
    # Columns by which other pages link to this list, besides `owner`.
    linked_by: ClassVar[Sequence[str]] = ()
    # These reach past a list's window, so each needs an index: filters' values, and columns to search by.
    indexed_filters: ClassVar[Mapping[str, Collection[str]]] = {}
    indexed_search: ClassVar[Sequence[str]] = ()

    ordering = ["-pk"]
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "admin/rows.html"
    change_form_template = "admin/row.html"

    def visible_to(self, who: Principal) -> models.QuerySet[M]:
        rows: models.QuerySet[M] = self.model.objects.visible_to(who)  # type: ignore[attr-defined]
        return rows

    @property
    def has_owner(self) -> bool:
        return any(field.name == "owner" for field in self.opts.fields)

    @property
    def links(self) -> list[str]:
        return [*self.linked_by, *["owner"] * self.has_owner]

    def exact_matches(self, who: Principal, term: str) -> Q:
        """The part of a search that indexes can answer."""
        matches = Q(pk__range=ids) if (ids := typed_id(term)) else Q()
        if self.has_owner and (person := people.find_person(who, term)):
            matches |= Q(owner=person)
        for name in self.indexed_search:
            with suppress(ValidationError):  # the column holds ids, and the term is none
                field: Any = self.opts.get_field(name)
                matches |= Q((name, field.to_python(term)))
        return matches

    def notices(self, who: Principal) -> Iterable[Notice]:
        """This model's lines on the home page."""
        return []

    def plots(self, who: Principal) -> Iterable[Panel]:
        """This model's plots on the home page."""
        return []

    def trail_query(self, row: M) -> str:
        """What finds a row's history in the audit trail."""
        return str(row.pk)

    def prepare_rows(self, who: Principal, rows: Iterable[M]) -> None:
        """Read at once what the columns of a page's rows need."""

    @admin.display(description="who and when", ordering="pk")
    def who_and_when(self, row: Any) -> str | None:
        when = show_moment(row.created_at)
        return format_html("{}, {}", row.owner, when) if self.has_owner and row.owner else when

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[M]:
        rows = self.visible_to(rights.operator(request))
        rows = rows.select_related("owner") if self.has_owner else rows
        related = self.list_select_related
        return rows if isinstance(related, bool) else rows.select_related(*related)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[WindowedList]:
        return WindowedList

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> M:
        if not self.has_view_permission(request):
            raise PermissionDenied
        row = super().get_object(request, object_id)
        if row is None:
            raise Http404
        if who := rights.find_operator(request):
            self.prepare_rows(who, [row])
        return row

    def get_fields(self, request: HttpRequest, obj: M | None = None) -> Any:
        listed = [name for name in self.list_display if name != "who_and_when"]
        names: Any = self.fields or dict.fromkeys([*["owner"] * self.has_owner, *listed, *self.details, "id"])
        return [columns.shown(self.model, name) for name in names]

    def get_list_display(self, request: HttpRequest) -> Any:
        return [columns.shown(self.model, name) for name in self.list_display]

    def get_search_results(
        self, request: HttpRequest, queryset: models.QuerySet[Any], search_term: str
    ) -> tuple[models.QuerySet[M], bool]:
        if (ids := typed_id(search_term.strip())) and (found := queryset.filter(pk__range=ids)).exists():
            return found, False
        if search_term and _OWNERS_ID in self.search_fields:
            owner = Person.objects.filter(pk=OuterRef("owner")).values("external_id")
            queryset = queryset.alias(owners_id=Subquery(owner))
        return super().get_search_results(request, queryset, search_term)

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        """Through a join, the planner might search all people first, and not only the rows' owners."""
        return ["owners_id" if name == _OWNERS_ID else name for name in self.search_fields]

    def get_readonly_fields(self, request: HttpRequest, obj: M | None = None) -> Any:
        return self.get_fields(request, obj)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter by any column, and `?content__startswith=` spells out a hidden text."""
        offered = set(self.links)
        for entry in self.list_filter:
            if isinstance(entry, str):
                offered |= {f"{entry}__{suffix}" for suffix in _FILTER_LOOKUPS}
            else:
                offered.add(getattr(entry, "parameter_name", ""))
        return lookup in offered and "\0" not in value

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return rights.has_standing(request, self.needs)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return any(kind.slug == "add" for kind in self._permitted(request))

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def _permitted(self, request: HttpRequest) -> list[type[Operation]]:
        return [kind for kind in site.operations[self.model] if kind.is_permitted(request)]

    def get_urls(self) -> list[URLPattern]:
        def route(pattern: str, view: Any, page: str) -> URLPattern:
            name = f"{self.opts.app_label}_{self.opts.model_name}_{page}"
            guarded: Callable[..., HttpResponseBase] = self.admin_site.admin_view(view)
            return path(pattern, guarded, name=name)

        routes = [
            route("", self.changelist_view, "changelist"),
            route("<uuid:object_id>/change/", self.row_view, "change"),
            route("<uuid:object_id>/history/", self.history_view, "history"),
        ]
        for kind in site.operations[self.model]:
            view = require_http_methods(["GET", "HEAD", "POST"])(partial(operate, self, kind))
            prefix = "<uuid:object_id>/" if issubclass(kind, RowOperation) else ""
            routes.append(
                route(
                    f"{prefix}{kind.slug}/",
                    own_transactions(view) if kind.own_transactions else view,
                    kind.slug,
                )
            )
        return routes

    def page_context(self, request: HttpRequest, title: str, row: M | None = None) -> dict[str, Any]:
        return {
            "opts": self.opts,
            # A bare verb, such as "Delete", is followed by its object.
            "title": format_html("{} {}", title, self.name_of(row)) if row and " " not in title else title,
            "subtitle": row and self.name_of(row),
            "original": row,
        }

    def name_of(self, row: M) -> str:
        return own_name(row) or self.who_and_when(row) or ""

    def title_of(self, row: M) -> str:
        return format_html("{}: {}", capfirst(self.opts.verbose_name), self.name_of(row))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        offered = [kind for kind in self._permitted(request) if not issubclass(kind, RowOperation)]
        entries = [one for section in site.menu.values() for one in section if not one.is_own_tenant]
        entry = menu.find_current(entries, request) or menu.Entry(self.model)
        context = {
            "title": menu.title_of(entry),
            "about": entry.about or self.about,
            "when_empty": entry.when_empty or self.when_empty,
            "is_narrowed": bool(request.GET.keys() - {*entry.query, ORDER_VAR, PAGE_VAR, ALL_VAR}),
            "whole_list": entry.url(request),
            "tools": as_tools(offered, partial(url_of, self.model)),
        }
        return super().changelist_view(request, context)

    def row_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        row = self.get_object(request, object_id)
        panels = [panel for _, build in site.panels[self.model] for panel in build(request, row)]
        panels = [_without_closed_links(request, panel) for panel in panels]
        on_top = [panel for panel in panels if isinstance(panel, Warnings | Summary)]
        in_panels = {url for panel in panels if isinstance(panel, Table) for url in panel.links.values()}
        offered = [
            kind
            for kind in self._permitted(request)
            if issubclass(kind, RowOperation) and kind.suits(request, row)
            if url_of(self.model, kind.slug, row.pk) not in in_panels
        ]
        context = {
            "title": self.title_of(row),
            "subtitle": None,
            "tools": as_tools(offered, partial(url_of, self.model, pk=row.pk)),
            "shows_history": rights.has_standing(request, Standing.OPERATOR),
            "on_top": on_top,
            "panels": [panel for panel in panels if panel not in on_top],
        }
        return self.change_view(request, str(object_id), extra_context=context)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Django's own log lies outside row-level security, so nothing writes or reads it."""
        if not rights.has_standing(request, Standing.OPERATOR):
            raise PermissionDenied
        return redirect(url_of(AuditEntry, q=self.trail_query(self.get_object(request, object_id))))

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse | None:
        try:
            return super().response_action(request, *args, **kwargs)
        except ValidationError:  # a selected id that is no UUID
            raise Http404 from None


def _without_closed_links(request: HttpRequest, panel: Panel) -> Panel:
    """Leave out a table's links to operations that this operator would be refused."""
    if not isinstance(panel, Table):
        return panel
    links = {title: url for title, url in panel.links.items() if site.permits(request, url)}
    return replace(panel, links=links)
