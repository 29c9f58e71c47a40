"""The menu, grouped by an operator's jobs. `gateway.admin.menu` fills it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.contrib.admin import AdminSite
from django.db.models import Model
from django.http import HttpRequest
from django.utils.text import capfirst

from core.admin import rights
from core.admin.panels import url_of


@dataclass(frozen=True)
class Entry:
    model: type[Model]
    title: str = ""
    # For a filtered list.
    query: Mapping[str, str] = field(default_factory=dict)
    about: str = ""
    when_empty: str = ""
    # It leads to the page of the operator's own tenant, and not to a list.
    is_own_tenant: bool = False

    def url(self, request: HttpRequest) -> str:
        if self.is_own_tenant and (who := rights.find_operator(request)):
            return url_of(self.model, "change", who.tenant_id)
        return url_of(self.model, "changelist", None, **self.query)


class Link(NamedTuple):
    title: str
    url: str
    is_current: bool


class Menu(NamedTuple):
    sections: Mapping[str, Sequence[Link]]
    # The lists that no section names.
    more: Sequence[Link]

    @property
    def shows_more(self) -> bool:
        return any(one.is_current for one in self.more)


def build(site: AdminSite, sections: Mapping[str, Sequence[Entry]], request: HttpRequest) -> Menu:
    admins: dict[type[Model], Any] = site._registry
    named = [entry for entries in sections.values() for entry in entries]
    listed = {entry.model for entry in named if not entry.query}
    rest = [Entry(model) for model, one in admins.items() if one.in_menu and model not in listed]
    current = find_current([*named, *rest], request)

    def links(entries: Sequence[Entry]) -> Iterator[Link]:
        for entry in entries:
            if admins[entry.model].has_view_permission(request):
                yield Link(title_of(entry), entry.url(request), entry is current)

    filled = {title: list(links(entries)) for title, entries in sections.items()}
    return Menu({title: found for title, found in filled.items() if found}, sorted(links(rest)))


def title_of(entry: Entry) -> str:
    return entry.title or str(capfirst(entry.model._meta.verbose_name_plural))


def find_current(entries: Sequence[Entry], request: HttpRequest) -> Entry | None:
    matching = [
        entry
        for entry in entries
        if request.path.startswith(entry.url(request).partition("?")[0].removesuffix("change/"))
        and all(request.GET.get(name) == value for name, value in entry.query.items())
    ]
    return max(matching, key=lambda entry: len(entry.query), default=None)
