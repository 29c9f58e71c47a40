from django.utils.translation import gettext_lazy as _

from core.domains import Chore, Domain, Embedded, Tab
from history import activity, activity_rows, api, personal_data, tools
from history.actions import forgetting, switching
from history.activity import HistoryActivity
from history.confirming import HistoryKind
from history.models import FEATURE, Excerpt, Message
from history.notes import MessageNotes

DOMAIN = Domain(
    name="history",
    tools=tools.TOOLS,
    routes=api.urlpatterns,
    pages="history.urls",
    tab=Tab(_("History"), "history:list"),
    confirmation_kinds=[HistoryKind()],
    opt_ins={FEATURE: _("Read what you said in earlier chats")},
    activity=HistoryActivity,
    routine_activity=activity.ROUTINE,
    activity_wording=activity_rows.WORDING,
    describe_activity=activity_rows.describe,
    activity_feeds=activity_rows.feeds,
    # An export counts by the names of its files.
    receipt_wording=dict.fromkeys(["messages", "history"], activity_rows.MESSAGES),
    export=personal_data.export,
    erase=personal_data.erase,
    notes=[MessageNotes()],
    replays={
        HistoryActivity.FORGOTTEN: forgetting.forget_chosen,
        HistoryActivity.TURNED_OFF: switching.turn_off_again,
    },
    goes_with_tenant={"Messages": Message},
    chores=[Chore(due=forgetting.past_retention, run=forgetting.apply_retention)],
    embedded=[Embedded("excerpts of messages", Excerpt)],
)
