"""The only code that saves a memory. The linter lets the confirm view alone import it."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from core.actions import confirmations, deletions, notes
from core.errors import Conflict, Invalid
from core.models import ConfirmationStatus
from core.principal import Principal
from core.records import audit, events
from core.schemas import check_storable
from memories import previews, wording
from memories.actions import forgetting, proposing
from memories.activity import MemoryActivity
from memories.confirming import messages_like
from memories.models import Action, Audience, Cause, Memory, MemoryProposal, Statement
from search import keywords


def confirm(who: Principal, proposal: MemoryProposal, form: Mapping[str, Any]) -> None:
    """Commit a pending proposal as the person has corrected it, or mark it stale."""
    confirmations.require_owner_in_browser(who, proposal)
    proposing.lock_memories(proposal.owner_id)
    # Afresh, and with its vector.
    proposal = MemoryProposal.objects.select_for_update().get_or_404(pk=proposal.pk)
    if proposal.status == ConfirmationStatus.CONFIRMED:
        _check_saved_as_sent(who, proposal, form)
    if proposal.status_at(who.now) is not ConfirmationStatus.PENDING:
        return
    target = (
        Memory.objects.visible_to(who).filter(pk=proposal.target_id).first() if proposal.target_id else None
    )
    present = previews.preview(who, proposal, target)
    if form.get("seen", present.seen) != present.seen:
        raise Conflict("The memory has changed since the page was drawn. Look at it again.", code="stale")
    # A form without `seen` is held to the state in which the proposal was made.
    if present.obstacle and not (present.is_acceptable and "seen" in form):
        confirmations.settle(who, proposal, ConfirmationStatus.STALE, cause=present.obstacle)
    elif proposal.action == Action.FORGET:
        also = [one.id for one in messages_like(who, proposal, target) if f"also-{one.id}" in form]
        confirmations.settle(who, proposal, ConfirmationStatus.CONFIRMED, spent=True)
        forgetting.forget_chosen(who, [proposal.target_id] if proposal.target_id else [])
        notes.delete_by_id(who, proposal.owner_id, also)
    else:
        previews.catch_up(proposal, target)
        _save(who, proposal, target, form)


def _check_saved_as_sent(who: Principal, proposal: MemoryProposal, form: Mapping[str, Any]) -> None:
    """Another tab has confirmed it, and this one must not be told that its own correction was saved."""
    saved_as = (proposal.action == Action.CHANGE and proposal.target_id) or proposal.pk
    if (memory := Memory.objects.visible_to(who).without_search_data().filter(pk=saved_as).first()) is None:
        return
    saved = {
        "text": memory.text,
        "audience": memory.audience,
        "pinned": "yes" if memory.pinned else "no",
        "projects": "" if memory.project else "all",
    }
    if any(form[name].replace("\r\n", "\n").strip() != saved[name] for name in saved if name in form):
        raise Conflict(_("It had been saved differently already, so your version was not saved."))


def _save(who: Principal, proposal: MemoryProposal, target: Memory | None, form: Mapping[str, Any]) -> None:
    corrections = _corrections(proposal, form)
    vars(proposal).update(corrections, digest=wording.digest(corrections["text"]))
    same = proposing.already_saved(who, proposal) if not target or proposal.says_more_than(target) else None
    if same and not _takes_its_place(proposal, same):
        confirmations.settle(who, proposal, ConfirmationStatus.SUPERSEDED, cause=Cause.REMEMBERED)
        return
    # One of the same words that reaches further stays.
    twin = same if same and (same.audience, same.project) == (proposal.audience, proposal.project) else None
    if twin and twin.pinned:
        proposal.pinned = corrections["pinned"] = True
    proposing.check_room(who, proposal.owner_id, adding=0 if target or twin else 1)
    confirmations.settle(who, proposal, ConfirmationStatus.CONFIRMED, **corrections)

    fields = {
        name: getattr(proposal, name) for name in (*Statement.TERMS, "digest", "embedding", "embedding_model")
    }
    fields |= {"keywords": keywords.pack_terms(proposal.text), "updated_at": who.now}
    if target and proposal.action == Action.CHANGE:
        Memory.objects.filter(pk=target.pk).update(revision=target.revision + 1, **fields)
        if proposal.text != target.text:
            deletions.discard_copies(who, [target.owner_id])
            MemoryProposal.objects.filter(target_id=target.pk).update(marks_target=False)
        memory, done = target, MemoryActivity.CHANGED
    else:
        provenance = (
            "id",
            "tenant_id",
            "owner_id",
            "agent_name",
            "origin",
            "session_id",
            "read_material_ids",
        )
        memory = Memory.objects.create(
            created_at=who.now, **{name: getattr(proposal, name) for name in provenance}, **fields
        )
        done = MemoryActivity.SAVED
        if replaced := [one.pk for one in (target, twin) if one]:
            forgetting.forget(who, Memory.objects.filter(pk__in=replaced), with_notes=False)
    terms: dict[str, Any] = {
        "audience": proposal.audience,
        "pinned": proposal.pinned,
        "reworded": memory.text != proposal.text,
    }
    audit.record(who, done, memory, proposal=proposal.pk, batch=proposal.batch_id, **terms)
    events.publish(who, "memory.saved", memory.owner_id, memory.pk)


def _takes_its_place(proposal: MemoryProposal, same: Memory) -> bool:
    """Whether it still changes something, though its words have been saved meanwhile."""
    if proposal.action == Action.ADD:
        return proposal.pinned and not same.pinned and proposal.valid_until == same.valid_until
    return proposal.action == Action.REPLACE


def _corrections(proposal: MemoryProposal, form: Mapping[str, Any]) -> dict[str, Any]:
    """A field that the form leaves out stays as proposed."""
    text, audience = form.get("text", proposal.text), form.get("audience", proposal.audience)
    check_storable(text, ("text",))
    if audience not in Audience.values:
        raise Invalid("audience", _("Choose who may use this memory."))
    text = wording.tidy("text", text)
    if text != proposal.text:
        proposal.text, proposal.embedding, proposal.embedding_model = text, None, ""
        wording.embed([proposal])
    pinned = form["pinned"] == "yes" if "pinned" in form else proposal.pinned
    project = "" if form.get("projects") == "all" else proposal.project
    return {"text": text, "audience": audience, "pinned": pinned, "project": project}
