"""Collections, and who may read them."""

from collections.abc import Iterable
from typing import Literal
from uuid import UUID

from core.auth import permissions
from core.database.tenancy import advisory_lock
from core.errors import Forbidden, Invalid
from core.models import Group
from core.principal import Actor, Principal, Standing
from core.records import audit, journal
from core.records.receipts import Deleted
from core.schemas import check_name
from materials import queries
from materials.actions import deletion, publishing
from materials.activity import MaterialActivity
from materials.models import Collection, Material, ReviewPolicy
from materials.models.collections import READ_COLLECTION

DEFAULT_NAME = "default"
EVERYONE: Literal["everyone"] = "everyone"


def ensure_collection(who: Principal, name: str) -> Collection:
    """A new one is for everyone, and needs review."""
    check_name("name", name)
    advisory_lock("collections", who.tenant_id)
    collection, created = Collection.objects.get_or_create(tenant_id=who.tenant_id, name=name)
    if created:
        audit.record(who, MaterialActivity.COLLECTION_CREATED, collection)
    return collection


def retitle(who: Principal, collection: Collection, title: str) -> None:
    if title != collection.title:
        Collection.objects.filter(pk=collection.pk).update(title=title)
        audit.record(who, MaterialActivity.COLLECTION_CHANGED, collection)


def set_readers(who: Principal, collection: Collection, readers: list[str] | Literal["everyone"]) -> None:
    """Let the groups of these names read it, or everyone in the tenant. An empty list is nobody."""
    advisory_lock("collections", who.tenant_id)
    for_everyone = readers == EVERYONE
    group_names = [] if for_everyone else readers
    groups = list(Group.objects.visible_to(who).filter(title__in=group_names))
    found = {group.title for group in groups}
    for place, name in enumerate(group_names):
        if name not in found:
            raise Invalid(f"groups.{place}", "There is no such group. Make it first.")
    for former in set(queries.groups_of(collection)).difference(groups):
        permissions.revoke(who, READ_COLLECTION, collection, former)
    for group in groups:
        permissions.grant(who, READ_COLLECTION, collection, group)
    changing = Collection.objects.filter(pk=collection.pk).exclude(for_everyone=for_everyone)
    if changing.update(for_everyone=for_everyone):
        audit.record(who, MaterialActivity.COLLECTION_CHANGED, collection, for_everyone=for_everyone)
        journal.record(who, MaterialActivity.COLLECTION_CHANGED, [] if for_everyone else [collection.pk])


def close_again(who: Principal, collection_ids: Iterable[UUID]) -> None:
    """After a restore: these were no longer for everyone."""
    Collection.objects.visible_to(who).filter(pk__in=collection_ids).update(for_everyone=False)


def set_review(who: Principal, name: str, policy: ReviewPolicy) -> None:
    """Trusting a source also publishes what it has sent so far."""
    if who.kind is not Actor.SYSTEM and who.standing is not Standing.ADMIN:
        raise Forbidden("Only a tenant admin decides whether a collection needs review.")
    collection = queries.lock_collection(who, name)
    if collection.review != policy:
        Collection.objects.filter(pk=collection.pk).update(review=policy)
        audit.record(who, MaterialActivity.COLLECTION_REVIEW_SET, collection, review=policy)
        publishing.publish_trusted(who, Material.objects.filter(collection=collection))


def set_own_words(who: Principal, name: str, own_words: bool) -> None:
    """Say whether the tenant vouches for a collection's text. Sessions that are exposed already stay so."""
    if who.kind is not Actor.SYSTEM and who.standing is not Standing.ADMIN:
        raise Forbidden("Only a tenant admin decides whether a collection is the tenant's own words.")
    collection = queries.lock_collection(who, name)
    if collection.own_words != own_words:
        Collection.objects.filter(pk=collection.pk).update(own_words=own_words)
        audit.record(who, MaterialActivity.COLLECTION_CHANGED, collection, own_words=own_words)


def delete_collection(who: Principal, name: str) -> Deleted:
    collection = queries.lock_collection(who, name)
    collection.segments.all().only("pk").delete()
    deleted = deletion.delete_materials(who, Material.objects.filter(collection=collection), on_purpose=True)
    audit.record(who, MaterialActivity.COLLECTION_DELETED, collection, name=name)
    collection.delete()
    return deleted
