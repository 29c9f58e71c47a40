"""Creating a tenant, changing its settings, and letting a superuser in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError

from core.actions import people
from core.database.tenancy import advisory_lock, in_tenant
from core.errors import Conflict, Invalid
from core.models import Account, Person, Tenant
from core.principal import Actor, Principal, Standing
from core.records import audit, journal
from core.records.activity import CoreActivity


def create_tenant(superuser: Account, name: str, title: str) -> Tenant:
    tenant, created = Tenant.objects.get_or_create(name=name, defaults={"title": title})
    if not created:
        raise Invalid("name", "A tenant of this name exists already.")
    with in_tenant(tenant.pk):
        audit.record(admit_superuser(superuser, tenant), CoreActivity.TENANT_CREATED, tenant)
    return tenant


def ensure_tenant(installation: Principal, name: str) -> tuple[Tenant, bool]:
    """The tenant of this name, and whether it is new. Others who want it wait for this transaction."""
    checked({"name": name})
    advisory_lock("tenant", name)
    tenant, created = Tenant.objects.get_or_create(name=name)
    if created:
        with in_tenant(tenant.pk):
            audit.record(replace(installation, tenant_id=tenant.pk), CoreActivity.TENANT_CREATED, tenant)
    return tenant, created


def checked(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """For callers without a form: hold these settings to the model's validators."""
    others = [field.name for field in Tenant._meta.fields if field.name not in settings]
    try:
        Tenant(**settings).clean_fields(exclude=others)
    except ValidationError as refusal:
        field, messages = next(iter(refusal.message_dict.items()))
        raise Invalid(field, messages[0]) from None
    return settings


def admit_superuser(superuser: Account, tenant: Tenant) -> Principal:
    """Make a superuser an admin of a tenant, where its audit trail and its list of people show it."""
    with in_tenant(tenant.pk):
        advisory_lock("membership", tenant.pk, superuser.pk)
        person, created = Person.objects.get_or_create(
            tenant=tenant, account=superuser, defaults={"external_id": _free_user_id(superuser, tenant)}
        )
        if person.erasing:
            raise Conflict("Your membership of this tenant is being erased. Try again once that is done.")
        who = Principal(Actor.OPERATOR, tenant.pk, person_id=person.pk, standing=Standing.ADMIN)
        if created or person.standing != Standing.ADMIN:
            people.set_standing(who, person, Standing.ADMIN)
        audit.record(who, CoreActivity.TENANT_ENTERED_BY_SUPERUSER, tenant)
    return who


def _free_user_id(superuser: Account, tenant: Tenant) -> str:
    # Never one of the host's users, whose data would then be the superuser's own.
    wanted = f"superuser:{superuser.username}"
    taken = Person.objects.filter(tenant=tenant, external_id=wanted).exists()
    return f"{wanted}:{superuser.pk}" if taken else wanted


def change_settings(who: Principal, settings: Mapping[str, Any]) -> None:
    """Store the settings that differ. The trail gets numbers and switches, and only the names of texts."""
    tenant = Tenant.objects.select_for_update(no_key=True).get(pk=who.tenant_id)
    changes = {name: value for name, value in settings.items() if getattr(tenant, name) != value}
    if changes:
        Tenant.objects.filter(pk=tenant.pk).update(**changes)
        shown = {name: "changed" if isinstance(value, str) else value for name, value in changes.items()}
        audit.record(who, CoreActivity.TENANT_CHANGED, tenant, settings=shown)
        if changes.get("sign_in_links") is False:
            journal.record(who, CoreActivity.TENANT_CHANGED, [tenant.pk])
