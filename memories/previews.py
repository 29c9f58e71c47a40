"""What confirming a proposal would do now. The form shows this, and the commit carries it out."""

from typing import NamedTuple

from core.principal import Principal
from memories.models import Action, Cause, Memory, MemoryProposal


class Preview(NamedTuple):
    obstacle: Cause | None
    # Whether the person may confirm it in spite of the obstacle, once they have seen how things stand.
    is_acceptable: bool
    # The form sends this back, to prove which state of the memory the person saw.
    seen: str


def preview(who: Principal, proposal: MemoryProposal, target: Memory | None) -> Preview:
    obstacle = _obstacle(who, proposal, target)
    is_acceptable = (proposal.action, obstacle) in (
        (Action.REPLACE, Cause.GONE),
        (Action.REPLACE, Cause.CHANGED),
        (Action.FORGET, Cause.CHANGED),
    )
    return Preview(obstacle, is_acceptable, str(target.revision) if target else Cause.GONE.value)


def _obstacle(who: Principal, proposal: MemoryProposal, target: Memory | None) -> Cause | None:
    if proposal.valid_until and proposal.valid_until <= who.now:
        return Cause.ENDED
    if target is None:
        return Cause.GONE if proposal.target_id else None
    # Correcting a memory's words takes the mark from the requests about it. A pin does not.
    has_its_words = proposal.marks_target and proposal.action != Action.CHANGE
    return None if has_its_words or target.revision == proposal.target_revision else Cause.CHANGED


def catch_up(proposal: MemoryProposal, target: Memory | None) -> None:
    """Give a replacement the pin and the reach that the person has since given the old memory. Unsaved."""
    if target and proposal.action == Action.REPLACE and target.revision != proposal.target_revision:
        proposal.pinned = proposal.pinned or target.pinned
        proposal.audience, proposal.project = target.audience, target.project
