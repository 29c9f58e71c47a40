import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO
from uuid import UUID

from django.db.models import Q

from core.auth import permissions
from core.database.tenancy import in_tenant
from core.models import Person
from core.principal import Actor, Principal
from core.records.personal_data import ExportFile
from core.services import files
from materials import queries
from materials.actions import deletion
from materials.models import Candidate, Extraction, Material
from materials.presenting import present

_UNSAFE_IN_A_PATH = re.compile(r'[\\/:*?"<>|]|^[. ]|[. ]$')
_MAX_NAME_BYTES = 200


def export(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    materials = list(
        Material.objects.readable_by(who)
        .filter(owner_id=person_id)
        .with_details()
        .select_related("original")
        .order_by("pk")
    )
    yield ExportFile(
        "materials.json", records=[{**present(one), "original": _original_path(one)} for one in materials]
    )
    for material in materials:
        yield ExportFile(
            _original_path(material),
            content=partial(files.open_file, material.original),
            material_id=material.pk,
        )
        if material.extraction and material.extraction.characters:
            yield ExportFile(f"texts/{material.pk}.txt", content=partial(_text, material.extraction))
    candidates = Candidate.objects.visible_to(who).filter(owner_id=person_id).order_by("pk")
    fields = (
        "id",
        "material_id",
        "target",
        "agent_name",
        "reason",
        "origin",
        "status",
        "created_at",
        "decided_at",
        "signed_in_by",
    )
    yield ExportFile("candidates.json", records=candidates.values(*fields))
    yield ExportFile("shares.json", records=_shares(who, person_id, materials))


def _shares(who: Principal, person_id: UUID, own: list[Material]) -> Iterator[dict[str, object]]:
    given = Material.objects.filter(pk__in=[material.pk for material in own]).filter(
        Q(materialusergrant__isnull=False) | Q(materialgroupgrant__isnull=False)
    )
    for material in given.distinct().order_by("pk"):
        for grantee in permissions.grantees(material):
            to = {"user": grantee.external_id} if isinstance(grantee, Person) else {"group": grantee.title}
            yield {"direction": "given", "material_id": material.pk, **to}
    # A colleague's material goes by its id: its name would outlive their deletion of it.
    person = Principal(Actor.PERSON, who.tenant_id, who.now, person_id)
    received = queries.shared_with(person).annotate(accepted=queries.is_accepted_by(person)).order_by("pk")
    for material_id, user, accepted in received.values_list("pk", "owner__external_id", "accepted"):
        yield {"direction": "received", "material_id": material_id, "user": user, "accepted": accepted}


def _original_path(material: Material) -> str:
    # The name is only a label, and must not steer where an unpacked file lands. Its end holds the extension.
    name = material.name.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore")
    return f"originals/{material.pk}/{_UNSAFE_IN_A_PATH.sub('_', name)}"


def _text(extraction: Extraction) -> IO[bytes]:
    with in_tenant(extraction.tenant_id):
        return io.BytesIO(queries.text_of(extraction).encode())


def erase(who: Principal, person_id: UUID) -> dict[str, int]:
    return dict(
        deletion.delete_materials(who, Material.objects.filter(owner_id=person_id), on_purpose=True).counts
    )
