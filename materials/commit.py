"""Making an upload outlive its session. The confirm view alone may import this, and a restore repeats it."""

from collections.abc import Mapping
from typing import Any

from core.actions import confirmations
from core.models import ConfirmationStatus
from core.principal import Principal
from core.records import audit, journal
from materials import queries
from materials.actions import keeping
from materials.activity import MaterialActivity
from materials.models import Candidate, Lifetime, Publication, Scope, Target


def confirm(who: Principal, candidate: Candidate, form: Mapping[str, Any]) -> None:
    """Afterwards `candidate` holds the outcome, whoever reached it."""
    confirmations.require_owner_in_browser(who, candidate)
    material = queries.lock_material(who, candidate.material_id, owned=True)
    candidate.refresh_from_db()
    if candidate.status_at(who.now) is not ConfirmationStatus.PENDING:
        return
    if not confirmations.settle(who, candidate, ConfirmationStatus.CONFIRMED):
        candidate.refresh_from_db()
        return
    # A review takes time, so offering a material also keeps it.
    if not keeping.is_already(material, Target.PROFILE):
        material.lifetime, material.scope, material.kept_at = Lifetime.PERSISTENT, Scope.PROFILE, who.now
        material.session = material.round = material.expires_at = None
        audit.record(who, MaterialActivity.KEPT, material, candidate=candidate.pk)
        journal.record(who, MaterialActivity.KEPT, [material.pk])
    if not keeping.is_already(material, candidate.target):
        material.publication = Publication.IN_REVIEW
        audit.record(who, MaterialActivity.OFFERED, material, candidate=candidate.pk)
    material.save(
        update_fields=["lifetime", "scope", "kept_at", "session", "round", "expires_at", "publication"]
    )
    for other in material.candidates.pending(who.now):
        if keeping.is_already(material, other.target):
            confirmations.settle(who, other, ConfirmationStatus.SUPERSEDED)
