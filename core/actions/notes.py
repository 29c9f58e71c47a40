"""What is stored about a person in any domain, found by where it came from and never by its words.

A page that deletes a file or forgets a memory lists these notes, and their owner chooses which go too.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, ClassVar, Generic
from uuid import UUID

from django.db.models import Q, QuerySet
from django_stubs_ext import StrOrPromise

from core import domains
from core.actions import confirmations, deletions
from core.domains import C, ConfirmationKind, Counts, Note, Notes, Origin
from core.models import ConfirmationStatus
from core.principal import Actor, Principal
from core.records import journal
from core.records.activity import CoreActivity


def _tables() -> list[Notes]:
    return [table for domain in domains.installed() for table in domain.notes]


def find(who: Principal, origin: Origin) -> list[Note]:
    return [note for table in _tables() for note in table.find(who, origin)]


def withhold(who: Principal, origin: Origin) -> list[UUID]:
    """Keep the unconfirmed notes of this origin from every agent, and give their ids."""
    withheld = []
    for table in _tables():
        if ids := [note.id for note in table.find(who, origin) if not note.confirmed]:
            table.withhold(who, ids)
            withheld += ids
    return withheld


def delete(who: Principal, origin: Origin, only: Collection[UUID] | None = None) -> Counter[str]:
    """Delete the notes of this origin, or `only` some of them, and the exports that hold them."""
    ids = [note.id for note in find(who, origin) if only is None or note.id in only]
    return delete_by_id(who, origin.person_id, ids)


def delete_by_id(who: Principal, person_id: UUID, note_ids: Collection[UUID]) -> Counter[str]:
    counts = delete_rows(who, note_ids) if note_ids else Counter()
    if counts:
        journal.record(who, CoreActivity.NOTES_DELETED, note_ids)
        counts.update(deletions.discard_copies(who, [person_id]).counts)
    return counts


def delete_rows(who: Principal, note_ids: Collection[UUID]) -> Counter[str]:
    """Delete from every table those of these notes that it has. A restore does this again."""
    counts: Counter[str] = Counter()
    for table in _tables():
        counts.update(table.delete(who, note_ids))
    return +counts


class RequestNotes(Generic[C]):
    """The requests of one kind that the person has not confirmed, as long as they hold words."""

    kind: ConfirmationKind[C]
    label: ClassVar[StrOrPromise]
    counted_as: ClassVar[str]

    def words_of(self, request: C) -> str:
        raise NotImplementedError

    def fitting(self, origin: Origin) -> Q:
        return Q(read_material_ids__overlap=list(origin.material_ids)) | Q(session_id__in=origin.session_ids)

    def remove(self, requests: QuerySet[Any]) -> None:
        requests.delete()

    def find(self, who: Principal, origin: Origin) -> Iterator[Note]:
        requests = self.kind.visible_to(who).filter(self.fitting(origin), owner_id=origin.person_id)
        for request in requests.exclude(status=ConfirmationStatus.CONFIRMED).order_by("pk"):
            if words := self.words_of(request):
                yield Note(request.pk, type(self).label, words)

    def withhold(self, who: Principal, note_ids: Collection[UUID]) -> None:
        self._among(who, note_ids).update(withheld=True)

    def delete(self, who: Principal, note_ids: Collection[UUID]) -> Counts:
        outcome = ConfirmationStatus.DECLINED if who.kind is Actor.PERSON else ConfirmationStatus.STALE
        for waiting in self._among(who, note_ids).filter(status=ConfirmationStatus.PENDING):
            confirmations.settle(who, waiting, outcome)
        unconfirmed = self._among(who, note_ids).exclude(status=ConfirmationStatus.CONFIRMED)
        count = unconfirmed.count()
        self.remove(unconfirmed)
        return {self.counted_as: count}

    def _among(self, who: Principal, note_ids: Collection[UUID]) -> QuerySet[C]:
        rows: QuerySet[C] = self.kind.model.objects.visible_to(who)  # type: ignore[attr-defined]
        return rows.filter(pk__in=note_ids)
