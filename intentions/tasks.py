from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from celery import shared_task
from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone
from redis import RedisError

from core.database import across_tenants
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
    """Run the decay pass for the tenants with an intention that can fade, lose its vector, or be deleted."""
    now = timezone.now()
    kept_since = Value(now) - F("tenant__intention_retention_days") * timedelta(days=1)
    changing = Q(resolved_at=None) | ~Q(embedding_model="") | Q(resolved_at__lt=kept_since)
    for tenant_id in across_tenants.tenants_of(Intention.objects.filter(changing)):
        with suppress(Tenant.DoesNotExist):  # deleted meanwhile
            fading.run(Principal.system(tenant_id))
    Tenant.objects.update(last_decayed_at=now)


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


def unembedded(now: datetime) -> QuerySet[Intention]:
    return Intention.objects.filter(embedding_model="", resolved_at=None)


def embed_soon(who: Principal) -> None:
    jobs.wake("intentions.embed", who.tenant_id, expires=60)
