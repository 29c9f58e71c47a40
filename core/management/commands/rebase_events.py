from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from core.database.tenancy import in_tenant
from core.models import Tenant
from core.principal import Principal
from core.records import events


class Command(BaseCommand):
    help = "Keep the event feed in order after the database has moved to another cluster."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--restored",
            action="store_true",
            help="the database has gone back to an earlier state, and nothing is served yet",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        everyone = Tenant.objects.values_list("pk", flat=True)
        for tenant_id in everyone if options["restored"] else events.tenants_ahead():
            with in_tenant(tenant_id):
                events.rebase(Principal.system(tenant_id), restored=options["restored"])
