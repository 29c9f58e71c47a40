"""A tenant of any size. One person is made through the public routes, and the rest are copies of their rows.

The copies arrive evenly over the last 25 days. Their intentions have no vectors, which only logging reads.
"""

import re
import sys
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx
from psycopg import Connection

from benchmarks.population import SENTENCES
from benchmarks.site import AGENT, KEYS, Site
from tests.journeys.stack import eventually, post_form

ORIGINAL, PREFERENCES, MEMORIES = "original", 2, 10
WITH_MEMORIES = 20
# One person in so many gets the original's rows of each table.
ONE_IN = {
    "core_account": 1,
    "core_person": 1,
    "core_session": 1,
    "preferences_preference": 1,
    "core_round": 10,
    "core_sessiontoken": 10,
    "core_signinlink": 10,
    "core_idempotencyrecord": 10,
    "intentions_intention": 10,
    "intentions_lastoffer": 10,
    "core_storedfile": 10,
    "materials_material": 10,
    "materials_extraction": 10,
    "preferences_proposal": 10,
    "memories_memory": WITH_MEMORIES,
    "memories_memoryproposal": 100,
    "core_event": 100,
    "core_auditentry": 100,
}
# Retention would take older rows of these at once.
_SHORT_LIVED = ("core_sessiontoken", "core_signinlink", "core_idempotencyrecord")


def make_original(site: Site) -> None:
    site.ask("PUT", f"/agents/{AGENT}", json={"memories": True})
    session = site.session(ORIGINAL)
    with httpx.Client(trust_env=False) as browser, site.stack.api(session["token"]) as agent:

        def confirm(path: str, body: object, client: httpx.Client = site.api) -> None:
            url = client.post(path, json=body).raise_for_status().json()["confirm_url"]
            items = re.findall(r'name="item" value="([^"]+)"', browser.get(url).text)
            post_form(browser, url, decision="confirm", item=items)

        post_form(browser, site.ask("POST", "/sign-in-links", json={"user": ORIGINAL})["url"])
        site.ask("POST", f"/sessions/{session['id']}/rounds", json={}, headers={"Idempotency-Key": "first"})
        for key in KEYS[:PREFERENCES]:
            confirm("/tools/preference.propose", {"key": key, "value": f"the {key}"}, agent)
        memories = [{"text": text} for text in SENTENCES[:: len(SENTENCES) // MEMORIES][:MEMORIES]]
        confirm("/memory-proposals", {"user": ORIGINAL, "agent": AGENT, "memories": memories})
        material = site.upload(session["id"], b"The rent is 900 a month.")
        site.wait_for_indexing()
        confirm(f"/materials/{material}/candidates", {"target": "profile"})
        next_month = (datetime.now(UTC) + timedelta(days=30)).isoformat()
        for want in (
            {"content": "Ask about the ferns"},
            {"content": "Ask about Oslo", "not_before": next_month},
        ):
            agent.post("/tools/intention.log", json=want).raise_for_status()
    site.open_round(session["id"])  # which is offered the first
    unsettled = """SELECT 1 FROM memories_memory WHERE embedding_model = ''
        UNION SELECT 1 FROM intentions_intention WHERE check_due_at <= now()"""
    eventually(lambda: not site.stack.sql(unsettled), "embedding, and a sweep")


def copy_original(server: Connection[Any], people: int, shares: Mapping[str, int] = ONE_IN) -> None:
    """The copies are named user0, user1 and so on. Fifty of them have an intention that is due."""
    # The replica role skips triggers and foreign keys.
    server.execute("SET session_replication_role = replica; SET work_mem = '64MB'")
    # A copy's id differs from the original's only in its time, so all of them are older than the tenant.
    server.execute(
        f"""
        CREATE TEMPORARY TABLE copy AS
        SELECT n, moment, {_id_beginning("moment")} AS beginning,
               lately, {_id_beginning("lately")} AS late_beginning
        FROM generate_series(0, {people - 1}) AS n,
             LATERAL (SELECT 1 - n / {people}.0) AS back (share),
             (SELECT min(created_at) FROM core_tenant) AS founding (founded),
             LATERAL (SELECT founded - share * interval '25 days', founded - share * interval '1 hour')
                 AS moments (moment, lately);
        """
    )
    for table, one_in in shares.items():
        began = time.monotonic()
        count = server.execute(_copying(server, table, one_in)).rowcount
        print(f"{count:,} rows of {table} took {time.monotonic() - began:.0f} s.", file=sys.stderr)
    server.execute(
        """
        WITH freed AS (
            DELETE FROM intentions_lastoffer
            WHERE id IN (SELECT id FROM intentions_lastoffer ORDER BY id LIMIT 50) RETURNING owner_id
        )
        UPDATE intentions_intention SET not_before = NULL, check_due_at = now()
        WHERE not_before IS NOT NULL AND owner_id IN (SELECT owner_id FROM freed)
        """
    )
    server.execute("VACUUM ANALYZE")
    server.execute("CHECKPOINT")


def _id_beginning(moment: str) -> str:
    """The first 14 characters of an id made at this moment."""
    digits = f"lpad(to_hex((date_part('epoch', {moment}) * 1000)::bigint), 12, '0')"
    return f"overlay({digits} PLACING '-' FROM 9 FOR 0) || '-'"


def _copying(server: Connection[Any], table: str, one_in: int) -> str:
    moment, beginning = ("lately", "late_beginning") if table in _SHORT_LIVED else ("moment", "beginning")

    def value(column: str, kind: str) -> str:
        old = f'row."{column}"'
        if kind == "uuid" and column not in ("tenant_id", "agent_id"):
            return f"({beginning if column == 'id' else 'beginning'} || right({old}::text, 22))::uuid"
        special = {
            "created_at": moment,
            "date_created": moment,
            "username": f"'person-' || replace(beginning, '-', '') || right({old}, 20)",
            "request_id": f"md5(n || {old})",
            "token_digest": f"encode(sha256((n || {old})::bytea), 'hex')",
            "key_digest": f"encode(sha256((n || {old})::bytea), 'hex')",
            "core_person.external_id": "'user' || n",
            "core_sessiontoken.digest": f"encode(sha256((n || {old})::bytea), 'hex')",
            "core_signinlink.digest": f"encode(sha256((n || {old})::bytea), 'hex')",
            "core_storedfile.key": f"{old} || n",
            "core_auditentry.target_id": f"CASE length({old}) WHEN 36 THEN beginning || right({old}, 22) "
            f"ELSE {old} END",
            "intentions_intention.embedding": "NULL",
        }
        return special.get(f"{table}.{column}") or special.get(column, old)

    columns = server.execute(
        "SELECT column_name, udt_name FROM information_schema.columns"
        " WHERE table_schema = 'public' AND table_name = %s AND is_generated = 'NEVER'",
        [table],
    ).fetchall()
    names = ", ".join(f'"{name}"' for name, _ in columns)
    values = ", ".join(value(*column) for column in columns)
    return f"""
        WITH row AS MATERIALIZED (SELECT * FROM {table})
        INSERT INTO {table} ({names}) SELECT {values}
        FROM copy, LATERAL (SELECT * FROM row WHERE n % {one_in} = 0 OFFSET 0) AS row WHERE n % {one_in} = 0
    """
