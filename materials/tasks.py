from uuid import UUID

from celery import shared_task

from materials.actions import extracting, indexing, packing


@shared_task(name="materials.parse")
def parse(tenant_id: str, material_id: str) -> None:
    extracting.PARSING.work(UUID(tenant_id), UUID(material_id))


@shared_task(name="materials.embed")
def embed(tenant_id: str, extraction_id: str) -> None:
    indexing.EMBEDDING.work(UUID(tenant_id), UUID(extraction_id))


@shared_task(name="materials.reembed")
def reembed(tenant_id: str, extraction_id: str) -> None:
    indexing.REEMBEDDING.work(UUID(tenant_id), UUID(extraction_id))


@shared_task(name="materials.reindex")
def reindex(tenant_id: str, extraction_id: str) -> None:
    indexing.REINDEXING.work(UUID(tenant_id), UUID(extraction_id))


@shared_task(name="materials.pack")
def pack(tenant_id: str, collection_id: str) -> None:
    packing.PACKING.work(UUID(tenant_id), UUID(collection_id))
