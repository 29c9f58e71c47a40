from uuid import UUID

from celery import shared_task

from history.actions import packing


@shared_task(name="history.pack")
def pack(tenant_id: str, job_id: str) -> None:
    packing.PACKING.work(UUID(tenant_id), UUID(job_id))
