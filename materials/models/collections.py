from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from core.models import TenantQuerySet, TenantRow
from core.models.agents import validate_name
from core.models.base import Leased
from core.models.grants import GroupGrant
from core.principal import Actor, Principal

READ_COLLECTION = "read_collection"


class ReviewPolicy(models.TextChoices):
    REQUIRED = "required", "an operator reviews each text"
    TRUSTED = "trusted", "its source is trusted"


class CollectionQuerySet(TenantQuerySet["Collection"]):
    def visible_to(self, who: Principal) -> Self:
        collections = super().visible_to(who)
        if who.sees_whole_tenant or who.kind is Actor.OPERATOR:
            return collections
        granted = CollectionGroupGrant.rows.filter(
            tenant_id=who.tenant_id, group__user__memberships=who.required_person_id
        )
        return collections.filter(Q(for_everyone=True) | Q(pk__in=granted.values("content_object_id")))


class Collection(TenantRow, Leased):
    """The tenant's own documents, under one name. While `needs_packing`, the row is also that job."""

    name = models.CharField(max_length=100, validators=[validate_name])
    title = models.CharField(max_length=200, blank=True)
    # A flag of its own, so that deleting a collection's last group opens it to nobody.
    for_everyone = models.BooleanField(default=True)
    review = models.CharField(max_length=16, choices=ReviewPolicy, default=ReviewPolicy.REQUIRED)
    # The tenant vouches for every word in it, so reading it exposes no session.
    own_words = models.BooleanField(default=False, db_default=False)
    needs_packing = models.BooleanField(default=False, editable=False)

    objects = CollectionQuerySet.as_manager()

    class Meta:
        permissions = [(READ_COLLECTION, "Can have rounds draw on a collection")]
        constraints = [models.UniqueConstraint(fields=["tenant", "name"], name="collection_once_per_tenant")]

    def __str__(self) -> str:
        return self.name


class CollectionGroupGrant(GroupGrant):
    content_object = models.ForeignKey(Collection, models.CASCADE, related_name="grants")


class Withdrawal(TenantRow):
    """The id or the bytes of a withdrawn document. It outlives the document, which a sync may send again."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    # Exactly one of these two is set.
    external_id = models.CharField(max_length=500, blank=True, db_collation="C")
    sha256 = models.CharField(max_length=64, blank=True)

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "external_id", "sha256"], name="withdrawn_once")
        ]
        indexes = [models.Index(fields=["tenant", "id"], name="withdrawal_by_tenant")]


class Segment(TenantRow):
    """The search index of some of one collection's published documents; see `materials.reading.packed`.

    It is written once. A document that leaves is listed in `retired` until the segment is packed anew.
    """

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="segments")
    embedded_with = models.CharField(max_length=200)
    passages = models.PositiveIntegerField()
    # These two leave out what has retired.
    documents = models.PositiveIntegerField()
    characters = models.PositiveBigIntegerField()
    retired = ArrayField(models.UUIDField(), default=list, help_text="Ids of extractions.")
    sketches = models.BinaryField()
    postings = models.BinaryField()

    objects = TenantQuerySet.as_manager()
