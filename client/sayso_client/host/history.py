from collections.abc import Iterable

from sayso_client import answers, options
from sayso_client._drivers import listing, operation
from sayso_client._steps import Connection, Pages, Steps, path_of


class HistoryRoutes(Connection):
    @operation
    def import_history(
        self,
        user: str,
        agent: str,
        messages: Iterable[options.OldMessage],
        *,
        project: str | None = None,
        idempotency_key: str | None = None,
    ) -> Steps[answers.Imported]:
        """Move in what the person said earlier. History must be on for them, and a repeat adds nothing."""
        body = {"user": user, "agent": agent, "project": project, "messages": list(messages)}
        return self._json("POST", "/history", body, idempotency_key=idempotency_key)

    @listing
    def list_history(
        self, user: str, agent: str | None = None, *, chat: str | None = None, page_size: int | None = None
    ) -> Pages[answers.HistoryMessage]:
        return Pages("/history", {"user": user, "agent": agent, "chat": chat, "limit": page_size})

    @operation
    def delete_history(
        self, user: str, agent: str | None = None, *, chat: str | None = None
    ) -> Steps[answers.Receipt]:
        """Delete all of a user's messages, or those with one agent or of one chat."""
        return self._json("DELETE", "/history", user=user, agent=agent, chat=chat)

    @operation
    def delete_message(self, message: options.Id) -> Steps[answers.Receipt]:
        return self._json("DELETE", path_of("history", message))
