"""What the audit trail records about tenants, people, agents and sessions."""

from core.models.records import Activity


class CoreActivity(Activity):
    TENANT_CREATED = "tenant.created", "Organisation created"
    TENANT_CHANGED = "tenant.changed", "Organisation’s settings changed"
    TENANT_ENTERED_BY_SUPERUSER = "tenant.entered_by_superuser", "A superuser entered the organisation"
    HOST_KEY_ISSUED = "host_key.issued", "Host key made"
    HOST_KEY_REVOKED = "host_key.revoked", "Host key revoked"
    INSTALLATION_KEY_REVOKED = "installation_key.revoked", "Installation key revoked"
    AGENT_DECLARED = "agent.declared", "Agent declared"
    AGENT_FEATURE_SET = "agent.feature_set", "Agent’s feature turned on or off"
    AGENT_DELETED = "agent.deleted", "Agent deleted"
    PERSON_CREATED = "person.created", "Your record was created"
    PERSON_SIGNED_IN = "person.signed_in", "Signed in"
    PERSON_STANDING_SET = "person.standing_set", "Your rights changed"
    PERSON_PASSWORD_ISSUED = "person.password_issued", "New password issued"
    PERSON_PASSWORD_CHANGED = "person.password_changed", "Password changed"
    GROUP_CREATED = "group.created", "Group created"
    GROUP_RENAMED = "group.renamed", "Group renamed"
    GROUP_DELETED = "group.deleted", "Group deleted"
    GROUP_MEMBER_ADDED = "group.member_added", "You were added to a group"
    GROUP_MEMBER_REMOVED = "group.member_removed", "You were removed from a group"
    GRANT_GIVEN = "grant.given", "File shared"
    GRANT_REVOKED = "grant.revoked", "Share revoked"
    PERSONAL_KEY_ISSUED = "personal_key.issued", "Personal key made"
    PERSONAL_KEY_REVOKED = "personal_key.revoked", "Personal key revoked"
    CONNECTION_MADE = "connection.made", "Application connected"
    CONNECTION_ENDED = "connection.ended", "Application disconnected"
    SIGN_IN_LINK_ISSUED = "sign_in_link.issued", "Sign-in link made"
    SESSION_OPENED = "session.opened", "Conversation started"
    SESSION_RESUMED = "session.resumed", "Conversation resumed"
    SESSION_MOVED = "session.moved", "Conversation moved to another project"
    SESSION_EXPOSED = "session.exposed", "Session exposed to an outsider’s words"
    SESSION_TOKEN_ISSUED = "session.token_issued", "Assistant given access to a conversation"
    SESSION_ENDED = "session.ended", "Conversation ended"
    ROUND_OPENED = "round.opened", "Preferences read for a reply"
    ROUND_CLOSED = "round.closed", "Reply finished"
    TOOL_CALLED = "tool.called", "Tool used"
    TOOL_REFUSED = "tool.refused", "Tool refused"
    NOTES_DELETED = "notes.deleted", "Notes deleted"
    DECLINE_UNDONE = "confirmation.reopened", "Declined request reopened"
    # Nothing writes this any more, but the trail keeps such entries.
    REPEAT_REMOVED = (
        "repeat.removed",
        "An assistant’s note was removed, because it repeated a deleted file",
    )
    EXPORT_DISCARDED = "export.discarded", "Export removed, because something in it was deleted or expired"
    EXPORT_REQUESTED = "export.requested", "Export requested"
    EXPORT_DOWNLOADED = "export.downloaded", "Export downloaded"
    ERASURE_REQUESTED = "erasure.requested", "Erasure requested"
    ERASURE_DONE = "erasure.done", "Erasure finished"


ROUTINE = frozenset(
    {
        CoreActivity.SIGN_IN_LINK_ISSUED,
        CoreActivity.SESSION_RESUMED,
        CoreActivity.SESSION_MOVED,
        CoreActivity.SESSION_TOKEN_ISSUED,
        CoreActivity.SESSION_ENDED,
        CoreActivity.ROUND_CLOSED,
        CoreActivity.TOOL_CALLED,
    }
)
