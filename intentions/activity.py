"""What the audit trail records about intentions."""

from django.utils.translation import gettext_lazy as _

from core.models.records import Activity


class IntentionActivity(Activity):
    AGENT_BRAKES_SET = "agent.brakes_set", "Agent’s brakes set"
    LOGGED = "intention.logged", _("Follow-up noted")
    REFRESHED = "intention.refreshed", _("Follow-up noted again")
    OFFERED = "intention.offered", _("Assistant reminded of a follow-up")
    MARKED = "intention.marked", _("Follow-up updated")
    LAPSED = "intention.lapsed", _("Follow-up faded")
    DELETED = "intention.deleted", _("Follow-up deleted")
    REQUESTED = "intention.created", _("Follow-up proposed")
    CONFIRMED = "intention.confirmed", _("Follow-up confirmed")
    DECLINED = "intention.declined", _("Follow-up declined")
    EXPIRED = "intention.expired", _("Proposed follow-up expired")
    STALE = "intention.stale", _("Proposed follow-up went out of date")
    WITHDRAWN = "intention.withdrawn", _("Proposed follow-up withdrawn")
    PAUSED = "intentions.paused", _("Follow-ups paused")
    RESUMED = "intentions.resumed", _("Follow-ups resumed")


ROUTINE = frozenset({IntentionActivity.REFRESHED, IntentionActivity.REQUESTED})
