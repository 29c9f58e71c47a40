"""Uploading the tenant's own documents, many at a time."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.template.defaultfilters import pluralize

from core.admin.operations import Done, Operation, field_of
from core.admin.panels import url_of
from core.admin.site import site
from core.database.tenancy import in_tenant
from core.errors import Invalid, Problem
from core.services import files
from materials import uploads
from materials.actions import collections, documents
from materials.actions.receiving import Arrival
from materials.models import Collection, Material

MOST_NAMED = 10


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.Field):
    """The upload handler has the last word on files, and may have dropped some while they streamed."""

    widget = _FilesInput

    def clean(self, value: Any) -> None:
        return None


@site.operation(Material)
class Upload(Operation):
    title = "Upload documents"
    button = "Upload"
    explanation = (
        "They belong to the tenant. A file with the name of one in the collection, in whatever folder, "
        "becomes its next version. Unless the collection is trusted, they wait in the review queue."
    )
    own_transactions = True

    def prepare(self) -> None:
        self.fields["collection"] = forms.ModelChoiceField(
            Collection.objects.visible_to(self.who).order_by("name"),
            required=False,
            empty_label=f"The one named “{collections.DEFAULT_NAME}”",
            initial=self.request.GET.get("collection"),
        )
        self.fields["folder"] = forms.CharField(
            required=False,
            max_length=200,
            help_text="Optional: such as hr, or / for the top. It keeps two files of one name apart.",
        )
        self.fields["source_uri"] = field_of(
            Material,
            "source_uri",
            label="Source",
            help_text="Optional: where they came from. Nothing is fetched.",
        )
        self.fields["charset"] = field_of(
            Material, "charset", help_text="Optional: the encoding of text files, such as windows-1252."
        )
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        self.fields["file"] = _FilesField(
            label="Files", help_text=f"Up to {most}. For more, use “sayso sync”."
        )

    def perform(self) -> Done:
        taken = uploads.take_uploads(self.request)
        if not taken:
            raise Invalid("file", "Choose one or more files.")
        with in_tenant(self.who.tenant_id):
            collection = self.cleaned_data["collection"] or collections.ensure_collection(
                self.who, collections.DEFAULT_NAME
            )
        are_new: dict[str, bool] = {}
        replaced = []
        refused = []
        for name, upload in taken:
            try:
                if name in are_new:
                    raise Invalid("file", "Another of these files has the same name, and would be replaced.")
                document, are_new[name] = self._put(collection, upload)
                if are_new[name] and document.version > 1:
                    replaced.append(f" {document.external_id} is now at version {document.version}.")
            except Problem as refusal:
                refused.append(
                    f"{name}: {refusal.message if isinstance(refusal, Invalid) else refusal.detail}"
                )
        refusals = " ".join(refused[:MOST_NAMED])
        if not are_new:
            raise Invalid("file", refusals)
        if refused:
            messages.warning(self.request, f"{len(refused)} not uploaded. {refusals}")
        new = sum(are_new.values())
        unchanged = f" {len(are_new) - new} had not changed." * (new < len(are_new))
        return Done(
            f"{new} file{pluralize(new, ' is,s are')} being read.{unchanged}{''.join(replaced[:MOST_NAMED])}",
            url_of(Material, collection=collection.pk),
        )

    def _put(self, collection: Collection, upload: uploads.Upload | Problem) -> tuple[Material, bool]:
        if isinstance(upload, Problem):
            raise upload
        with files.arriving(self.who.tenant_id, upload.content) as stored, in_tenant(self.who.tenant_id):
            arrival = Arrival(upload, stored, self.cleaned_data["source_uri"])
            path = self._path_of(collection, upload.name)
            pk, is_new = documents.put_document(self.who.later(), collection.name, path, arrival)
            return Material.objects.get(pk=pk), is_new

    def _path_of(self, collection: Collection, name: str) -> str:
        """A browser sends no folder, so without one a file takes the place of the document of its name."""
        if folder := self.cleaned_data["folder"]:
            return f"{folder.strip('/')}/{name}".removeprefix("/")
        namesakes = collection.documents.filter(Q(name=name) | Q(external_id=name))
        paths = list(namesakes.values_list("external_id", flat=True).order_by("external_id").distinct())
        if len(paths) > 1:
            raise Invalid("file", f"It could be {' or '.join(paths[:MOST_NAMED])}. Give the folder.")
        return paths[0] if paths else name
