from collections.abc import Iterator
from uuid import UUID

from core.principal import Principal
from core.records.personal_data import ExportFile
from roles.models import RoleConfiguration


def export(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    configurations = (
        RoleConfiguration.objects.visible_to(who).filter(session__owner_id=person_id).order_by("pk")
    )
    fields = ("session_id", "role", "skills", "tools", "prompt", "created_at", "updated_at")
    yield ExportFile("roles.json", records=configurations.values(*fields))


def erase(who: Principal, person_id: UUID) -> dict[str, int]:
    _, deleted = RoleConfiguration.objects.visible_to(who).filter(session__owner_id=person_id).delete()
    return {"role_configurations": deleted.get(RoleConfiguration._meta.label, 0)}
