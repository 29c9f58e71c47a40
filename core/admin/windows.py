"""No admin page reads a whole table: it looks at a window of the newest rows, and links to the next.

Counting, sorting, filtering and searching all happen within the window, so they need no index of their own.
"""

from typing import Any, TypeVar
from uuid import UUID

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ALL_VAR, ORDER_VAR, PAGE_VAR, ChangeList
from django.db.models import F, QuerySet
from django.db.models.lookups import Exact
from django.http import HttpRequest

from core.admin import columns, rights
from core.database import statements

Rows = TypeVar("Rows", bound=QuerySet[Any])

SIZE = 10_000
START_VAR = "from"
_ALL_ALIKE = Exact(F("pk"), UUID(int=0)).asc()


def first_outside(rows: QuerySet[Any]) -> UUID | None:
    """The id of the newest row that does not fit in one window."""
    return next(iter(rows.order_by("-pk").values_list("pk", flat=True)[SIZE : SIZE + 1]), None)


def newest(rows: Rows) -> tuple[Rows, bool]:
    """One window of these rows, and whether that leaves any out."""
    edge = first_outside(rows)
    return (rows.filter(pk__gt=edge), True) if edge else (rows, False)


def _join_by_key() -> None:
    """For a window's worth of rows, the planner would rather read all people than look up each owner."""
    statements.write(
        "SELECT set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true)"
    )


class WindowedList(ChangeList):
    """What an index can pick out is picked from the whole table, and the window is laid over that."""

    model_admin: Any
    exact_only = False
    start: UUID | None = None
    next_start: UUID | None = None

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        _join_by_key()
        self._take_start()
        rows = super().get_queryset(request, exclude_parameters)
        scope = self._filtered_by_index(request)
        if (term := self.query.strip()) and first_outside(scope):
            exact = self.model_admin.exact_matches(rights.operator(request), term)
            if exact and scope.filter(exact).exists():
                scope, rows, self.exact_only = scope.filter(exact), rows.filter(exact), True
        if self.start:
            scope, rows = scope.filter(pk__lte=self.start), rows.filter(pk__lte=self.start)
        self.next_start = first_outside(scope)
        return rows.filter(pk__gt=self.next_start) if self.next_start else rows

    def get_filters(self, request: HttpRequest) -> Any:
        filters = super().get_filters(request)
        for spec in filters[0]:
            spec.title = columns.plain_label(spec.title)
        return filters

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        if who := rights.find_operator(request):
            self.model_admin.prepare_rows(who, self.result_list)

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        """A first key that is the same for all rows, and in no index, makes PostgreSQL sort the window.

        It would otherwise walk a whole index of the sorted column, looking for the window's rows.
        """
        ordering = super().get_ordering(request, queryset)
        return ordering if ordering[0] == "-pk" else [_ALL_ALIKE, *ordering]

    def _take_start(self) -> None:
        """Out of the parameters, so that a new search or filter begins at the newest rows."""
        self.filter_params.pop(START_VAR, None)
        if start := self.params.pop(START_VAR, None):
            try:
                self.start = UUID(str(start))
            except ValueError:
                raise IncorrectLookupParameters from None

    def _filtered_by_index(self, request: HttpRequest) -> QuerySet[Any]:
        links = {f"{name}__in": self.filter_params.get(name) for name in self.model_admin.links}
        scope = self.root_queryset.filter(**{lookup: values for lookup, values in links.items() if values})
        specs: list[Any] = self.filter_specs
        for name, values in self.model_admin.indexed_filters.items():
            if self.params.get(name) in values:
                (spec,) = (one for one in specs if name in one.expected_parameters())
                scope = spec.queryset(request, scope)
        return scope

    def get_query_string(self, new_params: Any = None, remove: Any = None) -> str:
        if self.start and new_params and set(new_params) <= {PAGE_VAR, ORDER_VAR, ALL_VAR}:
            new_params = {**new_params, START_VAR: self.start}
        return super().get_query_string(new_params, remove)

    @property
    def window_size(self) -> str:
        return f"{SIZE:,}"

    @property
    def older_url(self) -> str:
        return self.get_query_string({START_VAR: self.next_start})
