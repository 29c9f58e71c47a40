"""Who else may read a kept material: those its owner names."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet

from core.auth import permissions
from core.errors import Conflict
from core.models import Group, Person
from core.principal import Actor, Principal
from core.records import audit, journal
from materials import queries
from materials.activity import MaterialActivity
from materials.models import Acceptance, Lifetime, Material, MaterialGroupGrant, MaterialUserGrant
from materials.models.materials import READ, SHARE


def share(who: Principal, material_id: UUID, grantee: Person | Group) -> None:
    material = _lock_shareable(who, material_id)
    if material.lifetime != Lifetime.PERSISTENT:
        raise Conflict("Keep this material before you share it.", code="not_kept")
    is_new = grantee not in permissions.grantees(material)
    permissions.grant(who, READ, material, grantee)
    if is_new and isinstance(grantee, Person):
        audit.record(who, MaterialActivity.SHARED_WITH_YOU, material, person_id=grantee.pk)


def revoke(who: Principal, material_id: UUID, grantee: Person | Group) -> None:
    material = _lock_shareable(who, material_id)
    permissions.revoke(who, READ, material, grantee)
    # Sharing it again asks again.
    unfounded = material.acceptances.exclude(
        owner__account__in=MaterialUserGrant.rows.filter(content_object=material).values("user")
    ).exclude(
        owner__account__groups__in=MaterialGroupGrant.rows.filter(content_object=material).values("group")
    )
    _end_acceptances(who, unfounded)


def accept(who: Principal, material_id: UUID) -> None:
    """Let one's agents use what a colleague has shared. Until then, a share cannot steer them."""
    material = _lock_received(who, material_id)
    _, created = material.acceptances.get_or_create(tenant_id=who.tenant_id, owner_id=who.required_person_id)
    if created:
        audit.record(who, MaterialActivity.ACCEPTED, material, person_id=who.required_person_id)


def remove(who: Principal, material_id: UUID) -> None:
    """Take a colleague's material from one's agents, and end a share to oneself. A group's share stays."""
    material, person = _lock_received(who, material_id), Person.objects.get(pk=who.required_person_id)
    _end_acceptances(who, material.acceptances.filter(owner=person))
    permissions.revoke(who, READ, material, person)
    audit.record(who, MaterialActivity.REMOVED, material, person_id=person.pk)


def remove_again(who: Principal, acceptance_ids: Collection[UUID]) -> None:
    """After a restore, take these shares from people's agents once more."""
    _end_acceptances(who, Acceptance.objects.visible_to(who).filter(pk__in=acceptance_ids))


def _end_acceptances(who: Principal, acceptances: QuerySet[Acceptance]) -> None:
    journal.record(who, MaterialActivity.REMOVED, list(acceptances.values_list("pk", flat=True)))
    acceptances.delete()


def _lock_received(who: Principal, material_id: UUID) -> Material:
    received = queries.shared_with(who) if who.kind is Actor.PERSON else Material.objects.none()
    return received.select_for_update(of=["self"], no_key=True).get_or_404(pk=material_id)


def _lock_shareable(who: Principal, material_id: UUID) -> Material:
    material = queries.lock_material(who, material_id)
    permissions.require(who, SHARE, material)
    return material
