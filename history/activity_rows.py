"""What the activity page says of chat history. It quotes no message."""

from collections.abc import Iterator, Sequence

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.models import AuditEntry
from core.models.agents import AgentLabels
from core.principal import Principal
from core.records import sentences
from core.records.activity_rows import Feed, Subject, Wording, by_target, given_in_rounds
from core.records.sentences import REQUESTS, Sentence
from history.activity import HistoryActivity
from history.models import Action, Choice, HistoryRequest

MESSAGES = ngettext_lazy("%d message", "%d messages")
WORDING = {
    HistoryActivity.ASKED: Wording(sentences.ASKED, REQUESTS),
    HistoryActivity.CONFIRMED: Wording(sentences.CONFIRMED, REQUESTS),
    HistoryActivity.DECLINED: Wording(sentences.DECLINED, REQUESTS),
    HistoryActivity.EXPIRED: Wording(sentences.EXPIRED, REQUESTS),
    HistoryActivity.STALE: Wording(sentences.OUTDATED, REQUESTS),
    HistoryActivity.TURNED_ON: Wording(Sentence(by_you=_("You turned chat history on."))),
    HistoryActivity.TURNED_OFF: Wording(
        Sentence(_("%(who)s turned chat history off."), _("You turned chat history off."))
    ),
    HistoryActivity.IMPORTED: Wording(Sentence(_("%(who)s imported %(what)s.")), MESSAGES),
    HistoryActivity.FORGOTTEN: Wording(sentences.DELETED, MESSAGES),
    HistoryActivity.KEPT: Wording(sentences.KEPT, MESSAGES),
}
_ASKED_TO_KEEP = Wording(Sentence(_("%(who)s asked whether to keep your chat history.")))


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    assistants, url = AgentLabels(who), reverse("history:list")
    for entry in entries:
        if entry.action in (HistoryActivity.IMPORTED, HistoryActivity.FORGOTTEN):
            yield entry, Subject(url=url, count=entry.details["messages"])
    for entry, choice in by_target(entries, "choice", Choice.objects.visible_to(who)):
        details = [] if choice.agent_name else [_("All your assistants")]
        yield entry, Subject("", url, details, assistants[choice.agent_name])
    for entry, asked in by_target(entries, "historyrequest", HistoryRequest.objects.visible_to(who)):
        path, assistant, keeps = asked.confirm_path, assistants[asked.agent_name], asked.action == Action.KEEP
        if entry.action != HistoryActivity.ASKED:
            name = _("Keep what you say?") if keeps else _("Delete these messages?")
            yield entry, Subject(str(name), path, [], assistant)
        elif keeps:
            yield entry, Subject("", path, [], assistant, _ASKED_TO_KEEP)
        elif asked.message_ids:
            wording = Wording(sentences.ASKED_TO_FORGET, MESSAGES)
            yield entry, Subject("", path, [], assistant, wording, len(asked.message_ids))


def feeds(who: Principal) -> Iterator[Feed]:
    yield given_in_rounds(
        who,
        "history",
        ngettext_lazy("%d earlier message", "%d earlier messages"),
        lambda excerpts: [one["message"] for one in excerpts],
        lambda _given: [Subject(url=reverse("history:list"))],
    )
