"""The base of every admin. It reads through `visible_to`, and never saves or deletes by itself."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, TypeVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods

from core.actions import people
from core.admin import columns, menu, rights
from core.admin.ids import typed_id
from core.admin.operation_view import operate
from core.admin.operations import Operation, RowOperation
from core.admin.panels import Notice, Panel, Warnings, short_id, url_of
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
    # False leaves it to its app's own page. True puts it under "More", unless `site.menu` places it.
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

    @admin.display(description="id", ordering="pk")
    def short_id(self, row: M) -> str:
        return short_id(row.pk)

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[M]:
        rows = self.visible_to(rights.operator(request))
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
        return row

    def get_fields(self, request: HttpRequest, obj: M | None = None) -> Any:
        listed = ["id" if name == "short_id" else name for name in self.list_display]
        names: Any = self.fields or [*listed, *self.details]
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
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": title,
            "subtitle": row and f"{capfirst(self.opts.verbose_name)}: {self.name_of(row)}",
            "original": row,
            "row_name": row and self.name_of(row),
        }

    def name_of(self, row: M) -> str:
        name = str(row)
        return short_id(row.pk) if name.endswith(str(row.pk)) else name

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        offered = [kind for kind in self._permitted(request) if not issubclass(kind, RowOperation)]
        entry = menu.find_current([one for section in site.menu.values() for one in section], request)
        context = {
            "title": menu.title_of(entry or menu.Entry(self.model)),
            "about": (entry and entry.about) or self.about,
            "tools": [(kind, url_of(self.model, kind.slug)) for kind in offered],
        }
        return super().changelist_view(request, context)

    def row_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        row = self.get_object(request, object_id)
        offered = [
            kind
            for kind in self._permitted(request)
            if issubclass(kind, RowOperation) and kind.suits(request, row)
        ]
        panels = [panel for build in site.panels[self.model] for panel in build(request, row)]
        context = {
            "title": f"{capfirst(self.opts.verbose_name)}: {self.name_of(row)}",
            "subtitle": None,
            "row_name": self.name_of(row),
            "tools": [
                (kind, url_of(self.model, kind.slug, row.pk))
                for kind in sorted(offered, key=lambda kind: kind.destructive)
            ],
            "shows_history": rights.has_standing(request, Standing.OPERATOR),
            "warnings": [panel for panel in panels if isinstance(panel, Warnings)],
            "panels": [panel for panel in panels if not isinstance(panel, Warnings)],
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
