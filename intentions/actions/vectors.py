from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.database.tenancy import in_tenant
from core.principal import Principal
from intentions.models import Intention
from search.embeddings import MAX_DIMENSIONS, get_embedder

BATCH = 32


def embed(contents: Sequence[str]) -> NDArray[np.float32]:
    """Vectors as wide as the column. The padding is zeros, which leave cosine unchanged."""
    vectors = get_embedder().embed(contents)
    return np.pad(vectors, ((0, 0), (0, MAX_DIMENSIONS - vectors.shape[1])))


def embed_batch(who: Principal, *, other_models_too: bool = False) -> int:
    """Embed some wants that were stored while the embedder was down, or by another model. Gives how many."""
    model = get_embedder().model
    waiting = Intention.objects.visible_to(who).filter(embedding_model="", resolved_at=None)
    if other_models_too:
        waiting |= Intention.objects.visible_to(who).exclude(embedding_model__in=["", model])
    with in_tenant(who.tenant_id):
        batch = list(waiting.values_list("agent_id", "pk", "content")[:BATCH])
    if not batch:
        return 0
    vectors = embed([content for *_, content in batch])
    with in_tenant(who.tenant_id):
        for (agent_id, intention_id, _), vector in zip(batch, vectors, strict=True):
            waiting.filter(agent_id=agent_id, pk=intention_id).update(embedding=vector, embedding_model=model)
    return len(batch)


def reembed(who: Principal) -> dict[str, int]:
    return {"intentions": sum(iter(lambda: embed_batch(who, other_models_too=True), 0))}
