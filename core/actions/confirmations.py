"""What every kind of request that a person decides has in common."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from core import domains
from core.database import statements
from core.errors import Conflict, Forbidden, NotFound, check_limit
from core.ids import new_tagged_id
from core.models import Confirmation, ConfirmationQuerySet, ConfirmationStatus
from core.models.confirmations import DISMISSED
from core.principal import Actor, Principal
from core.records import audit, events
from core.records.activity import CoreActivity

StatusName = Literal["pending", "confirmed", "declined", "expired", "stale", "superseded", "withdrawn"]
# A person's own request leads straight to its form. This leaves them time to sign in again on the way.
OWN_REQUEST_SECONDS = 3600


class Request(TypedDict):
    """Something that waits for the person, who decides it at `confirm_url`."""

    id: UUID
    status: ConfirmationStatus
    confirm_url: str
    expires_at: datetime


def present(who: Principal, confirmation: Confirmation) -> Request:
    return {
        "id": confirmation.pk,
        "status": confirmation.status_at(who.now),
        "confirm_url": confirmation.confirm_url,
        "expires_at": confirmation.expires_at,
    }


def provenance(who: Principal, reason: str) -> dict[str, Any]:
    """The fields that say who asked. They come from the credential alone."""
    if who.ephemeral:
        raise ephemeral_session()
    check_limit("reason", len(reason), "SAYSO_MAX_REASON_CHARACTERS", "characters")
    return {
        "id": new_tagged_id(who.tenant_id),
        "tenant_id": who.tenant_id,
        "created_at": who.now,
        "origin": who.kind,
        "reason": reason,
        "session_id": who.session_id,
        "round_id": who.round_id,
        "exposed": who.exposed,
        "read_material_ids": domains.readings().read_in_session(who) if who.kind is Actor.AGENT else [],
    }


def expiry(who: Principal, seconds: float) -> datetime:
    """When a request that is made now lapses, if its kind waits for `seconds`."""
    is_own = who.kind is Actor.PERSON
    return who.now + timedelta(seconds=min(seconds, OWN_REQUEST_SECONDS) if is_own else seconds)


def ephemeral_session() -> Forbidden:
    return Forbidden("An ephemeral session keeps nothing. Carry on without this.", code="ephemeral_session")


def declined_lately() -> Conflict:
    return Conflict("The person has just declined this. Do not ask again for now.", code="recently_declined")


def announce(who: Principal, confirmation: Confirmation) -> None:
    audit.record(who, confirmation.activity(f"{confirmation.kind}.created"), confirmation)
    events.publish(who, "confirmation.created", confirmation.owner_id, confirmation.pk, confirmation.status)


def announce_many(who: Principal, created: Sequence[Confirmation]) -> None:
    statements.insert_many(
        [
            audit.entry(
                who,
                one.activity(f"{one.kind}.created"),
                str(one._meta.model_name),
                one.pk,
                person_id=one.owner_id,
            )
            for one in created
        ]
    )
    about = [(one.owner_id, one.pk) for one in created]
    events.publish_many(who, "confirmation.created", about, ConfirmationStatus.PENDING)


def require_owner_in_browser(who: Principal, confirmation: Confirmation) -> None:
    if who.kind is not Actor.PERSON or who.person_id != confirmation.owner_id:
        raise NotFound("No such confirmation.")


def settle(who: Principal, confirmation: Confirmation, status: ConfirmationStatus, **along: Any) -> bool:
    """Move a confirmation out of pending, changing `along` with it. False if it had already left."""
    by_its_owner = status in (ConfirmationStatus.CONFIRMED, ConfirmationStatus.DECLINED)
    if by_its_owner:
        require_owner_in_browser(who, confirmation)
    changes = {
        **along,
        "status": status,
        "decided_at": who.now,
        "signed_in_by": (by_its_owner and who.signed_in_by) or "",
    }
    pending = type(confirmation)._default_manager.filter(
        pk=confirmation.pk, status=ConfirmationStatus.PENDING
    )
    if not pending.update(**changes):
        return False
    vars(confirmation).update(changes)
    audit.record(
        who,
        confirmation.activity(f"{confirmation.kind}.{status}"),
        confirmation,
        signed_in_by=confirmation.signed_in_by,
    )
    events.publish(who, "confirmation.decided", confirmation.owner_id, confirmation.pk, status)
    return True


def decline(who: Principal, confirmation: Confirmation) -> None:
    """Afterwards `confirmation` holds the outcome, whoever reached it."""
    if confirmation.status_at(who.now) is ConfirmationStatus.PENDING:
        if settle(who, confirmation, ConfirmationStatus.DECLINED):
            domains.kind_of(confirmation).follow_decline(who, confirmation)
        confirmation.refresh_from_db()


def dismiss(who: Principal, confirmation: Confirmation) -> None:
    """Close a request that is out of date. Unlike a decline, this bars nobody from asking again."""
    require_owner_in_browser(who, confirmation)
    if not domains.kind_of(confirmation).can_be_dismissed:
        raise Conflict(_("Choose either Confirm or Decline."))
    if confirmation.status_at(who.now) is ConfirmationStatus.PENDING:
        settle(who, confirmation, ConfirmationStatus.STALE, cause=DISMISSED)


def postpone(who: Principal, confirmations: ConfirmationQuerySet[Any]) -> None:
    """From now on lists show these last, and unticked."""
    confirmations.filter(owner_id=who.required_person_id).pending(who.now).update(postponed_at=who.now)


def undo_decline(who: Principal, confirmation: Confirmation) -> None:
    """Let a declined request wait again. Any other, as after a second click, stays as it is."""
    require_owner_in_browser(who, confirmation)
    if confirmation.status != ConfirmationStatus.DECLINED:
        return
    if not confirmation.can_be_reopened(who.now):
        raise Conflict(_("This can no longer be undone."))
    declined = type(confirmation)._default_manager.filter(
        pk=confirmation.pk, status=ConfirmationStatus.DECLINED
    )
    try:
        with transaction.atomic():
            reopened = declined.update(status=ConfirmationStatus.PENDING, decided_at=None, signed_in_by="")
    except IntegrityError:
        raise Conflict(_("A newer request about the same thing is waiting.")) from None
    if reopened:
        domains.kind_of(confirmation).follow_undo(who, confirmation)
        audit.record(who, CoreActivity.DECLINE_UNDONE, confirmation)
        events.publish(
            who, "confirmation.created", confirmation.owner_id, confirmation.pk, ConfirmationStatus.PENDING
        )


def store_expiries(who: Principal, confirmations: ConfirmationQuerySet[Any]) -> None:
    for confirmation in confirmations.filter(status=ConfirmationStatus.PENDING, expires_at__lte=who.now)[
        :500
    ]:
        settle(who, confirmation, ConfirmationStatus.EXPIRED)
