"""What the confirm form points out: requests about one thing, and those that are like a declined one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import BinaryField, Func
from pgvector import Vector

from core.models import ConfirmationStatus
from core.principal import Actor, Principal
from memories import wording
from memories.models import MemoryProposal, MemoryProposalQuerySet
from search import thresholds
from search.embeddings import get_embedder
from search.embeddings.base import Vectors

LATEST_DECLINED = 500


class Resemblances(NamedTuple):
    # By proposal: a value that it shares with the others about the same thing.
    subjects: dict[UUID, UUID]
    like_declined: set[UUID]


class _Row(NamedTuple):
    pk: UUID
    text: str
    agent_name: str
    project: str
    digest: str
    vector: Vectors


def among(who: Principal, proposals: Sequence[MemoryProposal]) -> Resemblances:
    subjects = {one.pk: one.target_id or one.pk for one in proposals}
    asked = {
        one.pk: one
        for one in proposals
        if one.status_at(who.now) is ConfirmationStatus.PENDING and one.origin != Actor.PERSON
    }
    if not asked:
        return Resemblances(subjects, set())
    theirs = MemoryProposal.objects.visible_to(who)
    waiting = _rows(theirs.filter(pk__in=asked), len(asked))
    for ours, other in _near(waiting, waiting):
        a, b = asked[ours.pk], asked[other.pk]
        # Whoever asked for both in one go meant both, and so does one who replaces two memories.
        is_one_go = a.batch_id == b.batch_id if a.batch_id or b.batch_id else a.session_id == b.session_id
        if not is_one_go and not a.target_id and (b.target_id or b.pk < a.pk) and subjects[a.pk] == a.pk:
            subjects[a.pk] = subjects[b.pk]
    declined = _rows(theirs.lately_declined(who.now), LATEST_DECLINED)
    # The very same words wait again only if something else is asked of them.
    return Resemblances(
        subjects, {ours.pk for ours, other in _near(waiting, declined) if ours.digest != other.digest}
    )


def _rows(proposals: MemoryProposalQuerySet, most: int) -> list[_Row]:
    """The latest that have a vector, oldest first."""
    embedded = proposals.filter(embedding_model=get_embedder().model).order_by("-pk")
    packed = Func("embedding", function="vector_send", output_field=BinaryField())
    found = embedded.values_list(*_Row._fields[:-1], packed)[:most]
    return [_Row._make([*row[:-1], Vector.from_binary(row[-1]).to_numpy()]) for row in found][::-1]


def _near(ours: list[_Row], others: list[_Row]) -> Iterator[tuple[_Row, _Row]]:
    if not (ours and others):
        return
    cosines = np.array([one.vector for one in ours]) @ np.array([one.vector for one in others]).T
    for i, j in np.argwhere(get_embedder().likeness(cosines) >= thresholds.NEAR_REWORDING):
        a, b = ours[i], others[j]
        has_same_reach = (a.agent_name, a.project) == (b.agent_name, b.project)
        if a.pk != b.pk and has_same_reach and not wording.differ_in_figures(a.text, b.text):
            yield a, b
