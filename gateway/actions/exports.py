"""Everything about one person, as a ZIP of JSON files and their originals."""

import os
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from datetime import timedelta
from pathlib import PurePosixPath
from typing import IO
from uuid import UUID

from django.conf import settings
from django.db.models import F, QuerySet
from django.http import FileResponse
from django.utils import timezone
from pydantic_core import to_json

from core import domains
from core.database.tenancy import advisory_lock, in_tenant
from core.domains import DeletedMaterials
from core.errors import Conflict, NotFound
from core.models import AuditEntry, Group, Person, PersonalKey, Session
from core.principal import Principal
from core.records import audit
from core.records.activity import CoreActivity
from core.records.personal_data import ExportFile
from core.records.receipts import Deleted
from core.services import disk, files, jobs
from gateway.models import UNFINISHED, Export, JobStatus
from materials.models import Material

FORMAT_VERSION = 1


def request_export(who: Principal, person: Person) -> Export:
    """Start an export, unless one is already waiting."""
    advisory_lock("exports", person.pk)
    if (
        waiting := Export.objects.visible_to(who)
        .filter(owner=person, status=JobStatus.PENDING, lease_id=None)
        .first()
    ):
        return waiting
    export = Export.objects.create(tenant_id=who.tenant_id, owner=person)
    audit.record(who, CoreActivity.EXPORT_REQUESTED, export)
    EXPORTING.enqueue(who.tenant_id, person.pk, export.pk)
    return export


def download(who: Principal, export_id: UUID) -> FileResponse:
    export = Export.objects.visible_to(who).get_or_404(pk=export_id)
    if export.archive is None:
        raise Conflict("The export is not ready. Wait until its status is done.", code="export_not_ready")
    if not _holds_only_live_materials(who, export.material_ids):
        raise NotFound("This export held a material that has since expired. Ask for a new one.")
    audit.record(who, CoreActivity.EXPORT_DOWNLOADED, export)
    name = f"sayso-export-{export.created_at:%Y-%m-%d}.zip"
    return FileResponse(
        files.open_file(export.archive), as_attachment=True, filename=name, content_type="application/zip"
    )


def write_now(who: Principal, person: Person, file: IO[bytes]) -> Counter[str]:
    """Write a person's export to a file, without a worker. Call it outside any transaction."""
    counts, _ = _write_archive(who, person.pk, file, report=lambda progress: None)
    with in_tenant(who.tenant_id):
        audit.record(who, CoreActivity.EXPORT_DOWNLOADED, person, person_id=person.pk)
    return counts


def why_gone(who: Principal, export: Export | None) -> str | None:
    """`expiry` or `deletion`, if that of something in the person's latest export has ended it."""
    if export:
        return None if _holds_only_live_materials(who, export.material_ids) else "expiry"
    actions = [CoreActivity.EXPORT_REQUESTED, CoreActivity.EXPORT_DISCARDED]
    latest = AuditEntry.objects.visible_to(who).filter(action__in=actions).order_by("pk").last()
    return latest.details.get("cause") if latest else None


def _holds_only_live_materials(who: Principal, material_ids: list[UUID]) -> bool:
    return Material.objects.alive(who).filter(pk__in=material_ids).count() == len(material_ids)


def _build(lease: jobs.Lease[Export]) -> None:
    who = Principal.system(lease.tenant_id)

    def report(progress: int) -> None:
        with in_tenant(who.tenant_id):
            lease.held.update(status=JobStatus.RUNNING, progress=progress)

    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as spool:
        counts, material_ids = _write_archive(who, lease.row.owner_id, spool, report)
        with files.arriving(who.tenant_id, spool) as stored, in_tenant(who.tenant_id):
            who = who.later()
            # A deletion takes the lease away, so that this export starts afresh.
            if lease.lock() and _holds_only_live_materials(who, material_ids):
                files.hold(stored)
                done = {
                    "status": JobStatus.DONE,
                    "progress": 100,
                    "finished_at": who.now,
                    "expires_at": who.now + _life(),
                }
                lease.held.update(archive=stored, counts=counts, material_ids=material_ids, **done)


def _give_up(lease: jobs.Lease[Export]) -> None:
    now = timezone.now()
    with in_tenant(lease.tenant_id):
        lease.held.update(status=JobStatus.FAILED, finished_at=now, expires_at=now + _life())


EXPORTING = jobs.Kind(
    task="gateway.export",
    queue="export",
    waiting=lambda: Export.objects.filter(status__in=UNFINISHED),
    party="owner_id",
    run=_build,
    give_up=_give_up,
)


def _life() -> timedelta:
    return timedelta(seconds=settings.SAYSO_EXPORT_SECONDS)


def _write_archive(
    who: Principal, person_id: UUID, spool: IO[bytes], report: Callable[[int], None]
) -> tuple[Counter[str], list[UUID]]:
    counts: Counter[str] = Counter()
    with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED) as archive:
        with in_tenant(who.tenant_id):
            exporters = [_core_parts, *(domain.export for domain in domains.installed())]
            parts = [part for export in exporters for part in export(who, person_id)]
            for part in parts:
                if part.records is not None:
                    records = list(part.records)
                    archive.writestr(part.path, to_json(records, indent=2))
                    counts[PurePosixPath(part.path).stem] = len(records)
        # Files can be large, so they are copied with no transaction open.
        for number, part in enumerate(parts):
            if part.content is not None:
                with part.content() as source, archive.open(part.path, "w", force_zip64=True) as member:
                    disk.check_room(spooled=source.seek(0, os.SEEK_END))
                    source.seek(0)
                    shutil.copyfileobj(source, member)
                counts[PurePosixPath(part.path).parts[0]] += 1
                report(100 * number // len(parts))
    return counts, [part.material_id for part in parts if part.material_id]


def _core_parts(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    person = Person.objects.visible_to(who).select_related("tenant").get(pk=person_id)
    about = {
        "format": FORMAT_VERSION,
        "tenant": person.tenant.name,
        "user": person.external_id,
        "exported_at": who.now,
    }
    yield ExportFile("person.json", records=[about])
    groups = Group.objects.filter(tenant_id=person.tenant_id, auth_group__in=person.account.groups.all())
    yield ExportFile("groups.json", records=groups.order_by("title").values("id", name=F("title")))
    sessions = Session.objects.visible_to(who).filter(owner=person).order_by("pk")
    fields = (
        "id",
        "role",
        "project_path",
        "project",
        "time_zone",
        "external_id",
        "ephemeral",
        "exposed",
        "created_at",
        "ended_at",
    )
    yield ExportFile(
        "sessions.json",
        records=sessions.values(*fields, namespace=F("agent__namespace"), name=F("agent__name")),
    )
    keys = PersonalKey.objects.visible_to(who).filter(owner=person).order_by("pk")
    described = (
        "id",
        "label",
        "role",
        "last_characters",
        "connected_to",
        "created_at",
        "last_used_at",
        "revoked_at",
    )
    yield ExportFile(
        "personal_keys.json",
        records=keys.values(*described, namespace=F("agent__namespace"), name=F("agent__name")),
    )
    activity = AuditEntry.objects.visible_to(who).filter(person_id=person_id).order_by("pk")
    yield ExportFile(
        "activity.json",
        records=activity.values("created_at", "action", "actor", "target_kind", "target_id", "details"),
    )


def discard(who: Principal, exports: QuerySet[Export]) -> Deleted:
    doomed = list(exports.filter(tenant_id=who.tenant_id).select_for_update())
    Export.objects.filter(pk__in=[export.pk for export in doomed]).delete()
    removal = files.discard(who.tenant_id, [export.archive_id for export in doomed if export.archive_id])
    return Deleted(Counter(exports=len(doomed)), removal)


def forget_exports(who: Principal, deletion: DeletedMaterials) -> dict[str, int]:
    """An export goes with any deletion of what it holds, and one under way starts again."""
    theirs = Export.objects.filter(tenant_id=who.tenant_id, owner_id__in=deletion.owner_ids)
    theirs.filter(status__in=UNFINISHED).update(lease_id=None, attempts=0)
    outdated = list(theirs.filter(material_ids__overlap=deletion.material_ids, status=JobStatus.DONE))
    for export in outdated:
        audit.record(
            who, CoreActivity.EXPORT_DISCARDED, export, cause="expiry" if deletion.expired else "deletion"
        )
    discard(who, theirs.filter(pk__in=[export.pk for export in outdated]))
    return {"exports": len(outdated)}


def discard_copies(who: Principal, person_ids: Collection[UUID]) -> Deleted:
    theirs = Export.objects.filter(tenant_id=who.tenant_id, owner_id__in=person_ids)
    theirs.filter(status__in=UNFINISHED).update(lease_id=None, attempts=0)
    finished = theirs.filter(status=JobStatus.DONE)
    for export in finished:
        audit.record(who, CoreActivity.EXPORT_DISCARDED, export)
    return discard(who, finished)
