"""What the audit trail records about chat history."""

from core.models.records import Activity


class HistoryActivity(Activity):
    ASKED = "history.created", "Request about chat history made"
    CONFIRMED = "history.confirmed", "Request about chat history confirmed"
    DECLINED = "history.declined", "Request about chat history declined"
    EXPIRED = "history.expired", "Request about chat history expired"
    STALE = "history.stale", "Request about chat history went out of date"
    TURNED_ON = "history.turned_on", "Chat history turned on"
    TURNED_OFF = "history.turned_off", "Chat history turned off"
    IMPORTED = "history.imported", "Earlier messages moved into chat history"
    FORGOTTEN = "history.forgotten", "Messages deleted from chat history"
    KEPT = "history.kept", "Message kept, though an assistant had asked to delete it"


ROUTINE = frozenset({HistoryActivity.CONFIRMED})
