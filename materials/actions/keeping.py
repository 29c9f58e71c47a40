"""Candidates: asking the person to keep a material, or to offer it to their organisation."""

from collections.abc import Collection
from uuid import UUID

from django.conf import settings

from core.actions import confirmations, exposure
from core.database.tenancy import advisory_lock
from core.errors import Conflict
from core.models import Agent, ConfirmationStatus
from core.principal import Actor, Principal
from materials import queries
from materials.models import Candidate, Lifetime, Material, Publication, Scope, Target
from materials.models.materials import ends_at


def is_already(material: Material, target: str) -> bool:
    if target == Target.PROFILE:
        return material.scope != Scope.PRIVATE
    return material.publication in (Publication.IN_REVIEW, Publication.PUBLISHED)


def keep_again(who: Principal, material_ids: Collection[UUID]) -> None:
    """After a restore, repeat what the person confirmed. Otherwise their file would end with its session."""
    assert who.kind is Actor.SYSTEM
    uploads = Material.objects.filter(tenant_id=who.tenant_id, pk__in=material_ids, scope=Scope.PRIVATE)
    uploads.update(
        lifetime=Lifetime.PERSISTENT,
        scope=Scope.PROFILE,
        kept_at=who.now,
        session=None,
        round=None,
        expires_at=None,
    )


def propose(who: Principal, material_id: UUID, target: Target, reason: str = "") -> Candidate:
    provenance = confirmations.provenance(who, reason)
    material = queries.lock_material(who, material_id, owned=who.kind is not Actor.HOST)
    if material.owner_id is None:
        raise Conflict(
            "This is a collection's document, which no person keeps or shares.", code="already_done"
        )
    if material.session and material.session.ephemeral:
        raise confirmations.ephemeral_session()
    if is_already(material, target):
        raise Conflict(f"The person has already agreed to `{target}` for this material.", code="already_done")
    advisory_lock("candidates", material.owner_id)
    alike = Candidate.objects.filter(material=material, target=target)
    for earlier in alike.filter(origin=who.kind, status=ConfirmationStatus.PENDING):
        if earlier.status_at(who.now) is ConfirmationStatus.PENDING:
            return earlier
        confirmations.settle(who, earlier, ConfirmationStatus.EXPIRED)
    if who.kind is not Actor.PERSON:
        if alike.lately_declined(who.now).exists():
            raise confirmations.declined_lately()
        waiting = Candidate.objects.visible_to(Principal.system(who.tenant_id)).filter(
            owner_id=material.owner_id
        )
        advice = "Wait for the person to decide."
        exposure.check_cap(
            who, waiting.pending(who.now), "SAYSO_MAX_PENDING_CANDIDATES", "pending candidates", advice
        )

    longest = confirmations.expiry(who, settings.SAYSO_CANDIDATE_SECONDS)
    material_ends = Material.objects.values_list(ends_at(), flat=True).get(pk=material.pk)
    agent = Agent.objects.get(pk=who.agent_id) if who.agent_id else None
    candidate = Candidate.objects.create(
        owner_id=material.owner_id,
        material=material,
        target=target,
        agent_name=agent.full_name if agent else "",
        expires_at=min(longest, material_ends or longest),
        **provenance,
    )
    confirmations.announce(who, candidate)
    return candidate
