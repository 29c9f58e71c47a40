from typing import NamedTuple

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast

from core.auth import permissions
from core.models import AuditEntry, Group, Person
from core.principal import Principal
from materials import queries
from materials.activity import MaterialActivity
from materials.models import Material, MaterialUserGrant


class Share(NamedTuple):
    """How many people it reaches, and how many of them have let their assistants use the material."""

    grantee: Person | Group
    members: int
    accepted: int


def of(material: Material) -> list[Share]:
    others = Person.objects.filter(~Q(pk=material.owner_id), tenant_id=material.tenant_id)
    shares = []
    for grantee in permissions.grantees(material):
        is_member = (
            Q(pk=grantee.pk) if isinstance(grantee, Person) else Q(account__groups=grantee.auth_group_id)
        )
        members = others.filter(is_member)
        shares.append(Share(grantee, members.count(), material.acceptances.filter(owner__in=members).count()))
    return shares


def awaiting_acceptance(who: Principal) -> QuerySet[Material]:
    """A group's share outlasts its removal, but a person who has removed it is not asked again."""
    removed = AuditEntry.objects.visible_to(who).filter(action=MaterialActivity.REMOVED).values("target_id")
    by_name = MaterialUserGrant.rows.filter(
        content_object=OuterRef("pk"), user__memberships=who.required_person_id
    )
    unaccepted = queries.shared_with(who).filter(~queries.is_accepted_by(who))
    return (
        unaccepted.alias(audit_id=Cast("pk", CharField()))
        .filter(Q(Exists(by_name)) | ~Q(audit_id__in=removed))
        .select_related("owner")
        .order_by("-pk")
    )
