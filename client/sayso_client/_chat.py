"""Fits a round to what chat APIs accept."""

from collections.abc import Iterable, Mapping
from typing import Any

# The part of OpenAPI's schema that Gemini's `parameters` takes. It refuses any other keyword.
_GEMINI_KEYWORDS = {
    *("description", "enum", "required", "default", "pattern"),
    *("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"),
}


def merge(system: str, data: str, history: str | Iterable[Any], stand_in: str = "") -> list[Any]:
    """A new list: one system message, then the history with `data` at the start of the last question.

    `system` may start with `stand_in`, a persona that gives way to the history's own system message.
    """
    chat = [{"role": "user", "content": history}] if isinstance(history, str) else list(history)
    if chat and _role(chat[0]) in ("system", "developer"):
        first = _with_text(chat.pop(0), after=system.removeprefix(stand_in).lstrip())
    else:
        first = _message("system", system, chat)
    for place in reversed(range(len(chat))):
        if _is_question(chat[place]):
            chat[place] = _with_text(chat[place], before=data)
            return [first, *chat]
    if unknown := [type(message).__name__ for message in chat if _role(message) is None]:
        raise TypeError(f'A {unknown[0]} is no message that apply knows. Pass {{"role": …, "content": …}}.')
    return [first, _message("user", data, chat), *chat]


def _field(item: Any, name: str) -> Any:
    """SDKs take their messages and tools both as dictionaries and as objects."""
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def _role(message: Any) -> Any:
    """LangChain calls it the type, also takes pairs of role and text, and calls the user human."""
    role = message[0] if isinstance(message, tuple) else _field(message, "role") or _field(message, "type")
    return "user" if role == "human" else role


def _is_gemini(message: Any) -> bool:
    return _field(message, "parts") is not None and _field(message, "content") is None


def _message(role: str, text: str, chat: list[Any]) -> dict[str, Any]:
    """In the shape of the others."""
    if any(map(_is_gemini, chat)):
        return {"role": role, "parts": [{"text": text}]}
    return {"role": role, "content": text}


def _is_question(message: Any) -> bool:
    """Anthropic and Gemini send tool results as user messages too, and no text may come before them."""
    return _role(message) == "user" and not any(
        _field(part, "type") == "tool_result"
        or _field(part, "function_response")
        or _field(part, "functionResponse")
        for part in _parts(_field(message, "content") or _field(message, "parts"))
    )


def _with_text(message: Any, *, before: str = "", after: str = "") -> Any:
    """A copy, of the same kind."""

    def extended(content: Any) -> Any:
        return _joined(before, content) if before else _joined(content, after)

    if isinstance(message, tuple):
        return message[0], extended(message[1])
    if _is_gemini(message):
        own = _field(message, "parts")
        changed = {"parts": [{"text": before}, *own] if before else [*own, {"text": after}]}
    else:
        changed = {"content": extended(_field(message, "content"))}
    fields = dict(message) | changed  # the SDKs' objects are Pydantic models, which `dict` takes too
    return fields if isinstance(message, Mapping) else type(message)(**fields)


def _joined(first: Any, second: Any) -> Any:
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    # OpenAI's Responses API has another name for a text part.
    responses = any(
        isinstance(part, Mapping)
        and str(part.get("type")).startswith("input_")
        and part["type"] != "input_audio"
        for part in _parts(first) + _parts(second)
    )
    kind = "input_text" if responses else "text"
    return _parts(first, kind) + _parts(second, kind)


def _parts(content: Any, kind: str = "text") -> list[Any]:
    return [{"type": kind, "text": content}] if isinstance(content, str) else list(content or ())


def gemini_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    shaped = {key: value for key, value in schema.items() if key in _GEMINI_KEYWORDS and value is not None}
    if "type" in schema:
        shaped["type"] = schema["type"].upper()
    if "const" in schema:
        shaped["enum"] = [schema["const"]]
    if schema.get("format") == "date-time":  # the only format of a string that it knows
        shaped["format"] = "date-time"
    if "items" in schema:
        shaped["items"] = gemini_schema(schema["items"])
    if "properties" in schema:
        shaped["properties"] = {name: gemini_schema(one) for name, one in schema["properties"].items()}
    if "anyOf" in schema:
        # Null means leaving the argument out. Nothing may stand beside `anyOf`, so each choice is described.
        choices = [gemini_schema(one) | shaped for one in schema["anyOf"] if one.get("type") != "null"]
        return choices[0] if len(choices) == 1 else {"anyOf": choices}
    return shaped
