from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.urls import path

from core import models
from core.actions import confirmations
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.domains import KindName, kind_of
from core.principal import Principal
from gateway.confirmations import get_confirmation, of_each_kind


class ConfirmationsQuery(paging.UserPageQuery):
    status: confirmations.StatusName | None = None


class Confirmation(confirmations.Request):
    """A candidate's values are the material's scope now and as proposed. A memory's are words."""

    kind: KindName
    user: str
    agent: str | None
    title: str
    key: str | None
    action: str | None
    material: UUID | None
    old_value: Any
    new_value: Any
    reason: str
    origin: str
    session: UUID | None
    created_at: datetime
    decided_at: datetime | None
    signed_in_by: str | None


def present(who: Principal, one: models.Confirmation) -> Confirmation:
    return Confirmation(
        **confirmations.present(who, one),
        kind=one.kind,  # type: ignore[typeddict-item]
        user=one.owner.external_id,
        agent=one.agent_name or None,
        reason=one.reason,
        origin=one.origin,
        session=one.session_id,
        created_at=one.created_at,
        decided_at=one.decided_at,
        signed_in_by=one.signed_in_by or None,
        **kind_of(one).particulars(one),
    )


class ConfirmationsEndpoint(Endpoint):
    @operation("list_confirmations", query=ConfirmationsQuery, answers={200: paging.Page[Confirmation]})
    def get(self, query: ConfirmationsQuery) -> Answer:
        """What people were asked, of every kind, newest first."""
        kinds = of_each_kind(self.who)
        if query.status:
            kinds = [kind.with_status(query.status, self.who.now) for kind in kinds]
        return paging.page(
            self, query, partial(present, self.who), *(paging.of_user(kind, query.user) for kind in kinds)
        )


class ConfirmationEndpoint(Endpoint):
    @operation("get_confirmation", answers={200: Confirmation})
    def get(self, confirmation_id: UUID) -> Answer:
        """One thing that a person was asked."""
        return Answer(present(self.who, get_confirmation(self.who, confirmation_id)))


urlpatterns = [
    path("confirmations", ConfirmationsEndpoint.as_view()),
    path("confirmations/<uuid:confirmation_id>", ConfirmationEndpoint.as_view()),
]
