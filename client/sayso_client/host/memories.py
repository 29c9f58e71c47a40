from collections.abc import Iterable

from sayso_client import answers, options
from sayso_client._drivers import listing, operation
from sayso_client._steps import Connection, Pages, Steps, path_of


class MemoryRoutes(Connection):
    @operation
    def create_memory_proposals(
        self,
        user: str,
        agent: str,
        memories: Iterable[str | options.NewMemory],
        *,
        session: options.Id | None = None,
        project: str | None = None,
        idempotency_key: str | None = None,
    ) -> Steps[answers.MemoryBatch]:
        """Propose memories in one batch, which the person decides at `confirm_url`."""
        if isinstance(memories, str):
            raise TypeError("Give a list of memories, not one text.")
        listed = [{"text": one} if isinstance(one, str) else one for one in memories]
        body = {"user": user, "agent": agent, "memories": listed}
        body |= {name: str(value) for name, value in (("session", session), ("project", project)) if value}
        return self._json("POST", "/memory-proposals", body, idempotency_key=idempotency_key)

    @listing
    def list_memories(
        self, user: str, agent: str | None = None, *, page_size: int | None = None
    ) -> Pages[answers.StoredMemory]:
        """With `agent`, only those that this agent would get."""
        return Pages("/memories", {"user": user, "agent": agent, "limit": page_size})

    @operation
    def delete_memory(self, memory: options.Id) -> Steps[answers.Receipt]:
        return self._json("DELETE", path_of("memories", memory))
