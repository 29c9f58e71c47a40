"""The audit. Each check yields its violations, and reads the database as the superuser, past the API."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import httpx

from benchmarks.faults import outages
from benchmarks.faults.ledger import MARK, NOTE, Attempt, Ledger, Life, Tokens
from benchmarks.faults.traffic.connections import mcp_request, refresh_form
from benchmarks.faults.wire import readable
from tests.journeys.stack import Stack

QUICK_SECONDS = 3.0
LONGEST_SECONDS = 10.0

UNFINISHED = """
    SELECT 'upload ' || id || ' is ' || status FROM materials_material WHERE status <> 'complete'
    UNION ALL SELECT 'extraction ' || id || ' has no vectors' FROM materials_extraction
        WHERE embedded_with = '' AND characters > 0
    UNION ALL SELECT 'export ' || id || ' is ' || status FROM gateway_export WHERE status <> 'done'
    UNION ALL SELECT 'erasure ' || id || ' is ' || status FROM gateway_erasure WHERE status <> 'done'
    UNION ALL SELECT 'file ' || key || ' is ' || state FROM core_storedfile WHERE state <> 'held'
    UNION ALL SELECT 'document ' || id || ' is ' || publication FROM materials_material
        WHERE collection_id IS NOT NULL AND publication <> 'published'
    UNION ALL SELECT 'memory ' || id || ' has no vector' FROM memories_memory WHERE embedding IS NULL
    UNION ALL SELECT 'excerpt ' || id || ' has no vector' FROM history_excerpt WHERE embedding IS NULL
    UNION ALL SELECT 'event ' || id || ' is not delivered' FROM core_event AS event WHERE NOT EXISTS (
        SELECT FROM webhooks_delivery WHERE event_id = event.id AND status = 'delivered'
    )
"""

# For each table: the columns to compare, and what a user's record says that they hold.
_ROWS: dict[str, tuple[str, Callable[[Life], Iterable[tuple[Any, ...]]]]] = {
    "core_session": ("row.id::text, ended_at IS NOT NULL", lambda life: life.sessions.items()),
    "core_round": ("row.id::text", lambda life: zip(life.rounds)),
    "materials_material": (
        "row.id::text, (SELECT string_agg(passage.text, '' ORDER BY version, position)"
        " FROM materials_extraction AS extraction JOIN materials_passage AS passage"
        " ON passage.extraction_id = extraction.id WHERE material_id = row.id)",
        lambda life: [(id_, upload.text) for id_, upload in life.materials.items()],
    ),
    "preferences_proposal": ("row.id::text, status", lambda life: life.proposals.items()),
    "preferences_preference": ("key, value #>> '{}'", lambda life: life.preferences.items()),
    "memories_memory": ("row.id::text, text", lambda life: life.memories.items()),
    "history_message": ("row.id::text, text", lambda life: life.messages.items()),
    "memories_memoryproposal": ("row.id::text, status", lambda life: life.memory_proposals.items()),
    "intentions_intention": ("intention_id::text", lambda life: zip(life.intentions)),
    "gateway_export": ("row.id::text", lambda life: zip(life.exports)),
}
_ONCE_EACH = (
    *("session.opened", "round.opened", "material.received", "material.parsed", "material.deleted"),
    *("proposal.created", "proposal.confirmed", "intention.logged", "erasure.done"),
    *("memory.saved", "memory.forgotten"),
)


def writes_are_there_once(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Every acknowledged write is there exactly once"""
    living = [life for life in ledger.lives if not life.erased]
    optional = {(life.tenant, life.user, id_) for life in living for id_ in life.exports_at_risk}
    for table, (columns, rows_of) in _ROWS.items():
        # An MCP connection's session is the server's own doing, and no client learns its id.
        asked_for = "row.personal_key_id IS NULL" if table == "core_session" else "true"
        promised = Counter((life.tenant, life.user, *row) for life in living for row in rows_of(life))
        found = Counter(
            stack.sql(
                f"SELECT tenant.name, person.external_id, {columns} FROM {table} AS row"
                " JOIN core_person AS person ON person.id = row.owner_id"
                f" JOIN core_tenant AS tenant ON tenant.id = row.tenant_id WHERE {asked_for}"
            )
        )
        yield from (f"{table} lacks {row}"[:200] for row in promised - found if row not in optional)
        yield from (f"{table} has the extra row {row}"[:200] for row in found - promised)
    erasures = {id_ for (id_,) in stack.sql("SELECT id::text FROM gateway_erasure")}
    yield from (f"erasure {id_} is missing or extra" for id_ in erasures ^ set(ledger.erasures))
    repeats = (
        "SELECT action, target_id FROM core_audittrail WHERE action = ANY(%s)"
        " GROUP BY 1, 2 HAVING count(*) > 1"
    )
    yield from (f"{action} happened twice to {id_}" for action, id_ in stack.sql(repeats, [list(_ONCE_EACH)]))


def deleted_things_are_gone(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Nothing deleted, forgotten, superseded or erased is left in any table or file"""
    gone = {life.mark for life in ledger.lives if life.erased}
    gone |= {note for life in ledger.lives for note in life.deleted_notes}
    superseded = [version for versions in ledger.documents.values() for version in versions[:-1]]
    gone |= {note for version in superseded for note in NOTE.findall(version.text)}
    places = {key: readable(content) for key, content in _files(stack).items()}
    for (table,) in stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        places[table] = str(stack.sql(f'SELECT row::text FROM "{table}" AS row'))
    records = stack.sql("SELECT compressed_record FROM core_round")
    places["a round's record"] = str([zlib.decompress(one) for (one,) in records])
    for place, text in places.items():
        yield from (f"{place} still holds {found}" for found in _marks_in(text) & gone)


def work_is_finished(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Every upload, vector, delivery, export and erasure reached its final status"""
    yield from (violation for (violation,) in stack.sql(UNFINISHED))


def files_match_rows(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No stored file lacks its row, and no row its file"""
    files = {key: content for key, content in _files(stack).items() if not key.startswith("journal/")}
    owners = dict(
        stack.sql(
            "SELECT key, coalesce(material.id, export.id)::text FROM core_storedfile AS file"
            " LEFT JOIN materials_material AS material ON material.original_id = file.id"
            " LEFT JOIN gateway_export AS export ON export.archive_id = file.id"
        )
    )
    sent = {id_: upload.text.encode() for life in ledger.lives for id_, upload in life.materials.items()}
    sent |= {id_: text.encode() for versions in ledger.documents.values() for id_, text in versions}
    yield from (f"file {key} has no row" for key in files if owners.get(key) is None)
    yield from (f"file {key} is missing" for key in owners if key not in files)
    for key, owner in owners.items():
        if key in files and owner in sent and files[key] != sent[owner]:
            yield f"file {key} has changed"


def preferences_were_confirmed(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No preference lacks its confirmed proposal"""
    uncovered = """
        SELECT id FROM preferences_preference AS saved WHERE value IS DISTINCT FROM (
            SELECT value FROM preferences_proposal
            WHERE status = 'confirmed' AND owner_id = saved.owner_id AND key = saved.key
            ORDER BY decided_at DESC LIMIT 1
        )
    """
    yield from (f"preference {id_} is not what its owner last confirmed" for (id_,) in stack.sql(uncovered))


def memories_were_confirmed(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No memory lacks its confirmed proposal"""
    uncovered = """
        SELECT id FROM memories_memory AS saved WHERE NOT EXISTS (
            SELECT FROM memories_memoryproposal
            WHERE id = saved.id AND owner_id = saved.owner_id AND status = 'confirmed'
        )
    """
    yield from (f"memory {id_} was never confirmed" for (id_,) in stack.sql(uncovered))


def batches_are_whole(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Every batch is there once, with all its proposals, and was decided as one"""
    rows = stack.sql("""
        SELECT batch_id::text, array_agg(id::text), count(DISTINCT status) FROM (
            SELECT batch_id, id, status FROM preferences_proposal
            UNION ALL SELECT batch_id, id, status FROM memories_memoryproposal
        ) AS proposal WHERE batch_id IS NOT NULL GROUP BY batch_id
    """)
    found = {batch: set(ids) for batch, ids, _ in rows}
    promised = {
        batch: set(ids) & {*life.proposals, *life.memory_proposals}
        for life in ledger.lives
        if not life.erased
        for batch, ids in life.batches.items()
    }
    for batch in found.keys() | promised.keys():
        if differing := found.get(batch, set()) ^ promised.get(batch, set()):
            yield f"batch {batch} lacks or has gained {sorted(differing)}"
    yield from (f"batch {batch} was decided in part" for batch, _, statuses in rows if statuses > 1)


def rounds_had_one_version(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Every round had one version of each document, never neither or both, and never went back"""
    newest_seen: Counter[tuple[str, int, str]] = Counter()
    for tenant, reader, found, excused in ledger.readings:
        unknown = set(found)
        for (owner, name), versions in ledger.documents.items():
            if owner != tenant:
                continue
            numbers = [number for number, one in enumerate(versions) if one in found or one.id in excused]
            unknown.difference_update(versions)
            if len(numbers) != 1:
                yield f"a round of {tenant} had the versions {numbers} of {name}"
            elif numbers[0] < newest_seen[tenant, reader, name]:
                yield f"a round of {tenant} went back to version {numbers[0]} of {name}"
            else:
                newest_seen[tenant, reader, name] = numbers[0]
        yield from (f"a round of {tenant} had {one}, which that tenant never sent" for one in unknown)


def last_versions_are_in_use(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Of each document, the version last sent is published, and no other is left"""
    promised = {(*document, *versions[-1], "published") for document, versions in ledger.documents.items()}
    found = stack.sql("""
        SELECT tenant.name, external_id, material.id::text, passage.text, publication
        FROM materials_material AS material JOIN core_tenant AS tenant ON tenant.id = material.tenant_id
        LEFT JOIN materials_passage AS passage USING (extraction_id) WHERE collection_id IS NOT NULL
    """)
    yield from (f"the version {row} is missing or extra" for row in promised ^ set(found))


def events_were_delivered(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Every event reached its own tenant's receiver, signed, at least once"""
    published = stack.sql(
        "SELECT tenant.name, event.id::text FROM core_event AS event"
        " JOIN core_tenant AS tenant ON tenant.id = event.tenant_id"
    )
    arrived = {(one.tenant, one.event) for one in ledger.deliveries}
    yield from (f"event {id_} of {tenant} never arrived" for tenant, id_ in set(published) - arrived)
    yield from (f"{tenant} got {id_}, which is not in its feed" for tenant, id_ in arrived - set(published))
    # The feed itself might have lost one, so the clients' record is asked as well.
    owed = {("user.erased", id_) for id_ in ledger.erasures}
    for life in ledger.lives:
        owed |= {("memory.saved", id_) for id_ in life.memories}
        owed |= {("confirmation.decided", id_) for id_ in (*life.proposals, *life.memory_proposals)}
    told = {(one.type, one.subject) for one in ledger.deliveries}
    yield from (f"no {type_} arrived for {subject}" for type_, subject in owed - told)


def granted_tokens_work(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Every connection's newest access token and refresh token still work"""
    with httpx.Client(base_url=stack.url, timeout=30, trust_env=False) as http:
        for life in ledger.lives:
            if life.tokens is None:
                continue
            tenant = ledger.tenants[life.tenant]
            used = http.post(tenant.mcp_url, **mcp_request(life.tokens.access))
            renewed = http.post("/oauth/token", data=refresh_form(tenant, life.tokens.refresh))
            if renewed.is_success:
                life.rotate(Tokens.of(renewed.json()))
            if (used.status_code, renewed.status_code) != (200, 200):
                yield f"the tokens of {life.mark} got {used.status_code} and {renewed.status_code}"


def revoked_tokens_stay_revoked(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No token that was rotated, revoked or erased has come back"""
    with httpx.Client(base_url=stack.url, timeout=30, trust_env=False) as http:
        for life in ledger.lives:
            tenant = ledger.tenants[life.tenant]
            for tokens in (*life.rotated_tokens, *life.revoked_tokens):
                if (status := http.post(tenant.mcp_url, **mcp_request(tokens.access)).status_code) != 401:
                    yield f"a revoked access token of {life.mark} got {status}"
            # Not the rotated ones: to send one of those would end its connection.
            for tokens in reversed(life.revoked_tokens):
                form = refresh_form(tenant, tokens.refresh)
                if (status := http.post("/oauth/token", data=form).status_code) != 400:
                    yield f"a revoked refresh token of {life.mark} got {status}"


def answers_were_private(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No answer held another user's data, or deleted text"""
    yield from ledger.leaks


def answers_made_sense(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No answer contradicted an earlier one, and no failure was other than 503"""
    yield from ledger.surprises
    for attempt in ledger.attempts:
        if attempt.status and attempt.status >= 500 and attempt.status != 503:
            yield f"{attempt.kind} got {attempt.status}"


def outages_got_a_quick_503(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Without PostgreSQL or file storage, what needed it got 503 within 3 s"""
    for part in {outages.POSTGRES, outages.STORAGE} & {outage.part for outage in ledger.outages}:
        met = during(ledger, part)
        if part == outages.STORAGE:
            # An export that is not ready is refused before storage is asked.
            met = [one for one in met if one.kind in ("upload", "download") and one.status not in (404, 409)]
        if not any(attempt.status == 503 for attempt in met):
            yield f"no request was refused while {part} was down"
        for attempt in met:
            seconds = attempt.ended - attempt.started
            outlasted = not any(one.started < attempt.ended < one.ended for one in ledger.outages)
            if seconds > QUICK_SECONDS or not (attempt.status == 503 or outlasted):
                yield f"{attempt.kind} got {attempt.status} after {seconds:.1f} s while {part} was down"


def no_request_waited_long(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No request waited more than 10 s, and a frozen database or a full disk meant 503"""
    for attempt in ledger.attempts:  # none of them asks to `wait`
        if (seconds := attempt.ended - attempt.started) > LONGEST_SECONDS:
            yield f"{attempt.kind} got {attempt.status} after {seconds:.1f} s"
    for part in {outages.FROZEN_POSTGRES, outages.DISK} & {outage.part for outage in ledger.outages}:
        statuses = {attempt.status for attempt in during(ledger, part)}
        if 503 not in statuses or None in statuses:
            yield f"requests got {statuses} during the fault: {part}"


def rounds_needed_no_broker(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """Rounds kept working without Valkey, a worker, file storage or disk space"""
    spared = {outages.VALKEY, outages.FROZEN_VALKEY, outages.WORKER, outages.STORAGE, outages.DISK}
    for part in spared & {outage.part for outage in ledger.outages}:
        rounds = [attempt for attempt in during(ledger, part) if attempt.kind == "round"]
        if not rounds:
            yield f"no round was opened while {part} was down"
        yield from (f"a round got {one.status} while {part} was down" for one in rounds if one.status != 201)


def logs_hold_no_text(stack: Stack, ledger: Ledger) -> Iterator[str]:
    """No log holds anyone's text"""
    for path in (stack.log_path, *(stack.data_dir / "logs").iterdir()):
        yield from (f"{path.name} holds {found}" for found in _marks_in(path.read_text(errors="replace")))


CHECKS = (
    writes_are_there_once,
    deleted_things_are_gone,
    work_is_finished,
    files_match_rows,
    preferences_were_confirmed,
    memories_were_confirmed,
    batches_are_whole,
    rounds_had_one_version,
    last_versions_are_in_use,
    events_were_delivered,
    granted_tokens_work,
    revoked_tokens_stay_revoked,
    answers_were_private,
    answers_made_sense,
    outages_got_a_quick_503,
    no_request_waited_long,
    rounds_needed_no_broker,
    logs_hold_no_text,
)


def during(ledger: Ledger, part: str) -> list[Attempt]:
    """The requests that were sent while `part` was down."""
    spells = [outage for outage in ledger.outages if outage.part == part]
    return [
        one for one in ledger.attempts if any(spell.started < one.started < spell.ended for spell in spells)
    ]


def _files(stack: Stack) -> dict[str, bytes]:
    folder = outages.volume(stack)
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _marks_in(text: str) -> set[str]:
    return {*MARK.findall(text), *NOTE.findall(text)}
