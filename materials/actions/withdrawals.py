"""Remembering withdrawals, so that a document stays out of rounds however it is sent again.

Whatever has a withdrawn id or withdrawn bytes is *held*: trust does not publish it, nor does clearing the
review queue. Call these with the collection locked.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from core.principal import Principal
from materials.models import Material, MaterialQuerySet, Publication, Withdrawal


def is_held() -> Q:
    """A condition on materials."""
    withdrawals = Withdrawal.objects.filter(collection=OuterRef("collection"))
    by_id = withdrawals.filter(external_id=OuterRef("external_id"), sha256="")
    by_bytes = withdrawals.filter(external_id="", sha256=OuterRef("sha256"))
    return Q(Exists(by_id)) | Q(Exists(by_bytes))


def holds(material: Material) -> bool:
    return Material.objects.filter(is_held(), pk=material.pk).exists()


def or_successors(who: Principal, material_ids: Iterable[UUID]) -> MaterialQuerySet:
    """These materials, and the documents' versions that have replaced any of them."""
    named = Q(pk__in=material_ids) | Q(replaces_id__in=material_ids, collection__isnull=False)
    return Material.objects.visible_to(who).filter(named)


def versions_of(documents: QuerySet[Material]) -> MaterialQuerySet:
    same = documents.filter(collection=OuterRef("collection"), external_id=OuterRef("external_id"))
    return Material.objects.filter(Exists(same), collection__in=documents.values("collection"))


def published_copies(documents: QuerySet[Material]) -> MaterialQuerySet:
    """The other documents of their collections that rounds get, and that have the bytes of one of these."""
    versions = versions_of(documents)
    same_bytes = versions.filter(collection=OuterRef("collection"), sha256=OuterRef("sha256"))
    published = Material.objects.filter(
        publication=Publication.PUBLISHED, collection__in=documents.values("collection")
    )
    return published.filter(Exists(same_bytes)).exclude(pk__in=versions.values("pk"))


def remember(versions: Iterable[Material]) -> None:
    Withdrawal.objects.bulk_create(
        [
            Withdrawal(tenant_id=version.tenant_id, collection_id=version.collection_id, **what)
            for version in versions
            for what in ({"external_id": version.external_id}, {"sha256": version.sha256})
        ],
        ignore_conflicts=True,
        batch_size=1000,
    )


def follow(versions: QuerySet[Material]) -> None:
    """Extend a document's withdrawal to its new bytes or id, so that an edit and a move cannot shed it."""
    if not versions.filter(publication=Publication.PUBLISHED).exists():
        remember(versions.filter(is_held()))


def end(published: QuerySet[Material]) -> None:
    """End the withdrawal of these documents and their present bytes. Earlier bytes stay withdrawn."""
    of_collection = published.filter(collection=OuterRef("collection"))
    by_id = of_collection.filter(external_id=OuterRef("external_id"))
    by_bytes = of_collection.filter(sha256=OuterRef("sha256"))
    withdrawals = Withdrawal.objects.filter(collection__in=published.values("collection"))
    withdrawals.filter(Exists(by_id)).delete()
    withdrawals.filter(Exists(by_bytes)).delete()
