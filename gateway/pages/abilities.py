"""What a key or a connection can do, in a person's words. It is worked out from its role's tools."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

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
    (_("Read what you said in earlier chats"), {"history.search"}),
    (_("Propose that messages of yours be deleted"), {"history.forget"}),
)


def by_role(who: Principal, agent: Agent, ticked: Sequence[str] = ()) -> dict[str, list[str]]:
    """The abilities of each role that a person can choose for this agent, given the boxes that they tick."""
    declared = DeclaredRole.objects.visible_to(who).filter(agent=agent).order_by("role")
    stored = {DEFAULT_ROLE: builtin_role(DEFAULT_ROLE)}
    stored |= {row.role: Stored(row.skills, row.tools, row.prompt) for row in declared}
    acting = replace(who, features=domains.features_in_session(agent.features, list(ticked)))
    abilities = {}
    for name, role in stored.items():
        allowed = {tool.name for tool in tools.allowed_by(roles.describe(name, "agent", role), acting)}
        abilities[name] = [str(words) for words, needed in WORDING if needed & allowed]
    return abilities


def with_abilities(who: Principal, keys: Iterable[PersonalKey]) -> list[tuple[PersonalKey, list[str]]]:
    of_agent = cache(partial(by_role, who))
    return [(key, of_agent(key.agent, tuple(key.features)).get(key.role, [])) for key in keys]
