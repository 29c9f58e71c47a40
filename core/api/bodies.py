import json
from typing import Any, NoReturn

from django.conf import settings
from django.http import HttpRequest, QueryDict

from core.errors import Invalid, Malformed, TooLarge, Unsupported, describe_limit
from core.schemas import too_deep


def read_bytes(request: HttpRequest) -> bytes:
    raw = request.read(settings.SAYSO_MAX_JSON_BYTES + 1)
    if len(raw) > settings.SAYSO_MAX_JSON_BYTES:
        limit = "SAYSO_MAX_JSON_BYTES"
        raise TooLarge(f"The body is too large. {describe_limit(limit, 'bytes')}", limit=limit)
    return raw


def read_json(request: HttpRequest) -> object:
    """The request's JSON. No body counts as an empty object."""
    raw = read_bytes(request)
    if not raw:
        return {}
    if request.content_type != "application/json":
        raise Unsupported("Send JSON, with the header `Content-Type: application/json`.")
    try:
        return json.loads(raw.decode("utf-8-sig"), parse_constant=_refuse_constant)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        raise Malformed(
            f"The body is not JSON: {error.msg} at line {error.lineno}, column {error.colno}."
        ) from None
    except ValueError:
        raise Malformed("The body must be UTF-8, with numbers of ordinary length.") from None


def _refuse_constant(name: str) -> NoReturn:
    raise Malformed(f"The body is not JSON: {name} is not a JSON value.")


def single_values(fields: QueryDict) -> dict[str, Any]:
    """A query or form as a plain mapping. A repeated field is refused rather than guessed at."""
    for name, values in fields.lists():
        if len(values) > 1:
            raise Invalid(name[:100], "Give this field once.")
    return fields.dict()
