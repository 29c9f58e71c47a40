"""Telling whether an agent's words repeat what its round was delivered, before and after a deletion.

A round that is still open when its material is deleted keeps keyed digests of that text's traces, and no
text, so that it can go on storing unrelated words. The sweep clears them once the round has closed.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from functools import lru_cache
from itertools import chain
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from core.database.tenancy import in_tenant
from core.models.sessions import round_is_open
from core.principal import Principal
from materials import queries
from materials.models import Authorisation, Extraction, Material
from materials.reading import fragments, spans
from search.sameness import repeating

Delivery = tuple[UUID, tuple[spans.Span, ...]]
_DIGEST_BYTES = 8


class Deliveries:
    """What every round was given of some materials. Text is loaded only when a round is asked about."""

    def __init__(self, who: Principal, material_ids: Collection[UUID]) -> None:
        self.who = who
        self.readings = queries.readings(who).filter(material_id__in=material_ids)
        self.by_round: dict[UUID, list[Delivery]] = defaultdict(list)
        self.reader_ids: set[UUID] = set()
        for round_id, reader_id, extraction_id, delivered in self.readings.values_list(
            "round_id", "round__owner_id", "extraction_id", "delivered"
        ):
            assert extraction_id is not None
            self.by_round[round_id].append((extraction_id, tuple(spans.merge(delivered))))
            self.reader_ids.add(reader_id)
        ranges: dict[UUID, list[spans.Span]] = defaultdict(list)
        for extraction_id, delivered in chain.from_iterable(self.by_round.values()):
            ranges[extraction_id] += delivered
        self._to_any_round = {one: (one, tuple(spans.merge(given))) for one, given in ranges.items()}
        self._traces = lru_cache(maxsize=16)(_traces_of)

    def is_repeated_in(self, round_id: UUID, text: str) -> bool:
        distinctive = repeating.distinctive_traces(text)
        # Most words repeat nothing that any round was given, and that text is gone through only once.
        return any(
            distinctive & self._traces(self._to_any_round[extraction_id])
            and distinctive & self._traces((extraction_id, delivered))
            for extraction_id, delivered in self.by_round.get(round_id, ())
        )

    def leave_digests(self) -> None:
        for reading in self.readings.filter(round_is_open(self.who.now, via="round__")):
            assert reading.extraction_id is not None
            traces = self._traces((reading.extraction_id, tuple(spans.merge(reading.delivered))))
            reading.trace_digests = _digests(reading.round_id, traces)
            reading.save(update_fields=["trace_digests"])


def release_rounds(who: Principal, expired_ids: Collection[UUID]) -> None:
    """What merely expired may be repeated."""
    queries.readings(who).filter(material_id__in=expired_ids).update(trace_digests=b"")


def repeats_deleted(agent: Principal, text: str) -> bool:
    """Whether `text` repeats a deleted material that the round read. The others are held until the commit."""
    readings = queries.readings(agent).filter(round_id=agent.required_round_id)
    read = set(readings.values_list("material_id", flat=True))
    remaining = Material.objects.filter(pk__in=read).order_by("pk").select_for_update(no_key=True)
    gone = read.difference(remaining.values_list("pk", flat=True))
    left = list(readings.filter(material_id__in=gone).values_list("trace_digests", flat=True))
    if any(digests is None for digests in left):
        return True  # the round has closed, and nothing is left to compare with
    if not (known := b"".join(bytes(digests or b"") for digests in left)):
        return False
    written = _digests(agent.required_round_id, repeating.distinctive_traces(text))
    return bool(np.isin(np.frombuffer(written, np.uint64), np.frombuffer(known, np.uint64)).any())


def spent(now: datetime) -> QuerySet[Authorisation]:
    return Authorisation.objects.filter(~Q(round_is_open(now, via="round__")), trace_digests__gt=b"")


def clear_spent(who: Principal) -> None:
    with in_tenant(who.tenant_id):
        spent(who.now).filter(tenant_id=who.tenant_id).update(trace_digests=None)


def _traces_of(delivery: Delivery) -> set[str]:
    extraction_id, delivered = delivery
    wanted = [
        (extraction_id, bytes(ends), start, end)
        for ends in Extraction.objects.filter(pk=extraction_id).values_list("passage_ends", flat=True)
        for start, end in delivered
    ]
    stretches = map(fragments.with_context, fragments.ask_for_pieces(wanted)())
    return repeating.traces_left_by("\n".join(stretches))


def _digests(round_id: UUID, traces: Iterable[str]) -> bytes:
    key = salted_hmac(__name__, round_id.bytes, algorithm="sha256").digest()
    digests = (hashlib.blake2b(trace.encode(), key=key, digest_size=_DIGEST_BYTES) for trace in traces)
    return b"".join(sorted(digest.digest() for digest in digests))
