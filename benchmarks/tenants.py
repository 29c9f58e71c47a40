"""What idle tenants cost the others: an installation with 5 of them beside one with 5,000."""

import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4

import httpx

from benchmarks.measuring import in_turns, milliseconds, percentile, print_table, processor_seconds
from benchmarks.site import Site, fresh_site

FEW, MANY = 5, 5000
IDLE_SECONDS, TIMES, ROUNDS = 60, 5, 1000
TOKEN = "benchmark"
# An idle tenant has these rows, and one in so many of the tenants has a webhook.
ONE_IN = {
    **dict.fromkeys(
        ["core_tenant", "core_person", "core_agent", "core_session", "core_round", "core_queueplace"], 1
    ),
    **dict.fromkeys(["core_event", "core_auditentry", "preferences_proposal", "intentions_intention"], 1),
    "webhooks_webhook": 10,
}


def wait_for(site: Site, query: str, *values: object) -> None:
    with site.stack.connect() as connection:
        while not connection.execute(query, values).rowcount:
            time.sleep(0.02)


def log_intention(site: Site, user: str, due: datetime) -> str:
    """The session ends, since no intention is announced in mid-conversation."""
    session = site.session(user)
    site.open_round(session["id"])
    arguments = {"content": "Ask about Oslo", "not_before": due.isoformat()}
    logged = site.stack.api(session["token"]).post("/tools/intention.log", json=arguments).raise_for_status()
    site.ask("DELETE", f"/sessions/{session['id']}")
    return str(logged.json()["intention"]["id"])


def add_idle_tenants(site: Site, count: int) -> None:
    """Use one tenant, and copy it. A copy's ids end in its number."""
    idle = Site(site.stack, "idle")
    idle.ask("POST", "/webhooks", json={"url": "http://127.0.0.1/never", "types": ["material.deleted"]})
    log_intention(idle, "ann", datetime.now(UTC) + timedelta(days=30))
    session = idle.session("ann")
    idle.open_round(session["id"])
    site.stack.api(session["token"]).post(
        "/tools/preference.propose", json={"key": "key0", "value": "x"}
    ).raise_for_status()
    wait_for(
        site, "SELECT FROM webhooks_webhook WHERE read_position >= (SELECT max(position) FROM core_event)"
    )
    [(tenant_id,)] = site.stack.sql("SELECT id FROM core_tenant WHERE name = 'idle'")
    for table, one_in in ONE_IN.items():
        columns = site.stack.sql(
            "SELECT column_name, udt_name FROM information_schema.columns"
            " WHERE table_name = %s ORDER BY ordinal_position",
            [table],
        )
        values = ", ".join(_copied(table, name, kind) for name, kind in columns)
        site.stack.sql(
            f"INSERT INTO {table} SELECT {values} FROM {table}, generate_series(1, %s, %s) AS number"
            f" WHERE {'id' if table == 'core_tenant' else 'tenant_id'} = %s",
            [count - 1, one_in, tenant_id],
        )
    site.stack.sql("VACUUM ANALYZE")


def _copied(table: str, column: str, kind: str) -> str:
    if kind == "uuid" and column not in ("account_id", "party_id"):
        return f"(left({column}::text, 28) || lpad(to_hex(number), 8, '0'))::uuid"
    return "'idle-' || number" if (table, column) == ("core_tenant", "name") else f'"{column}"'


def idle_processor(site: Site) -> float:
    before = processor_seconds(site.stack.processes())
    time.sleep(IDLE_SECONDS)
    return (processor_seconds(site.stack.processes()) - before) / IDLE_SECONDS * 1000


def erasure(site: Site) -> float:
    site.session(user := uuid4().hex)

    def erase() -> None:
        asked = site.ask("POST", "/erasures", json={"user": user})
        wait_for(site, "SELECT FROM gateway_erasure WHERE id = %s AND status = 'done'", asked["id"])

    return milliseconds(erase)


def lost_job(site: Site) -> float:
    """An erasure that waits again, and for which no message is sent."""
    site.session(user := uuid4().hex)
    asked = site.ask("POST", "/erasures", json={"user": user})
    is_done = "SELECT FROM gateway_erasure WHERE id = %s AND status = 'done'"
    wait_for(site, f"{is_done} AND lease_id IS NULL", asked["id"])  # or its worker would take it up again
    site.stack.sql("UPDATE gateway_erasure SET status = 'pending' WHERE id = %s", [asked["id"]])
    return milliseconds(partial(wait_for, site, is_done, asked["id"]))


def intention_due(site: Site) -> float:
    intention = log_intention(site, uuid4().hex, datetime.now(UTC))
    is_announced = "SELECT FROM core_event WHERE type = 'intention.due' AND subject_id = %s"
    return milliseconds(partial(wait_for, site, is_announced, intention))


def scrape(site: Site) -> float:
    with httpx.Client(headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False) as client:
        get = partial(client.get, f"{site.stack.url}/metrics")
        return statistics.median(milliseconds(lambda: get().raise_for_status()) for _ in range(20))


def mean(measure: Callable[[Site], float], site: Site) -> float:
    """Each measurement begins at a random moment between two sweeps."""
    dice, results = random.Random(5), []
    for _ in range(TIMES):
        time.sleep(dice.uniform(0, 5))
        results.append(measure(site))
    return statistics.mean(results)


def main() -> None:
    settings = {"SAYSO_METRICS_TOKEN": TOKEN, "SAYSO_WEBHOOK_ALLOWED_HOSTS": "127.0.0.1"}
    measures: dict[str, Callable[[Site], float]] = {
        "Idle processor time, ms a second": idle_processor,
        "An erasure, ms": partial(mean, erasure),
        "A lost job, ms": partial(mean, lost_job),
        "intention.due, ms": partial(mean, intention_due),
        "A scrape of /metrics, ms": partial(mean, scrape),
    }
    with fresh_site(settings) as few, fresh_site(settings) as many, ThreadPoolExecutor(2) as both:
        add_idle_tenants(few, FEW)
        add_idle_tenants(many, MANY)
        time.sleep(200)  # until the copied rounds have been counted, which is work and not idleness
        costs = {name: list(both.map(measure, [few, many])) for name, measure in measures.items()}
        rounds = [partial(site.open_round, site.session("ann")["id"]) for site in (few, many)]
        costs["A plain round, p50, ms"] = list(map(percentile, in_turns(rounds, ROUNDS)))
        print_table(
            ["", f"{FEW} idle tenants", f"{MANY:,}", "Times"],
            ((name, small, large, large / small) for name, (small, large) in costs.items()),
        )


main()
