"""What the activity page says of memories. It quotes words only where they are those of the act."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from django.db.models import Max, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.models import AuditEntry, ConfirmationStatus
from core.models.agents import AgentLabels
from core.principal import Actor, Principal
from core.records import sentences
from core.records.activity_rows import MOST_NAMED, Feed, Subject, Wording, by_target, given_in_rounds
from core.records.sentences import REQUESTS, Sentence
from memories import queries, wording
from memories.activity import MemoryActivity
from memories.models import Action, Memory

MEMORIES = ngettext_lazy("%d memory", "%d memories")
WORDING = {
    MemoryActivity.PROPOSED: Wording(sentences.ASKED, REQUESTS),
    MemoryActivity.CONFIRMED: Wording(sentences.CONFIRMED, REQUESTS),
    MemoryActivity.DECLINED: Wording(sentences.DECLINED, REQUESTS),
    MemoryActivity.EXPIRED: Wording(sentences.EXPIRED, REQUESTS),
    MemoryActivity.STALE: Wording(sentences.OUTDATED, REQUESTS),
    MemoryActivity.SUPERSEDED: Wording(sentences.OUTDATED, REQUESTS),
    MemoryActivity.WITHDRAWN: Wording(sentences.WITHDREW, REQUESTS),
    MemoryActivity.SAVED: Wording(Sentence(by_you=_("You saved %(what)s.")), MEMORIES),
    MemoryActivity.CHANGED: Wording(sentences.CHANGED, MEMORIES),
    MemoryActivity.FORGOTTEN: Wording(sentences.DELETED, MEMORIES),
    MemoryActivity.LAPSED: Wording(sentences.EXPIRED, MEMORIES),
}
_ASKING = {
    Action.ADD: Wording(sentences.PROPOSED, MEMORIES),
    Action.REPLACE: Wording(sentences.PROPOSED, MEMORIES),
    Action.CHANGE: Wording(
        Sentence(_("%(who)s asked to change %(what)s."), _("You asked to change %(what)s.")), MEMORIES
    ),
    Action.FORGET: Wording(sentences.ASKED_TO_FORGET, MEMORIES),
}
_CHANGED_SINCE = _("changed since")


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    assistants, reworded = AgentLabels(who), _last_reworded(who)
    for entry, memory in by_target(entries, "memory", Memory.objects.visible_to(who).without_search_data()):
        url, assistant = reverse("memories:edit", args=[memory.pk]), assistants[memory.agent_name]
        if reworded.get(entry.target_id, entry.created_at) > entry.created_at:
            yield entry, Subject("", url, [_CHANGED_SINCE], assistant)
        else:
            yield entry, Subject(memory.text, url, [], assistant)
    for entry, asked in by_target(entries, "memoryproposal", queries.proposals_with_words(who)):
        if asked.action == Action.FORGET:
            words = asked.target_words or ""
            differs = reworded.get(str(asked.target_id), asked.created_at) > asked.created_at
        else:
            # A confirmed request shows its memory's words, and keeps the digest of those that were proposed.
            words = asked.words
            differs = asked.status == ConfirmationStatus.CONFIRMED and wording.digest(words) != asked.digest
        exactly = _ASKING[asked.action] if entry.action == MemoryActivity.PROPOSED else None
        if entry.action == MemoryActivity.DECLINED and asked.origin == Actor.PERSON:
            exactly = Wording(sentences.CANCELLED, REQUESTS)
        words, details = ("", [_CHANGED_SINCE]) if words and differs else (words, [])
        yield entry, Subject(words, asked.confirm_path, details, assistants[asked.agent_name], exactly)


def _last_reworded(who: Principal) -> dict[str, datetime]:
    """By the id of each memory whose words the person has changed, when they last did."""
    changes = AuditEntry.objects.visible_to(who).filter(
        Q(details__reworded=True) | ~Q(details__has_key="reworded"), action=MemoryActivity.CHANGED
    )
    return dict(changes.values_list("target_id").annotate(Max("created_at")))


def feeds(who: Principal) -> Iterator[Feed]:
    reworded = cache(lambda: _last_reworded(who))

    def name(given: dict[str, datetime]) -> list[Subject]:
        as_read = [pk for pk, at in given.items() if reworded().get(pk, at) <= at]
        memories = Memory.objects.visible_to(who).filter(pk__in=as_read).order_by("-pk")
        return [
            Subject(text, reverse("memories:edit", args=[pk]))
            for pk, text in memories.values_list("pk", "text")[:MOST_NAMED]
        ]

    yield given_in_rounds(who, "memories", MEMORIES, lambda given: [one["id"] for one in given], name)
