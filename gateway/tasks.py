from uuid import UUID

from celery import shared_task
from django.core.management import call_command

from gateway.actions import erasure, exports, sweeping
from gateway.oauth import tokens


@shared_task(name="gateway.sweep")
def sweep() -> None:
    sweeping.sweep()


@shared_task(name="gateway.apply_retention")
def apply_retention() -> None:
    call_command("clearsessions")
    sweeping.apply_retention()


@shared_task(name="gateway.clear_oauth")
def clear_oauth() -> None:
    tokens.clear_unused()


@shared_task(name="gateway.export")
def export(tenant_id: str, export_id: str) -> None:
    exports.EXPORTING.work(UUID(tenant_id), UUID(export_id))


@shared_task(name="gateway.erase")
def erase(tenant_id: str, erasure_id: str) -> None:
    erasure.ERASING.work(UUID(tenant_id), UUID(erasure_id))
