"""Taking away again, after a restore, the access that someone had lost since the backup."""

from collections.abc import Collection
from uuid import UUID

from django.apps import apps
from django.contrib.sessions.models import Session as Login
from django.utils import timezone

from core.actions import exposure, groups, people, tenants
from core.models import Account, Group, Person, Session, SignInLink, Tenant
from core.models.grants import GroupGrant, UserGrant
from core.principal import Principal, Standing


def revoke_grants(who: Principal, grant_ids: Collection[UUID]) -> None:
    for table in apps.get_models():
        if issubclass(table, UserGrant | GroupGrant):
            table.rows.filter(tenant_id=who.tenant_id, pk__in=grant_ids).delete()


def delete_groups(who: Principal, group_ids: Collection[UUID]) -> None:
    for group in Group.objects.visible_to(who).filter(pk__in=group_ids):
        groups.discard(who, group)


def remove_members(who: Principal, ids: Collection[UUID]) -> None:
    """The ids are those of a group and of the people who left it."""
    for group in Group.objects.visible_to(who).filter(pk__in=ids):
        groups.remove(who, group, list(groups.members_of(group).filter(pk__in=ids)))


def demote(who: Principal, person_ids: Collection[UUID]) -> None:
    """The journal holds only ids, and not which rights were left, so none are."""
    for person in Person.objects.visible_to(who).filter(pk__in=person_ids).exclude(standing=Standing.MEMBER):
        people.set_standing(who, person, Standing.MEMBER)


def disable_passwords(who: Principal, ids: Collection[UUID]) -> None:
    """Disable a password that has been replaced. The ids are those of a login and of its newer password."""
    for account in Account.objects.filter(pk__in=ids):
        (newer,) = set(ids) - {account.pk}
        if account.password_id is None or account.password_id < newer:  # ids sort by time
            account.set_unusable_password()
            account.save(update_fields=["password"])


def expose_sessions(who: Principal, session_ids: Collection[UUID]) -> None:
    """The host's transcripts have not gone back, so they still hold what the agent read."""
    unexposed = Session.objects.visible_to(who).filter(pk__in=session_ids, exposed=False)
    exposure.expose_in_hindsight(who, *unexposed.values_list("pk", flat=True))


def turn_links_off(who: Principal, tenant_ids: Collection[UUID]) -> None:
    if Tenant.objects.filter(pk__in=tenant_ids).exists():
        tenants.change_settings(who, {"sign_in_links": False})


def sign_everyone_out() -> None:
    """Any login may have been ended since the backup, and any link spent. Signing in again costs little."""
    now = timezone.now()
    Login.objects.all().delete()
    SignInLink.objects.filter(used_at=None, expires_at__gt=now).update(expires_at=now)
