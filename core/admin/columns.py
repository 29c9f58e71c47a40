"""Columns that every list and row shows alike: plain labels, times with their zone, and ids as links."""

from collections.abc import Callable
from functools import cache
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.utils import display_for_field
from django.core.exceptions import FieldDoesNotExist
from django.db import models
from django.template.defaultfilters import yesno

from core.admin.panels import link, link_to_id, show_moment

_LABELS = {
    "owner": "person",
    "erasing": "being erased",
    "idles at": "ends if idle",
    "origin": "asked by",
    "surfacings": "times offered",
    "actor": "done by",
    "content object": "on",
    "progress": "percent done",
    "material retention days": "days to keep people's files",
    "message retention days": "days to keep chat history",
    "intention retention days": "days to keep ended intentions",
    "history retention days": "days to keep rounds and requests",
    "audit retention days": "days to keep the audit trail",
}


def plain_label(name: object) -> str:
    return _LABELS.get(str(name), str(name).removesuffix(" at"))


@cache
def shown(model: type[models.Model], name: Any) -> Any:
    """What stands in `list_display` or `fields` for this name."""
    try:
        field = model._meta.get_field(name)
    except FieldDoesNotExist:
        return name
    if not isinstance(field, models.Field):
        return name
    is_id = not field.primary_key and (isinstance(field, models.UUIDField) or name != field.name)
    show = link_to_id if is_id else _how_to_show(field)
    label = str(field.verbose_name).removesuffix(" id" * is_id)

    @admin.display(description=plain_label(label), ordering=name)
    def column(row: models.Model) -> object:
        value = getattr(row, name)
        return "-" if value in (None, "", UUID(int=0)) else show(value)

    column.__name__ = name
    return column


def _how_to_show(field: Any) -> Callable[[Any], object]:
    if isinstance(field, models.DateTimeField):
        return show_moment
    if isinstance(field, models.BooleanField):
        return yesno
    if field.is_relation:
        return link
    return lambda value: display_for_field(value, field, "-")
