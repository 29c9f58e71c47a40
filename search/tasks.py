from uuid import UUID

from celery import shared_task

from search import embedding_jobs


@shared_task(name="search.embed")
def embed(tenant_id: str, job_id: str) -> None:
    embedding_jobs.EMBEDDING.work(UUID(tenant_id), UUID(job_id))


@shared_task(name="search.reembed")
def reembed(tenant_id: str, job_id: str) -> None:
    embedding_jobs.REEMBEDDING.work(UUID(tenant_id), UUID(job_id))
