from argparse import ArgumentParser
from typing import Any

from core.actions import people
from core.commands import TenantCommand
from core.database.tenancy import in_tenant
from core.principal import Principal
from gateway.actions import erasure


class Command(TenantCommand):
    help = "Erase a user now, without a worker."
    atomic = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--user", required=True)

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        with in_tenant(who.tenant_id):
            person = people.find_person(who, options["user"])
            if person and erasure.is_last_admin(person):
                self.stderr.write(
                    "That was the tenant's last admin. `sayso bootstrap --operator` makes another."
                )
            job = erasure.request_erasure(who, person, wake_worker=False)
        erasure.ERASING.run_now(who.tenant_id, job.pk)
        with in_tenant(who.tenant_id):
            job.refresh_from_db()
        return {"id": job.pk, "status": job.status, "receipt": job.counts}
