"""Why a person's messages were in or out of a round. Those that were out are only counted, by reason."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Case, Count, Q, Value, When

from core.admin.ids import typed_id
from core.admin.panels import AskingTable, as_of_today, counted, link_with_id
from core.models import AuditEntry, Round
from core.principal import Principal
from gateway.rounds.records import record_of
from history.activity import HistoryActivity
from history.intake import HOST_HAS
from history.models import FEATURE, Message
from roles.queries import allows


def of_round(who: Principal, round_: Round, wanted: str) -> AskingTable:
    record = record_of(round_)
    given = {UUID(one["message"]): one["score"] for one in reversed(record.get("history", []))}
    ids = typed_id(wanted)
    rows: list[tuple[object, ...]] = [
        (link_with_id(pk), score, "In", "It was recent." if score is None else "It bore on the query.")
        for pk, score in reversed(given.items())
        if not wanted or (ids and ids.first <= pk <= ids.last)
    ]
    if ids or not wanted:
        others = ~Q(pk__in=given) & (Q(pk__range=ids) if ids else Q(created_at__lte=round_.created_at))
        rows += [
            (counted(count, "message"), None, "Out", why) for why, count in _left_out(who, round_, others)
        ]
    if not wanted and (deleted := _deleted_before(who, round_)):
        rows.append((counted(deleted, "message"), None, "Out", "Deleted before this round."))
    return AskingTable(
        "Chat history",
        ["Kept", "Score", "In or out", "Why"],
        rows,
        "No message that is kept today has this id." if wanted else "The person had none.",
        note="The counts are as of today: they lack what has been deleted since this round.",
        gist=_why_none(round_) or f"{counted(len(given), 'message')} recalled.",
        parameter="message",
        question="Ask about one message",
        hint="Its id",
        typed=wanted,
    )


def _why_none(round_: Round) -> str | None:
    record = record_of(round_)
    if "history" not in record:
        return "Chat history was off for this agent."
    if record["history_on"] is None:
        return "The person had yet to agree to chat history."
    if not record["history_on"]:
        return "The person had turned chat history off."
    if not allows(record["role"], "history.search"):
        return "The role did not include history.search."
    return None if record["history_budget"][1] else "The application gave it no budget."


def _left_out(who: Principal, round_: Round, which: Q) -> Iterator[tuple[str, int]]:
    session, at = round_.session, round_.created_at
    messages = Message.objects.visible_to(who).filter(owner=round_.owner_id)
    of_session = messages.filter(session_id=session.pk, created_at__lte=at).order_by("-said_at")
    reasons = {
        "Kept only after this round.": Q(created_at__gt=at),
        "Said to another agent.": ~Q(agent_name=session.agent.full_name),
        "Said in another project.": ~Q(project__in=["", session.project]),
        f"Among this chat's last {HOST_HAS}, which the application still has.": Q(
            pk__in=of_session.values("pk")[:HOST_HAS]
        ),
    }
    why = Case(*(When(holds, then=Value(reason)) for reason, holds in reasons.items()))
    counts = messages.filter(which).annotate(why=why).values_list("why").annotate(Count("pk")).order_by("why")
    for reason, count in counts:
        yield reason or _why_none(round_) or _passed_over(round_), count


def _passed_over(round_: Round) -> str:
    key = round_.session.personal_key
    if key and FEATURE not in key.features:
        return as_of_today("Not recalled.", "the person does not let this key or connection read history.")
    return "Passed over: others filled the budget, or bore more on the query."


def _deleted_before(who: Principal, round_: Round) -> int:
    entries = AuditEntry.objects.visible_to(who).filter(
        target_kind="person", target_id=str(round_.owner_id), action=HistoryActivity.FORGOTTEN
    )
    return sum(entries.filter(created_at__lte=round_.created_at).values_list("details__messages", flat=True))
