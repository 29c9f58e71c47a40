from collections.abc import Collection, Mapping
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.domains import Domain, Tab
from core.principal import Principal
from materials import activity, api, models, personal_data, queries, tools
from materials.actions import collections, deletion, indexing, keeping, publishing, sharing
from materials.confirming import CandidateKind, CandidateNotes
from materials.models import Material, MaterialUserGrant
from materials.reading import evidence
from materials.views import activity_rows


class MaterialReadings:
    def is_copied(self, agent: Principal, text: str) -> bool:
        return evidence.copies_a_material(agent, text)

    def read_in_session(self, agent: Principal) -> list[UUID]:
        return queries.read_in_session(agent)

    def names_of(self, who: Principal, material_ids: Collection[UUID]) -> Mapping[UUID, str]:
        return queries.names_of(who, material_ids)


DOMAIN = Domain(
    name="materials",
    tools=tools.TOOLS,
    routes=api.urlpatterns,
    pages="materials.urls",
    tab=Tab(_("Files"), "materials:list"),
    confirmation_kinds=[CandidateKind()],
    notes=[CandidateNotes()],
    readings=MaterialReadings(),
    activity=activity.MaterialActivity,
    routine_activity=activity.ROUTINE,
    activity_wording=activity_rows.WORDING,
    describe_activity=activity_rows.describe,
    activity_feeds=activity_rows.feeds,
    receipt_wording={
        "materials": ngettext_lazy("%d file", "%d files"),
        "passages": ngettext_lazy("%d passage of text", "%d passages of text"),
        "grants": ngettext_lazy("%d share", "%d shares"),
        "publications": ngettext_lazy("%d offer to your organisation", "%d offers to your organisation"),
    },
    export=personal_data.export,
    erase=personal_data.erase,
    grants=[MaterialUserGrant],
    goes_with_agent=lambda who, agent: {
        "Materials that nobody kept": Material.objects.visible_to(who).filter(session__agent=agent).count()
    },
    goes_with_tenant={"Materials": Material, "Collections": models.Collection},
    replays={
        activity.MaterialActivity.COLLECTION_CHANGED: collections.close_again,
        activity.MaterialActivity.KEPT: keeping.keep_again,
        activity.MaterialActivity.WITHDRAWN: publishing.withdraw_again,
        activity.MaterialActivity.REMOVED: sharing.remove_again,
    },
    chores=deletion.CHORES,
    outdated=lambda history_start: [queries.superseded_extractions()],
    keeps_rounds=[Exists(Material.objects.filter(round=OuterRef("pk")))],
    keeps_sessions=[Exists(Material.objects.filter(session=OuterRef("pk")))],
    reembed=indexing.reembed,
)
