"""What hosts and operators decide: an agent's keys, and the tenant's values for them."""

from collections.abc import Mapping

from core.database.tenancy import advisory_lock
from core.errors import Invalid, check_limit
from core.models import Agent, StoredEntry
from core.principal import Principal
from core.records import audit
from core.schemas import check_name
from preferences import key_schemas
from preferences.activity import PreferenceActivity
from preferences.models import Policy, Preference, PreferenceKey, preference_id


def declare_keys(who: Principal, agent: Agent, schemas: Mapping[str, key_schemas.Schema]) -> None:
    """Replace the keys that the host has declared. Operators' keys and saved preferences are not touched."""
    check_limit("preferences", len(schemas), "SAYSO_MAX_KEYS_PER_AGENT", "keys")
    for key, schema in schemas.items():
        key_schemas.check_schema(f"preferences.{check_name('preferences', key)}", schema)
    advisory_lock("keys", agent.pk)
    others = PreferenceKey.objects.filter(agent=agent).exclude(key__in=schemas)
    dropped, staying = others.filter(made_in_admin=False), others.filter(made_in_admin=True)
    check_limit("preferences", len(schemas) + staying.count(), "SAYSO_MAX_KEYS_PER_AGENT", "keys")
    removed = sorted(dropped.values_list("key", flat=True))
    dropped.delete()
    keys = [
        PreferenceKey(
            tenant_id=who.tenant_id,
            agent=agent,
            key=key,
            schema=schema,
            schema_digest=key_schemas.digest(schema),
            position=position,
        )
        for position, (key, schema) in enumerate(schemas.items())
    ]
    PreferenceKey.objects.bulk_create(
        keys,
        update_conflicts=True,
        unique_fields=["agent", "key"],
        update_fields=["schema", "schema_digest", "position", "made_in_admin"],
    )
    audit.record(who, PreferenceActivity.AGENT_KEYS_DECLARED, agent, keys=len(keys), removed=removed)


def declare_key(
    who: Principal, agent: Agent, key: str, schema: key_schemas.Schema, *, new: bool
) -> PreferenceKey:
    """Add or change one key, and leave the others alone."""
    key_schemas.check_schema("schema", schema)
    advisory_lock("keys", agent.pk)
    positions = dict(PreferenceKey.objects.filter(agent=agent).values_list("key", "position"))
    if new and key in positions:
        raise Invalid("key", "The agent declares this key already.")
    check_limit("key", len({*positions, key}), "SAYSO_MAX_KEYS_PER_AGENT", "keys")
    declared, _ = PreferenceKey.objects.update_or_create(
        tenant_id=who.tenant_id,
        agent=agent,
        key=check_name("key", key),
        defaults={
            "schema": schema,
            "schema_digest": key_schemas.digest(schema),
            "position": positions.get(key, max(positions.values(), default=-1) + 1),
            **({} if key in positions else {"made_in_admin": True}),
        },
    )
    audit.record(who, PreferenceActivity.KEY_DECLARED, declared, agent=agent.pk, key=key)
    return declared


def remove_key(who: Principal, declared: PreferenceKey) -> None:
    """The tenant's value goes with it. Saved preferences stay."""
    advisory_lock("keys", declared.agent_id)
    audit.record(who, PreferenceActivity.KEY_REMOVED, declared, agent=declared.agent_id, key=declared.key)
    declared.delete()


def set_policy(who: Principal, agent: Agent, key: str, value: object, *, locked: bool) -> Policy:
    advisory_lock("keys", agent.pk)
    declared = PreferenceKey.objects.visible_to(who).get_or_404(agent=agent, key=key)
    key_schemas.check_value("value", declared.schema, value)
    was_locked_so = Policy.objects.filter(key=declared, locked=True, value=value).exists()
    policy, _ = Policy.objects.update_or_create(
        tenant_id=who.tenant_id,
        key=declared,
        defaults={"value": value, "locked": locked, "schema_digest": declared.schema_digest},
    )
    audit.record(who, PreferenceActivity.POLICY_SET, policy, agent=agent.pk, key=key, locked=locked)
    if locked and not was_locked_so:
        _tell_those_overridden(who, agent, key, value)
    return policy


def _tell_those_overridden(who: Principal, agent: Agent, key: str, value: object) -> None:
    saved = Preference.objects.filter(
        tenant_id=who.tenant_id, namespace=agent.namespace, name=agent.name, key=key
    )
    public_id, action = preference_id(agent.namespace, agent.name, key), PreferenceActivity.OVERRIDDEN
    entries = (
        audit.entry(
            who, action, Preference.audit_kind, public_id, person_id=owner_id, agent=agent.pk, key=key
        )
        for owner_id in saved.exclude(value=value).values_list("owner_id", flat=True)
    )
    StoredEntry.objects.bulk_create(entries, batch_size=1000)


def remove_policy(who: Principal, agent: Agent, key: str) -> None:
    advisory_lock("keys", agent.pk)
    declared = PreferenceKey.objects.visible_to(who).get_or_404(agent=agent, key=key)
    if policy := Policy.objects.filter(key=declared).first():
        audit.record(who, PreferenceActivity.POLICY_REMOVED, policy, agent=agent.pk, key=key)
        policy.delete()
