from contextlib import suppress
from uuid import UUID, uuid4

from celery import shared_task
from redis import RedisError

from core.database.tenancy import in_own_transaction
from core.models import Tenant
from core.principal import Principal
from core.services import jobs, valkey
from intentions.actions import fading, vectors
from intentions.models import Intention
from search.embeddings import EmbedderDown

# If a chain's message is lost, the sweep starts another after this long.
CHAIN_SECONDS = 60


@shared_task(name="intentions.decay")
def decay() -> None:
    for tenant_id in Tenant.objects.values_list("pk", flat=True):
        fading.run(Principal.system(tenant_id))


@shared_task(name="intentions.embed")
def embed(tenant_id: str, chain_id: str = "") -> None:
    """Embed one batch, and go to the back of the queue for the next.

    Each sweep starts such a chain. Only one a tenant may go on, or a long backlog would fill the queue.
    """
    who, chain_id = Principal.system(UUID(tenant_id)), chain_id or str(uuid4())
    key = f"sayso:intentions:embedding:{tenant_id}"
    with suppress(RedisError), valkey.unless_silent() as store:
        if store.set(key, chain_id, nx=True, get=True, ex=CHAIN_SECONDS) not in (None, chain_id.encode()):
            return
        store.expire(key, CHAIN_SECONDS)
    with suppress(EmbedderDown):  # the next sweep tries again
        if vectors.embed_batch(who) == vectors.BATCH:
            jobs.wake("intentions.embed", who.tenant_id, UUID(chain_id))
            return
    with suppress(RedisError), valkey.unless_silent() as store:
        store.delete(key)


@in_own_transaction
def resend_lost(who: Principal) -> None:
    if Intention.objects.visible_to(who).filter(embedding_model="", resolved_at=None).exists():
        jobs.wake("intentions.embed", who.tenant_id, expires=60)
