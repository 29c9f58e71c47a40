from typing import Self

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models import Confirmation, ConfirmationQuerySet, TenantQuerySet, TenantRow
from core.principal import Actor, Principal
from materials.activity import MaterialActivity
from materials.models.materials import Material


class Authorisation(TenantRow):
    """A round's right to read one material, and the ranges that it has been given.

    It holds ids and offsets only, so it outlives the material: a confirm page can still say that the
    round had read a file which is now gone.
    """

    round = models.ForeignKey("core.Round", models.CASCADE, related_name="authorisations", db_index=False)
    material_id = models.UUIDField(db_index=True)
    position = models.PositiveSmallIntegerField()
    # Pinned, so that a reparse cannot move the text under the round's offsets.
    extraction_id = models.UUIDField(null=True, blank=True)
    delivered = models.JSONField(default=list)

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "material_id"], name="authorised_once_per_round")
        ]


class Target(models.TextChoices):
    PROFILE = "profile", _("Keep this file")
    SHARED = "shared", _("Offer this file to your organisation")


class CandidateQuerySet(ConfirmationQuerySet["Candidate"]):
    def visible_to(self, who: Principal) -> Self:
        candidates = super().visible_to(who)
        if who.kind is Actor.AGENT:
            candidates = candidates.filter(session_id=who.required_session_id)
        return candidates.filter(
            models.Exists(Material.objects.alive(who).filter(pk=models.OuterRef("material_id")))
        )


class Candidate(Confirmation):
    """A wish to keep or share a material."""

    kind = "candidate"
    activity = MaterialActivity

    material = models.ForeignKey(Material, models.CASCADE, related_name="candidates")
    target = models.CharField(max_length=16, choices=Target)

    objects = CandidateQuerySet.as_manager()

    class Meta(Confirmation.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["material", "target", "origin"],
                condition=Q(status="pending"),
                name="one_pending_candidate",
            )
        ]
