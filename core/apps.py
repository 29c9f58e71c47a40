from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = "Tenant"

    def ready(self) -> None:
        from core.models import row_security

        post_migrate.connect(row_security.apply_after_migrating, sender=self)
