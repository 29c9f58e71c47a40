"""An audit entry in an operator's words. The actions' own labels speak to the person whose data it was."""

from collections.abc import Mapping
from uuid import UUID

from django.apps import apps
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

from core.admin.panels import link_to_id
from core.models import ConfirmationStatus
from core.templatetags.untrusted import reveal

# What the requests of each kind are about.
_REQUESTS = {
    "proposal": "a preference",
    "memory": "a memory",
    "candidate": "a file",
    "history": "chat history",
    "intention": "an intention",
}
_WORDS = {
    "user_preference": "preference",
    "policy": "tenant value",
    "history": "chat history",
    "candidate": "request about a file",
    "standing": "access",
    "standing_set": "given another access level",
    "clear": "cleared",
}


def _word(code: str) -> str:
    return _WORDS.get(code, code.replace("_", " "))


def action_in_words(action: str) -> str:
    subject, _, verb = action.partition(".")
    if subject in _REQUESTS and verb in ("created", *ConfirmationStatus.values):
        outcome = "made" if verb == "created" else ConfirmationStatus(verb).label
        return f"Request about {_REQUESTS[subject]} {outcome}"
    return str(capfirst(f"{_word(subject)} {_word(verb)}"))


def kind_in_words(kind: str) -> str:
    names = (str(one._meta.verbose_name) for one in apps.get_models() if one._meta.model_name == kind)
    return _WORDS.get(kind) or next(names, kind)


def detail_in_words(key: str, value: object, names: Mapping[str, str]) -> str:
    """Empty if it says nothing, or only repeats the target's name."""
    if key == "name" or value in (None, "", [], {}):
        return ""
    if _is_id(value) and value not in names:
        return link_to_id(value, _word(key.removesuffix("_id")))
    return format_html("{}: {}", _word(key), _value_in_words(value, names))


def _value_in_words(value: object, names: Mapping[str, str]) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case dict():
            parts = (detail_in_words(key, one, names) or f"{_word(key)}: none" for key, one in value.items())
            return format_html("({})", format_html_join(", ", "{}", ([part] for part in parts)))
        case list():
            return format_html_join(", ", "{}", ([_value_in_words(one, names)] for one in value))
        case str() if _is_id(value):
            return link_to_id(value, value in names and reveal(names[value]))
    return reveal(value)


def _is_id(value: object) -> bool:
    try:
        return str(UUID(str(value))) == value
    except ValueError:
        return False
