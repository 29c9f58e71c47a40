"""Who last declared an agent. A host's declaration replaces its own keys and roles, also if edited here."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from django.http import HttpRequest

from core.admin import rights, trail
from core.admin.panels import Table
from core.admin.site import site
from core.models import Agent, AuditEntry
from core.principal import Actor, Principal
from core.records.activity import CoreActivity
from preferences.activity import PreferenceActivity
from roles.activity import RoleActivity

MOST_REMOVALS = 10
_REMOVED = {
    PreferenceActivity.AGENT_KEYS_DECLARED.value: "key",
    RoleActivity.AGENT_ROLES_DECLARED.value: "role",
}


@site.panel(Agent)
def declarations(request: HttpRequest, agent: Agent) -> Iterator[Table]:
    # A delegate cannot search the trail, but has to know what replaces their work on this agent.
    system = Principal.system(rights.operator(request).tenant_id)
    entries = AuditEntry.objects.visible_to(system)
    entries = entries.filter(target_kind="agent", target_id=str(agent.pk)).order_by("-pk")
    declared = entries.filter(action=CoreActivity.AGENT_DECLARED)
    # A host declares at every start, so the last removal is seldom its last declaration.
    removing = list(entries.filter(action__in=_REMOVED, details__removed__0__isnull=False)[:MOST_REMOVALS])
    latest = [*declared[:1], *declared.filter(actor=Actor.HOST)[:1]]
    trail.name_ids(system, [*latest, *removing])
    by = {entry.created_at: trail.actor_name(entry) for entry in (*latest, *removing)}
    removed: defaultdict[datetime, list[str]] = defaultdict(list)
    for entry in reversed(removing):
        removed[entry.created_at] += [
            f"the {_REMOVED[entry.action]} {name}" for name in entry.details["removed"]
        ]
    yield Table(
        "Last declared",
        ["When", "By", "It removed"],
        [(when, by[when], ", ".join(removed[when]) or "nothing") for when in sorted(by, reverse=True)],
        "Longer ago than the audit trail reaches.",
        note="Keys and roles that you add here stay. Those that the application declares are set anew "
        "each time, so change them in the application. A key that it removes takes the tenant's value along."
        * any(entry.actor == Actor.HOST for entry in latest),
    )
