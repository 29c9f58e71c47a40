"""What the audit trail records about chat history."""

from django.utils.translation import gettext_lazy as _

from core.models.records import Activity


class HistoryActivity(Activity):
    ASKED = "history.created", _("Request about chat history made")
    CONFIRMED = "history.confirmed", _("Request about chat history confirmed")
    DECLINED = "history.declined", _("Request about chat history declined")
    EXPIRED = "history.expired", _("Request about chat history expired")
    STALE = "history.stale", _("Request about chat history went out of date")
    TURNED_ON = "history.turned_on", _("Chat history turned on")
    TURNED_OFF = "history.turned_off", _("Chat history turned off")
    IMPORTED = "history.imported", _("Earlier messages moved into chat history")
    FORGOTTEN = "history.forgotten", _("Messages deleted from chat history")
    KEPT = "history.kept", _("Message kept, though an assistant had asked to delete it")


ROUTINE = frozenset({HistoryActivity.CONFIRMED})
