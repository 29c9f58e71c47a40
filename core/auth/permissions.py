"""Per-object permissions: the tenant boundary ahead of guardian, and the grants behind it."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db import models
from guardian.shortcuts import get_group_perms, get_user_perms
from guardian.utils import get_group_obj_perms_model, get_user_obj_perms_model

from core.errors import Forbidden, NotFound
from core.models import Account, Group, Person, TenantRow
from core.models.grants import implied_ids
from core.principal import Actor, Principal, Standing
from core.records import audit, journal
from core.records.activity import CoreActivity


class BoundaryBackend(BaseBackend):
    """Answers from a model's `object_permissions`, and leaves grants to guardian."""

    def has_perm(self, user_obj: Any, perm: str, obj: models.Model | None = None) -> bool:
        if not isinstance(obj, TenantRow):
            return False
        codename = perm.rpartition(".")[2]
        is_active = isinstance(user_obj, Account) and user_obj.is_active
        person = (
            user_obj.memberships.filter(tenant_id=obj.tenant_id, erasing=False).first() if is_active else None
        )
        if person is None or codename not in obj.object_permissions:
            raise PermissionDenied
        who = Principal(
            Actor.OPERATOR, obj.tenant_id, person_id=person.pk, standing=Standing(person.standing)
        )
        if any(ids.filter(pk=obj.pk).exists() for ids in implied_ids(who, codename, type(obj))):
            return True
        if not obj.object_permissions[codename].grantees:
            raise PermissionDenied
        # Guardian would admit a superuser without looking for a grant.
        if user_obj.is_superuser and codename not in {
            *get_user_perms(user_obj, obj),
            *get_group_perms(user_obj, obj),
        }:
            raise PermissionDenied
        return False


def has_perm(account: Any, codename: str, target: TenantRow) -> bool:
    return bool(account.has_perm(f"{target._meta.app_label}.{codename}", target))


def require(who: Principal, codename: str, target: TenantRow) -> None:
    if not has_perm(Account.objects.get(memberships=who.required_person_id), codename, target):
        raise NotFound(f"No such {target._meta.verbose_name}. Check the id or name.")


def grant(who: Principal, codename: str, target: TenantRow, grantee: Person | Group) -> None:
    """The caller has checked that `who` may give this away."""
    if isinstance(grantee, Group) and grantee.managed_by_host and not codename.startswith("read_"):
        raise Forbidden("The host decides who is in this group, so it can only be given things to read.")
    table, row = _grant_row(codename, target, grantee)
    _, created = table._default_manager.get_or_create(**row)
    if created:
        audit.record(who, CoreActivity.GRANT_GIVEN, target, permission=codename, grantee=grantee.pk)


def revoke(who: Principal, codename: str, target: TenantRow, grantee: Person | Group) -> None:
    table, row = _grant_row(codename, target, grantee)
    grants = table._default_manager.filter(**row)
    if ids := list(grants.values_list("pk", flat=True)):
        grants.delete()
        journal.record(who, CoreActivity.GRANT_REVOKED, ids)
        audit.record(who, CoreActivity.GRANT_REVOKED, target, permission=codename, grantee=grantee.pk)


def grantees(target: TenantRow) -> list[Person | Group]:
    to_users = get_user_obj_perms_model(target)._default_manager.filter(content_object=target)
    to_groups = get_group_obj_perms_model(target)._default_manager.filter(content_object=target)
    return [
        *Person.objects.filter(tenant_id=target.tenant_id, account__in=to_users.values("user")),
        *Group.objects.filter(tenant_id=target.tenant_id, auth_group__in=to_groups.values("group")),
    ]


def _grant_row(
    codename: str, target: TenantRow, grantee: Person | Group
) -> tuple[type[models.Model], dict[str, Any]]:
    if grantee.tenant_id != target.tenant_id:
        raise NotFound("No such person or group.")
    permission = Permission.objects.get(
        content_type=ContentType.objects.get_for_model(target), codename=codename
    )
    row = {"tenant_id": target.tenant_id, "content_object": target, "permission": permission}
    if isinstance(grantee, Person):
        return get_user_obj_perms_model(target), row | {"user_id": grantee.account_id}
    return get_group_obj_perms_model(target), row | {"group_id": grantee.auth_group_id}
