"""Turning an original into a versioned extraction, in a worker."""

import shutil
import tempfile
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from core.database import statements
from core.database.tenancy import in_tenant
from core.models import StoredFile
from core.principal import Principal
from core.records import audit, events
from core.services import disk, files, jobs
from materials import queries, splitting
from materials.actions import indexing, packing, publishing
from materials.activity import MaterialActivity
from materials.context import Outline
from materials.models import Extraction, Material, ParseStatus, Passage, Publication, Scope
from materials.parsing import registry, sandbox
from materials.parsing.formats import text
from materials.parsing.limits import ParseLimits
from materials.parsing.outcomes import Extracted, Failed, FailureCode
from materials.parsing.sandbox import parse_in_child
from materials.reading.spans import pack_ends

INSERT_BATCH = 1000
UNCONFINED = Failed(
    FailureCode.CRASHED,
    "This server reads only plain text, because its system cannot confine a parser. Its operator can parse "
    "on Linux with Landlock and seccomp, or accept the risk with SAYSO_PARSE_UNCONFINED=1.",
)


def reads_only_plain_text() -> bool:
    """An unconfined parser that a crafted file took over could read and change everyone's files."""
    return not (settings.SAYSO_PARSE_UNCONFINED or sandbox.is_confined())


def request_reparse(who: Principal, material_id: UUID) -> None:
    material = queries.lock_material(who, material_id)
    Material.objects.filter(pk=material.pk).update(
        status=ParseStatus.PENDING, leased_until=who.now, lease_id=None, attempts=0
    )
    audit.record(who, MaterialActivity.REPARSE_REQUESTED, material)
    PARSING.enqueue(who.tenant_id, material.holder_id, material.pk)


def outdated(who: Principal) -> QuerySet[Material]:
    """The materials that the parser for their type, in its present version, has not tried."""
    materials, untried = Material.objects.alive(who).filter(tenant_id=who.tenant_id), Q(pk__in=[])
    for media_type in {one for parser in registry.registered() for one in parser.media_types}:
        if parser := registry.parser_for(media_type):
            tried = Extraction.objects.filter(parser=parser.name, parser_version=parser.version)
            untried |= Q(media_type=media_type) & ~Q(Exists(tried.filter(material=OuterRef("pk"))))
    return materials.filter(untried, extraction__isnull=False)


def reparse_now(who: Principal, material_id: UUID) -> None:
    """For a command: parse it in this process, unless a worker gets there first."""
    with in_tenant(who.tenant_id):
        request_reparse(who, material_id)
    PARSING.run_now(who.tenant_id, material_id)


def _parse(lease: jobs.Lease[Material]) -> None:
    with in_tenant(lease.tenant_id):
        original = StoredFile.objects.filter(pk=lease.row.original_id).first()
    if original is None:  # deleted meanwhile
        return
    if reads_only_plain_text() and registry.parser_for(lease.row.media_type) not in (text.PARSER, None):
        _finish(lease, UNCONFINED)
        return
    disk.check_room(spooled=lease.row.size)  # a parser that ran out of space would look as if it had crashed
    try:
        with _local_copy(original) as path:
            outcome = parse_in_child(
                path,
                lease.row.media_type,
                _limits(),
                models_dir=settings.SAYSO_MODELS_DIR,
                charset=lease.row.charset,
            )
    except files.FileMissing:
        outcome = Failed(FailureCode.CRASHED, "The original is missing from storage. Upload the file again.")
    _finish(lease, outcome)


def _give_up(lease: jobs.Lease[Material]) -> None:
    _finish(lease, Failed(FailureCode.CRASHED, "Parsing this file stopped the worker again and again."))


def _finish(lease: jobs.Lease[Material], outcome: Extracted | Failed) -> None:
    extraction, passages = _build(lease.row, outcome)
    with in_tenant(lease.tenant_id):
        queries.lock_collections([lease.row.collection_id])
        # If the material was deleted meanwhile, nothing is written.
        if material := lease.lock():
            _store(Principal.system(lease.tenant_id), material, extraction, passages)


PARSING = jobs.Kind(
    task="materials.parse",
    queue="parse",
    waiting=lambda: Material.objects.filter(status=ParseStatus.PENDING),
    party="holder_id",
    run=_parse,
    give_up=_give_up,
)


def _limits() -> ParseLimits:
    return ParseLimits(
        max_characters=settings.SAYSO_MAX_TEXT_CHARACTERS,
        seconds=settings.SAYSO_PARSE_SECONDS,
        memory_bytes=settings.SAYSO_PARSE_MEMORY_BYTES,
        archive_members=settings.SAYSO_MAX_ARCHIVE_MEMBERS,
        archive_bytes=settings.SAYSO_MAX_ARCHIVE_BYTES,
        archive_depth=settings.SAYSO_MAX_ARCHIVE_DEPTH,
    )


@contextmanager
def _local_copy(original: StoredFile) -> Iterator[Path]:
    # The copy has no name, so a killed worker leaves nothing that a deletion would miss.
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as copy:
        with files.open_file(original) as source:
            shutil.copyfileobj(source, copy)
        copy.seek(0)
        yield Path(f"/dev/fd/{copy.fileno()}")


def _build(material: Material, outcome: Extracted | Failed) -> tuple[Extraction, list[Passage]]:
    # No parser has tried a refused file, so it stays among the `outdated`.
    parser = None if outcome is UNCONFINED else registry.parser_for(material.media_type)
    extraction = Extraction(
        tenant_id=material.tenant_id,
        material_id=material.pk,
        parser=parser.name if parser else "",
        parser_version=parser.version if parser else "",
        named_gaps=[{"code": gap.code, "where": gap.where, "member": gap.member} for gap in outcome.gaps],
    )
    if isinstance(outcome, Failed):
        extraction.status = ParseStatus.FAILED
        extraction.failure_code, extraction.failure_message = outcome.code, outcome.message
        return extraction, []

    pages = sorted(
        (section for section in outcome.sections if section.page), key=lambda section: section.start
    )
    page_starts = [section.start for section in pages]
    outline = Outline(outcome.text, material.media_type)
    spans = splitting.split(outcome.text, [*(one.start for one in outcome.sections), *outline.breaks()])
    passages = [
        Passage(
            tenant_id=material.tenant_id,
            extraction_id=extraction.pk,
            position=position,
            start=start,
            page=pages[max(0, bisect_right(page_starts, start) - 1)].page if pages else None,
            text=outcome.text[start:end],
        )
        for position, (start, end) in enumerate(spans)
    ]
    extraction.status = ParseStatus.PARTIAL if outcome.gaps else ParseStatus.COMPLETE
    extraction.notes, extraction.recognised = list(outcome.notes), outcome.recognised
    if outcome.guess:
        extraction.guessed_encoding = outcome.guess.encoding
        extraction.guess_is_doubtful = outcome.guess.is_doubtful
    extraction.sections = [asdict(section) for section in outcome.sections]
    extraction.characters = len(outcome.text)
    extraction.passage_ends = pack_ends([end for _, end in spans])
    indexing.index_keywords(extraction, material.name, outline, passages)
    return extraction, passages


def _store(who: Principal, material: Material, extraction: Extraction, passages: list[Passage]) -> None:
    extraction.version = material.extractions.aggregate(last=Max("version", default=0))["last"] + 1
    extraction.save(force_insert=True)
    for offset in range(0, len(passages), INSERT_BATCH):
        statements.insert_many(passages[offset : offset + INSERT_BATCH])

    earlier = material.extraction
    if earlier and earlier.characters and not passages:
        # A failed reparse takes nothing away.
        earlier.notes.append(f"Parsing again failed ({extraction.failure_code}), so this earlier text stays.")
        earlier.save(update_fields=["notes"])
        material.status = earlier.status
    else:
        packing.note_change(who, [material])
        material.extraction, material.status = extraction, extraction.status
        if material.publication == Publication.PUBLISHED and not _reads_the_same(earlier, passages):
            # The review was of the earlier text.
            material.publication, material.scope = Publication.IN_REVIEW, Scope.PROFILE
    material.save(update_fields=["extraction", "status", "publication", "scope"])
    audit.record(who, MaterialActivity.PARSED, material, status=extraction.status, version=extraction.version)
    if material.collection_id:
        publishing.publish_trusted(who, Material.objects.filter(pk=material.pk))
    events.publish(who, "material.parsed", material.owner_id or events.NOBODY, material.pk, material.status)
    if passages:
        indexing.EMBEDDING.enqueue(who.tenant_id, material.holder_id, extraction.pk)


def _reads_the_same(earlier: Extraction | None, passages: list[Passage]) -> bool:
    return earlier is not None and queries.text_of(earlier) == "".join(passage.text for passage in passages)
