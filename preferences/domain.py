from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.domains import Domain, Tab
from preferences import activity, activity_rows, api, personal_data, tools
from preferences.actions import forgetting
from preferences.confirming import ProposalKind, ProposalNotes
from preferences.models import Preference

DOMAIN = Domain(
    name="preferences",
    tools=tools.TOOLS,
    routes=api.urlpatterns,
    pages="preferences.urls",
    tab=Tab(_("Preferences"), "preferences:list"),
    confirmation_kinds=[ProposalKind()],
    notes=[ProposalNotes()],
    activity=activity.PreferenceActivity,
    routine_activity=activity.ROUTINE,
    activity_wording=activity_rows.WORDING,
    describe_activity=activity_rows.describe,
    activity_feeds=activity_rows.feeds,
    receipt_wording={
        "preferences": ngettext_lazy("%d preference", "%d preferences"),
        "proposals": ngettext_lazy("%d proposal", "%d proposals"),
    },
    export=personal_data.export,
    erase=personal_data.erase,
    replays={activity.PreferenceActivity.FORGOTTEN: forgetting.forget_again},
    goes_with_tenant={"Preferences": Preference},
)
