"""The groups that a host keeps in step with its own directory.

They are apart from those that a tenant admin makes, which can carry rights in the admin: a host changes
only its own, and its own are granted no such right.
"""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from core.actions import people
from core.database import statements
from core.database.tenancy import advisory_lock
from core.errors import Conflict, Invalid
from core.models import Group, Person
from core.principal import Principal
from core.records import audit, journal
from core.records.activity import CoreActivity

MAX_NAME = 150


def members_of(group: Group) -> QuerySet[Person]:
    return Person.objects.filter(tenant_id=group.tenant_id, account__groups=group.auth_group_id)


def put_group(who: Principal, name: str, user_ids: Sequence[str] | None) -> Group:
    """Make a group, or replace its members. None leaves them as they are."""
    if len(name) > MAX_NAME or not name.isprintable():
        raise Invalid("name", f"Use up to {MAX_NAME} printable characters.")
    advisory_lock("groups", who.tenant_id)
    if not Group.objects.visible_to(who).filter(title=name).exists():
        people.create_group(who, name, managed_by_host=True)
    group = _lock(who, name)
    if user_ids is not None:
        present = {person.external_id: person for person in members_of(group)}
        joining = set(user_ids).difference(present)
        remove(who, group, [present[user_id] for user_id in present.keys() - set(user_ids)])
        add(who, group, people.ensure_people(who, joining))
    return group


def add_member(who: Principal, name: str, user_id: str) -> None:
    group = _lock(who, name)
    if not members_of(group).filter(external_id=user_id).exists():
        add(who, group, [people.ensure_person(who, user_id)])


def remove_member(who: Principal, name: str, user_id: str) -> None:
    group = _lock(who, name)
    remove(who, group, list(members_of(group).filter(external_id=user_id)))


def delete_group(who: Principal, name: str) -> None:
    discard(who, _lock(who, name))


def discard(who: Principal, group: Group) -> None:
    """Delete a group of either kind, with its grants. The caller has checked that `who` may."""
    audit.record(who, CoreActivity.GROUP_DELETED, group, name=group.title)
    journal.record(who, CoreActivity.GROUP_DELETED, [group.pk])
    group.auth_group.delete()


def _lock(who: Principal, name: str) -> Group:
    advisory_lock("groups", who.tenant_id)
    group = Group.objects.visible_to(who).select_related("auth_group").get_or_404(title=name)
    if not group.managed_by_host:
        raise Conflict(
            "A tenant admin made this group, and only they change it. Choose another name.",
            code="admin_group",
        )
    return group


def add(who: Principal, group: Group, joining: Sequence[Person]) -> None:
    """Put members into a group of either kind. The caller has checked that `who` may."""
    group.auth_group.user_set.add(*(person.account_id for person in joining))  # type: ignore[arg-type]
    _record(who, CoreActivity.GROUP_MEMBER_ADDED, group, joining)


def remove(who: Principal, group: Group, leaving: Sequence[Person]) -> None:
    """Take members out of a group of either kind. The caller has checked that `who` may."""
    if not leaving:
        return
    journal.record(who, CoreActivity.GROUP_MEMBER_REMOVED, [group.pk, *(person.pk for person in leaving)])
    group.auth_group.user_set.remove(*(person.account_id for person in leaving))  # type: ignore[arg-type]
    _record(who, CoreActivity.GROUP_MEMBER_REMOVED, group, leaving)


def _record(who: Principal, action: CoreActivity, group: Group, members: Iterable[Person]) -> None:
    statements.insert_many([audit.entry(who, action, "group", group.pk, person_id=one.pk) for one in members])
