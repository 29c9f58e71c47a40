from typing import Self

from django.contrib import auth
from django.contrib.auth import models as auth_models
from django.core.exceptions import PermissionDenied
from django.db import models

from core.ids import new_id
from core.models.base import TenantQuerySet, TenantRow
from core.principal import Principal, Standing


class Account(auth_models.AbstractUser):
    """A login. What it may do in a tenant is decided by its `Person` there."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    # Names the present password in the journal. Its hash cannot, since Django renews that at a sign-in.
    password_id = models.UUIDField(null=True, editable=False)

    class Meta:
        verbose_name = "login"

    def has_perm(self, perm: str, obj: models.Model | None = None) -> bool:
        if not isinstance(obj, TenantRow):
            return super().has_perm(perm, obj)
        # Django admits a superuser without asking the backends, which would open private text to them.
        try:
            return any(backend.has_perm(self, perm, obj) for backend in auth.get_backends())
        except PermissionDenied:
            return False


class PersonQuerySet(TenantQuerySet["Person"]):
    def visible_to(self, who: Principal) -> Self:
        people = super().visible_to(who)
        return people if who.sees_whole_tenant else people.filter(pk=who.required_person_id)


class Person(TenantRow):
    """Someone in one tenant, known to the host by `external_id`."""

    read_before_tenant_is_known = True

    account = models.ForeignKey(Account, models.PROTECT, related_name="memberships")
    external_id = models.CharField("user id", max_length=255, db_collation="C")
    standing = models.CharField(max_length=16, choices=Standing, default=Standing.MEMBER)
    erasing = models.BooleanField(default=False, editable=False)

    objects = PersonQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "people"
        constraints = [
            models.UniqueConstraint(fields=["tenant", "external_id"], name="person_once_per_tenant"),
            models.UniqueConstraint(fields=["tenant", "account"], name="account_once_per_tenant"),
        ]
        indexes = [
            models.Index(fields=["tenant", "id"], name="person_by_tenant"),
            models.Index(
                fields=["tenant", "standing"],
                condition=~models.Q(standing="member"),
                name="people_with_standing",
            ),
        ]

    def __str__(self) -> str:
        return self.external_id


class Group(TenantRow):
    """A tenant's name for one of Django's groups, which is what guardian grants to."""

    title = models.CharField(max_length=150)
    managed_by_host = models.BooleanField(default=False, db_default=False, editable=False)
    auth_group = models.OneToOneField(
        auth_models.Group, models.CASCADE, related_name="tenant_group", editable=False
    )

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "title"], name="group_once_per_tenant")]

    def __str__(self) -> str:
        return self.title
