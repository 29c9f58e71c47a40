"""What the activity page says of chat history. It quotes no message."""

from collections.abc import Iterator, Sequence

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.models import AuditEntry
from core.models.agents import AgentLabels
from core.principal import Principal
from core.records.activity_rows import Subject, by_target
from history.activity import HistoryActivity
from history.models import Action, Choice, HistoryRequest


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    assistants, url = AgentLabels(who), reverse("history:list")
    for entry in entries:
        if entry.action in (HistoryActivity.IMPORTED, HistoryActivity.FORGOTTEN):
            count = entry.details["messages"]
            yield entry, Subject(ngettext("%d message", "%d messages", count) % count, url)
    for entry, choice in by_target(entries, "choice", Choice.objects.visible_to(who)):
        yield entry, Subject(assistants[choice.agent_name] or _("All your assistants"), url)
    for entry, asked in by_target(entries, "historyrequest", HistoryRequest.objects.visible_to(who)):
        name = _("Keep what you say?") if asked.action == Action.KEEP else _("Delete these messages?")
        yield entry, Subject(name, asked.confirm_path, [assistants[asked.agent_name]])
