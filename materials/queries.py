from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import Count, Exists, F, Max, OuterRef, QuerySet, Subquery

from core.database.tenancy import advisory_lock
from core.errors import Conflict
from core.models import Group, Round
from core.principal import Principal
from materials.models import (
    Acceptance,
    Authorisation,
    Collection,
    Extraction,
    Material,
    MaterialQuerySet,
    ParseStatus,
    Passage,
    Publication,
)
from materials.models.materials import granted

# Of a session that read more, what it asks for names the latest.
MOST_REMEMBERED_READINGS = 1000


def get_material(who: Principal, material_id: UUID) -> Material:
    """A material whose name and text this principal may see."""
    return Material.objects.readable_by(who).with_details().get_or_404(pk=material_id)


def lock_material(who: Principal, material_id: UUID, *, owned: bool = False) -> Material:
    """Lock a material against deletion and other changes. With `owned`, only its owner finds it."""
    materials = Material.objects.visible_to(who)
    if owned:
        materials = materials.filter(owner_id=who.required_person_id)
    if who.sees_whole_tenant:
        lock_collections(materials.filter(pk=material_id).values_list("collection", flat=True))
    return materials.select_for_update(of=["self"]).get_or_404(pk=material_id)


def lock_materials(materials: QuerySet[Material]) -> list[Material]:
    lock_collections(materials.values_list("collection", flat=True).order_by().distinct())
    return list(materials.select_for_update(of=["self"]).order_by("pk"))


def lock_collections(collection_ids: Iterable[UUID | None]) -> None:
    """Whatever changes a document takes this lock before the document's own, so the two never cross."""
    for collection_id in sorted(filter(None, collection_ids)):
        advisory_lock("collection", collection_id)


def get_collection(who: Principal, name: str) -> Collection:
    return Collection.objects.visible_to(who).get_or_404(name=name)


def lock_collection(who: Principal, name: str) -> Collection:
    collection_id = get_collection(who, name).pk
    lock_collections([collection_id])
    return Collection.objects.get_or_404(pk=collection_id)


def is_arriving(who: Principal, names: Sequence[str], *, searched: bool) -> bool:
    """Whether a worker is about to give these collections a text, or the vectors for a search."""
    documents = Material.objects.filter(tenant_id=who.tenant_id, collection__name__in=names)
    unembedded = documents.filter(publication="published", segment=None, extraction__embedded_with="")
    pending = documents.filter(status=ParseStatus.PENDING, collection__review="trusted")
    return pending.exists() or (searched and unembedded.exists())


def groups_of(collection: Collection) -> QuerySet[Group]:
    return Group.objects.filter(auth_group__in=collection.grants.values("group")).order_by("title")


def _same_document() -> MaterialQuerySet:
    return Material.objects.filter(collection=OuterRef("collection"), external_id=OuterRef("external_id"))


def _newest(collection: Collection) -> MaterialQuerySet:
    newer = _same_document().filter(version__gt=OuterRef("version"))
    return Material.objects.filter(~Exists(newer), collection=collection)


def newest_versions(who: Principal, name: str) -> MaterialQuerySet:
    """Of a collection's documents, each with the id of its version `in_use`."""
    in_use = Subquery(_same_document().filter(publication=Publication.PUBLISHED).values("pk")[:1])
    return _newest(get_collection(who, name)).with_details().annotate(in_use=in_use)


def document_counts(collection: Collection) -> tuple[dict[str, int], dict[str, int]]:
    """By status, and by publication."""
    by_status = dict.fromkeys(ParseStatus.values, 0)
    by_publication = {value: 0 for value in Publication.values if value != Publication.NONE}
    for status, publication, count in (
        _newest(collection).values_list("status", "publication").annotate(Count("pk"))
    ):
        by_status[status] += count
        by_publication[publication] += count
    return by_status, by_publication


def shared_with(who: Principal) -> MaterialQuerySet:
    """Others' materials that a person has been granted."""
    materials: MaterialQuerySet = Material.objects.alive(who).filter(pk__in=granted(who))
    return materials.exclude(owner_id=who.required_person_id)


def is_accepted_by(who: Principal) -> Exists:
    return Exists(Acceptance.objects.filter(material=OuterRef("pk"), owner_id=who.required_person_id))


def readable_extraction(material: Material) -> Extraction:
    if material.status == ParseStatus.PENDING:
        raise Conflict("The material is still being parsed. Ask again shortly.", code="parse_pending")
    assert material.extraction is not None
    if material.status == ParseStatus.FAILED:
        raise Conflict("The material could not be parsed. Its `failure` says why.", code="parse_failed")
    return material.extraction


def text_of(extraction: Extraction, limit: int | None = None) -> str:
    """The whole text, or its first `limit` characters."""
    passages = Passage.objects.filter(extraction=extraction).order_by("position")
    if limit is not None:
        passages = passages.filter(start__lt=limit)
    return "".join(passages.values_list("text", flat=True))[:limit]


def readings(who: Principal) -> QuerySet[Authorisation]:
    """The authorisations under which some text was really delivered."""
    return Authorisation.objects.filter(tenant_id=who.tenant_id).exclude(delivered=[])


def superseded_extractions() -> QuerySet[Extraction]:
    """Those, in any tenant, that a reparse has replaced, and to which no round refers."""
    pinned = Authorisation.objects.filter(material_id=OuterRef("material_id"), extraction_id=OuterRef("pk"))
    extractions = Extraction.objects.all()
    reparsed = extractions.filter(version__gt=1).values("material_id")
    earlier = extractions.filter(material__in=reparsed, version__lt=F("material__extraction__version"))
    return earlier.filter(~Exists(pinned))


def rounds_that_read(who: Principal, material: Material) -> QuerySet[Round]:
    """For a material's owner, everyone's rounds; for anyone else, their own."""
    rounds = Round.objects.filter(pk__in=readings(who).filter(material_id=material.pk).values("round_id"))
    rounds = rounds.defer("compressed_record", "summary").order_by("-pk")
    return rounds if material.owner_id == who.person_id else rounds.visible_to(who)


def read_in_session(agent: Principal) -> list[UUID]:
    of_session = readings(agent).filter(round__session_id=agent.required_session_id).values("material_id")
    latest_first = of_session.annotate(last=Max("created_at")).order_by("-last", "material_id")
    return list(latest_first.values_list("material_id", flat=True)[:MOST_REMEMBERED_READINGS])


def names_of(who: Principal, material_ids: Iterable[UUID]) -> dict[UUID, str]:
    """Of those that this person or their agents may read."""
    known = (Material.objects.readable_by(who), Material.objects.published(who))
    return {
        pk: name for rows in known for pk, name in rows.filter(pk__in=material_ids).values_list("pk", "name")
    }
