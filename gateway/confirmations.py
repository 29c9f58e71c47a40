"""Proposals and candidates share one address space, /confirm/{id}."""

from typing import Any
from uuid import UUID

from core.errors import NotFound
from core.models import ConfirmationQuerySet
from core.principal import Principal
from materials.models import Candidate
from preferences.models import Proposal


def of_each_kind(who: Principal) -> list[ConfirmationQuerySet[Any]]:
    return [
        Proposal.objects.visible_to(who).select_related("owner"),
        Candidate.objects.visible_to(who).select_related("owner", "material"),
    ]


def get_confirmation(who: Principal, confirmation_id: UUID) -> Proposal | Candidate:
    for confirmations in of_each_kind(who):
        found: Proposal | Candidate | None = confirmations.filter(pk=confirmation_id).first()
        if found is not None:
            return found
    raise NotFound("No such confirmation. Check the id.")
