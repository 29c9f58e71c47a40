"""What the audit trail records about intentions."""

from core.models.records import Activity


class IntentionActivity(Activity):
    AGENT_BRAKES_SET = "agent.brakes_set", "Agent’s brakes set"
    LOGGED = "intention.logged", "Follow-up noted"
    REFRESHED = "intention.refreshed", "Follow-up noted again"
    OFFERED = "intention.offered", "Assistant reminded of a follow-up"
    MARKED = "intention.marked", "Follow-up updated"
    LAPSED = "intention.lapsed", "Follow-up faded"
    DELETED = "intention.deleted", "Follow-up deleted"
    REQUESTED = "intention.created", "Follow-up proposed"
    CONFIRMED = "intention.confirmed", "Follow-up confirmed"
    DECLINED = "intention.declined", "Follow-up declined"
    EXPIRED = "intention.expired", "Proposed follow-up expired"
    STALE = "intention.stale", "Proposed follow-up went out of date"
    WITHDRAWN = "intention.withdrawn", "Proposed follow-up withdrawn"
    PAUSED = "intentions.paused", "Follow-ups paused"
    RESUMED = "intentions.resumed", "Follow-ups resumed"


ROUTINE = frozenset({IntentionActivity.REFRESHED, IntentionActivity.REQUESTED})
