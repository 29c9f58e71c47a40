from core.actions import exposure
from core.database.tenancy import advisory_lock
from core.errors import Invalid
from core.languages import check_translations
from core.models import Agent
from core.principal import Principal
from core.records import audit
from core.records.activity import CoreActivity
from core.schemas import check_name


def declare(who: Principal, namespace: str, name: str, title: str | None) -> tuple[Agent, bool]:
    """Create an agent or change its title, which None leaves alone. Also says whether it is new."""
    advisory_lock("agent", who.tenant_id, namespace, name)
    agent, created = Agent.objects.update_or_create(
        tenant_id=who.tenant_id,
        namespace=check_name("namespace", namespace),
        name=check_name("name", name),
        defaults={} if title is None else {"title": title},
    )
    audit.record(who, CoreActivity.AGENT_DECLARED, agent)
    return agent, created


def create(who: Principal, namespace: str, name: str, title: str) -> Agent:
    advisory_lock("agent", who.tenant_id, namespace, name)
    if Agent.objects.visible_to(who).filter(namespace=namespace, name=name).exists():
        raise Invalid("name", "This namespace has an agent of this name already.")
    return declare(who, namespace, name, title)[0]


def set_feature(who: Principal, agent: Agent, feature: str, *, on: bool) -> None:
    advisory_lock("agent", who.tenant_id, agent.namespace, agent.name)
    agent.refresh_from_db(fields=["features"])
    if (feature in agent.features) != on:
        agent.features = sorted({*agent.features} ^ {feature})
        agent.save(update_fields=["features"])
        audit.record(who, CoreActivity.AGENT_FEATURE_SET, agent, feature=feature, on=on)
        if on and feature == exposure.FEATURE:
            going = agent.sessions.filter(ended_at=None, exposed=False)
            exposure.expose_in_hindsight(who, *going.values_list("pk", flat=True))


def set_translations(agent: Agent, translations: dict[str, dict[str, str]]) -> None:
    """A part of declaring the agent, which is what the trail records."""
    check_translations("translations", translations)
    agent.translations = translations
    agent.save(update_fields=["translations"])
