"""What each key reads as: a locked value, else the person's, else the tenant's, else the default."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, NotRequired
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from typing_extensions import TypedDict

from core.database import prepared
from core.models import Agent, ConfirmationStatus, Session
from core.principal import Principal
from preferences import key_schemas, labels
from preferences.models import Preference, PreferenceKey, Proposal, Source

NOT_ADMITTED = "The saved value is kept but skipped, because the schema no longer admits it."
NOT_FRESH = (
    "The saved value is kept but skipped, because the key is sensitive and it was confirmed without that."
)
TENANT_VALUE_NOT_ADMITTED = "The tenant's value is kept but skipped, because the schema no longer admits it."


class PreferenceValue(TypedDict):
    value: Any
    source: Source
    id: NotRequired[str]
    set_via_session: NotRequired[UUID | None]
    note: NotRequired[str]


class Preferences(TypedDict):
    preferences: dict[str, PreferenceValue]
    notes: list[str]


class Declared(NamedTuple):
    """A key, with the tenant's value if there is one."""

    key: str
    schema: key_schemas.Schema
    digest: str
    tenant_value: Any
    locked: bool | None
    tenant_digest: str | None

    @property
    def title(self) -> str:
        return self.schema.get("title") or self.key

    @property
    def label(self) -> str:
        """The title, in the page's language."""
        return labels.title_of(self.schema) or self.key

    @property
    def description(self) -> str:
        return labels.description_of(self.schema)

    def admits(self, value: Any, stored_under: str | None) -> bool:
        return stored_under == self.digest or key_schemas.objection(self.schema, value) is None


_DECLARED = ("key", "schema", "schema_digest", "policy__value", "policy__locked", "policy__schema_digest")


class _Saved(NamedTuple):
    key: str
    public_id: str
    value: Any
    schema_digest: str
    set_via_session: UUID | None
    confirmed_freshly: bool


@prepared.rows(Declared)
def declared_keys(who: Principal, agent_id: UUID) -> QuerySet[Any, Any]:
    keys = PreferenceKey.objects.filter(tenant_id=who.tenant_id, agent_id=agent_id).order_by(
        "position", "key"
    )
    return keys.values_list(*_DECLARED)


@prepared.rows(_Saved)
def saved_values(who: Principal, person_id: UUID, agent_id: UUID) -> QuerySet[Any, Any]:
    agent = Agent.objects.filter(pk=agent_id)
    of_agent = {
        "namespace": Subquery(agent.values("namespace")[:1]),
        "name": Subquery(agent.values("name")[:1]),
    }
    return (
        Preference.objects.visible_to(who).filter(owner_id=person_id, **of_agent).values_list(*_Saved._fields)
    )


def read_preferences(who: Principal, person_id: UUID | None, agent_id: UUID) -> Preferences:
    """Every key of an agent, for one person. Someone not yet known gets the tenant's values and defaults."""
    return resolve_all(
        declared_keys(who, agent_id), saved_values(who, person_id, agent_id) if person_id else []
    )


def resolve_all(keys: list[Declared], rows: list[_Saved]) -> Preferences:
    saved = {row.key: row for row in rows}
    values = {declared.key: _resolve(declared, saved.pop(declared.key, None)) for declared in keys}
    notes = [f"{key}: {value['note']}" for key, value in values.items() if "note" in value]
    notes += [
        f"{key}: The saved value is kept but skipped, because the key is no longer declared." for key in saved
    ]
    return {"preferences": values, "notes": notes}


def read_key(
    who: Principal, person_id: UUID, agent_id: UUID, key: str
) -> tuple[Declared, PreferenceValue] | None:
    for declared in declared_keys(who, agent_id):
        if declared.key == key:
            saved = next((row for row in saved_values(who, person_id, agent_id) if row.key == key), None)
            return declared, _resolve(declared, saved)
    return None


def read_keys(who: Principal, person_id: UUID, agent_id: UUID) -> dict[str, tuple[Declared, PreferenceValue]]:
    saved = {row.key: row for row in saved_values(who, person_id, agent_id)}
    return {one.key: (one, _resolve(one, saved.get(one.key))) for one in declared_keys(who, agent_id)}


def read_own(who: Principal, agents: Sequence[Agent]) -> Iterator[tuple[Agent, Declared, PreferenceValue]]:
    """Every key of several agents for the person themselves, in two queries."""
    rows = Preference.objects.visible_to(who).filter(owner_id=who.required_person_id)
    saved = {row[:3]: _Saved(*row[2:]) for row in rows.values_list("namespace", "name", *_Saved._fields)}
    keys = PreferenceKey.objects.visible_to(who).filter(agent__in=agents).order_by("position", "key")
    declarations = [(row[0], Declared(*row[1:])) for row in keys.values_list("agent_id", *_DECLARED)]
    for agent in agents:
        for declared in (declared for agent_id, declared in declarations if agent_id == agent.pk):
            yield agent, declared, _resolve(declared, saved.get((agent.namespace, agent.name, declared.key)))


def agents_with_keys(who: Principal) -> QuerySet[Agent]:
    """Those that the person has talked to come first."""
    talked = Exists(Session.objects.visible_to(who).filter(agent=OuterRef("pk")))
    agents = Agent.objects.visible_to(who).filter(Exists(PreferenceKey.objects.filter(agent=OuterRef("pk"))))
    return agents.order_by(talked.desc(), "namespace", "name")


def no_longer_declared(who: Principal) -> dict[tuple[str, str], Preference | None]:
    """By agent and key: the saved value, or None where only history is left."""
    keys = PreferenceKey.objects.visible_to(who).values_list("agent__namespace", "agent__name", "key")
    declared = {(f"{namespace}/{name}", key) for namespace, name, key in keys}
    asked = Proposal.objects.visible_to(who).filter(forgets=False).values_list("agent_name", "key")
    kept: dict[tuple[str, str], Preference | None] = dict.fromkeys(asked.distinct())
    kept |= {(f"{one.namespace}/{one.name}", one.key): one for one in Preference.objects.visible_to(who)}
    return {address: kept[address] for address in sorted(kept.keys() - declared)}


def proposals_about(who: Principal, agent_name: str, key: str) -> QuerySet[Proposal]:
    return Proposal.objects.visible_to(who).filter(
        owner_id=who.required_person_id, agent_name=agent_name, key=key
    )


def schemas_of(who: Principal, agent_ids: Collection[UUID]) -> dict[tuple[UUID, str], key_schemas.Schema]:
    keys = PreferenceKey.objects.visible_to(who).filter(agent_id__in=agent_ids)
    return {
        (agent_id, key): schema for agent_id, key, schema in keys.values_list("agent_id", "key", "schema")
    }


def _resolve(declared: Declared, saved: _Saved | None) -> PreferenceValue:
    if saved is None or (declared.locked and fallback(declared)["source"] == "locked"):
        return fallback(declared)
    if declared.schema.get("sensitive") and not saved.confirmed_freshly:
        return {**fallback(declared), "note": NOT_FRESH}
    if saved.value is not None and not declared.admits(saved.value, saved.schema_digest):
        return {**fallback(declared), "note": NOT_ADMITTED}
    value: PreferenceValue = {
        "value": saved.value,
        "source": "cleared" if saved.value is None else "user",
        "id": saved.public_id,
        "set_via_session": saved.set_via_session,
    }
    if declared.locked:  # and yet not in force, or it would have won above
        value["note"] = TENANT_VALUE_NOT_ADMITTED
    return value


def fallback(declared: Declared) -> PreferenceValue:
    """What a key reads as for someone who never set it."""
    has_tenant_value = declared.tenant_digest is not None
    if has_tenant_value and declared.admits(declared.tenant_value, declared.tenant_digest):
        return {"value": declared.tenant_value, "source": "locked" if declared.locked else "tenant"}
    source: Source = "default" if "default" in declared.schema else "unset"
    value: PreferenceValue = {"value": declared.schema.get("default"), "source": source}
    if has_tenant_value:
        value["note"] = TENANT_VALUE_NOT_ADMITTED
    return value


def history(who: Principal) -> QuerySet[Proposal]:
    """A preference's history is its confirmed proposals."""
    return (
        Proposal.objects.visible_to(who).filter(status=ConfirmationStatus.CONFIRMED).order_by("-decided_at")
    )
