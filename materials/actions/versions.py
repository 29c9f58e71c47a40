"""Versions of a person's file. Rounds leave out a version while the one that replaces it is there."""

from collections.abc import Sequence

from core.principal import Principal
from materials.models import Material


def uncovered_by_deleting(who: Principal, material: Material) -> list[Material]:
    """The earlier versions, newest first, if deleting this one would return the first of them to rounds."""
    owned = Material.objects.alive(who).filter(owner_id=material.owner_id)
    if owned.filter(replaces_id=material.pk, kept_at__isnull=False).exists():
        return []
    versions = [material]
    while earlier := versions[-1].replaces_id and owned.filter(pk=versions[-1].replaces_id).first():
        versions.append(earlier)
    return versions[1:]


def close_gaps(leaving: Sequence[Material]) -> None:
    """Let each one's successor replace its predecessor, which would otherwise return beside the newest."""
    for version in sorted(leaving, key=lambda one: -one.version):
        if version.owner_id and version.replaces_id:
            successors = Material.objects.filter(owner_id=version.owner_id, replaces_id=version.pk)
            successors.update(replaces_id=version.replaces_id)
