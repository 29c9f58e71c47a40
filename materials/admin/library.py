"""Every material's state, and the name of those that the operator may read."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Concat
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import filesizeformat, pluralize
from django.utils.html import format_html

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.filters import ChoiceFilter
from core.admin.operations import DeleteOperation, Done, RowOperation
from core.admin.panels import Notice, Table, counted, link, show_moment, url_of
from core.admin.site import site
from core.principal import Principal
from core.records.receipts import Deleted
from core.templatetags.untrusted import reveal
from materials.actions import deletion, extracting, publishing
from materials.actions.versions import uncovered_by_deleting
from materials.models import Material, ParseStatus, Publication
from materials.models.materials import WITH_TEXT

# A parse is stuck once no worker has touched it for this long, or once it has outlived a worker.
STUCK_AFTER = timedelta(minutes=10)
REVIEW_QUEUE = {"publication__exact": Publication.IN_REVIEW}
_AWAITS_REVIEW = Q(publication=Publication.IN_REVIEW, status__in=WITH_TEXT)
# A person is told of their own unreadable file, and no operator can mend it.
_IS_UNREADABLE = Q(status=ParseStatus.FAILED, publication__in=[Publication.IN_REVIEW, Publication.PUBLISHED])
MOST_PUBLISHED_AT_ONCE = 10_000
PUBLISHING = "Once published, these exact texts can reach the rounds of everyone who may read them."
UNDOING = "This undoes their withdrawal or rejection."
PASSED_OVER = "Documents that were withdrawn are left out, also after an edit or a move."
DELETING = "The original, its text, its grants and its publication go for good."


def readable_name(who: Principal) -> Case:
    """A document's path, or the name of a person's file if the operator may read it."""
    return Case(
        When(collection__isnull=False, external_id__endswith=F("name"), then=F("external_id")),
        When(collection__isnull=False, then=Concat("external_id", Value(" ("), "name", Value(")"))),
        When(pk__in=Material.objects.readable_by(who).values("pk"), then=F("name")),
    )


def _is_stuck(who: Principal) -> Q:
    return Q(status=ParseStatus.PENDING) & (Q(leased_until__lt=who.now - STUCK_AFTER) | Q(attempts__gt=1))


def state_of(status: str, publication: str) -> str:
    """What has no text waits for no review, whatever its publication says."""
    if status not in WITH_TEXT or publication == Publication.NONE:
        return str(ParseStatus(status).label)
    return f"{Publication(publication).label}{', read in part' * (status == ParseStatus.PARTIAL)}"


class ParseFilter(ChoiceFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return [
            *ParseStatus.choices,
            ("unreadable", "could not be read, and is not private"),
            ("stuck", "stuck"),
        ]

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        return rows.filter(
            {"stuck": _is_stuck(who), "unreadable": _IS_UNREADABLE}.get(value, Q(status=value))
        )


class PublicationFilter(ChoiceFilter):
    title, parameter_name = "publication", "publication__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Publication.choices

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        return rows.filter(_AWAITS_REVIEW if value == Publication.IN_REVIEW else Q(publication=value))


@admin.register(Material, site=site)
class MaterialAdmin(TenantSafeAdmin[Material]):
    about = "You see a person's file and its name only if it is up for review, published, or shared with you."
    when_empty = (
        "None yet. Upload the tenant's documents here. People's files arrive through your application."
    )
    list_display = ["label", "held_by", "version", "state", "file_size", "created_at"]
    list_filter = [ParseFilter, PublicationFilter, "scope", "created_at"]
    linked_by = ["collection"]
    indexed_filters = {
        "status": [ParseStatus.PENDING, ParseStatus.FAILED, "unreadable", "stuck"],
        "publication__exact": set(Publication) - {Publication.NONE},
    }
    indexed_search = ["external_id"]
    search_fields = ["readable_name", "external_id", "owner__external_id", "id__exact"]
    search_help_text = "A path or a name that you may see, a user id, or a material's id."
    fields = ["held_by", "version", "state", "scope", "media_type", "file_size", "created_at", "ends", "id"]
    actions = [
        "publish_selected",
        "reject_selected",
        "publish_again",
        "withdraw_selected",
        "reparse_selected",
        "delete_selected",
    ]

    def visible_to(self, who: Principal) -> QuerySet[Material]:
        return Material.objects.visible_to(who).with_details().annotate(readable_name=readable_name(who))

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Material:
        """A withdrawal is about the document, so it goes on to the version that has replaced this one."""
        try:
            return super().get_object(request, object_id)
        except Http404:
            if request.path != url_of(Material, "withdraw", UUID(str(object_id))):
                raise
            successors = self.get_queryset(request).filter(replaces_id=object_id, collection__isnull=False)
            return get_object_or_404(successors.order_by("version")[:1])

    def name_of(self, row: Material) -> str:
        name = vars(row)["readable_name"]
        return reveal(name) if name else format_html("Private file of {}", self.who_and_when(row))

    @admin.display(description="name")
    def label(self, material: Material) -> str:
        return self.name_of(material)

    @admin.display(description="collection or person")
    def held_by(self, material: Material) -> str | None:
        holder = material.collection or material.owner
        return link(holder) if holder else None

    def state(self, material: Material) -> str:
        return state_of(material.status, material.publication)

    @admin.display(description="size", ordering="size")
    def file_size(self, material: Material) -> str:
        return filesizeformat(material.size)

    @admin.display(description="kept until")
    def ends(self, material: Material) -> str:
        return show_moment(vars(material)["ends_at"]) or "it is deleted"

    def notices(self, who: Principal) -> Iterator[Notice]:
        materials = Material.objects.visible_to(who)
        for label, condition, query in (
            ("Reviews waiting", _AWAITS_REVIEW, REVIEW_QUEUE),
            ("Unreadable documents", _IS_UNREADABLE, {"status": "unreadable"}),
            ("Files stuck while being read", _is_stuck(who), {"status": "stuck"}),
        ):
            count = materials.filter(condition).count()
            yield Notice(label, count, count > 0, url_of(Material, **query))

    @admin.action(description="Publish the selected materials")
    def publish_selected(self, request: HttpRequest, selected: QuerySet[Material]) -> HttpResponse | None:
        return self._publish(request, selected, again=False)

    @admin.action(description="Undo the withdrawal or rejection of the selected documents")
    def publish_again(self, request: HttpRequest, selected: QuerySet[Material]) -> HttpResponse | None:
        return self._publish(request, selected, again=True)

    def _publish(
        self, request: HttpRequest, selected: QuerySet[Material], *, again: bool
    ) -> HttpResponse | None:
        who = rights.operator(request)
        if "versions" in request.POST:
            listed = _listed_versions(request.POST["versions"])
            count = publishing.publish_many(who, listed, again=again)
            changed = f" {len(listed) - count:,} had changed meanwhile." * (count < len(listed))
            level = "warning" if changed else "info"
            self.message_user(request, f"Published {count:,} material{pluralize(count)}.{changed}", level)
            return None
        ready = selected.filter(pk__in=publishing.publishable(who, again=again).values("pk")).order_by("-pk")
        versions = list(ready.values_list("pk", "extraction__version")[:MOST_PUBLISHED_AT_ONCE])
        if not versions:
            wanted = (
                "is a document that was withdrawn or rejected"
                if again
                else "has a text that waits for review, and was never withdrawn"
            )
            self.message_user(request, f"None of these {wanted}.", "warning")
            return None
        preview = list(ready[: self.list_per_page])
        context = {
            "explanation": f"{PUBLISHING} {UNDOING if again else PASSED_OVER}",
            "panel": Table(
                "Selected" if len(versions) == len(preview) else f"The newest {len(preview)}",
                ["Name", "Collection or person", "Version", "State"],
                [(self.label(one), self.held_by(one), one.version, self.state(one)) for one in preview],
            ),
            "action": "publish_again" if again else "publish_selected",
            "first": preview[0].pk,
            "versions": " ".join(f"{pk}:{version}" for pk, version in versions),
        }
        title = f"Publish {len(versions):,} material{pluralize(len(versions))}"
        return render(request, "admin/publish_materials.html", self.page_context(request, title) | context)

    @admin.action(description="Reject the selected materials")
    def reject_selected(self, request: HttpRequest, selected: QuerySet[Material]) -> None:
        ids = set(selected.values_list("pk", flat=True)) | _ticked(request)
        count = publishing.reject_many(rights.operator(request), ids)
        if count:
            self.message_user(request, f"Rejected {counted(count, 'material')}.")
        if count < len(ids):
            self.message_user(
                request, f"{len(ids) - count:,} did not wait for review, or had been replaced.", "warning"
            )

    @admin.action(description="Withdraw the selected materials")
    def withdraw_selected(self, request: HttpRequest, selected: QuerySet[Material]) -> None:
        ids = set(selected.values_list("pk", flat=True)) | _ticked(request)
        count, copies, missing = publishing.withdraw_many(rights.operator(request), ids)
        if count or copies:
            also = f", and {copies:,} more with the same bytes" * (copies > 0)
            self.message_user(request, f"Withdrew {count:,} material{pluralize(count)}{also}.")
        elif not missing:
            self.message_user(request, "None of these is published.", "warning")
        if missing:
            self.message_user(request, _gone(missing, "withdrawn"), "warning")

    @admin.action(description="Parse the selected materials again")
    def reparse_selected(self, request: HttpRequest, selected: QuerySet[Material]) -> None:
        ids = list(selected.order_by("pk").values_list("pk", flat=True))
        for material_id in ids:
            extracting.request_reparse(rights.operator(request), material_id)
        self.message_user(request, f"{len(ids)} material{pluralize(len(ids))} will be parsed again.")

    @admin.action(description="Delete the selected materials")
    def delete_selected(self, request: HttpRequest, selected: QuerySet[Material]) -> HttpResponse | None:
        if "newest" in request.POST:
            # What arrived after the preview was drawn was not agreed to.
            agreed = selected.filter(pk__lte=request.POST["newest"]).values("pk")
            doomed = Material.objects.filter(pk__in=agreed)
            deleted = deletion.delete_materials(rights.operator(request), doomed, on_purpose=True)
            missing = len(_ticked(request)) - deleted.counts["materials"]
            if deleted.counts["materials"]:
                self.message_user(request, _receipt(deleted))
            if missing > 0:
                self.message_user(request, _gone(missing, "deleted"), "warning")
            return None
        preview = list(selected.order_by("-pk")[: self.list_per_page])
        if not preview:
            raise Http404
        count = selected.count()
        context = {
            "explanation": DELETING,
            "panel": Table(
                "Selected" if count == len(preview) else f"The newest {len(preview)}",
                ["Name", "Collection or person", "Version", "State"],
                [(self.label(one), self.held_by(one), one.version, self.state(one)) for one in preview],
            ),
            "newest": preview[0].pk,
            "selected": request.POST.getlist(ACTION_CHECKBOX_NAME),
        }
        title = f"Delete {count:,} material{pluralize(count)}"
        return render(request, "admin/delete_materials.html", self.page_context(request, title) | context)


def _ticked(request: HttpRequest) -> set[UUID]:
    """The ids that were ticked. Django's selection leaves out those whose rows have gone since."""
    try:
        return set(map(UUID, request.POST.getlist(ACTION_CHECKBOX_NAME)))
    except ValueError:
        raise Http404 from None


def _gone(count: int, done: str) -> str:
    return (
        f"{count:,} had been replaced or removed since the list was drawn. "
        f"No newer version was {done}, so look at the list again."
    )


def _listed_versions(listed: str) -> dict[UUID, int]:
    try:
        return {UUID(pk): int(version) for pk, version in (one.split(":") for one in listed.split())}
    except ValueError:
        raise Http404 from None


def _receipt(deleted: Deleted) -> str:
    counts = ", ".join(f"{kind}: {count:,}" for kind, count in deleted.counts.items() if count)
    return f"Deleted {counts or 'nothing'}."


@site.operation(Material)
class Reparse(RowOperation[Material]):
    slug = "reparse"
    title = button = "Parse again"
    explanation = "The original is read again. If that changes a published text, it returns to review."

    def perform(self) -> Done:
        extracting.request_reparse(self.who, self.row.pk)
        return Done("The material will be parsed again.")


@site.operation(Material)
class DeleteMaterial(DeleteOperation[Material]):
    @property
    def explanation(self) -> str:  # type: ignore[override]
        if self.row.owner_id and uncovered_by_deleting(self.who, self.row):
            return f"{DELETING} The version that it replaced returns to its owner's rounds."
        return DELETING

    def perform(self) -> Done:
        return Done(_receipt(deletion.delete_material(self.who, self.row.pk)))
