from typing import Unpack

from sayso_client import answers, options
from sayso_client._drivers import listing, operation
from sayso_client._steps import Connection, Pages, Steps, path_of


def _agent_path(agent: str, *more: str) -> str:
    if agent.count("/") != 1:
        raise ValueError(f"Give the agent as namespace/name, not {agent!r}.")
    return path_of("agents", *agent.split("/"), *more)


class AgentRoutes(Connection):
    @listing
    def list_agents(self, *, page_size: int | None = None) -> Pages[answers.Agent]:
        return Pages("/agents", {"limit": page_size})

    @operation
    def get_agent(self, agent: str) -> Steps[answers.Agent]:
        return self._json("GET", _agent_path(agent))

    @operation
    def put_agent(self, agent: str, **fields: Unpack[options.AgentBody]) -> Steps[answers.Agent]:
        """Declare `namespace/name`, or change it. It is safe to repeat at every start."""
        return self._json("PUT", _agent_path(agent), fields)

    @operation
    def put_policy(
        self, agent: str, key: str, value: options.Value, *, locked: bool = False
    ) -> Steps[answers.TenantValue]:
        """Set the tenant's value for a key. A locked one overrides what people chose."""
        return self._json("PUT", _agent_path(agent, "policies", key), {"value": value, "locked": locked})

    @operation
    def delete_policy(self, agent: str, key: str) -> Steps[None]:
        return self._json("DELETE", _agent_path(agent, "policies", key))

    @operation
    def put_prompt(self, name: str, text: str) -> Steps[None]:
        yield from self._json("PUT", path_of("prompts", name), {"text": text})

    @operation
    def delete_prompt(self, name: str) -> Steps[None]:
        return self._json("DELETE", path_of("prompts", name))
