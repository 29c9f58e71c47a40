"""A refused round leaves an entry in the audit trail, so that support can say why a turn had nothing."""

from contextlib import suppress
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import OperationalError

from core.database import statements
from core.database.tenancy import in_tenant
from core.errors import Problem
from core.models import Session
from core.principal import Principal
from core.records import audit
from gateway.activity import RoundActivity
from gateway.rounds.shapes import RoundRequest, what_is_asked


def record(who: Principal, session_id: UUID, request: RoundRequest | None, refusal: Problem) -> None:
    """Call this after the round's transaction has rolled back."""
    if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:  # an outage, which the log and the metrics show
        return
    most = settings.SAYSO_MAX_ROUND_MATERIALS
    # An unknown field's name is the caller's own text.
    field = str(refusal.members.get("field")).partition(".")[0]
    # The caller is owed the refusal itself, even if the database has just gone.
    with suppress(OperationalError), in_tenant(who.tenant_id):
        session = Session.objects.visible_to(who).filter(pk=session_id)
        details: dict[str, Any] = {
            "code": refusal.code,
            "person": session.values_list("owner", flat=True).first(),
            "field": field in RoundRequest.model_fields and field,
            "limit": refusal.members.get("limit"),
            "unusable": refusal.members.get("materials", [])[:most],
            "unreadable": refusal.members.get("collections", [])[:most],
            "asked": request and what_is_asked(request),
        }
        given = {name: value for name, value in details.items() if value}
        statements.insert(
            audit.entry(who, RoundActivity.REFUSED, "session", session_id, person_id=None, **given)
        )
