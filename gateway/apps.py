from django.apps import AppConfig


class GatewayConfig(AppConfig):
    name = "gateway"
    verbose_name = "Personal data"

    def ready(self) -> None:
        from core.forgetting import follow_deletions
        from gateway import exports
        from intentions import actions as intentions
        from materials import keeping
        from preferences import actions as preferences

        follow_deletions(
            intentions.forget_wants,
            preferences.forget_reasons,
            keeping.forget_reasons,
            exports.forget_exports,
        )
