"""What belongs to no one domain: core's records, exports, and their chores."""

from django.utils.translation import ngettext_lazy

from core.domains import Chore, Domain
from core.models import AgentUserGrant
from core.records import activity, round_counts
from core.services import files
from gateway import activity_rows
from gateway.actions import exports, sweeping
from gateway.activity import RoundActivity

DOMAIN = Domain(
    name="gateway",
    activity=[*activity.CoreActivity, *RoundActivity],
    routine_activity=activity.ROUTINE,
    describe_activity=activity_rows.describe,
    receipt_wording={
        "reasons": ngettext_lazy("%d reason that an assistant gave", "%d reasons that assistants gave"),
        "sessions": ngettext_lazy("%d conversation record", "%d conversation records"),
        "exports": ngettext_lazy("%d export", "%d exports"),
    },
    grants=[AgentUserGrant],
    follow_deletion=exports.forget_exports,
    discard_copies=exports.discard_copies,
    chores=[
        Chore(due=sweeping.idle_sessions, run=sweeping.end_idle_sessions),
        Chore(due=sweeping.old_exports, run=sweeping.discard_old_exports),
        Chore(due=files.left_over, run=files.remove_left_over),
        Chore(due=round_counts.newly_settled, run=round_counts.add_new_rounds),
    ],
)
