"""Opening a round: the one call before each model turn."""

from functools import partial
from typing import Any
from uuid import UUID

from core.actions import sessions
from core.auth import credentials
from core.database import batches
from core.ids import new_id
from core.models import Round as RoundRow
from core.monitoring import tracing
from core.principal import Principal
from core.rounds import Opening, Part
from gateway.rounds import pending, presenting, records
from gateway.rounds.shapes import Round, RoundRequest
from history.round_part import HistoryPart
from intentions.round_part import IntentionPart
from materials.round_part import MaterialsPart
from memories.round_part import MemoriesPart
from preferences.round_part import PreferencesPart
from roles import queries as roles
from roles.round_part import PromptPart

# In the order in which the model reads them.
PARTS: list[type[Part[Any]]] = [
    PromptPart,
    PreferencesPart,
    MemoriesPart,
    HistoryPart,
    pending.PendingPart,
    MaterialsPart,
    IntentionPart,
]


def open_round(who: Principal, session_id: UUID, request: RoundRequest) -> Round:
    """Give one model turn what it may know, and record what that was.

    Call it in the tenant's transaction. The parts name what they need (`gather`), score what they search
    (`scan`) and fetch the best of it (`choose`). Each of these is one trip to PostgreSQL for all parts
    together, or none if no part needs it.
    """
    with tracing.span("round.session"):
        opening, role = _enter_session(who, session_id, new_id(), request.role, request)
    parts = [kind(opening) for kind in PARTS]

    with tracing.span("round.gather"):
        batches.run_together(read for part in parts for read in part.gather())
    with tracing.span("round.scan"):
        batches.run_together(read for part in parts for read in part.scan())
    with tracing.span("round.choose"):
        batches.run_together(read for part in parts for read in part.choose())
        deliveries = [part.deliver() for part in parts]

    with tracing.span("round.record"), batches.with_next_trip():  # which is the commit
        token = records.store(who, opening, role, deliveries)
        for part in parts:
            part.record()
    return presenting.present(opening, role, deliveries, token, records.idle_tools(deliveries))


def reopen(who: Principal, round_id: UUID, request: RoundRequest) -> Round:
    """Answer a repeated request, with a fresh token and never with more than the first answer."""
    row = RoundRow.objects.visible_to(who).get_or_404(pk=round_id)
    opening, role = _enter_session(who, row.session_id, row.pk, row.role, request)
    deliveries = [kind(opening).deliver_again(row.record, is_open=row.is_open(who.now)) for kind in PARTS]
    token = credentials.issue_token(opening.agent, row.session_id, row.role, row.pk, row.expires_at)
    return presenting.present(opening, role, deliveries, token, row.record.get("idle_tools", ()))


def _enter_session(
    who: Principal, session_id: UUID, round_id: UUID, role_name: str | None, request: RoundRequest
) -> tuple[Opening[RoundRequest], roles.Role]:
    """Lock the session, and find out for which person, agent and role the round is."""
    locked = pending.lock_session.statement(who, session_id)
    stored_role = roles.stored_for_session.statement(who, session_id, role_name)
    batches.run_together([locked, stored_role])
    session = sessions.note_use(who, session_id, [row.session for row in locked.result])
    role = roles.role_from(role_name or session.role, stored_role.result)
    sessions.check_role(who, role["name"])
    tracing.describe({"sayso.session.id": str(session_id), "sayso.round.id": str(round_id)})
    agent = session.agent_in(who, role["name"], round_id)
    opening = Opening(
        who=who,
        agent=agent,
        request=request,
        allows=partial(roles.allows, role),
        prompt_name=role["prompt"],
        waiting_kinds=locked.result[0].waiting_kinds,
        waiting_elsewhere=locked.result[0].waiting_elsewhere,
    )
    return opening, role
