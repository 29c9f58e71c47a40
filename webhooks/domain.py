from core.domains import Domain
from webhooks import activity, api
from webhooks.actions import collecting

DOMAIN = Domain(
    name="webhooks",
    routes=api.urlpatterns,
    activity=activity.WebhookActivity,
    chores=collecting.CHORES,
)
