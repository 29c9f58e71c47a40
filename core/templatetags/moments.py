from datetime import datetime

from django import template
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, until the page's script puts it in the reader's own zone."""
    return format_html(
        '<time datetime="{}">{} UTC</time>',
        when.isoformat(timespec="seconds"),
        date_format(when, "DATETIME_FORMAT"),
    )
