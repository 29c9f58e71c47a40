"""A hosted client's conversation. Any process may get its next request, so all that it knows is in rows."""

from collections.abc import Mapping
from typing import Any

from core.actions import sessions
from core.database.tenancy import retry_races
from core.errors import Problem
from core.models import Agent, Person, Session
from core.principal import Principal
from core.schemas import parse
from gateway import tools
from gateway.mcp.conversation import Conversation
from gateway.rounds import opening, records, refusals
from gateway.rounds.shapes import RoundRequest

# The client names no conversation, so a connection has one session, which ends after this much quiet.
IDLE_SECONDS = 3600


class HostedConversation(Conversation):
    def __init__(self, connection: Principal) -> None:
        self._who = connection

    def role_tools(self) -> list[Mapping[str, Any]]:
        listed = retry_races(self._who.tenant_id, lambda: tools.list_tools(self._agent(self._session())))
        return [tool.listing for tool in listed]

    def quiet_seconds(self) -> float | None:
        def since_last_call() -> float | None:
            session = self._session()
            is_open = records.current_round_id(self._agent(session))
            return (self._who.now - session.last_active_at).total_seconds() if is_open else None

        return retry_races(self._who.tenant_id, since_last_call)

    def open_round(self, request: Mapping[str, Any]) -> Mapping[str, Any]:
        who, asked = self._who, None
        try:
            asked = valid = parse(RoundRequest, dict(request))
            return retry_races(who.tenant_id, lambda: opening.open_round(who, self._session().id, valid))
        except Problem as refusal:
            refusals.record(who, retry_races(who.tenant_id, self._session).id, asked, refusal)
            raise

    def call_in_round(self, name: str, arguments: dict[str, Any]) -> Mapping[str, Any]:
        session = retry_races(
            self._who.tenant_id, lambda: sessions.use_session(self._who, self._session().id)
        )
        return tools.call_by_name(self._agent(session), name, arguments)

    def _agent(self, session: sessions.LiveSession) -> Principal:
        return session.agent_in(self._who, self._who.role)

    def _session(self) -> sessions.LiveSession:
        who = self._who
        session = Session.objects.visible_to(who).live(who.now).select_related("agent").first()
        if session is None:
            person, agent = (
                Person.objects.visible_to(who).get_or_404(),
                Agent.objects.visible_to(who).get_or_404(),
            )
            terms = sessions.Terms(role=who.role, idle_seconds=IDLE_SECONDS, external_id="hosted")
            session, _ = sessions.open_session(who, person, agent, terms)
        return sessions.LiveSession.of(session)
