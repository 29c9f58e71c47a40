"""Lets a deletion reach the copies that other domains keep, with no import between them."""

from collections import Counter
from collections.abc import Collection
from uuid import UUID

from core import domains
from core.domains import DeletedMaterials
from core.principal import Principal
from core.records.receipts import Deleted


def follow(who: Principal, deletion: DeletedMaterials) -> Counter[str]:
    """Remove the copies of deleted materials, in the deleting transaction."""
    counts: Counter[str] = Counter()
    for domain in domains.installed():
        counts.update(domain.follow_deletion(who, deletion))
    return counts


def discard_copies(who: Principal, person_ids: Collection[UUID]) -> Deleted:
    """Remove the exports of people who have just had something of theirs forgotten."""
    return next(
        domain.discard_copies(who, person_ids) for domain in domains.installed() if domain.discard_copies
    )
