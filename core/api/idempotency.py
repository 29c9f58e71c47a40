"""`Idempotency-Key`. The record is written in the transaction of the effect, so there is both or neither."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from pydantic_core import to_jsonable_python

from core.database import batches, prepared, statements
from core.database.tenancy import locking
from core.errors import Conflict, Invalid
from core.models import IdempotencyRecord
from core.principal import Actor, Principal

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255


@dataclass(frozen=True, slots=True)
class Answer:
    """`reference` holds the ids from which a repeat is answered. It never holds text or a token."""

    body: object = None
    status: int = 200
    reference: dict[str, Any] = field(default_factory=dict)


class _Earlier(NamedTuple):
    request_digest: str
    status: int
    reference: dict[str, Any]


@prepared.rows(_Earlier)
def _earlier(who: Principal, key_digest: str) -> QuerySet[Any, Any]:
    return (
        IdempotencyRecord.objects.visible_to(who).filter(key_digest=key_digest).values_list(*_Earlier._fields)
    )


def once(
    who: Principal,
    key: str,
    *,
    path: str,
    request: object,
    act: Callable[[], Answer],
    replay: Callable[[dict[str, Any]], object],
) -> Answer:
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Invalid(HEADER, f"Use 1 to {MAX_KEY_LENGTH} characters.")
    caller = [who.session_id, who.role, who.round_id] if who.kind is Actor.AGENT else who.person_id
    key_digest, request_digest = _digest([who.tenant_id, caller, path, key]), _digest(request)
    same_key = _earlier.statement(who, key_digest)
    batches.run_together([locking("idempotency", key_digest), same_key])
    for earlier in same_key.result:
        if earlier.request_digest != request_digest:
            detail = f"This {HEADER} was used with another body. Use a new key for a new request."
            raise Conflict(detail, code="idempotency_conflict")
        return Answer(replay(earlier.reference), earlier.status)
    answer = act()
    record = IdempotencyRecord(
        tenant_id=who.tenant_id,
        key_digest=key_digest,
        request_digest=request_digest,
        status=answer.status,
        reference=to_jsonable_python(answer.reference),
    )
    with batches.with_next_trip():
        statements.insert(record)
    return answer


def _digest(value: object) -> str:
    # Keyed, so that a short text cannot be guessed back from its digest.
    return salted_hmac(
        __name__, json.dumps(value, sort_keys=True, default=str), algorithm="sha256"
    ).hexdigest()
