"""What belongs to no one domain: core's records, exports, and their chores."""

from django.utils.translation import ngettext_lazy

from core.actions import lost_access, notes
from core.auth import credentials
from core.domains import Chore, Domain
from core.models import AgentUserGrant
from core.records import activity, round_counts
from core.records.activity import CoreActivity
from core.services import files
from gateway import activity_rows
from gateway.actions import erasure, exports, lifecycle, sweeping
from gateway.activity import RoundActivity

DOMAIN = Domain(
    name="gateway",
    activity=[*CoreActivity, *RoundActivity],
    routine_activity=activity.ROUTINE,
    activity_wording=activity_rows.WORDING,
    describe_activity=activity_rows.describe,
    receipt_wording={
        "sessions": ngettext_lazy("%d conversation record", "%d conversation records"),
        "exports": ngettext_lazy("%d export", "%d exports"),
    },
    grants=[AgentUserGrant],
    follow_deletion=exports.forget_exports,
    discard_copies=exports.discard_copies,
    replays={
        CoreActivity.NOTES_DELETED: notes.delete_rows,
        CoreActivity.ERASURE_REQUESTED: erasure.erase_again,
        CoreActivity.INSTALLATION_KEY_REVOKED: credentials.revoke_again,
        CoreActivity.HOST_KEY_REVOKED: credentials.revoke_again,
        CoreActivity.PERSONAL_KEY_REVOKED: credentials.revoke_again,
        CoreActivity.CONNECTION_ENDED: credentials.revoke_again,
        CoreActivity.GRANT_REVOKED: lost_access.revoke_grants,
        CoreActivity.GROUP_DELETED: lost_access.delete_groups,
        CoreActivity.GROUP_MEMBER_REMOVED: lost_access.remove_members,
        CoreActivity.PERSON_STANDING_SET: lost_access.demote,
        CoreActivity.PERSON_PASSWORD_CHANGED: lost_access.disable_passwords,
        CoreActivity.SESSION_ENDED: lifecycle.end_sessions_again,
        CoreActivity.SESSION_EXPOSED: lost_access.expose_sessions,
        CoreActivity.TENANT_CHANGED: lost_access.turn_links_off,
    },
    chores=[
        sweeping.STORING_THE_JOURNAL,
        Chore(due=sweeping.idle_sessions, run=sweeping.end_idle_sessions),
        Chore(due=sweeping.old_exports, run=sweeping.discard_old_exports),
        Chore(due=files.left_over, run=files.remove_left_over),
        Chore(due=round_counts.newly_settled, run=round_counts.add_new_rounds),
    ],
)
