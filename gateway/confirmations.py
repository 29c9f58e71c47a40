"""Every kind of confirmation shares one address space, /confirm/{id}."""

from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from core import domains
from core.errors import NotFound
from core.models import Confirmation, ConfirmationQuerySet
from core.principal import Principal


def of_each_kind(who: Principal) -> list[ConfirmationQuerySet[Any]]:
    return [kind.visible_to(who) for kind in domains.confirmation_kinds()]


def find_confirmations(who: Principal, ids: Collection[UUID], **scope: UUID) -> Iterator[Confirmation]:
    for confirmations in of_each_kind(who):
        yield from confirmations.filter(pk__in=ids, **scope).order_by("pk")


def get_confirmation(who: Principal, confirmation_id: UUID) -> Confirmation:
    for found in find_confirmations(who, [confirmation_id]):
        return found
    raise NotFound("No such confirmation. Check the id.")
