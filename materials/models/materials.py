from datetime import UTC, datetime
from typing import Any, Self

from django.db import models
from django.db.models import Expression, F, Func, Q, Value
from django.db.models.functions import Coalesce, Least
from django.utils.translation import gettext_lazy as _

from core.models import OwnedQuerySet, OwnedRow, TenantRow
from core.models.base import Holders, Leased
from core.models.grants import GroupGrant, UserGrant, any_of, granted_ids, permitted_ids
from core.principal import Actor, Principal
from materials.models.collections import Collection, Segment

READ, SHARE = "read_material", "share_material"
_NEVER = Value(datetime(9999, 1, 1, tzinfo=UTC))


class Lifetime(models.TextChoices):
    ROUND = "round", _("one reply")
    SESSION = "session", _("one conversation")
    PERSISTENT = "persistent", _("until you delete it")


class Scope(models.TextChoices):
    PRIVATE = "private", _("not kept")
    PROFILE = "profile", _("kept")
    SHARED = "shared", _("shared with the organisation")


class Publication(models.TextChoices):
    NONE = "none", _("not offered")
    IN_REVIEW = "in_review", _("waiting for review")
    PUBLISHED = "published", _("published")
    REJECTED = "rejected", _("rejected")
    WITHDRAWN = "withdrawn", _("withdrawn")


class ParseStatus(models.TextChoices):
    PENDING = "pending", _("being read")
    COMPLETE = "complete", _("read in full")
    PARTIAL = "partial", _("read in part")
    FAILED = "failed", _("could not be read")


WITH_TEXT = (ParseStatus.COMPLETE, ParseStatus.PARTIAL)


def ends_at() -> Expression:
    """When a material goes, as things stand. Null for never."""
    retention = Func(
        F("tenant__material_retention_days"),
        template="make_interval(days => %(expressions)s)",
        output_field=models.DurationField(),
    )
    kept_until = models.ExpressionWrapper(F("kept_at") + retention, models.DateTimeField())
    return Least("expires_at", "session__idles_at", "round__expires_at", kept_until)


def _is_alive(now: datetime) -> Q:
    in_time = models.lookups.GreaterThan(Coalesce(ends_at(), _NEVER), now)
    return Q(in_time, session__ended_at=None, round__closed_at=None)


class MaterialQuerySet(OwnedQuerySet["Material"]):
    def visible_to(self, who: Principal) -> Self:
        """Expiry is checked here, on every read. The sweep only frees the space."""
        if who.kind is Actor.AGENT:
            return self.usable_by(who)
        alive = self.alive(who)
        return alive if who.sees_whole_tenant else alive.filter(pk__in=permitted_ids(who, READ, Material))

    def readable_by(self, who: Principal) -> Self:
        """Those whose name and text may be seen. An operator's standing opens only what is up for review."""
        if who.kind is not Actor.OPERATOR or not who.sees_whole_tenant:
            return self.visible_to(who)
        return self.alive(who).filter(pk__in=permitted_ids(who, READ, Material))

    def usable_by(self, agent: Principal) -> Self:
        """What a host may authorise in this round."""
        return self.in_sets(agent, True, True, True) | self.alive(agent).documents_for(agent)

    def documents_for(self, who: Principal) -> Self:
        """What is published in the collections that a person may read."""
        readable = Collection.objects.visible_to(who).values("pk")
        return self.filter(publication=Publication.PUBLISHED, collection__in=readable)

    def in_sets(self, agent: Principal, session: bool, profile: bool, knowledge: bool) -> Self:
        """People's files, from any of the three sets."""
        arms = []
        if session:
            in_this_round = Q(round=None) | Q(round_id=agent.required_round_id)
            arms.append(
                _of_tenant(agent).filter(in_this_round, session_id=agent.required_session_id).values("pk")
            )
        if profile:
            arms += [_owned(agent).filter(lifetime=Lifetime.PERSISTENT), _accepted(agent)]
        if knowledge:
            arms.append(_of_tenant(agent).filter(publication="published", collection=None).values("pk"))
        return self.alive(agent).filter(pk__in=any_of(*arms)) if arms else self.none()

    def expired(self, now: datetime) -> Self:
        return self.filter(~_is_alive(now))

    def with_details(self) -> Self:
        """Ready to be presented, in one query."""
        heavy = ("extraction__keyword_index", "extraction__passage_ends", "extraction__sections")
        return (
            self.select_related("extraction", "owner", "collection").defer(*heavy).annotate(ends_at=ends_at())
        )

    def published(self, who: Principal) -> Self:
        readable = Q(collection=None) | Q(collection__in=Collection.objects.visible_to(who).values("pk"))
        return self.alive(who).filter(readable, publication=Publication.PUBLISHED)

    def alive(self, who: Principal) -> Self:
        """All of the tenant's materials that have not expired. This alone is no access check."""
        return self.filter(_is_alive(who.now), tenant_id=who.tenant_id)


def _of_tenant(who: Principal) -> models.QuerySet["Material"]:
    return Material.objects.filter(tenant_id=who.tenant_id)


def _owned(who: Principal) -> models.QuerySet[Any, Any]:
    return _of_tenant(who).filter(owner_id=who.required_person_id).values("pk")


def granted(who: Principal) -> models.QuerySet[Any, Any]:
    """The ids of what others have shared with a person, directly or through a group."""
    return any_of(*granted_ids(who, READ, Material))


def _accepted(who: Principal) -> models.QuerySet[Any, Any]:
    accepted = Acceptance.objects.filter(tenant_id=who.tenant_id, owner_id=who.required_person_id)
    return accepted.filter(material_id__in=granted(who)).values("material_id")


class Material(TenantRow, Leased):
    """A person's file, or one version of a collection's document.

    While its status is pending, the row is also the job of parsing it.
    """

    object_permissions = {
        READ: Holders(
            owner=True,
            operators=Q(publication__in=[Publication.IN_REVIEW, Publication.PUBLISHED]) | Q(owner=None),
            grantees=True,
        ),
        SHARE: Holders(owner=True),
    }

    # Exactly one of these two is set.
    owner = models.ForeignKey("core.Person", models.CASCADE, null=True, blank=True, related_name="+")
    collection = models.ForeignKey(
        Collection, models.PROTECT, null=True, blank=True, related_name="documents", db_index=False
    )
    holder_id = models.GeneratedField(
        expression=Coalesce("owner", "collection", output_field=models.UUIDField()),
        output_field=models.UUIDField(),
        db_persist=True,
    )
    external_id = models.CharField(max_length=500, blank=True, default="", db_default="", db_collation="C")
    segment = models.ForeignKey(Segment, models.SET_NULL, null=True, blank=True, related_name="+")

    name = models.CharField(max_length=255)
    media_type = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    charset = models.CharField(
        max_length=40, blank=True, default="", db_default="", help_text="As the upload declared it."
    )
    original = models.OneToOneField("core.StoredFile", models.PROTECT, related_name="+")
    source_uri = models.CharField(max_length=2000, blank=True)
    source_time = models.DateTimeField(null=True, blank=True)
    replaces_id = models.UUIDField(null=True, blank=True)
    version = models.PositiveIntegerField(default=1)

    # Protected, because a cascade would skip `materials.actions.deletion` and leave the file behind.
    session = models.ForeignKey(
        "core.Session", models.PROTECT, null=True, blank=True, related_name="materials"
    )
    round = models.ForeignKey("core.Round", models.PROTECT, null=True, blank=True, related_name="materials")
    lifetime = models.CharField(max_length=16, choices=Lifetime)
    expires_at = models.DateTimeField(null=True, blank=True)
    kept_at = models.DateTimeField(null=True, blank=True)
    scope = models.CharField(max_length=16, choices=Scope, default=Scope.PRIVATE)
    publication = models.CharField(max_length=16, choices=Publication, default=Publication.NONE)

    status = models.CharField(max_length=16, choices=ParseStatus, default=ParseStatus.PENDING)
    extraction = models.OneToOneField(
        "materials.Extraction", models.DO_NOTHING, null=True, blank=True, related_name="+"
    )

    objects = MaterialQuerySet.as_manager()

    class Meta:
        permissions = [(READ, "Can read a material's name and text")]
        constraints = [
            models.CheckConstraint(
                name="kept_or_temporary",
                condition=Q(
                    lifetime="persistent", kept_at__isnull=False, session=None, round=None, expires_at=None
                )
                & ~Q(scope="private")
                | Q(kept_at=None, scope="private", publication="none")
                & ~Q(lifetime="persistent")
                & (Q(session__isnull=False) | Q(expires_at__isnull=False))
                # Retention counts from `kept_at`, and so never reaches a document.
                | Q(
                    owner=None, lifetime="persistent", kept_at=None, session=None, round=None, expires_at=None
                ),
            ),
            models.CheckConstraint(
                name="owned_or_collected",
                condition=Q(owner__isnull=False, collection=None, external_id="")
                | Q(owner=None, collection__isnull=False) & ~Q(external_id=""),
            ),
            models.UniqueConstraint(
                fields=["collection", "external_id", "version"],
                condition=Q(collection__isnull=False),
                name="document_version_once",
            ),
            models.UniqueConstraint(
                fields=["collection", "external_id"],
                condition=Q(collection__isnull=False, publication="published"),
                name="one_version_in_use",
            ),
            models.CheckConstraint(
                name="shared_means_published",
                condition=Q(scope="shared", publication="published")
                | ~Q(scope="shared") & ~Q(publication="published"),
            ),
        ]
        indexes = [
            models.Index(fields=["tenant", "id"], name="material_by_tenant"),
            models.Index(
                fields=["tenant", "publication"], condition=~Q(publication="none"), name="offered_materials"
            ),
            models.Index(
                fields=["tenant", "leased_until"], condition=Q(status="pending"), name="materials_to_parse"
            ),
            models.Index(
                fields=["tenant"],
                condition=Q(publication="published", collection=None),
                name="peoples_knowledge",
            ),
            models.Index(
                fields=["collection", "id"], condition=Q(collection__isnull=False), name="documents"
            ),
            models.Index(
                fields=["collection"],
                condition=Q(publication="published", segment=None),
                name="loose_documents",
            ),
            models.Index(fields=["tenant", "kept_at"], name="material_by_keeping"),
            models.Index(
                fields=["tenant"], condition=Q(kept_at=None, collection=None), name="temporary_materials"
            ),
            models.Index(fields=["tenant", "id"], condition=Q(status="failed"), name="failed_materials"),
            models.Index(
                fields=["external_id"], condition=~Q(external_id=""), name="document_by_external_id"
            ),
        ]

    @property
    def has_text(self) -> bool:
        return self.status in WITH_TEXT


class MaterialUserGrant(UserGrant):
    content_object = models.ForeignKey(Material, models.CASCADE)


class MaterialGroupGrant(GroupGrant):
    content_object = models.ForeignKey(Material, models.CASCADE)


class Acceptance(OwnedRow):
    """Its owner lets their agents use a colleague's material. It counts only while a grant does."""

    material = models.ForeignKey(Material, models.CASCADE, related_name="acceptances")

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "material"], name="accepted_once")]
