"""The only code that writes a preference. The linter lets the confirm view alone import it."""

from collections.abc import Mapping
from typing import Any

from django.db import models

from core.actions import confirmations, deletions
from core.database.tenancy import advisory_lock
from core.errors import Forbidden
from core.models import ConfirmationStatus
from core.principal import Principal
from core.records import audit, journal
from preferences import queries
from preferences.actions import proposals
from preferences.activity import PreferenceActivity
from preferences.models import Action, Preference, Proposal, preference_id
from preferences.previews import Preview, Staleness, fingerprint, preview, signed_in_freshly
from preferences.queries import Declared


def confirm(who: Principal, proposal: Proposal, form: Mapping[str, Any]) -> None:
    """Commit a pending proposal, or mark it stale. Afterwards it holds the outcome, whoever reached it."""
    confirmations.require_owner_in_browser(who, proposal)
    advisory_lock("preferences", proposal.owner_id)
    proposal.refresh_from_db()
    if proposal.status_at(who.now) is not ConfirmationStatus.PENDING:
        return
    present = preview(who, proposal)
    row = Proposal.objects.filter(pk=proposal.pk, status=ConfirmationStatus.PENDING)
    if staleness := present.obstacle or _changed_since(form.get("seen", ""), proposal, present):
        row.update(stale_because=staleness)
        confirmations.settle(who, proposal, ConfirmationStatus.STALE)
    elif present.needs_fresh_sign_in:
        raise Forbidden(
            "Sign in again by password or single sign-on to confirm this.", code="fresh_sign_in_required"
        )
    elif proposal.forgets:
        if confirmations.settle(who, proposal, ConfirmationStatus.CONFIRMED):
            _forget(who, proposal)
    else:
        assert present.declared
        assert present.before
        proposals.check_room(proposal)
        row.update(
            old_value=models.Value(present.before["value"], models.JSONField()),
            old_source=present.before["source"],
        )
        if confirmations.settle(who, proposal, ConfirmationStatus.CONFIRMED):
            _write(who, proposal, present.declared)
    proposal.refresh_from_db()


def _changed_since(seen: str, proposal: Proposal, present: Preview) -> Staleness | None:
    if proposal.forgets:
        return None  # whatever the key holds by now is meant to go
    assert present.after
    # A form without `seen` is held to the state in which the proposal was made.
    seen = seen or fingerprint(
        proposal.schema_digest, proposal.old_value, proposal.old_source, present.after["value"]
    )
    if seen == present.seen:
        return None
    return Staleness.VALUE if seen.partition(".")[0] == present.seen.partition(".")[0] else Staleness.SCHEMA


def _write(who: Principal, proposal: Proposal, declared: Declared) -> None:
    address = proposal.address
    preference = Preference.objects.filter(**address).first() or Preference(
        tenant_id=who.tenant_id,
        public_id=preference_id(address["namespace"], address["name"], proposal.key),
        **address,
    )
    if proposal.action == Action.RESET:
        Preference.objects.filter(**address).delete()
        # With no row to delete, the trigger has not spent it.
        Proposal.objects.filter(pk=proposal.pk).update(spent=True)
    else:
        preference.value, preference.schema_digest = proposal.value, declared.digest
        preference.saved_as_sensitive = declared.schema.get("sensitive", False)
        preference.confirmed_freshly = signed_in_freshly(who)
        preference.set_via_session, preference.updated_at = proposal.session_id, who.now
        preference.save()
    audit.record(
        who, PreferenceActivity(f"user_preference.{proposal.action}"), preference, proposal=proposal.pk
    )


def _forget(who: Principal, proposal: Proposal) -> None:
    Preference.objects.filter(**proposal.address).delete()
    Proposal.objects.filter(pk=proposal.pk).update(spent=True)
    others = queries.proposals_about(who, proposal.agent_name, proposal.key).exclude(pk=proposal.pk)
    for waiting in others.filter(status=ConfirmationStatus.PENDING):
        confirmations.settle(who, waiting, ConfirmationStatus.SUPERSEDED)
    journal.record(who, PreferenceActivity.FORGOTTEN, list(others.values_list("pk", flat=True)))
    others.delete()
    deletions.discard_copies(who, [proposal.owner_id])
    audit.record(who, PreferenceActivity.FORGOTTEN, proposal)
