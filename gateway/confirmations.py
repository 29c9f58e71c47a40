"""Every kind of confirmation shares one address space, /confirm/{id}."""

from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from django.db.models import Func, Q, UUIDField

from core import domains
from core.errors import NotFound
from core.models import Confirmation, ConfirmationQuerySet, SignInLink
from core.principal import Principal


def of_each_kind(who: Principal) -> list[ConfirmationQuerySet[Any]]:
    """The requests that this principal may see. For a link that is only for deciding, those that it holds."""
    covered = Q()
    if who.only_deciding:
        link = SignInLink.objects.visible_to(who).filter(pk__in=[who.credential_id])
        each_id = Func("request_ids", function="unnest", output_field=UUIDField())
        covered = Q(pk__in=link.values(covered=each_id))
    return [kind.visible_to(who).filter(covered) for kind in domains.confirmation_kinds()]


def find_confirmations(who: Principal, ids: Collection[UUID], **scope: UUID) -> Iterator[Confirmation]:
    for confirmations in of_each_kind(who):
        yield from confirmations.filter(pk__in=ids, **scope).order_by("pk")


def get_confirmation(who: Principal, confirmation_id: UUID) -> Confirmation:
    for found in find_confirmations(who, [confirmation_id]):
        return found
    raise NotFound("No such confirmation. Check the id.")
