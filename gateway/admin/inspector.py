"""The round inspector. It reads the round's record and the audit trail, which hold ids and offsets only."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import slugify

from core.admin import rights
from core.admin.panels import Panel, Summary, Table, counted, link_with_id
from core.admin.site import site
from core.models import AuditEntry, Round
from core.principal import Principal
from gateway.admin import file_history, why_files, why_history, why_memories
from gateway.admin.asked import what_was_asked
from gateway.rounds.records import record_of
from intentions.models import Intention
from intentions.round_part import FREE
from materials.activity import MaterialActivity
from materials.reading import checks
from roles.admin.meaning import in_words
from roles.queries import allows

_ROLE_SOURCES = {
    "session": "the session's configuration",
    "agent": "the agent's declaration",
    "builtin": "built in",
}
_PREFERENCE_SOURCES = {
    "locked": "the tenant's locked value",
    "user": "the person's choice",
    "cleared": "cleared by the person",
    "tenant": "the tenant's value",
    "default": "the default",
    "unset": "not set",
}
_BRAKES = {
    FREE: "No brake held it, but a round offers only the most salient.",
    "min_gap": "Held by the minimum gap: the agent had offered something too recently.",
    "paused": "Held by the person's pause.",
    "max_surfacings": "Held by max surfacings: it had been offered as often as allowed.",
    "not_before": "Held by its not-before time.",
    "cooldown": "Held by the cooldown: it had been raised too recently.",
    "later_session": "Held for a later session than the one that logged it.",
    "unconfirmed": "Held as unconfirmed: an exposed session logged it, and the person had not confirmed it.",
    "withheld": "Withheld: the person had deleted a file that the agent read before logging it.",
}
# The round's History has the rest.
MOST_CALLS = 500


@site.panel(Round)
def inspect(request: HttpRequest, round_: Round) -> Iterator[Panel]:
    """A line for each part of the round, and then the tables that have something to show."""
    who, record = rights.operator(request), record_of(round_)
    file, memory, message = (
        request.GET.get(name, "").replace("\0", "").strip() for name in ("file", "memory", "message")
    )
    tables = [
        why_memories.of_round(who, round_, memory),
        why_history.of_round(who, round_, message),
        *why_files.of_round(who, round_, file),
        *_reading(who, round_),
        _intentions(who, round_),
        *_calls(who, round_),
        _preferences(round_),
        _role(round_),
        _budgets(round_),
        what_was_asked(record["asked"], is_folded=True),
    ]
    # A document is in no person's list of files, so that table's box is the only way to ask about it.
    has_documents = any(table.title == "Collections" for table in tables)
    shown = [
        table
        for table in tables
        if table.rows or getattr(table, "typed", "") or (table.title == "Files" and has_documents)
    ]
    lines: list[tuple[object, object]] = [
        (_link_down(table) if table in shown else table.title, table.gist) for table in tables if table.gist
    ]
    yield Summary([*lines, *(("Note", note) for note in record["notes"])])
    yield from shown


def _link_down(table: Table) -> str:
    return format_html('<a href="#{}">{}</a>', slugify(table.title), table.title)


def _preferences(round_: Round) -> Table:
    sources = record_of(round_)["preferences"]
    rows = [(key, _PREFERENCE_SOURCES[source]) for key, source in sorted(sources.items())]
    own = sum(source == "user" for source in sources.values())
    gist = f"{counted(len(rows), 'key')}, {own:,} chosen by the person." if rows else "The agent had no keys."
    return Table("Preferences", ["Key", "Source"], rows, gist=gist, is_folded=True)


def _role(round_: Round) -> Table:
    role = record_of(round_)["role"]
    rows = [(in_words(role["skills"]), in_words(role["tools"]), role["prompt"])]
    gist = f"{role['name']} ({_ROLE_SOURCES[role['source']]})."
    return Table("Role", ["Skills", "Tools", "Prompt template"], rows, gist=gist, is_folded=True)


def _budgets(round_: Round) -> Table:
    record = record_of(round_)
    budgets = [
        ("Passages", record["budget"]["used"], record["budget"]["limit"]),
        *([("Memories", *record["memory_budget"])] if "memory_budget" in record else []),
        *([("Chat history", *record["history_budget"])] if "history_budget" in record else []),
        ("Later reads by tools", round_.read_used, round_.read_budget),
    ]
    rows = [(name, f"{used:,}", f"{limit:,}") for name, used, limit in budgets]
    return Table("Budgets, in characters", ["For", "Used", "Limit"], rows, is_folded=True)


def _reading(who: Principal, round_: Round) -> Iterator[Table]:
    record = record_of(round_)
    scored = zip_longest(record["fragments"], record["scores"])
    passages: list[dict[str, Any]] = [{**one, "score": score} for one, score in scored]
    passed_over: list[dict[str, Any]] = list(map(dict, record["passed_over"]))
    named = {UUID(one["material"]) for one in (*passages, *passed_over, *record["checks"]) if one["material"]}
    labels = {str(pk): file.label for pk, file in file_history.fetch(who, named).items()}
    rows = [
        (
            labels[one["material"]],
            _ranges([(one["start"], one["end"])]),
            one.get("page"),
            one.get("score"),
            fate,
        )
        for fate, some in (("delivered", passages), ("left out by the budget", passed_over))
        for one in some
    ]
    ranked = any(one.get("score") is not None for one in passages)
    yield Table(
        "Passages",
        ["File", "Characters", "Page", "Score", "Outcome"],
        rows,
        note="A score joins meaning and keywords. Of those left out, only the next best are listed."
        if ranked
        else "In the files' own order: there was no query, or everything fitted." * bool(rows),
        is_folded=True,
    )
    found = [
        (
            one["code"],
            labels.get(one["material"] or "", one.get("count")),
            checks.check(one["code"])["message"],
        )
        for one in record["checks"]
    ]
    if found:
        gist = f"The model was told of {counted(len(found), 'gap')} in what it was given."
        yield Table("Missing", ["Check", "File, or how many", "Meaning"], found, gist=gist)


def _ranges(ranges: Sequence[Sequence[int]]) -> str:
    return ", ".join(f"{start}–{end}" for start, end in ranges)


def _intentions(who: Principal, round_: Round) -> Table:
    """Those that were unresolved when the round opened."""
    record, at = record_of(round_), round_.created_at
    held = record["brakes"]
    outcomes = {pk: _BRAKES[brake] for brake, ids in held.items() for pk in ids}
    if record["intention"]:
        outcomes[record["intention"]] = "Offered."
    of_all = next((_BRAKES[brake] for brake, ids in held.items() if not ids), None)
    if not record["asked"]["intention"]:
        of_all = "The application asked for none."
    elif round_.session.ephemeral:
        of_all = "The session is ephemeral."
    elif not allows(record["role"], "intention.list"):
        of_all = "The role does not include intention.list."
    theirs = Intention.objects.visible_to(who).filter(owner=round_.owner_id, agent=round_.session.agent_id)
    waiting = theirs.filter(Q(resolved_at=None) | Q(resolved_at__gt=at), created_at__lte=at)
    ids = {*outcomes, *map(str, waiting.values_list("pk", flat=True))}
    unknown = "It had faded, or was not among those recorded."
    rows = [(link_with_id(pk), of_all or outcomes.get(pk, unknown)) for pk in sorted(ids, reverse=True)]
    rows.sort(key=lambda row: row[1] != "Offered.")
    gist = f"{'One' if record['intention'] else 'None'} of {len(rows):,} offered."
    return Table("Intentions", ["Logged", "Outcome"], rows, gist=gist if rows else "The agent had none.")


def _calls(who: Principal, round_: Round) -> Iterator[Table]:
    trail = AuditEntry.objects.visible_to(who).filter(round_id=round_.pk).order_by("pk")
    calls = list(trail.filter(target_kind="tool")[:MOST_CALLS])
    refused = sum("code" in call.details for call in calls)
    yield Table(
        "Tool calls",
        ["Time", "Tool", "Outcome"],
        [(call.created_at, call.target_id, _outcome(call.details)) for call in calls],
        note=f"Only the first {MOST_CALLS} are listed and counted." * (len(calls) == MOST_CALLS),
        gist=f"{len(calls):,} made, {refused:,} refused." if calls else "None.",
    )
    citations = [
        (entry.created_at, number, *_verdict(citation))
        for entry in trail.filter(action=MaterialActivity.ROUND_CITED)[:MOST_CALLS]
        for number, citation in enumerate(entry.details["citations"], 1)
    ]
    if citations:
        yield Table("Citations", ["Time", "Quote", "Result", "Range", "Page"], citations)


def _outcome(details: dict[str, Any]) -> str:
    return f"refused: {details['code']}" if "code" in details else "done"


def _verdict(citation: dict[str, Any]) -> tuple[object, ...]:
    if not citation["verified"]:
        return f"failed: {citation['code']}", None, None
    return "verified", _ranges([(citation["start"], citation["end"])]), citation["page"]
