"""Clearing a material for everyone's rounds, and taking it back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID, uuid5

from django.db.models import Exists, OuterRef, Q, QuerySet

from core.database import statements
from core.errors import Conflict, Forbidden
from core.principal import Actor, Principal
from core.records import audit, journal
from materials import queries
from materials.actions import deletion, packing, withdrawals
from materials.activity import MaterialActivity
from materials.models import Material, Publication, ReviewPolicy, Scope
from materials.models.materials import WITH_TEXT


class Withdrawn(NamedTuple):
    materials: int
    # Other documents that had the same bytes.
    copies: int
    # Ids that led to nothing: deleted, or replaced more than once.
    missing: int


def review(
    who: Principal, material_id: UUID, extraction_version: int | None, *, publish: bool, again: bool = False
) -> None:
    """Decide on the exact text that the operator was shown. `again` says that they saw its withdrawal too."""
    _require_operator(who)
    material = queries.lock_material(who, material_id)
    if material.publication != Publication.IN_REVIEW:
        raise Conflict("This material is no longer waiting for review.", code="not_in_review")
    if publish and queries.readable_extraction(material).version != extraction_version:
        raise Conflict(
            "The material was parsed again after this page was drawn. Read the new text.", code="stale"
        )
    if publish and not again and withdrawals.holds(material):
        raise Conflict("The document was withdrawn after this page was drawn. Decide again.", code="stale")
    to = Publication.PUBLISHED if publish else Publication.REJECTED
    _set_publication(who, [material], to, version=extraction_version)


def publishable(who: Principal, *, again: bool) -> QuerySet[Material]:
    """What waits for review, or with `again` the tenant's own documents that were withdrawn or rejected.

    Never both, so that clearing the queue cannot undo a colleague's decision.
    """
    parsed = Material.objects.visible_to(who).filter(status__in=WITH_TEXT)
    if again:
        taken_back = Q(publication__in=(Publication.WITHDRAWN, Publication.REJECTED))
        held = Q(withdrawals.is_held(), publication=Publication.IN_REVIEW)
        return parsed.filter(taken_back | held, collection__isnull=False)
    return parsed.filter(~withdrawals.is_held(), publication=Publication.IN_REVIEW)


def publish_many(who: Principal, extraction_versions: Mapping[UUID, int], *, again: bool) -> int:
    """Publish those whose text is still the one that was listed. Says how many."""
    _require_operator(who)
    chosen = queries.lock_materials(publishable(who, again=again).filter(pk__in=extraction_versions))
    now = Material.objects.filter(pk__in=extraction_versions).values_list("pk", "extraction__version")
    unchanged = {pk for pk, version in now if version == extraction_versions[pk]}
    return _set_publication(who, [one for one in chosen if one.pk in unchanged], Publication.PUBLISHED)


def reject_many(who: Principal, material_ids: Collection[UUID]) -> int:
    """Reject those that still wait for review. Says how many."""
    _require_operator(who)
    waiting = Material.objects.visible_to(who).filter(pk__in=material_ids, publication=Publication.IN_REVIEW)
    return _set_publication(who, queries.lock_materials(waiting), Publication.REJECTED)


def publish_trusted(who: Principal, documents: QuerySet[Material]) -> None:
    """Publish what waits in a trusted collection. A withdrawal outweighs trust."""
    cleared = documents.filter(
        ~withdrawals.is_held(),
        collection__review=ReviewPolicy.TRUSTED,
        publication=Publication.IN_REVIEW,
        status__in=WITH_TEXT,
    )
    _set_publication(who, queries.lock_materials(cleared), Publication.PUBLISHED, trusted=True)


def withdraw(who: Principal, material_id: UUID) -> None:
    """Take a material out of review or out of the tenant's knowledge. Whoever has it keeps it."""
    material = queries.lock_material(who, material_id, owned=not who.sees_whole_tenant)
    if material.collection_id:
        withdraw_many(who, [material_id])
    elif material.publication in (Publication.IN_REVIEW, Publication.PUBLISHED):
        _set_publication(who, [material], Publication.WITHDRAWN)


def withdraw_many(who: Principal, material_ids: Collection[UUID]) -> Withdrawn:
    """Withdraw people's published files, and documents in whichever version is in use by now."""
    _require_operator(who)
    named = withdrawals.or_successors(who, material_ids)
    queries.lock_collections(named.values_list("collection", flat=True).order_by().distinct())
    documents = named.filter(collection__isnull=False)
    versions = withdrawals.versions_of(documents)
    withdrawals.remember(versions)
    leaving = (
        named.filter(publication=Publication.PUBLISHED, collection=None),
        documents.filter(publication=Publication.IN_REVIEW),
        versions.filter(publication=Publication.PUBLISHED),
    )
    count = sum(_set_publication(who, queries.lock_materials(one), Publication.WITHDRAWN) for one in leaving)
    copies = queries.lock_materials(withdrawals.published_copies(documents))
    withdrawals.remember(copies)
    found = {one for ids in named.values_list("pk", "replaces_id") for one in ids}
    return Withdrawn(
        count, _set_publication(who, copies, Publication.WITHDRAWN), len(set(material_ids) - found)
    )


def withdraw_again(who: Principal, ids: Collection[UUID]) -> None:
    """After a restore, take out of the tenant's knowledge whatever `_journal_ids` has named."""
    named = set(ids)
    offered = Material.objects.visible_to(who).filter(
        publication__in=(Publication.IN_REVIEW, Publication.PUBLISHED)
    )
    documents = offered.filter(collection__in=named).values_list("pk", "collection", "external_id")
    versions = {pk for pk, collection_id, name in documents if uuid5(collection_id, name) in named}
    leaving = offered.filter(pk__in=named | versions)
    withdrawals.remember(leaving.filter(collection__isnull=False))
    _set_publication(who, queries.lock_materials(leaving), Publication.WITHDRAWN)


def _journal_ids(material: Material) -> Iterator[UUID]:
    """Name a material, and a document in every version, since a backup may hold any earlier one."""
    yield material.pk
    if material.replaces_id:
        yield material.replaces_id
    if material.collection_id:
        yield from (material.collection_id, uuid5(material.collection_id, material.external_id))


def _require_operator(who: Principal) -> None:
    if who.kind is not Actor.OPERATOR or not who.sees_whole_tenant:
        raise Forbidden("Only an operator reviews materials.")


def _set_publication(who: Principal, locked: Sequence[Material], to: Publication, **details: object) -> int:
    if not locked:
        return 0
    materials = Material.objects.filter(pk__in=[one.pk for one in locked])
    if to is Publication.PUBLISHED:
        # In this one transaction, so that no round finds neither version, or both.
        newer = materials.filter(
            collection=OuterRef("collection"),
            external_id=OuterRef("external_id"),
            version__gt=OuterRef("version"),
        )
        of_collections = Material.objects.filter(collection__in={one.collection_id for one in locked})
        deletion.supersede(who, of_collections.filter(Exists(newer)))
        withdrawals.end(materials)
    if to is Publication.WITHDRAWN:
        journal.record(who, MaterialActivity.WITHDRAWN, {pk for one in locked for pk in _journal_ids(one)})
    packing.note_change(who, locked)
    changed = materials.update(publication=to, scope=Scope.SHARED if to == "published" else Scope.PROFILE)
    action = MaterialActivity(f"material.{to}")
    statements.insert_many(
        [audit.entry(who, action, "material", one.pk, person_id=one.owner_id, **details) for one in locked]
    )
    return changed
