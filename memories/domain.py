from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.domains import Chore, Domain, Embedded, Tab
from memories import activity, activity_rows, api, notes, personal_data, tools
from memories.actions import forgetting
from memories.confirming import MemoryKind
from memories.models import Memory, MemoryProposal

DOMAIN = Domain(
    name="memories",
    tools=tools.TOOLS,
    routes=api.urlpatterns,
    pages="memories.urls",
    tab=Tab(_("Memories"), "memories:list"),
    confirmation_kinds=[MemoryKind()],
    activity=activity.MemoryActivity,
    routine_activity=activity.ROUTINE,
    activity_wording=activity_rows.WORDING,
    describe_activity=activity_rows.describe,
    activity_feeds=activity_rows.feeds,
    receipt_wording={
        "memories": ngettext_lazy("%d memory", "%d memories"),
        "memory_proposals": ngettext_lazy("%d proposed memory", "%d proposed memories"),
    },
    export=personal_data.export,
    erase=personal_data.erase,
    replays={activity.MemoryActivity.FORGOTTEN: forgetting.forget_again},
    notes=[notes.MemoryProposalNotes(), notes.MemoryNotes()],
    goes_with_tenant={"Memories": Memory},
    chores=[
        Chore(due=forgetting.ended, run=forgetting.forget_ended),
        Chore(due=forgetting.old_proposals, run=forgetting.wipe_old_proposals),
    ],
    # Proposals first: they are few, and a refusal covers rewordings only while its proposal has a vector.
    embedded=[
        Embedded("memory proposals", MemoryProposal, needs_vector=Q(spent=False) & ~Q(text="")),
        Embedded("memories", Memory),
    ],
)
