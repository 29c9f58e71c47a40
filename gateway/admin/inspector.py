"""The round inspector. It reads the round's record and the audit trail, which hold ids and offsets only."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest

from core.admin import rights
from core.admin.panels import Table, link_to_id
from core.admin.site import site
from core.models import AuditEntry, Round
from core.principal import Principal
from gateway.admin import file_history, why_files
from gateway.admin.asked import what_was_asked
from gateway.rounds.records import record_of
from intentions.models import Intention
from intentions.round_part import FREE
from materials.activity import MaterialActivity
from materials.reading import checks
from memories.round_part import RecordedMemory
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
def inspect(request: HttpRequest, round_: Round) -> Iterator[Table]:
    who, record = rights.operator(request), record_of(round_)
    yield what_was_asked(record["asked"])
    if notes := record["notes"]:
        yield Table("Notes", ["The round told the application"], [[note] for note in notes])
    yield from why_files.of_round(who, round_, request.GET.get("file", "").replace("\0", "").strip())
    yield from _reading(who, round_)
    yield _memories(round_)
    yield from _history(round_)
    sources = [(key, _PREFERENCE_SOURCES[source]) for key, source in sorted(record["preferences"].items())]
    yield Table("Preferences", ["Key", "Source"], sources, "The agent declared no keys.")
    yield _intentions(who, round_)
    role = record["role"]
    names = (in_words(role["skills"]), in_words(role["tools"]), role["prompt"])
    columns = ["Name", "From", "Skills", "Tools", "Prompt template"]
    yield Table("Role", columns, [(role["name"], _ROLE_SOURCES[role["source"]], *names)])
    yield from _calls(who, round_)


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
    )
    budgets = [
        ("Passages", record["budget"]["used"], record["budget"]["limit"]),
        *([("Memories", *record["memory_budget"])] if "memory_budget" in record else []),
        *([("Chat history", *record["history_budget"])] if "history_budget" in record else []),
        ("Later reads by tools", round_.read_used, round_.read_budget),
    ]
    yield Table(
        "Budgets, in characters",
        ["For", "Used", "Limit"],
        [(name, f"{used:,}", f"{limit:,}") for name, used, limit in budgets],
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
        yield Table("What the model was told is missing", ["Check", "File, or how many", "Meaning"], found)


def _ranges(ranges: Sequence[Sequence[int]]) -> str:
    return ", ".join(f"{start}–{end}" for start, end in ranges)


def _memories(round_: Round) -> Table:
    record = record_of(round_)
    omitted = record["memories_omitted"]
    rows = [(link_to_id(one["id"]), one["score"], _why_chosen(one, omitted)) for one in record["memories"]]
    if "memory_budget" not in record:
        when_empty = "None: memories were off for this agent."
    elif not allows(record["role"], "memory.search"):
        when_empty = "None: the role does not include memory.search."
    else:
        when_empty = "None fitted." if omitted else "The person had none for this agent."
    note = f"The budget left out {omitted:,} more." * bool(omitted)
    return Table("Memories", ["Memory", "Score", "Why"], rows, when_empty, note=note)


def _history(round_: Round) -> Iterator[Table]:
    record = record_of(round_)
    if "history" not in record:
        return
    rows = [
        (link_to_id(one["message"]), one["score"], "recent" if one["score"] is None else "bears on the query")
        for one in record["history"]
    ]
    when_empty = {
        True: "Nothing was recalled.",
        False: "None: the person had turned history off.",
        None: "None: the person had yet to agree.",
    }
    yield Table("Chat history", ["Message", "Score", "Why"], rows, when_empty[record["history_on"]])


_UNASKED = {
    "safety": "matters whatever is asked",
    "identity": "matters whatever is asked",
    "recent": "among the newest",
    "context": "bears on the earlier turns",
}


def _why_chosen(memory: RecordedMemory, omitted: int) -> str:
    if memory["pinned"]:
        return "pinned"
    if not omitted:
        return "all fitted"
    if unasked := _UNASKED.get(memory.get("why", "")):
        return unasked
    return "among the newest" if memory["score"] is None else "among the best for the query"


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
    rows = [(link_to_id(pk), of_all or outcomes.get(pk, unknown)) for pk in sorted(ids, reverse=True)]
    rows.sort(key=lambda row: row[1] != "Offered.")
    return Table("Intentions", ["Intention", "Outcome"], rows, "The agent had none for this person.")


def _calls(who: Principal, round_: Round) -> Iterator[Table]:
    trail = AuditEntry.objects.visible_to(who).filter(round_id=round_.pk).order_by("pk")
    calls = list(trail.filter(target_kind="tool")[:MOST_CALLS])
    yield Table(
        "Tool calls" if len(calls) < MOST_CALLS else f"The first {MOST_CALLS} tool calls",
        ["Time", "Tool", "Outcome"],
        [(call.created_at, call.target_id, _outcome(call.details)) for call in calls],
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
