"""What the audit trail records about preferences."""

from core.models.records import Activity


class PreferenceActivity(Activity):
    AGENT_KEYS_DECLARED = "agent.keys_declared", "Agent’s preferences declared"
    KEY_DECLARED = "key.declared", "Preference declared"
    KEY_REMOVED = "key.removed", "Preference removed"
    POLICY_SET = "policy.set", "Organisation’s value set"
    POLICY_REMOVED = "policy.removed", "Organisation’s value removed"
    PROPOSAL_CREATED = "proposal.created", "Change proposed"
    PROPOSAL_CONFIRMED = "proposal.confirmed", "Change confirmed"
    PROPOSAL_DECLINED = "proposal.declined", "Change declined"
    PROPOSAL_EXPIRED = "proposal.expired", "Proposal expired"
    PROPOSAL_STALE = "proposal.stale", "Proposal went out of date"
    PROPOSAL_SUPERSEDED = "proposal.superseded", "Proposal replaced"
    SET = "user_preference.set", "Preference saved"
    CLEAR = "user_preference.clear", "Preference cleared"
    RESET = "user_preference.reset", "Preference reset"
    FORGOTTEN = "user_preference.forgotten", "Preference forgotten, with its history"
    OVERRIDDEN = "user_preference.overridden", "Your organisation’s lock overrides your choice"


ROUTINE = frozenset({PreferenceActivity.SET, PreferenceActivity.CLEAR, PreferenceActivity.RESET})
