"""What the activity page says of intentions."""

from collections.abc import Iterator, Sequence

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.models import AuditEntry
from core.principal import Principal
from core.records.activity_rows import Subject, by_target
from intentions.activity import IntentionActivity
from intentions.models import Intention, IntentionStatus

_MARKED_AS = {
    IntentionStatus.ASKED: _("Follow-up raised"),
    IntentionStatus.GRANTED: _("Follow-up settled"),
    IntentionStatus.DROPPED: _("Follow-up dropped"),
}


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    url = reverse("intentions:list")
    for entry in entries:
        if entry.action in (IntentionActivity.PAUSED, IntentionActivity.RESUMED):
            yield entry, Subject(url=url)
    intentions = Intention.objects.visible_to(who).select_related("agent")
    for entry, one in (
        *by_target(entries, "intention", intentions),
        *by_target(entries, "intentionrequest", intentions),
    ):
        what = (
            _MARKED_AS.get(entry.details.get("status"), "")
            if entry.action == IntentionActivity.MARKED
            else ""
        )
        yield entry, Subject(one.content, url, [one.agent.label], what)
