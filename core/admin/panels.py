"""What pages are put together from. Every string here is rendered as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, NamedTuple, Protocol
from urllib.parse import urlencode

from django.db.models import Model
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html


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


def link(row: Model) -> str:
    return link_to(type(row), row.pk, row)


def short_id(pk: object) -> str:
    """Ids begin with their time, so it is the end that tells them apart."""
    return f"…{str(pk)[-8:]}"


def show_moment(moment: datetime | None) -> str | None:
    """For a read-only field, which Django formats only if it is a column."""
    return date_format(moment, "DATETIME_FORMAT") if moment else None
