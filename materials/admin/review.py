"""Reviewing what was offered as shared knowledge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import rights
from core.admin.operations import Done, RowOperation
from core.admin.panels import Panel, Table, link_to, url_of
from core.admin.site import site
from core.auth import permissions
from core.errors import Conflict, Problem
from core.principal import Principal
from core.records import audit
from core.templatetags.untrusted import reveal
from materials import queries
from materials.actions import publishing, withdrawals
from materials.activity import MaterialActivity
from materials.admin import changes
from materials.admin.library import REVIEW_QUEUE, state_of
from materials.models import Material, ParseStatus, Passage, Publication
from materials.models.materials import READ, WITH_TEXT

PASSAGES_PER_PART = 200


@dataclass(frozen=True)
class Text:
    template: ClassVar[str] = "admin/panels/text.html"

    part: Page[Any]

    @property
    def text(self) -> str:
        return "".join(self.part)


@site.panel(Material)
def contents(request: HttpRequest, material: Material) -> Iterator[Panel]:
    """Gaps and notes never quote the file, so they are shown for a private material too."""
    who, extraction = rights.operator(request), material.extraction
    if extraction is None:
        return
    if material.status == ParseStatus.FAILED:
        yield Table(
            "Why it could not be read",
            ["Code", "Cause"],
            [(extraction.failure_code, extraction.failure_message)],
        )
    gaps = [(gap["where"], gap["code"].replace("_", " ")) for gap in extraction.gaps]
    if gaps:
        yield Table("Gaps", ["Not read", "Why"], gaps)
    if extraction.notes:
        yield Table("Notes", ["From the parser"], [[note] for note in extraction.notes])
    if material.has_text and permissions.has_perm(request.user, READ, material):
        passages = Passage.objects.filter(extraction=extraction).order_by("position")
        parts = Paginator(passages.values_list("text", flat=True), PASSAGES_PER_PART)
        audit.record(who, MaterialActivity.TEXT_VIEWED, material, version=extraction.version)
        if published := _published_instead(who, material):
            earlier = queries.text_of(queries.readable_extraction(published))
            yield changes.between(earlier, queries.text_of(extraction), published.version)
        yield Text(parts.get_page(request.GET.get("part")))


def _versions_of(who: Principal, material: Material) -> QuerySet[Material]:
    materials = Material.objects.readable_by(who).with_details().order_by("-version")
    if material.collection_id:
        return materials.filter(collection=material.collection_id, external_id=material.external_id)
    return materials.filter(pk__in=[material.pk, material.replaces_id])


def _published_instead(who: Principal, material: Material) -> Material | None:
    others = _versions_of(who, material).exclude(pk=material.pk)
    return others.filter(publication=Publication.PUBLISHED, status__in=WITH_TEXT).first()


@site.panel(Material)
def versions(request: HttpRequest, material: Material) -> Iterator[Table]:
    rows = [
        (
            f"{one.version} (this one)"
            if one == material
            else link_to(Material, one.pk, f"Version {one.version}"),
            state_of(one.status, one.publication),
            one.created_at,
        )
        for one in _versions_of(rights.operator(request), material)
    ]
    if len(rows) > 1:
        yield Table("Versions", ["Version", "State", "Uploaded"], rows)


@site.operation(Material)
class Review(RowOperation[Material]):
    slug = "review"
    title = "Review"
    button = "Decide"
    leads = True
    explanation = (
        "Once published, this exact text can reach every round that includes the tenant's knowledge."
    )

    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    @classmethod
    def suits(cls, request: HttpRequest, row: Material) -> bool:
        return row.publication == Publication.IN_REVIEW

    def prepare(self) -> None:
        publish = ("publish", "Publish")
        if withdrawals.holds(self.row):
            publish = ("again", "Publish, although this document or the same bytes were withdrawn")
        self.fields["decision"] = forms.ChoiceField(
            choices=[publish, ("reject", "Reject")],
            widget=forms.RadioSelect,
            error_messages={"invalid_choice": "A withdrawal has changed the choices. Decide again."},
        )
        self.initial["version"] = self.row.extraction and self.row.extraction.version

    def panels(self) -> Sequence[Panel]:
        if self.row.status == ParseStatus.PENDING:
            return [Table("Text", [], [], "It is still being read. Reload this page in a moment.")]
        return list(contents(self.request, self.row))

    def perform(self) -> Done:
        decision, version = self.cleaned_data["decision"], self.cleaned_data["version"]
        publish = decision != "reject"
        publishing.review(self.who, self.row.pk, version, publish=publish, again=decision == "again")
        return Done(
            f"The material was {'published' if publish else 'rejected'}.", url_of(Material, **REVIEW_QUEUE)
        )

    def refuse(self, problem: Problem) -> None:
        super().refuse(problem)
        # The page is about to show the present text, so that is what the next decision is about.
        self.data = {"version": self.initial["version"]}


@site.operation(Material)
class Withdraw(RowOperation[Material]):
    slug = "withdraw"
    title = button = "Withdraw"
    explanation = "Rounds stop drawing on it at once. It is not deleted."

    @classmethod
    def suits(cls, request: HttpRequest, row: Material) -> bool:
        return row.publication == Publication.PUBLISHED

    def panels(self) -> Sequence[Panel]:
        copies = withdrawals.published_copies(Material.objects.filter(pk=self.row.pk))
        rows = [[reveal(external_id)] for external_id in copies.values_list("external_id", flat=True)]
        return [Table("These have the same bytes, and are withdrawn too", ["Document"], rows)] if rows else []

    def perform(self) -> Done:
        if publishing.withdraw_many(self.who, [self.row.pk]).missing:
            raise Conflict("It was replaced or deleted meanwhile. Find it in the list again.", code="stale")
        return Done("The material was withdrawn.", self.row)


@site.operation(Material)
class PublishAgain(RowOperation[Material]):
    slug = "publish"
    title = button = "Publish again"
    leads = True
    explanation = "This undoes its withdrawal or rejection."

    version = forms.IntegerField(widget=forms.HiddenInput)

    @classmethod
    def suits(cls, request: HttpRequest, row: Material) -> bool:
        """What is a person's, only they can offer again."""
        taken_back = row.publication in (Publication.WITHDRAWN, Publication.REJECTED)
        return taken_back and row.has_text and row.collection_id is not None

    def prepare(self) -> None:
        self.initial["version"] = self.row.extraction and self.row.extraction.version

    def panels(self) -> Sequence[Panel]:
        return list(contents(self.request, self.row))

    def perform(self) -> Done:
        if not publishing.publish_many(self.who, {self.row.pk: self.cleaned_data["version"]}, again=True):
            raise Conflict("The document has changed since this page was drawn. Open it again.", code="stale")
        return Done("The document was published.")
