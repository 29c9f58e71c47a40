"""What only a tenant admin does: standings, passwords and groups.

A password and a group each lead to someone's private text, so every step here is audited.
"""

from core.actions import groups, people
from core.auth import credentials
from core.database.tenancy import advisory_lock
from core.errors import Forbidden, Invalid
from core.models import Group, Person, PersonalKey
from core.principal import Principal, Standing
from core.records import audit
from core.records.activity import CoreActivity


def _require_admin(who: Principal) -> None:
    if who.standing is not Standing.ADMIN:
        raise Forbidden("Only a tenant admin may do this.")


def add_person(who: Principal, external_id: str, standing: Standing) -> Person:
    _require_admin(who)
    if people.find_person(who, external_id):
        raise Invalid("external_id", "This person exists already. Open their page to change their access.")
    person = people.ensure_person(who, external_id)
    change_standing(who, person, standing)
    return person


def change_standing(who: Principal, person: Person, standing: Standing) -> None:
    _require_admin(who)
    if person.pk == who.required_person_id:
        raise Forbidden("Another tenant admin has to change your access.")
    # Two admins who demote each other at once must not leave the tenant with none.
    advisory_lock("standings", who.tenant_id)
    if not Person.objects.filter(pk=who.required_person_id, standing=Standing.ADMIN).exists():
        raise Forbidden("You are no longer a tenant admin.")
    if person.standing != standing:
        people.set_standing(who, person, standing)


def is_confined(person: Person) -> bool:
    """Whether the person's login opens nothing outside their tenant."""
    account = person.account
    return not account.is_superuser and not account.memberships.exclude(pk=person.pk).exists()


def reset_password(who: Principal, person: Person) -> tuple[str, str]:
    """A new username and password. The person's present logins and personal keys end."""
    _require_admin(who)
    if not is_confined(person):
        raise Forbidden("This login also opens other tenants, so no tenant admin can set its password.")
    for key in PersonalKey.objects.visible_to(who).filter(owner=person, revoked_at=None):
        credentials.revoke_personal_key(who, key.pk)
    return people.issue_password(who, person)


def create_group(who: Principal, title: str) -> Group:
    _require_free_title(who, title)
    return people.create_group(who, title)


def rename_group(who: Principal, group: Group, title: str) -> None:
    if group.managed_by_host:
        raise Forbidden("The host knows this group by its name, so the name cannot change.")
    if title != group.title:
        _require_free_title(who, title)
        Group.objects.filter(pk=group.pk).update(title=title)
        audit.record(who, CoreActivity.GROUP_RENAMED, group)


def _require_free_title(who: Principal, title: str) -> None:
    _require_admin(who)
    advisory_lock("groups", who.tenant_id)
    if Group.objects.visible_to(who).filter(title=title).exists():
        raise Invalid("title", "A group of this title exists already.")


def delete_group(who: Principal, group: Group) -> None:
    _require_admin(who)
    groups.discard(who, group)


def add_member(who: Principal, group: Group, person: Person) -> None:
    _require_admin(who)
    if person.pk == who.required_person_id:
        raise Invalid(
            "user", "Joining would open what was shared with the group, so another admin has to add you."
        )
    groups.add(who, group, [person])


def remove_member(who: Principal, group: Group, person: Person) -> None:
    _require_admin(who)
    if not person.account.groups.filter(pk=group.auth_group_id).exists():
        raise Invalid("user", "This person is not in the group.")
    groups.remove(who, group, [person])
