from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from pydantic_core import to_json

from core.database.tenancy import in_tenant
from core.errors import Problem
from core.models import Tenant
from core.principal import Principal


class TenantCommand(BaseCommand):
    """A command that does one action in one tenant, and prints the result as JSON."""

    # False for an action that commits in steps of its own.
    atomic = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--tenant", required=True, help="the tenant's name")

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        tenant = Tenant.objects.filter(name=options["tenant"]).first()
        if tenant is None:
            raise CommandError(f"There is no tenant named {options['tenant']!r}.")
        try:
            with in_tenant(tenant.pk) if self.atomic else nullcontext():
                result = self.act(Principal.system(tenant.pk), options)
        except Problem as problem:
            raise CommandError(problem.detail) from None
        self.stdout.write(to_json(result, indent=2).decode())
