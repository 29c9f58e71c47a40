"""How a text differs from the published one, for whoever reviews it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice

from django.utils.html import format_html, format_html_join

from core.admin.panels import Table
from core.templatetags.untrusted import reveal_prose

# Comparing takes time by the square of this. A longer stretch is shown as replaced, whole.
MOST_COMPARED = 3000
MOST_CHANGES = 100
MOST_CHARACTERS = 5000

Stretch = tuple[bool, str, str]


def between(published: str, offered: str, version: int) -> Table:
    lines = _stretches(published.splitlines(keepends=True), offered.splitlines(keepends=True))
    changed = list(islice(((old, new) for is_same, old, new in lines if not is_same), MOST_CHANGES + 1))
    is_cut = len(changed) > MOST_CHANGES or any(
        len(one) > MOST_CHARACTERS for pair in changed for one in pair
    )
    return Table(
        "Changes from the published text",
        [f"Published, version {version}", "This version"],
        [_marked(old[:MOST_CHARACTERS], new[:MOST_CHARACTERS]) for old, new in changed[:MOST_CHANGES]],
        f"None: version {version} has the same text.",
        note="More has changed than is shown here, so read the whole text below." * is_cut,
    )


def _stretches(old: Sequence[str], new: Sequence[str]) -> Iterator[Stretch]:
    """Both texts in step: whether each stretch is the same in both, and its old and new words."""
    start, end = _shared(old, new), _shared(old[::-1], new[::-1])
    end = min(end, len(old) - start, len(new) - start)
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    yield True, head, head
    if max(len(old), len(new)) > MOST_COMPARED:
        yield False, "".join(old), "".join(new)
    else:
        for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            yield change == "equal", "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
    yield True, tail, tail


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((place for place, (one, other) in pairs if one != other), min(len(old), len(new)))


def _marked(old: str, new: str) -> tuple[str, str]:
    words = list(_stretches(*(re.findall(r"\w+|\W", text) for text in (old, new))))
    return (
        _side("del", [(is_same, text) for is_same, text, _ in words]),
        _side("ins", [(is_same, text) for is_same, _, text in words]),
    )


def _side(tag: str, parts: Sequence[tuple[bool, str]]) -> str:
    marked = (("span" if is_same else tag, reveal_prose(text)) for is_same, text in parts if text)
    return format_html(
        '<div class="prose" dir="auto">{}</div>', format_html_join("", "<{0}>{1}</{0}>", marked)
    )
