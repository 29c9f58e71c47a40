from core.domains import Domain
from webhooks import activity, api
from webhooks.actions import collecting, subscriptions

DOMAIN = Domain(
    name="webhooks",
    routes=api.urlpatterns,
    activity=activity.WebhookActivity,
    replays={activity.WebhookActivity.DELETED: subscriptions.delete_again},
    chores=collecting.CHORES,
)
