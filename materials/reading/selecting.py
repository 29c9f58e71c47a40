"""What a round may read: materials by name, whole sets of people's files, and collections."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from django.utils.functional import cached_property
from typing_extensions import TypedDict

from core.database.batches import Statement, nothing
from core.errors import NotFound, check_limit
from core.principal import Principal
from materials.reading import segments, sources
from materials.reading.segments import SegmentRow
from materials.reading.sources import Source

Include = Literal["session", "profile", "knowledge"]
SETS: tuple[Include, ...] = ("session", "profile", "knowledge")


class Scope(TypedDict, total=False):
    collections: list[str]
    sets: list[Include]


@dataclass
class Selection:
    who: Principal
    named: list[Source] = field(default_factory=list)
    of_sets: list[Source] = field(default_factory=list)
    sets: Collection[Include] = ()
    collection_ids: list[UUID] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.named or self.of_sets or self.collection_ids)

    @cached_property
    def _known(self) -> dict[UUID, Source]:
        return {source.material.id: source for source in (*self.named, *self.of_sets)}

    def same_as(self, source: Source) -> Source:
        """There is one `Source` for each material, since it carries what has been delivered."""
        return self._known.setdefault(source.material.id, source)

    @cached_property
    def _of_collections(self) -> tuple[list[SegmentRow], list[Source]]:
        return segments.contents(self.who, self.collection_ids) if self.collection_ids else ([], [])

    @property
    def segments(self) -> list[SegmentRow]:
        return self._of_collections[0]

    @cached_property
    def loose(self) -> list[Source]:
        """All that is in none of the `segments`."""
        packed = {segment.id for segment in self.segments}
        every = dict.fromkeys([*self.named, *self.of_sets, *map(self.same_as, self._of_collections[1])])
        return [source for source in every if source.material.segment_id not in packed]

    @property
    def characters(self) -> int:
        return sum(one.characters for one in self.loose) + sum(one.characters for one in self.segments)

    @property
    def with_text(self) -> int:
        return sum(bool(one.characters) for one in self.loose) + sum(one.documents for one in self.segments)

    def documents(self, after: UUID = UUID(int=0)) -> Iterator[Source]:  # noqa: B008
        """Those of the collections that are not named, oldest first, fetched as they are reached."""
        named = set(self.named)
        while self.collection_ids and (page := sources.next_documents(self.who, self.collection_ids, after)):
            yield from (source for source in map(self.same_as, page) if source not in named)
            if len(page) < sources.PAGE:
                return
            after = page[-1].material.id

    def in_order(self) -> Iterator[Source]:
        yield from self.named
        yield from self.of_sets
        yield from self.documents()

    def find(self, material_id: UUID) -> Source:
        if material_id not in self._known and self.collection_ids:
            for source in sources.usable_among(self.who, [material_id]):
                if source.material.collection_id in self.collection_ids:
                    self.same_as(source)
        if material_id not in self._known:
            raise NotFound("This round has no such material. List the materials to see what you may read.")
        return self._known[material_id]

    @property
    def lists_its_sets(self) -> bool:
        """Whether the round stores a row for each material of its sets. Large ones it keeps by name."""
        return bool(len(self.named) + len(self.of_sets) <= settings.SAYSO_MAX_ROUND_MATERIALS)

    def scope(self) -> Scope:
        """For the round's record: what it authorises as a whole."""
        scope = Scope()
        if self.collection_ids:
            scope["collections"] = list(map(str, self.collection_ids))
        if self.sets and not self.lists_its_sets:
            scope["sets"] = sorted(self.sets)
        return scope


def _not_usable(material_ids: Iterable[UUID]) -> NotFound:
    listed = [str(material_id) for material_id in material_ids]
    return NotFound(
        f"This user cannot use these materials in this round: {', '.join(listed)}.", materials=listed
    )


class Selector:
    """Finds what a request names. Run its `reads`, and then call `select`."""

    def __init__(
        self,
        agent: Principal,
        material_ids: Sequence[UUID],
        include: Collection[Include],
        collections: Sequence[str] = (),
    ) -> None:
        self.agent, self.include, self.collections = agent, include, collections
        self.named = list(dict.fromkeys(material_ids))
        check_limit("materials", len(self.named), "SAYSO_MAX_ROUND_MATERIALS", "materials in a round")
        wants_collections = collections or "knowledge" in include
        self._usable = sources.usable_among.statement(agent, self.named) if self.named else nothing()
        self._included = _read_sets(agent, include)
        self._readable = sources.readable_collections.statement(agent) if wants_collections else nothing()
        self.reads: list[Statement[Any]] = [self._usable, self._included, self._readable]

    def select(self) -> Selection:
        by_id, by_name = {one.material.id: one for one in self._usable.result}, dict(self._readable.result)
        if missing := [material_id for material_id in self.named if material_id not in by_id]:
            raise _not_usable(missing)
        if unknown := [name for name in self.collections if name not in by_name]:
            raise NotFound(
                f"This user cannot read these collections: {', '.join(unknown)}.", collections=unknown
            )
        chosen = [
            pk for name, pk in by_name.items() if "knowledge" in self.include or name in self.collections
        ]
        first = [by_id[material_id] for material_id in self.named]
        return Selection(self.agent, first, _beside(first, self._included.result), set(self.include), chosen)


def of_round(agent: Principal, scope: Scope) -> Selection:
    """What the host authorised for an open round, as far as its person may still read it."""
    listed, sets = sources.of_round(agent), scope.get("sets", [])
    # Ids sort by time, so this leaves out later uploads.
    earlier = [one for one in _read_sets(agent, sets).run() if one.material.id < agent.required_round_id]
    return Selection(
        agent, listed, _beside(listed, earlier), sets, list(map(UUID, scope.get("collections", ())))
    )


def _read_sets(agent: Principal, include: Collection[Include]) -> Statement[list[Source]]:
    session, profile, knowledge = (name in include for name in SETS)
    return sources.usable_in_sets.statement(agent, session, profile, knowledge) if include else nothing()


def _beside(named: list[Source], included: list[Source]) -> list[Source]:
    left_out = {
        *(one.material.id for one in named),
        *(one.material.replaces_id for one in (*named, *included)),
    }
    return [one for one in included if one.material.id not in left_out]
