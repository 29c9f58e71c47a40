"""What hangs on a material. None of it shows a name or a text."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.fields.json import KT

from core.admin.base import TenantSafeAdmin
from core.admin.confirmations import ConfirmationAdmin
from core.admin.grants import GrantAdmin
from core.admin.plots import Plot, Series, daily
from core.admin.site import site
from core.models import AuditEntry
from core.principal import Principal
from materials.activity import MaterialActivity
from materials.models import (
    Acceptance,
    Authorisation,
    Candidate,
    CollectionGroupGrant,
    Extraction,
    MaterialGroupGrant,
    MaterialUserGrant,
    ParseStatus,
    Passage,
    Segment,
    Withdrawal,
)

_OUTCOMES: dict[str, Series] = {
    ParseStatus.COMPLETE: Series("in full", "good"),
    ParseStatus.PARTIAL: Series("in part", "doubtful"),
    ParseStatus.FAILED: Series("unreadable", "bad"),
}


@admin.register(Candidate, site=site)
class CandidateAdmin(ConfirmationAdmin):
    about = "Requests to keep or share a material. Only its owner decides them."
    list_display = ["who_and_when", "target", "origin", "outcome"]
    list_select_related = ["material"]
    when_empty = "Nobody has been asked to keep or share a file lately."
    search_fields = ["owner__external_id"]
    details = ["material", "agent_name", "expires_at", "decided_at", "signed_in_by"]


@admin.register(Extraction, site=site)
class ExtractionAdmin(TenantSafeAdmin[Extraction]):
    in_menu = False
    about = "Each reading of a material by a parser."
    list_display = ["created_at", "version", "parser", "status", "failure_code", "characters"]
    list_filter = ["status", "created_at"]
    search_fields = ["material__id__exact", "parser"]
    indexed_search = ["material"]
    details = ["material", "parser_version", "recognised", "embedded_with"]

    def visible_to(self, who: Principal) -> QuerySet[Extraction]:
        return super().visible_to(who).defer("keyword_index", "passage_ends", "sections")

    def plots(self, who: Principal) -> Iterator[Plot]:
        # From the trail, because most materials are gone within a day.
        parses = AuditEntry.objects.visible_to(who).filter(action=MaterialActivity.PARSED)
        yield daily("Files read", parses, KT("details__status"), _OUTCOMES, who.now)


@admin.register(Passage, site=site)
class PassageAdmin(TenantSafeAdmin[Passage]):
    in_menu = False
    about = "Where each extraction was cut for search."
    list_display = ["created_at", "extraction_id", "position", "start", "page", "embedding_model"]

    def visible_to(self, who: Principal) -> QuerySet[Passage]:
        return super().visible_to(who).defer("text", "context", "embedding")


@admin.register(Authorisation, site=site)
class AuthorisationAdmin(TenantSafeAdmin[Authorisation]):
    in_menu = False
    about = "Which round could read which material, and the ranges that it was given."
    list_display = ["created_at", "round_id", "material_id", "delivered"]


@admin.register(Acceptance, site=site)
class AcceptanceAdmin(TenantSafeAdmin[Acceptance]):
    in_menu = False
    about = "A shared material reaches a person's agents only once they have accepted it."
    list_display = ["who_and_when", "material_id"]


@admin.register(Segment, site=site)
class SegmentAdmin(TenantSafeAdmin[Segment]):
    in_menu = False
    about = "The parts of each large collection's search index."
    list_display = ["created_at", "collection", "documents", "passages", "embedded_with"]
    list_select_related = ["collection"]

    def visible_to(self, who: Principal) -> QuerySet[Segment]:
        return super().visible_to(who).defer("sketches", "postings")


@admin.register(Withdrawal, site=site)
class WithdrawalAdmin(TenantSafeAdmin[Withdrawal]):
    in_menu = False
    about = "A document with one of these ids or digests stays out of rounds until its withdrawal is undone."
    list_display = ["created_at", "collection", "external_id"]
    details = ["sha256"]
    list_select_related = ["collection"]


site.register([MaterialUserGrant, MaterialGroupGrant, CollectionGroupGrant], GrantAdmin)
