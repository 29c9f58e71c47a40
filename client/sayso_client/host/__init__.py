"""The host's routes. Each method has the name of its operation in the OpenAPI schema."""

from typing import Unpack

from sayso_client import options
from sayso_client._drivers import Awaiting, Blocking
from sayso_client.agent import Agent, AsyncAgent
from sayso_client.host.agents import AgentRoutes
from sayso_client.host.collections import CollectionRoutes
from sayso_client.host.events import EventRoutes
from sayso_client.host.history import HistoryRoutes
from sayso_client.host.materials import MaterialRoutes
from sayso_client.host.memories import MemoryRoutes
from sayso_client.host.people import PeopleRoutes
from sayso_client.host.sessions import SessionRoutes
from sayso_client.rounds import AsyncRound, Round


class _HostOperations(
    AgentRoutes,
    SessionRoutes,
    MaterialRoutes,
    CollectionRoutes,
    MemoryRoutes,
    HistoryRoutes,
    PeopleRoutes,
    EventRoutes,
):
    _prefix, _variable = "sayso_hk_", "SAYSO_HOST_KEY"


class Host(_HostOperations, Blocking):
    """Holds the tenant's key (by default SAYSO_HOST_KEY). Make one and share it; never give it to a model."""

    def open_round(
        self,
        session: options.Id,
        *,
        idempotency_key: str | None = None,
        **request: Unpack[options.RoundRequest],
    ) -> Round:
        """Call this once before each model turn."""
        opened = self._run(self._open_round(session, request, idempotency_key))
        return Round(opened, Agent(self.url, opened["token"], retries=self.retries, http=self._http))


class AsyncHost(_HostOperations, Awaiting):
    """`Host`, awaited. Its lists are for `async for`."""

    async def open_round(
        self,
        session: options.Id,
        *,
        idempotency_key: str | None = None,
        **request: Unpack[options.RoundRequest],
    ) -> AsyncRound:
        """Call this once before each model turn."""
        opened = await self._run(self._open_round(session, request, idempotency_key))
        return AsyncRound(
            opened, AsyncAgent(self.url, opened["token"], retries=self.retries, http=self._http)
        )
