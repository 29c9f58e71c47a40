"""What the activity page says of intentions."""

from collections.abc import Iterator, Sequence

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.models import AuditEntry
from core.principal import Principal
from core.records import sentences
from core.records.activity_rows import Subject, Wording, by_target
from core.records.sentences import REQUESTS, Sentence
from intentions.activity import IntentionActivity
from intentions.models import Intention, IntentionStatus

FOLLOW_UPS = ngettext_lazy("%d follow-up", "%d follow-ups")
WORDING = {
    IntentionActivity.LOGGED: Wording(Sentence(_("%(who)s noted %(what)s.")), FOLLOW_UPS),
    IntentionActivity.REFRESHED: Wording(Sentence(_("%(who)s noted %(what)s again.")), FOLLOW_UPS),
    IntentionActivity.OFFERED: Wording(Sentence(_("%(who)s was reminded of %(what)s.")), FOLLOW_UPS),
    IntentionActivity.MARKED: Wording(sentences.CHANGED, FOLLOW_UPS),
    IntentionActivity.LAPSED: Wording(sentences.EXPIRED, FOLLOW_UPS),
    IntentionActivity.DELETED: Wording(sentences.DELETED, FOLLOW_UPS),
    IntentionActivity.REQUESTED: Wording(sentences.PROPOSED, FOLLOW_UPS),
    IntentionActivity.CONFIRMED: Wording(sentences.CONFIRMED, FOLLOW_UPS),
    IntentionActivity.DECLINED: Wording(sentences.DECLINED, FOLLOW_UPS),
    IntentionActivity.EXPIRED: Wording(sentences.EXPIRED, REQUESTS),
    IntentionActivity.STALE: Wording(sentences.OUTDATED, REQUESTS),
    IntentionActivity.WITHDRAWN: Wording(sentences.WITHDREW, REQUESTS),
    IntentionActivity.PAUSED: Wording(Sentence(by_you=_("You paused follow-ups."))),
    IntentionActivity.RESUMED: Wording(Sentence(by_you=_("You resumed follow-ups."))),
}
_MARKED_AS = {
    IntentionStatus.ASKED: Sentence(_("%(who)s marked %(what)s as raised.")),
    IntentionStatus.GRANTED: Sentence(_("%(who)s marked %(what)s as settled.")),
    IntentionStatus.DROPPED: Sentence(_("%(who)s dropped %(what)s."), _("You dropped %(what)s.")),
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
        marked = entry.action == IntentionActivity.MARKED and _MARKED_AS.get(entry.details.get("status"))
        wording = Wording(marked, FOLLOW_UPS) if marked else None
        yield entry, Subject(one.content, url, [], one.agent.label, wording)
