"""How a candidate appears on the confirm form and in the API."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from core.actions.notes import RequestNotes
from core.database import prepared
from core.database.batches import Statement
from core.domains import ConfirmationKind, Origin, Particulars, Pending, Question
from core.models import ConfirmationQuerySet
from core.models.confirmations import confirm_url
from core.principal import Principal
from materials.models import Candidate, Material, Target


def _pending(pk: UUID, expires_at: datetime, target: str, material_id: UUID, name: str) -> Pending:
    return Pending(
        id=pk,
        kind="candidate",
        confirm_url=confirm_url(pk),
        expires_at=expires_at,
        action=target,
        material=material_id,
        title=name,
    )


@prepared.rows(_pending)
def _pending_in_session(agent: Principal) -> QuerySet[Any, Any]:
    return Candidate.objects.pending_in_session(agent).values_list(
        "pk", "expires_at", "target", "material_id", "material__name"
    )


class CandidateKind(ConfirmationKind[Candidate]):
    model = Candidate
    template = "materials/confirm.html"
    row_template = "materials/confirm_row.html"

    def visible_to(self, who: Principal) -> ConfirmationQuerySet[Candidate]:
        return super().visible_to(who).select_related("material")

    def particulars(self, confirmation: Candidate) -> Particulars:
        return {
            "title": confirmation.material.name,
            "key": None,
            "action": None,
            "material": confirmation.material_id,
            "old_value": confirmation.material.scope,
            "new_value": confirmation.target,
        }

    def question(self, confirmation: Candidate) -> Question:
        return Question.KEEP_FILE if confirmation.target == Target.PROFILE else Question.OFFER_FILE

    def row_contexts(self, who: Principal, confirmations: Sequence[Candidate]) -> list[dict[str, Any]]:
        ids = [one.material_id for one in confirmations]
        materials = Material.objects.readable_by(who).with_details().in_bulk(ids)
        return [{"material": materials.get(one.material_id, one.material)} for one in confirmations]

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        return _pending_in_session.statement(agent)


class CandidateNotes(RequestNotes[Candidate]):
    kind = CandidateKind()
    label = _("Request about a file")
    counted_as = "candidates"

    def fitting(self, origin: Origin) -> Q:
        return super().fitting(origin) & ~Q(material__in=origin.material_ids)  # those go with their file

    def words_of(self, request: Candidate) -> str:
        return request.reason and f"{request.material.name}: {request.reason}"
