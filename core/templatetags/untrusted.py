"""Showing what an agent, host or file wrote: whole, as text, and with nothing hidden in it."""

import re
import unicodedata

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

register = template.Library()

# Unicode files these under letters, marks and symbols, yet they draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc\U0001d159\U000e0100-\U000e01ef]"
)
_NOT_PLAIN = re.compile(r"[^\t\n -~]")


def _mark(character: str) -> str:
    return format_html(
        '<span class="unseen" title="{}">U+{}</span>',
        unicodedata.name(character, ""),
        f"{ord(character):04X}",
    )


def _mark_if_unseen(found: re.Match[str]) -> str:
    character = found[0]
    return character if character.isprintable() and not _BLANK.match(character) else _mark(character)


@register.filter
def reveal_prose(text: str) -> SafeString:
    """Escape, and name each invisible character. The element around it sets the direction."""
    return mark_safe(_NOT_PLAIN.sub(_mark_if_unseen, escape(text)))


@register.filter
def reveal(text: object) -> SafeString:
    """A name or a sentence among our own words, whose direction must not reach them."""
    return format_html("<bdi>{}</bdi>", reveal_prose(str(text)))


@register.filter
def show_value(value: object) -> SafeString:
    """A preference's value. Our own words for one look different from any string."""
    match value:
        case None:
            return _in_our_words(_("no value"))
        case bool():
            return _in_our_words(_("yes") if value else _("no"))
        case "":
            return _in_our_words(_("empty text"))
        case []:
            return _in_our_words(_("empty list"))
        case list():
            items = format_html_join("", "<li>{}</li>", ((show_value(item),) for item in value))
            return format_html('<ul class="items">{}</ul>', items)
        case str():
            return format_html('<bdi class="string">{}</bdi>', _with_its_edges(value))
    return format_html("<bdi>{}</bdi>", str(value))


def _in_our_words(words: str) -> SafeString:
    return format_html('<em class="word">{}</em>', words)


def _with_its_edges(text: str) -> SafeString:
    """White space at either end is invisible too."""
    start = len(text) - len(text.lstrip())
    end = max(start, len(text.rstrip()))
    return mark_safe(
        "".join([*map(_mark, text[:start]), reveal_prose(text[start:end]), *map(_mark, text[end:])])
    )
