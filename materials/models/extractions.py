from typing import Any

from django.db import models
from django.db.models import Q
from pgvector.django import VectorField

from core.models import TenantQuerySet, TenantRow
from core.models.base import Leased
from materials.models.materials import Material, ParseStatus


def without_names(gaps: list[dict[str, str]]) -> list[dict[str, str]]:
    """What was not read, in none of the file's own words."""
    return [{"code": gap["code"], "where": gap["where"]} for gap in gaps]


class Extraction(TenantRow, Leased):
    """One reading of a material. Its text is its passages. Until they all have vectors, it is that job."""

    material = models.ForeignKey(Material, models.CASCADE, related_name="extractions", db_index=False)
    version = models.PositiveIntegerField()
    parser = models.CharField(max_length=100)
    parser_version = models.CharField(max_length=100)
    status = models.CharField(max_length=16, choices=ParseStatus)
    failure_code = models.CharField(max_length=16, blank=True)
    failure_message = models.TextField(blank=True)
    # Each gap with the name of the archive member or attachment that it lies in. Only the owner sees those.
    named_gaps = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    sections = models.JSONField(default=list)
    recognised = models.BooleanField(
        default=False, help_text="Some of the text came from OCR or speech recognition."
    )
    guessed_encoding = models.CharField(max_length=40, blank=True, default="", db_default="")
    guess_is_doubtful = models.BooleanField(default=False, db_default=False)
    characters = models.PositiveIntegerField(default=0)
    # These are read whole by each round that searches, so each is one value instead of a row per passage.
    passage_ends = models.BinaryField(default=bytes)
    context_lengths = models.BinaryField(default=bytes, db_default=b"")
    keyword_index = models.BinaryField(default=bytes)
    embedded_with = models.CharField(max_length=200, blank=True)
    # The first passage that a worker has yet to index with its context. A migration would take too long.
    stale_from = models.PositiveIntegerField(null=True, blank=True, default=None, db_default=0)

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["material", "version"], name="extraction_version_once"),
            models.CheckConstraint(
                name="text_or_failure",
                condition=Q(status="failed", characters=0) & ~Q(failure_code="")
                | Q(status__in=["complete", "partial"], characters__gt=0, failure_code=""),
            ),
        ]
        indexes = [
            models.Index(
                fields=["tenant", "leased_until"],
                condition=Q(embedded_with="", characters__gt=0),
                name="extractions_to_embed",
            ),
            models.Index(
                fields=["tenant", "leased_until"],
                condition=Q(stale_from__isnull=False, characters__gt=0),
                name="extractions_to_reindex",
            ),
            models.Index(fields=["embedded_with", "tenant"], name="extractions_by_model"),
            models.Index(fields=["tenant", "id"], name="extraction_by_tenant"),
            models.Index(fields=["tenant"], condition=Q(version__gt=1), name="later_extractions"),
        ]

    @property
    def gaps(self) -> list[Any]:
        return without_names(self.named_gaps)


class Passage(TenantRow):
    """A piece of an extraction's text. Passages tile it exactly, and none crosses a page."""

    extraction = models.ForeignKey(Extraction, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True, blank=True)
    text = models.TextField()
    context = models.TextField(blank=True, default="", db_default="")
    embedding = VectorField(null=True)
    embedding_model = models.CharField(max_length=200, blank=True)

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["extraction", "position"], name="passage_position_once")
        ]
