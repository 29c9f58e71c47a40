from django import template

from preferences.models import SOURCE_LABELS

register = template.Library()


@register.filter
def source_label(source: str) -> str:
    return str(SOURCE_LABELS[source])
