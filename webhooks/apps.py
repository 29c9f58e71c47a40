from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "webhooks"

    def ready(self) -> None:
        from core.records import events
        from webhooks.actions import collecting

        events.followers.append(collecting.collect_soon)
