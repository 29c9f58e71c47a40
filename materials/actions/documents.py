"""A collection's documents. Each version is a material, and they share an `external_id`."""

import unicodedata
from uuid import UUID

from django.db.models import Sum

from core.errors import Conflict, Invalid, NotFound, check_quota
from core.principal import Principal
from core.records import audit
from core.records.receipts import Deleted
from materials import queries
from materials.actions import deletion, receiving, withdrawals
from materials.actions.receiving import Arrival
from materials.activity import MaterialActivity
from materials.models import Collection, Lifetime, Material, Publication, Scope
from materials.parsing.outcomes import FailureCode

MAX_EXTERNAL_ID = 500


def check_external_id(external_id: str, field: str = "external_id") -> None:
    if len(external_id) > MAX_EXTERNAL_ID or any(unicodedata.category(one) == "Cc" for one in external_id):
        raise Invalid(field, f"Use up to {MAX_EXTERNAL_ID} characters, and no control character.")


def put_document(who: Principal, name: str, external_id: str, arrival: Arrival) -> tuple[UUID, bool]:
    """Gives the version that holds this file, and whether it is new. The version in use stays in use."""
    check_external_id(external_id)
    collection = queries.lock_collection(who, name)
    versions = Material.objects.filter(collection=collection, external_id=external_id)
    newest_first = list(versions.with_details().order_by("-version"))
    if same := next((one for one in newest_first if _holds(one, arrival)), None):
        deletion.supersede(who, versions.filter(version__gt=same.version))
        _note_source(same, arrival)
        return same.pk, False

    # A version that was never cleared gives way at once.
    deletion.supersede(who, versions.filter(publication__in=[Publication.IN_REVIEW, Publication.REJECTED]))
    _check_room(collection, arrival)
    document = receiving.store(
        who,
        arrival,
        collection=collection,
        external_id=external_id,
        version=newest_first[0].version + 1 if newest_first else 1,
        replaces_id=versions.order_by("-version").values_list("pk", flat=True).first(),
        lifetime=Lifetime.PERSISTENT,
        scope=Scope.PROFILE,
        publication=Publication.IN_REVIEW,
    )
    withdrawals.follow(versions)
    return document.pk, True


def move_document(who: Principal, name: str, earlier_id: str, external_id: str) -> None:
    """Give a document another id, with its versions and their review. A repeat finds nothing to move."""
    documents = queries.lock_collection(who, name).documents
    moving = queries.lock_materials(documents.filter(external_id=earlier_id).exclude(external_id=external_id))
    if not moving:
        return
    there = documents.filter(external_id=external_id)
    if there.exclude(publication=Publication.IN_REVIEW).exists():
        raise Conflict("A document that has been reviewed has this id. Delete it first.", code="id_taken")
    deletion.supersede(who, there)
    documents.filter(external_id=earlier_id).update(external_id=external_id)
    withdrawals.follow(there)
    for version in moving:
        audit.record(who, MaterialActivity.MOVED, version)


def _holds(version: Material, arrival: Arrival) -> bool:
    """The name reaches the model as the text does, so a new name is a new version, with its own review.

    A crash says nothing about the bytes, so sending them again tries again.
    """
    upload, crashed = arrival.upload, FailureCode.CRASHED
    if version.extraction and version.extraction.failure_code == crashed:
        return False
    is_same_file = (version.sha256, version.name) == (upload.sha256, upload.name)
    return is_same_file and upload.charset in ("", version.charset)


def _note_source(version: Material, arrival: Arrival) -> None:
    source = {"source_uri": arrival.source_uri, "source_time": arrival.source_time}
    if given := {field: value for field, value in source.items() if value}:
        Material.objects.filter(pk=version.pk).update(**given)


def _check_room(collection: Collection, arrival: Arrival) -> None:
    stored = collection.documents.aggregate(total=Sum("size", default=0))["total"]
    check_quota(
        stored + arrival.upload.size,
        "SAYSO_MAX_COLLECTION_BYTES",
        "stored bytes a collection",
        "Delete something first.",
    )


def delete_document(who: Principal, name: str, external_id: str) -> Deleted:
    """With all its versions."""
    versions = queries.lock_collection(who, name).documents.filter(external_id=external_id)
    if not versions.exists():
        raise NotFound("This collection has no such document.")
    return deletion.delete_materials(who, versions, on_purpose=True)
