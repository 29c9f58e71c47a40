from core.domains import Domain
from webhooks import activity, api
from webhooks.actions import collecting

DOMAIN = Domain(
    name="webhooks",
    routes=api.urlpatterns,
    activity=activity.WebhookActivity,
    follow_events=collecting.collect_soon,
    chores=collecting.CHORES,
)
