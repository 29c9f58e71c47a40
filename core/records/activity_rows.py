"""A row of a person's activity page. The trail holds only ids, so each domain puts the names back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, QuerySet
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from core.models import AuditEntry, PersonalKey, Round, Session
from core.principal import Principal
from core.records import sentences
from core.records.sentences import Sentence

# Of the things that one row is about.
MOST_NAMED = 5


@dataclass(frozen=True)
class Wording:
    """How the page tells of one action. With `counted`, a text with one `%d`, a batch of them is one row."""

    sentence: Sentence
    counted: StrOrPromise | None = None


@dataclass(frozen=True)
class Subject:
    """What an entry is about, as far as it still exists and this person may see it."""

    name: str = ""
    url: str = ""
    details: Sequence[StrOrPromise] = ()
    # The assistant for which it was done.
    assistant: str = ""
    # In place of the action's own, if this row tells more exactly what was done, or to how many things.
    wording: Wording | None = None
    count: int | None = None


@dataclass(frozen=True)
class ActivityRow:
    """`who` and `what` fill the places in `sentence`. It is about `count` things, and names some."""

    at: datetime
    sentence: StrOrPromise
    who: str
    what: str
    count: int
    subjects: Sequence[Subject]
    details: Sequence[StrOrPromise]


@dataclass(frozen=True)
class Feed:
    """Rows with a key `at`, latest first, and what turns a page of them into as many rows of the page."""

    rows: QuerySet[Any, Any]
    describe: Callable[[Sequence[Any]], Iterable[ActivityRow]]
    is_routine: bool = False


def target_ids(entries: Iterable[AuditEntry], kind: str) -> set[str]:
    return {entry.target_id for entry in entries if entry.target_kind == kind}


def by_target(entries: Sequence[AuditEntry], kind: str, rows: Any) -> list[tuple[AuditEntry, Any]]:
    """The entries of one kind whose target is among the queryset `rows`, each with that row."""
    found = {str(row.pk): row for row in rows.filter(pk__in=target_ids(entries, kind))}
    return [
        (one, found[one.target_id]) for one in entries if one.target_kind == kind and one.target_id in found
    ]


def name_of_key(key: PersonalKey) -> str:
    """An application chooses its own name, so its address comes with it."""
    if key.connected_to:
        return f"{key.label} ({key.connected_to})" if key.label else key.connected_to
    return _("Your key “%(name)s”") % {"name": key.label or f"…{key.last_characters}"}


def conversations(who: Principal, rows: Sequence[Any]) -> list[tuple[Any, Session]]:
    """Each row of a feed with the session that its `session_id` names."""
    sessions = Session.objects.filter(tenant_id=who.tenant_id)
    found = sessions.select_related("agent", "owner", "personal_key").in_bulk(
        [row["session_id"] for row in rows]
    )
    return [(row, found[row["session_id"]]) for row in rows if row["session_id"] in found]


def reading(
    who: Principal, row: Any, session: Session, counted: StrOrPromise, count: int, named: Sequence[Subject]
) -> ActivityRow:
    """The row for what one conversation read. Through which application a colleague chats is their affair."""
    reader, details = session.agent.label, [_("Replies: %s") % row["replies"]]
    if session.owner_id != who.person_id:
        details.insert(0, _("replying to %(name)s") % {"name": session.owner})
    elif session.personal_key:
        reader = name_of_key(session.personal_key)
    return ActivityRow(row["at"], sentences.READ.by_another, reader, counted % count, count, named, details)


def given_in_rounds(
    who: Principal,
    field: str,
    counted: StrOrPromise,
    ids_in: Callable[[Any], Iterable[str]],
    name: Callable[[dict[str, datetime]], Sequence[Subject]] = lambda _given: (),
    *,
    is_routine: bool = False,
) -> Feed:
    """One row for each conversation whose rounds' records have something in `field`.

    It comes from those records, so that a round writes nothing more. `ids_in` says which things one value
    of the field holds, and `name` names them, given when each was last read.
    """
    rounds = Round.objects.visible_to(who).filter(summary__has_key=field)
    rounds = rounds.exclude(**{f"summary__{field}": []}).exclude(**{f"summary__{field}": {}})

    def describe(rows: Sequence[Any]) -> Iterator[ActivityRow]:
        given: dict[UUID, dict[str, datetime]] = defaultdict(dict)
        of_these = rounds.filter(session_id__in=[row["session_id"] for row in rows]).order_by("pk")
        for one in of_these.only("session_id", "created_at", "compressed_record", "summary").iterator():
            given[one.session_id] |= dict.fromkeys(ids_in(one.record[field]), one.created_at)
        for row, session in conversations(who, rows):
            yield reading(who, row, session, counted, len(given[session.pk]), name(given[session.pk]))

    by_session = rounds.values("session_id").annotate(at=Max("created_at"), replies=Count("pk"))
    return Feed(by_session.order_by("-at"), describe, is_routine)
