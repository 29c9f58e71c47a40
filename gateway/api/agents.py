from typing import Any

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core import models
from core.actions import agents, exposure
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.principal import Principal
from core.schemas import Exposed, Input
from gateway.oauth.resources import FEATURE as HOSTED_MCP
from history.actions import switching
from history.queries import Mode, mode_of
from intentions.actions import lifecycle as intentions
from intentions.api import BrakesBody, BrakeValues, present_brakes
from intentions.models import Brakes
from memories.models import FEATURE as MEMORIES
from preferences.actions import declarations
from preferences.api import TenantValue, present_policy
from roles import actions as roles
from roles.api import RoleBody
from roles.builtin import Stored


class AgentBody(Input):
    title: str = Field("", max_length=200)
    translations: dict[str, dict[str, str]] = Field(
        {}, description="By language tag: its `title` and `description`. Replaces all translations."
    )
    preferences: dict[str, dict[str, Any]] = Field(
        {}, description="Each key's JSON Schema. Replaces all keys but those made in the admin."
    )
    roles: dict[str, RoleBody] = Field({}, description="Replaces all roles but those made in the admin.")
    memories: bool = Field(False, description="True gives it the memory tools, and its rounds memories.")
    history: Mode = Field(
        "off", description="Whether it keeps what people say. `ask` asks each of them once."
    )
    hosted_mcp: bool = Field(
        False, description="True lets people connect hosted MCP clients to it, by OAuth."
    )
    exposed: Exposed = False
    intentions: BrakesBody = Field(BrakesBody(), description="An omitted brake keeps its value.")


class Agent(TypedDict):
    agent: str
    namespace: str
    name: str
    title: str
    translations: dict[str, dict[str, str]]
    preferences: dict[str, dict[str, Any]]
    policies: list[TenantValue]
    roles: dict[str, dict[str, str]]
    memories: bool
    history: Mode
    hosted_mcp: bool
    exposed: bool
    intentions: BrakeValues
    notes: list[str]


def _agents(who: Principal) -> Any:
    visible = models.Agent.objects.visible_to(who).select_related("brakes")
    return visible.prefetch_related("preferencekey_set__policy", "declaredrole_set")


def present(agent: Any) -> Agent:
    keys = sorted(agent.preferencekey_set.all(), key=lambda key: (key.position, key.key))
    brakes = getattr(agent, "brakes", Brakes())
    policies = [present_policy(key.policy) for key in keys if hasattr(key, "policy")]
    return {
        "agent": agent.full_name,
        "namespace": agent.namespace,
        "name": agent.name,
        "title": agent.title,
        "translations": agent.translations,
        "preferences": {key.key: key.schema for key in keys},
        "policies": policies,
        "roles": {
            role.role: {field: getattr(role, field) for field in Stored._fields}
            for role in agent.declaredrole_set.all()
        },
        "memories": MEMORIES in agent.features,
        "history": mode_of(agent),
        "hosted_mcp": HOSTED_MCP in agent.features,
        "exposed": exposure.FEATURE in agent.features,
        "intentions": present_brakes(brakes),
        "notes": [f"{policy['key']}: {policy['note']}" for policy in policies if "note" in policy],
    }


def declare_agent(who: Principal, namespace: str, name: str, body: AgentBody) -> bool:
    """Create or change an agent, and say whether it is new."""
    given = body.model_dump(exclude_unset=True)
    agent, created = agents.declare(who, namespace, name, given.get("title"))
    if "translations" in given:
        agents.set_translations(agent, body.translations)
    if "preferences" in given:
        declarations.declare_keys(who, agent, body.preferences)
    if "roles" in given:
        roles.declare_roles(who, agent, given["roles"])
    for field, feature in (("memories", MEMORIES), ("hosted_mcp", HOSTED_MCP), ("exposed", exposure.FEATURE)):
        if field in given:
            agents.set_feature(who, agent, feature, on=given[field])
    if "history" in given:
        switching.set_mode(who, agent, body.history)
    if "intentions" in given:
        intentions.set_brakes(who, agent, given["intentions"])
    return created


class AgentsEndpoint(Endpoint):
    @operation("list_agents", query=paging.PageQuery, answers={200: paging.Page[Agent]})
    def get(self, query: paging.PageQuery) -> Answer:
        """The tenant's agents."""
        return paging.page(self, query, present, _agents(self.who))


class AgentEndpoint(Endpoint):
    @operation("get_agent", answers={200: Agent})
    def get(self, namespace: str, name: str) -> Answer:
        """An agent, with all that it declares."""
        return Answer(present(_agents(self.who).get_or_404(namespace=namespace, name=name)))

    @operation("put_agent", body=AgentBody, answers={200: Agent, 201: Agent})
    def put(self, namespace: str, name: str, body: AgentBody) -> Answer:
        """Declare an agent. An omitted field keeps its value."""
        created = declare_agent(self.who, namespace, name, body)
        return Answer(present(_agents(self.who).get(namespace=namespace, name=name)), 201 if created else 200)


urlpatterns = [
    path("agents", AgentsEndpoint.as_view()),
    path("agents/<str:namespace>/<str:name>", AgentEndpoint.as_view()),
]
