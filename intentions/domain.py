from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.domains import Chore, Domain, Embedded, Tab
from intentions import activity, activity_rows, api, personal_data, tools
from intentions.actions import announcing
from intentions.confirming import IntentionKind
from intentions.models import Intention, IntentionRequest
from intentions.notes import IntentionNotes

DOMAIN = Domain(
    name="intentions",
    tools=tools.TOOLS,
    routes=api.urlpatterns,
    pages="intentions.urls",
    tab=Tab(_("Follow-ups"), "intentions:list"),
    confirmation_kinds=[IntentionKind()],
    activity=activity.IntentionActivity,
    routine_activity=activity.ROUTINE,
    activity_wording=activity_rows.WORDING,
    describe_activity=activity_rows.describe,
    receipt_wording={"intentions": ngettext_lazy("%d follow-up", "%d follow-ups")},
    export=personal_data.export,
    erase=personal_data.erase,
    notes=[IntentionNotes()],
    goes_with_agent=lambda who, agent: {
        "Intentions": Intention.objects.visible_to(who).filter(agent=agent).count()
    },
    goes_with_tenant={"Intentions": Intention},
    chores=[
        Chore(due=lambda now: Intention.objects.filter(check_due_at__lte=now), run=announcing.announce_due),
    ],
    outdated=lambda history_start: [
        IntentionRequest.objects.filter(
            ~Exists(Intention.objects.filter(agent=OuterRef("agent"), pk=OuterRef("pk"))),
            decided_at__lt=history_start,
        )
    ],
    keeps_rounds=[Exists(Intention.objects.filter(owner=OuterRef("owner"), round_id=OuterRef("pk")))],
    embedded=[Embedded("intentions", Intention, "content", needs_vector=Q(resolved_at=None))],
)
