"""Language tags, and the titles that hosts give in several languages."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils import translation

from core.errors import Invalid

TAG_PATTERN = r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,3}"
MOST_LANGUAGES = 100
LONGEST = {"title": 200, "description": 2000}


def shipped_language(tag: str) -> str | None:
    """The language of our pages that suits a tag: `de` for `de_AT`."""
    try:
        return translation.get_supported_language_variant(tag.replace("_", "-").lower())
    except LookupError:
        return None


def translated(translations: Mapping[str, Mapping[str, str]], field: str) -> str:
    """A title or description in the page's language. Empty if the host gave none."""
    language = translation.get_language()
    # Traditional Chinese readers get our Simplified pages, but a host's Traditional titles come last.
    closest_first = sorted(
        translations,
        key=lambda tag: (tag.lower() != language, bool(re.search("(?i)hant|tw|hk", tag)), len(tag)),
    )
    texts = (translations[tag].get(field) for tag in closest_first if shipped_language(tag) == language)
    return next(filter(None, texts), "")


def check_translations(field: str, translations: Any) -> None:
    if not isinstance(translations, dict) or len(translations) > MOST_LANGUAGES:
        raise Invalid(
            field, f'Give up to {MOST_LANGUAGES} languages, such as {{"de": {{"title": "Sprache"}}}}.'
        )
    for tag, texts in translations.items():
        if not re.fullmatch(TAG_PATTERN, tag):
            raise Invalid(f"{field}.{tag[:40]}", "Use a language tag, such as de or pt-BR.")
        if not isinstance(texts, dict) or not texts.keys() <= LONGEST.keys():
            raise Invalid(f"{field}.{tag}", "Give an object with `title`, `description` or both.")
        for name, text in texts.items():
            if not isinstance(text, str) or len(text) > LONGEST[name]:
                raise Invalid(
                    f"{field}.{tag}.{name}", f"Give a text of at most {LONGEST[name]:,} characters."
                )
