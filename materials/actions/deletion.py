"""The one way in which a material goes, whichever route or task asks."""

from collections import Counter
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from core.actions import deletions, notes
from core.database import statements
from core.database.tenancy import retry_races
from core.domains import Chore, DeletedMaterials, Origin
from core.models import Tenant
from core.models.grants import any_of
from core.principal import Actor, Principal
from core.records import audit, events
from core.records.receipts import Deleted
from core.services import files
from materials import queries
from materials.actions import packing
from materials.actions.versions import close_gaps
from materials.activity import MaterialActivity
from materials.models import (
    Candidate,
    Extraction,
    Material,
    MaterialGroupGrant,
    MaterialUserGrant,
    Passage,
    Publication,
)

SWEEP_BATCH = 200


def delete_material(who: Principal, material_id: UUID) -> Deleted:
    """Delete on purpose. A grant lets someone read a material, never delete it."""
    material = queries.lock_material(who, material_id, owned=who.kind is Actor.PERSON)
    return delete_materials(who, Material.objects.filter(pk=material.pk), on_purpose=True)


def origin_of_notes(who: Principal, owner_id: UUID, material_ids: Collection[UUID]) -> Origin:
    """What the owner's own agents wrote once they had read these materials. Nobody else's is touched."""
    readings = queries.readings(who).filter(material_id__in=material_ids, round__owner_id=owner_id)
    return Origin(owner_id, material_ids, list(readings.values_list("round_id", flat=True)))


def delete_with_notes(who: Principal, material_id: UUID, ticked: Collection[UUID]) -> Deleted:
    """The owner deletes a material, and those of its notes that they have ticked."""
    deleted = delete_material(who, material_id)
    origin = origin_of_notes(who, who.required_person_id, [material_id])
    deleted.counts.update(notes.delete(who, origin, only=ticked))
    return deleted


def supersede(who: Principal, versions: QuerySet[Material]) -> None:
    """Remove versions of documents that others replace. What agents wrote about them stays."""
    delete_materials(who, versions, on_purpose=False, action=MaterialActivity.REPLACED)


def delete_materials(
    who: Principal, materials: QuerySet[Material], *, on_purpose: bool, action: MaterialActivity | None = None
) -> Deleted:
    """Remove materials and all that came from them. On purpose, also withhold their owners' notes on them."""
    doomed = queries.lock_materials(materials.filter(tenant_id=who.tenant_id))
    ids, file_ids = [material.pk for material in doomed], [material.original_id for material in doomed]
    if not doomed:
        return Deleted(Counter(materials=0))
    owner_ids = {material.owner_id for material in doomed if material.owner_id}
    packing.note_change(who, doomed)
    counts = deletions.follow(who, DeletedMaterials(ids, owner_ids, expired=not on_purpose))
    withheld = []
    for owner_id in sorted(owner_ids) if on_purpose else ():
        own = [material.pk for material in doomed if material.owner_id == owner_id]
        withheld += notes.withhold(who, origin_of_notes(who, owner_id, own))

    vectors = Passage.objects.filter(extraction__material__in=ids).aggregate(
        n=Count("pk", filter=~Q(embedding_model=""))
    )
    close_gaps(doomed)
    _, rows = Material.objects.filter(pk__in=ids).delete()
    removal = files.discard(who.tenant_id, file_ids)
    counts.update(
        materials=len(doomed),
        originals=len(file_ids),
        extractions=rows.get(Extraction._meta.label, 0),
        passages=rows.get(Passage._meta.label, 0),
        vectors=vectors["n"],
        grants=sum(rows.get(table._meta.label, 0) for table in (MaterialUserGrant, MaterialGroupGrant)),
        candidates=rows.get(Candidate._meta.label, 0),
        publications=sum(material.publication != Publication.NONE for material in doomed),
    )
    action = action or (MaterialActivity.DELETED if on_purpose else MaterialActivity.EXPIRED)
    statements.insert_many(
        [audit.entry(who, action, "material", one.pk, person_id=one.owner_id) for one in doomed]
    )
    events.publish_many(who, "material.deleted", [(one.owner_id or events.NOBODY, one.pk) for one in doomed])
    return Deleted(counts, removal, withheld)


def expired_temporary(now: datetime) -> QuerySet[Material]:
    return Material.objects.expired(now).filter(kept_at=None, collection=None)


def expired_kept(now: datetime) -> QuerySet[Material]:
    """Kept materials are the many, and expire only by their tenant's retention."""
    periods = Tenant.objects.values_list("material_retention_days")
    outlived = [
        Material.objects.filter(tenant__material_retention_days=days, kept_at__lte=now - timedelta(days))
        for (days,) in periods.order_by().distinct()
        if days
    ]
    return Material.objects.filter(
        pk__in=any_of(*(rows.values("pk") for rows in outlived)) if outlived else []
    )


def delete_expired(due: Callable[[datetime], QuerySet[Material]], who: Principal) -> None:
    """Free the space of expired materials, which nobody can read any more."""
    expired = due(who.now).filter(tenant_id=who.tenant_id)

    def delete_some() -> int:
        batch = expired.filter(pk__in=list(expired.values_list("pk", flat=True)[:SWEEP_BATCH]))
        return delete_materials(who, batch, on_purpose=False).counts["materials"]

    while retry_races(who.tenant_id, delete_some) == SWEEP_BATCH:
        pass


CHORES = [Chore(due=due, run=partial(delete_expired, due)) for due in (expired_temporary, expired_kept)]
