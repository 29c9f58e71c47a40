from typing import Unpack

from sayso_client import answers, options
from sayso_client._drivers import listing, operation
from sayso_client._steps import Connection, Pages, Steps, path_of
from sayso_client.options import Id


class SessionRoutes(Connection):
    @operation
    def open_session(
        self,
        user: str,
        agent: str,
        *,
        idempotency_key: str | None = None,
        **terms: Unpack[options.SessionBody],
    ) -> Steps[answers.OpenedSession]:
        """Open a session, or resume this user's live one with the same `external_id`."""
        return self._json(
            "POST", "/sessions", {"user": user, "agent": agent, **terms}, idempotency_key=idempotency_key
        )

    @listing
    def list_sessions(
        self, user: str | None = None, *, page_size: int | None = None
    ) -> Pages[answers.Session]:
        return Pages("/sessions", {"user": user, "limit": page_size})

    @operation
    def get_session(self, session: Id) -> Steps[answers.Session]:
        return self._json("GET", path_of("sessions", session))

    @operation
    def change_session(self, session: Id, **change: Unpack[options.SessionChange]) -> Steps[answers.Session]:
        return self._json("PATCH", path_of("sessions", session), change)

    @operation
    def end_session(self, session: Id) -> Steps[None]:
        """Its tokens stop working, and the materials that were not kept go."""
        return self._json("DELETE", path_of("sessions", session))

    @operation
    def create_token(self, session: Id, role: str | None = None) -> Steps[answers.Token]:
        return self._json("POST", path_of("sessions", session, "tokens"), {"role": role})

    @listing
    def list_roles(self, session: Id, *, page_size: int | None = None) -> Pages[answers.Role]:
        return Pages(path_of("sessions", session, "roles"), {"limit": page_size})

    @operation
    def get_role(self, session: Id, role: str) -> Steps[answers.Role]:
        return self._json("GET", path_of("sessions", session, "roles", role))

    @operation
    def put_role(self, session: Id, role: str, **fields: Unpack[options.RoleBody]) -> Steps[answers.Role]:
        return self._json("PUT", path_of("sessions", session, "roles", role), fields)

    @operation
    def delete_role(self, session: Id, role: str) -> Steps[answers.Role]:
        """Gives the role that now applies."""
        return self._json("DELETE", path_of("sessions", session, "roles", role))

    @operation
    def get_round(self, round_id: Id) -> Steps[answers.RoundRecord]:
        """What a round delivered, without any text."""
        return self._json("GET", path_of("rounds", round_id))

    @operation
    def close_round(self, round_id: Id) -> Steps[None]:
        return self._json("DELETE", path_of("rounds", round_id))

    def _open_round(
        self, session: Id, request: options.RoundRequest, idempotency_key: str | None
    ) -> Steps[answers.Round]:
        body = {**request, "render": True, "tools": True}
        return self._json(
            "POST", path_of("sessions", session, "rounds"), body, idempotency_key=idempotency_key
        )
