"""The materials of one round. Each call asks the database afresh what the round may use."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from core.actions import exposure
from core.database import prepared
from core.principal import Principal
from materials.models import Authorisation, Collection, Extraction, Lifetime, Material, ParseStatus
from materials.models.extractions import without_names
from materials.reading import spans
from materials.reading.spans import Span

PAGE = 100


class MaterialRow(NamedTuple):
    id: UUID
    name: str
    media_type: str
    sha256: str
    lifetime: str
    owner_id: UUID | None
    collection_id: UUID | None
    segment_id: UUID | None
    round_id: UUID | None
    replaces_id: UUID | None
    own_words: bool | None


class ExtractionRow(NamedTuple):
    id: UUID
    version: int
    status: str
    failure_code: str
    named_gaps: list[dict[str, str]]
    recognised: bool
    guess_is_doubtful: bool
    characters: int
    embedded_with: str
    passage_ends: bytes
    context_lengths: bytes

    @property
    def gaps(self) -> list[Any]:
        return without_names(self.named_gaps)


@dataclass(eq=False, slots=True)
class Source:
    """An authorised material, with the extraction that the round reads and what it has been given of it."""

    material: MaterialRow
    extraction: ExtractionRow | None
    delivered: list[Span] = field(default_factory=list)

    @property
    def characters(self) -> int:
        return self.extraction.characters if self.extraction else 0

    @property
    def parsed(self) -> ExtractionRow:
        assert self.extraction is not None
        return self.extraction

    @property
    def status(self) -> ParseStatus:
        return ParseStatus(self.extraction.status) if self.extraction else ParseStatus.PENDING

    @property
    def pinned_extraction_id(self) -> UUID | None:
        return self.parsed.id if self.characters else None

    @property
    def passages(self) -> int:
        return len(spans.unpack_ends(self.parsed.passage_ends))

    def context_length(self, offset: int) -> int:
        """That of the passage in which `offset` lies."""
        lengths = spans.unpack_ends(self.parsed.context_lengths)
        if not lengths.size:
            return 0
        position = spans.unpack_ends(self.parsed.passage_ends).searchsorted(offset, side="right")
        return int(lengths[position]) if position < lengths.size else 0

    def note_delivery(self, span: Span) -> int:
        """Record a span as delivered, and say how many of its characters are new."""
        before = spans.size(self.delivered)
        self.delivered = spans.merge([*self.delivered, span])
        return spans.size(self.delivered) - before


_COLUMNS = (
    *MaterialRow._fields[:-1],
    "collection__own_words",
    *(f"extraction__{name}" for name in ExtractionRow._fields),
)


def _source(*columns: Any) -> Source:
    material, extraction = columns[: len(MaterialRow._fields)], columns[len(MaterialRow._fields) :]
    return Source(MaterialRow(*material), ExtractionRow(*extraction) if extraction[0] else None)


@prepared.rows(_source)
def usable_among(agent: Principal, material_ids: list[UUID]) -> QuerySet[Any, Any]:
    return Material.objects.usable_by(agent).filter(pk__in=material_ids).values_list(*_COLUMNS)


@prepared.rows(_source)
def usable_in_sets(agent: Principal, session: bool, profile: bool, knowledge: bool) -> QuerySet[Any, Any]:
    usable = Material.objects.in_sets(agent, session, profile, knowledge)
    return usable.order_by("pk").values_list(*_COLUMNS)


@prepared.rows(lambda name, collection_id: (name, collection_id))
def readable_collections(who: Principal) -> QuerySet[Any, Any]:
    return Collection.objects.visible_to(who).order_by("name").values_list("name", "pk")


@prepared.rows(_source)
def loose_documents(who: Principal, collection_ids: list[UUID]) -> QuerySet[Any, Any]:
    loose = Material.objects.documents_for(who).filter(collection__in=collection_ids, segment=None)
    return loose.order_by("pk").values_list(*_COLUMNS)


@prepared.rows(_source)
def next_documents(who: Principal, collection_ids: list[UUID], after: UUID) -> QuerySet[Any, Any]:
    later = Material.objects.documents_for(who).filter(collection__in=collection_ids, pk__gt=after)
    return later.order_by("pk").values_list(*_COLUMNS)[:PAGE]


@prepared.rows(_source)
def documents_with(who: Principal, extraction_ids: list[UUID]) -> QuerySet[Any, Any]:
    return Material.objects.documents_for(who).filter(extraction__in=extraction_ids).values_list(*_COLUMNS)


@prepared.rows(ExtractionRow)
def _extraction(extraction_id: UUID) -> QuerySet[Any, Any]:
    return Extraction.objects.filter(pk=extraction_id).values_list(*ExtractionRow._fields)


@prepared.rows(lambda *columns: columns)
def _authorisations(agent: Principal) -> QuerySet[Any, Any]:
    of_round = (
        Authorisation.objects.visible_to(agent).filter(round_id=agent.required_round_id).order_by("position")
    )
    return of_round.values_list("material_id", "extraction_id", "delivered")


def of_round(agent: Principal) -> list[Source]:
    """What the host authorised for the agent's round, less whatever has since expired or been revoked."""
    authorised = _authorisations(agent)
    found = usable_among(agent, [row[0] for row in authorised]) if authorised else []
    usable, sources = {source.material.id: source for source in found}, []
    for material_id, pinned, delivered in authorised:
        if source := usable.get(material_id):
            if pinned and pinned != source.pinned_extraction_id:  # it has been parsed again since
                source.extraction = next(iter(_extraction(pinned)), None)
                source.material = source.material._replace(segment_id=None)
            source.delivered = spans.merge(delivered)
            sources.append(source)
    return sources


def note_exposure(agent: Principal, given: Iterable[Source]) -> None:
    """Expose the session whose agent is given these materials' text or names, unless the tenant wrote all."""
    if not all(source.material.own_words for source in given):
        exposure.expose_own_session(agent)


def bind_round_materials(agent: Principal, sources: list[Source]) -> list[Source]:
    """Bind parsed `round` materials to this round. Gives those that another round took first."""
    unbound = [
        source
        for source in sources
        if source.material.lifetime == Lifetime.ROUND
        and source.material.round_id is None
        and source.characters
    ]
    if not unbound:
        return []
    wanted = Material.objects.filter(pk__in=[source.material.id for source in unbound])
    free = wanted.filter(lifetime=Lifetime.ROUND, round=None)
    if free.update(round_id=agent.required_round_id, expires_at=None) == len(unbound):
        return []
    bound = set(wanted.filter(round_id=agent.required_round_id).values_list("pk", flat=True))
    return [source for source in unbound if source.material.id not in bound]
