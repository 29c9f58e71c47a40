"""What the activity page says of files, and of the conversations that read them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Max, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from core.models import AuditEntry, Group, Person
from core.principal import Actor, Principal
from core.records import sentences
from core.records.activity import CoreActivity
from core.records.activity_rows import ActivityRow, Feed, Subject, Wording, by_target, conversations, reading
from core.records.sentences import REQUESTS, Sentence
from materials import queries
from materials.activity import MaterialActivity
from materials.models import Authorisation, Candidate, Material, Target

FILES = ngettext_lazy("%d file", "%d files")
_DONE_TO_FILES = {
    CoreActivity.GRANT_GIVEN: Sentence(_("%(who)s shared %(what)s."), _("You shared %(what)s.")),
    CoreActivity.GRANT_REVOKED: Sentence(
        _("%(who)s ended the sharing of %(what)s."), _("You ended the sharing of %(what)s.")
    ),
    MaterialActivity.RECEIVED: Sentence(_("%(who)s uploaded %(what)s."), _("You uploaded %(what)s.")),
    MaterialActivity.REPARSE_REQUESTED: Sentence(_("%(who)s sent %(what)s to be read again.")),
    MaterialActivity.PARSED: Sentence(_("%(who)s processed %(what)s.")),
    MaterialActivity.READ: sentences.READ,
    MaterialActivity.TEXT_VIEWED: Sentence(_("%(who)s viewed %(what)s."), _("You viewed %(what)s.")),
    MaterialActivity.DOWNLOADED: Sentence(_("%(who)s downloaded %(what)s."), _("You downloaded %(what)s.")),
    MaterialActivity.KEPT: sentences.KEPT,
    MaterialActivity.SHARED_WITH_YOU: Sentence(_("%(who)s shared %(what)s with you.")),
    MaterialActivity.ACCEPTED: Sentence(by_you=_("You accepted %(what)s for your assistants.")),
    MaterialActivity.REMOVED: Sentence(by_you=_("You removed %(what)s from your assistants.")),
    MaterialActivity.OFFERED: Sentence(by_you=_("You offered %(what)s to your organisation.")),
    MaterialActivity.PUBLISHED: Sentence(_("%(who)s published %(what)s.")),
    MaterialActivity.REJECTED: Sentence(_("%(who)s turned down %(what)s.")),
    MaterialActivity.WITHDRAWN: sentences.WITHDREW,
    MaterialActivity.DELETED: sentences.DELETED,
    MaterialActivity.EXPIRED: sentences.EXPIRED,
}
WORDING = {action: Wording(sentence, FILES) for action, sentence in _DONE_TO_FILES.items()} | {
    MaterialActivity.CANDIDATE_CREATED: Wording(sentences.ASKED, REQUESTS),
    MaterialActivity.CANDIDATE_CONFIRMED: Wording(sentences.CONFIRMED, REQUESTS),
    MaterialActivity.CANDIDATE_DECLINED: Wording(sentences.DECLINED, REQUESTS),
    MaterialActivity.CANDIDATE_EXPIRED: Wording(sentences.EXPIRED, REQUESTS),
    MaterialActivity.CANDIDATE_SUPERSEDED: Wording(sentences.OUTDATED, REQUESTS),
    MaterialActivity.ROUND_CITED: Wording(Sentence(_("%(who)s checked its quotations."))),
}
_ASKING = {
    Target.PROFILE: Sentence(_("%(who)s asked to keep %(what)s."), _("You asked to keep %(what)s.")),
    Target.SHARED: Sentence(
        _("%(who)s asked to offer %(what)s to your organisation."),
        _("You asked to offer %(what)s to your organisation."),
    ),
}


def _page_of(material_id: UUID) -> str:
    return reverse("materials:detail", args=[material_id])


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    ids = {entry.details["grantee"] for entry in entries if "grantee" in entry.details}
    grantees = {
        str(one.pk): str(one)
        for model in (Person, Group)
        for one in model.objects.filter(tenant_id=who.tenant_id, pk__in=ids)
    }
    for entry, material in by_target(entries, "material", Material.objects.readable_by(who)):
        name = grantees.get(entry.details.get("grantee"))
        details = [_("with %(name)s") % {"name": name}] if name else []
        yield entry, Subject(material.name, _page_of(material.pk), details)
    candidates = Candidate.objects.visible_to(who).select_related("material")
    for entry, asked in by_target(entries, "candidate", candidates):
        wording, details = None, [asked.get_target_display()]
        if entry.action == MaterialActivity.CANDIDATE_CREATED:
            wording, details = Wording(_ASKING[asked.target], FILES), []
        elif entry.action == MaterialActivity.CANDIDATE_DECLINED and asked.origin == Actor.PERSON:
            wording = Wording(sentences.CANCELLED, REQUESTS)
        yield entry, Subject(asked.material.name, asked.confirm_path, details, wording=wording)


def feeds(who: Principal) -> Iterator[Feed]:
    """One row for each conversation, from the rounds' own records, so that a round writes nothing more."""
    by_session = _readings(who).values(session_id=F("round__session_id"))
    rows = by_session.annotate(at=Max("created_at"), replies=Count("round_id", distinct=True))
    yield Feed(rows.order_by("-at"), partial(_describe_readings, who))


def _readings(who: Principal) -> QuerySet[Authorisation]:
    """Anyone's of this person's files, and this person's of files that were shared with them."""
    readable = Material.objects.readable_by(who)
    owned = readable.filter(owner_id=who.required_person_id)
    return queries.readings(who).filter(
        Q(material_id__in=owned.values("pk")) | Q(round__owner_id=who.required_person_id),
        material_id__in=readable.values("pk"),
    )


def _describe_readings(who: Principal, rows: Sequence[Any]) -> Iterator[ActivityRow]:
    ids = [row["session_id"] for row in rows]
    of_these = _readings(who).filter(round__session_id__in=ids)
    pairs = list(of_these.values_list("round__session_id", "material_id").order_by("material_id").distinct())
    names = queries.names_of(who, {material_id for _session, material_id in pairs})
    read = defaultdict(list)
    for session_id, material_id in pairs:
        read[session_id].append(Subject(names.get(material_id, ""), _page_of(material_id)))
    for row, session in conversations(who, rows):
        yield reading(who, row, session, FILES, len(read[session.pk]), read[session.pk])
