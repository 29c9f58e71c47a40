"""Forgetting a preference again, after a restore. The first time, only `preferences.commit` can."""

from collections.abc import Collection
from uuid import UUID

from core.actions import deletions
from core.principal import Principal
from core.records import audit, journal
from preferences.activity import PreferenceActivity
from preferences.models import Preference, Proposal


def forget_again(who: Principal, proposal_ids: Collection[UUID]) -> None:
    """Delete the proposals that the person had forgotten, and the value that they set."""
    proposals = Proposal.objects.visible_to(who).filter(pk__in=proposal_ids)
    if proposal := proposals.first():
        # First, because the database lets the value go only with this entry.
        journal.record(who, PreferenceActivity.FORGOTTEN, proposal_ids)
        Preference.objects.filter(**proposal.address).delete()
        audit.record(who, PreferenceActivity.FORGOTTEN, proposal)
        proposals.delete()
        deletions.discard_copies(who, [proposal.owner_id])
