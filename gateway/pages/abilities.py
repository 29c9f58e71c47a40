"""What a key or a connection can do, in a person's words. It is worked out from its role's tools."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from core import domains
from core.models import Agent, PersonalKey
from core.principal import Principal
from gateway import tools
from roles import queries as roles
from roles.builtin import DEFAULT_ROLE, Stored, builtin_role
from roles.models import DeclaredRole

WORDING = (
    (_("Read your memories"), {"memory.search"}),
    (_("Propose memories, or that one be forgotten"), {"memory.propose", "memory.forget"}),
    (_("Read your preferences"), {"preference.get", "preference.status"}),
    (_("Propose changes to your preferences"), {"preference.propose"}),
    (_("Read your kept files"), {"material.list", "material.read", "material.search", "material.cite"}),
    (_("Propose to keep or share a file"), {"material.propose"}),
    (_("Read your follow-ups"), {"intention.list"}),
    (_("Propose follow-ups, and update those that it is given"), {"intention.log", "intention.mark"}),
)


def by_role(who: Principal, agent: Agent) -> dict[str, list[str]]:
    """The abilities of each role that a person can choose for this agent."""
    declared = DeclaredRole.objects.visible_to(who).filter(agent=agent).order_by("role")
    stored = {DEFAULT_ROLE: builtin_role(DEFAULT_ROLE)}
    stored |= {row.role: Stored(row.skills, row.tools, row.prompt) for row in declared}
    acting = replace(who, features=frozenset(agent.features))
    abilities = {}
    for name, role in stored.items():
        allowed = {tool.name for tool in tools.allowed_by(roles.describe(name, "agent", role), acting)}
        abilities[name] = [str(words) for words, needed in WORDING if needed & allowed]
    return abilities


def with_abilities(who: Principal, keys: Iterable[PersonalKey]) -> list[tuple[PersonalKey, list[str]]]:
    listed = list(keys)
    of_agent = {agent: by_role(who, agent) for agent in {key.agent for key in listed}}
    return [(key, [*of_agent[key.agent].get(key.role, []), *_ticked_for(key)]) for key in listed]


def _ticked_for(key: PersonalKey) -> list[str]:
    return [str(words) for feature, words in domains.opt_ins().items() if feature in key.features]
