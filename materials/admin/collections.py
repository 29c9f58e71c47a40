"""Collections: who may read them, whether they need review, and what a question finds in them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django import forms
from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils.html import format_html

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, Operation, RowOperation, field_of
from core.admin.panels import Panel, Table, link_to, url_of
from core.admin.site import site
from core.database import batches
from core.errors import Invalid
from core.models import Group
from core.principal import Principal, Standing
from core.templatetags.untrusted import reveal
from materials import queries
from materials.actions import collections
from materials.admin.library import REVIEW_QUEUE, readable_name, state_of
from materials.models import Collection, Material, ReviewPolicy
from materials.reading import choosing, delivering, fragments
from materials.reading.selecting import Selection
from search.query import MAX_QUERY_CHARACTERS, Query

_OF_BUDGET = ("budget_exceeded", "partial_read", "not_delivered")


@admin.register(Collection, site=site)
class CollectionAdmin(TenantSafeAdmin[Collection]):
    about = "The tenant's own documents. Upload them here, or keep a folder in step with “sayso sync”."
    when_empty = "None yet. Add one, and upload the documents that your agents should draw on."
    ordering = ["name"]
    list_display = ["name", "title", "for_everyone", "review", "own_words", "created_at"]
    search_fields = ["name", "title", "id__exact"]
    details = ["groups"]

    def groups(self, collection: Collection) -> str | None:
        return ", ".join(group.title for group in queries.groups_of(collection)) or None


@site.panel(Collection)
def documents(request: HttpRequest, collection: Collection) -> Iterator[Panel]:
    counts: Counter[str] = Counter()
    newest = queries.newest_versions(rights.operator(request), collection.name)
    for status, publication, count in newest.values_list("status", "publication").annotate(Count("pk")):
        counts[state_of(status, publication)] += count
    links = {
        "All documents": url_of(Material, collection=collection.pk),
        "Waiting for review": url_of(Material, "changelist", None, collection=collection.pk, **REVIEW_QUEUE),
        "Upload": url_of(Material, "add", collection=collection.pk),
    }
    rows = [(label, f"{count:,}") for label, count in sorted(counts.items())]
    yield Table("Documents", ["Newest versions", "Count"], rows, "None yet.", links)


def _reader_fields(who: Principal) -> dict[str, forms.Field]:
    groups = Group.objects.visible_to(who).order_by("title")
    return {
        "title": field_of(Collection, "title"),
        "for_everyone": forms.BooleanField(label="Everyone in the tenant may read it", required=False),
        "groups": forms.ModelMultipleChoiceField(
            groups, required=False, label="Or only these groups", widget=forms.CheckboxSelectMultiple
        ),
    }


def _save(form: Operation, collection: Collection) -> None:
    names = [group.title for group in form.cleaned_data["groups"]]
    if names and form.cleaned_data["for_everyone"]:
        raise Invalid("groups", "Choose everyone or some groups, not both.")
    collections.retitle(form.who, collection, form.cleaned_data["title"])
    readers = collections.EVERYONE if form.cleaned_data["for_everyone"] else names
    collections.set_readers(form.who, collection, readers)


@site.operation(Collection)
class AddCollection(Operation):
    title = "Add a collection"

    def prepare(self) -> None:
        self.fields["name"] = field_of(Collection, "name", help_text="What rounds and scripts call it.")
        self.fields |= _reader_fields(self.who)
        self.initial["for_everyone"] = True

    def perform(self) -> Done:
        if Collection.objects.visible_to(self.who).filter(name=self.cleaned_data["name"]).exists():
            raise Invalid("name", "A collection of this name exists already.")
        collection = collections.ensure_collection(self.who, self.cleaned_data["name"])
        _save(self, collection)
        return Done("The collection was added.", collection)


@site.operation(Collection)
class EditCollection(RowOperation[Collection]):
    def prepare(self) -> None:
        self.fields |= _reader_fields(self.who)
        super().prepare()
        self.initial["groups"] = list(queries.groups_of(self.row).values_list("pk", flat=True))

    def perform(self) -> Done:
        _save(self, self.row)
        return Done("The collection was saved.")


@site.operation(Collection)
class TryQuestion(RowOperation[Collection]):
    slug = "try"
    title = "Try a question"
    button = "Search"
    leads = True
    explanation = "Shows what a round would deliver from the published documents. Nothing is stored."

    question = forms.CharField(max_length=MAX_QUERY_CHARACTERS)
    context = forms.CharField(label="Earlier turns", required=False, widget=forms.Textarea({"rows": 2}))
    budget = forms.IntegerField(min_value=1, max_value=32_000, initial=2000, help_text="In characters.")
    relevant_only = forms.BooleanField(required=False)

    def is_valid(self) -> bool:
        """There is nothing to perform: the form is drawn again, with what it found."""
        return False

    def results(self) -> Sequence[Panel]:
        if not self.is_bound or self.errors:
            return []
        given, selection = self.cleaned_data, Selection(self.who, collection_ids=[self.row.pk])
        query, budget = Query(given["question"], given["context"]), given["budget"]
        chooser = choosing.Chooser(selection, query, budget, relevant_only=given["relevant_only"], rank=True)
        batches.run_together(chooser.reads)
        choice = chooser.choose()
        delivered = fragments.fetch(choice.picks)
        scores, _ = delivering.scores_of(delivered, choice.scores)
        paths = Material.objects.filter(pk__in=[one["source"]["id"] for one in delivered])
        names = dict(paths.values_list("pk", readable_name(self.who)))
        passages = [
            (
                link_to(Material, one["source"]["id"], reveal(names.get(one["source"]["id"], ""))),
                score,
                format_html('<span class="detail">{}</span> {}', reveal(one["context"]), reveal(one["text"])),
            )
            for one, score in zip(delivered, scores, strict=False)
        ]
        all_fits = selection.characters <= budget and not given["relevant_only"]
        note = "The whole collection fits in this budget, so a round gets all of it, unranked."
        missing = delivering.what_is_missing(selection, choice, delivered)
        found = dict.fromkeys(
            (one["message"], one.get("count"))
            for one in missing
            if not (all_fits and one["code"] in _OF_BUDGET)
        )
        best = Table(
            "Passages, best first",
            ["Document", "Score", "Text"],
            passages,
            "Nothing was found.",
            note=note * all_fits,
        )
        return [
            best,
            *[Table("What the model would be told", ["Check", "How many"], list(found))] * bool(found),
        ]


@site.operation(Collection)
class SetReview(RowOperation[Collection]):
    slug = "trust"
    title = "Review or trust"
    needs = Standing.ADMIN
    explanation = (
        "A trusted source's documents are published once they are read, and so are those that wait now. "
        "Whoever has a host key can then put any text before every reader's agent."
    )

    review = forms.ChoiceField(choices=ReviewPolicy.choices, widget=forms.RadioSelect)

    def perform(self) -> Done:
        policy = ReviewPolicy(self.cleaned_data["review"])
        collections.set_review(self.who, self.row.name, policy)
        return Done(f"From now on, {policy.label}.")


@site.operation(Collection)
class SetOwnWords(RowOperation[Collection]):
    slug = "own-words"
    title = "Mark as our own words"
    needs = Standing.ADMIN
    explanation = (
        "Reading a document exposes a session, so that what its agent notes waits for the person's "
        "confirmation. Tick this only if no outsider's text can get into this collection."
    )

    own_words = forms.BooleanField(label="Its documents are the tenant's own words", required=False)

    def perform(self) -> Done:
        collections.set_own_words(self.who, self.row.name, self.cleaned_data["own_words"])
        return Done(f"Reading it exposes {'no' if self.cleaned_data['own_words'] else 'a'} session.")


@site.operation(Collection)
class DeleteCollection(DeleteOperation[Collection]):
    @property
    def explanation(self) -> str:  # type: ignore[override]
        count = sum(queries.document_counts(self.row)[0].values())
        return f"It goes for good, with its {count:,} document{pluralize(count)}."

    def perform(self) -> Done:
        collections.delete_collection(self.who, self.row.name)
        return Done("The collection was deleted.")
