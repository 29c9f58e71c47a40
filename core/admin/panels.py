"""What pages are put together from. Every string here is rendered as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import ClassVar, NamedTuple, Protocol
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import Model
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.utils.html import format_html

from core.admin.ids import SHORT
from core.ids import first_id_at, made_at


class Panel(Protocol):
    template: ClassVar[str]


@dataclass(frozen=True)
class Table:
    template: ClassVar[str] = "admin/panels/table.html"

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    when_empty: str = "None."
    links: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    # What it comes to, for a summary of the page.
    gist: str = ""
    is_folded: bool = False

    @property
    def cells(self) -> list[list[object]]:
        return [[show_moment(one) if isinstance(one, datetime) else one for one in row] for row in self.rows]


@dataclass(frozen=True, kw_only=True)
class AskingTable(Table):
    """With a box in which to ask about one more row. What is typed there comes back as `?parameter=`."""

    parameter: str
    question: str
    hint: str
    typed: str


@dataclass(frozen=True)
class Summary:
    """A few lines that come before all else on a row's page."""

    template: ClassVar[str] = "admin/panels/summary.html"

    lines: Sequence[tuple[object, object]]


@dataclass(frozen=True)
class Links:
    template: ClassVar[str] = "admin/panels/links.html"

    title: str
    links: Sequence[str]
    when_empty: str = "None."


@dataclass(frozen=True)
class Warnings:
    template: ClassVar[str] = "admin/panels/warnings.html"

    lines: Sequence[str]


class Step(NamedTuple):
    title: str
    hint: str
    is_done: bool
    url: str = ""


@dataclass(frozen=True)
class Steps:
    template: ClassVar[str] = "admin/panels/steps.html"

    title: str
    steps: Sequence[Step]


class Notice(NamedTuple):
    """One line of the home page."""

    label: str
    value: object
    needs_attention: bool
    url: str = ""


def url_of(model: type[Model], page: str = "changelist", pk: object = None, **query: object) -> str:
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
    path = reverse(name, args=[] if pk is None else [pk])
    return f"{path}?{urlencode(query)}" if query else path


def link_to(model: type[Model], pk: object, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url_of(model, "change", pk), text)


def own_name(row: Model) -> str | None:
    """None for a row that has only an id."""
    name = str(row)
    return None if name.endswith(str(row.pk)) else name


def link(row: Model) -> str:
    return link_to(type(row), row.pk, own_name(row) or when_made(row.pk))


def when_made(pk: object) -> str | None:
    """What stands for an id: the time that it holds. One that Sayso did not make holds none."""
    id_ = UUID(str(pk))
    is_ours = id_.version == 7 and id_ < first_id_at(datetime(9999, 1, 1, tzinfo=UTC))
    return show_moment(made_at(id_)) if is_ours else str(pk)[:SHORT]


def link_to_id(pk: object, text: object = None) -> str:
    """For a row of any kind. If it is gone, the link leads to what the audit trail says of it."""
    url = f"{reverse('admin:search')}?{urlencode({'q': pk})}"
    return format_html('<a href="{}">{}</a>', url, text or when_made(pk))


def link_with_id(pk: object, text: object = None) -> str:
    """For a row whose words are private. The host can look them up by the id."""
    return format_html('{} <span class="id">{}</span>', link_to_id(pk, text), str(pk)[:SHORT])


def as_of_today(reason: object, fact: str) -> str:
    """Adds to a reason what was not recorded at the time, and may have been otherwise then."""
    return format_html('{} <span class="today"><b>As of today:</b> {}</span>', reason, fact)


def counted(count: int, noun: str, endings: str = "s") -> str:
    return f"{count:,} {noun}{pluralize(count, endings)}"


def show_moment(moment: datetime | None) -> str | None:
    """In UTC, as the logs are, until the page's script puts it in the reader's own zone."""
    if moment is None:
        return None
    written = format_date(moment.astimezone(UTC), "j M Y, H:i:s")
    return format_html('<time datetime="{}">{} UTC</time>', moment.isoformat(timespec="seconds"), written)


def show_span(span: timedelta | None) -> str | None:
    if span is None:
        return None
    seconds = span.total_seconds()
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"
