"""What in a new OpenAPI schema would break a program that was written against an older one."""

from collections import defaultdict

_AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")


def _describe(document, schema, place, found):
    """Gather the keywords that apply at each place, over all of a schema's alternatives."""
    if "$ref" in schema:
        return _describe(
            document, document["components"]["schemas"][schema["$ref"].split("/")[-1]], place, found
        )
    for alternative in (one for word in ("anyOf", "oneOf", "allOf") for one in schema.get(word, ())):
        _describe(document, alternative, place, found)
    here = found[place]
    for keyword in ("type", "enum", "const", "required", "pattern", "format", *_AT_MOST, *_AT_LEAST):
        if keyword in schema:
            here[keyword] |= set(schema[keyword] if isinstance(schema[keyword], list) else [schema[keyword]])
    if "default" in schema:
        here["default"].add(repr(schema["default"]))
    inner = {"*": schema.get("items") or schema.get("additionalProperties"), **schema.get("properties", {})}
    for name, part in inner.items():
        if isinstance(part, dict):
            _describe(document, part, f"{place}.{name}", found)
    return found


def _places(document):
    found = defaultdict(lambda: defaultdict(set))
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            takes, gives = f"{method} {path} takes", f"{method} {path} gives"
            found[takes]["credentials"] = {name for one in operation.get("security", ()) for name in one}
            found[takes]["name"] = {operation["operationId"]}  # generated clients name their methods so
            found[takes]["required"] = (
                {"a body"} if operation.get("requestBody", {}).get("required") else set()
            )
            for parameter in operation.get("parameters", ()):
                found[takes]["required"] |= {parameter["name"]} if parameter.get("required") else set()
                _describe(document, parameter["schema"], f"{takes} {parameter['name']}", found)
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                _describe(document, body["schema"], f"{takes} {kind}", found)
            for status, response in operation["responses"].items():
                for kind, body in response.get("content", {"nothing": {}}).items():
                    _describe(document, body.get("schema", {}), f"{gives} {status} {kind}", found)
    return found


def _takes_less(old, new):
    # Where no text was taken, taking certain words as well narrows nothing.
    takes_first_words = old["type"] and "string" in new["type"] - old["type"]
    narrowing = (
        ("type",) if takes_first_words and not old["enum"] | old["const"] else ("type", "enum", "const")
    )
    yield from (word for word in narrowing if new[word] and not set() < old[word] <= new[word])
    yield from (word for word in ("required", "pattern", "format") if new[word] - old[word])
    yield from (word for word in _AT_MOST if new[word] and (not old[word] or max(new[word]) < max(old[word])))
    yield from (
        word for word in _AT_LEAST if new[word] and (not old[word] or min(new[word]) > min(old[word]))
    )
    yield from (word for word in ("credentials", "name", "default") if old[word] - new[word])


def _promises_less(old, new):
    yield from ["type"] if old["type"] and not set() < new["type"] <= old["type"] else []
    yield from (word for word in ("required", "format") if old[word] - new[word])
    yield from ["values"] if (old["enum"] | old["const"]) - (new["enum"] | new["const"]) else []


def breaks(old_document, new_document):
    new = _places(new_document)
    for place, keywords in _places(old_document).items():
        compare = _takes_less if " takes" in place else _promises_less
        yield from (
            f"{place}: {word}" for word in (compare(keywords, new[place]) if place in new else ["gone"])
        )
