"""Many users with 20 preferences, 20 intentions and 100 passages each, and perhaps memories and history.

A few originals are made through the public routes. The rest are copies of their rows, with new ids and
with vectors moved a little, because embedding half a million passages would take hours.
"""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks import remembering
from benchmarks.site import AGENT, KEYS, Site
from tests.journeys.stack import post_form

_PAIRS = (Path(__file__).parent / "data/intention-pairs.jsonl").read_text().splitlines()
SENTENCES = sorted({pair["a"] for pair in map(json.loads, _PAIRS) if pair["a"].isascii()})
ORIGINALS, INTENTIONS, PASSAGES, MEMORIES, MESSAGES = 10, 20, 100, 250, 300

# Each table, and how its rows lead to their person.
_OWN = "JOIN copy ON copy.person = row.owner_id"
_OF_MATERIAL = "JOIN materials_material AS m ON {} JOIN copy ON copy.person = m.owner_id"
_TABLES = {
    "core_account": "JOIN core_person AS p ON p.account_id = row.id JOIN copy ON copy.person = p.id",
    "core_person": "JOIN copy ON copy.person = row.id",
    "core_session": _OWN,
    "preferences_proposal": _OWN,
    "preferences_preference": _OWN,
    "intentions_intention": _OWN,
    "memories_memory": _OWN,
    "history_message": _OWN,
    "history_excerpt": _OWN,
    "core_storedfile": _OF_MATERIAL.format("m.original_id = row.id"),
    "materials_material": _OWN,
    "materials_extraction": _OF_MATERIAL.format("m.id = row.material_id"),
    "materials_passage": "JOIN materials_extraction AS e ON e.id = row.extraction_id "
    + _OF_MATERIAL.format("m.id = e.material_id"),
}


class User(NamedTuple):
    name: str
    session: str
    material: str


def document(dice: random.Random) -> bytes:
    """Paragraphs of such a length that each becomes one passage."""
    paragraphs = []
    for _ in range(PASSAGES):
        paragraph = ""
        while len(paragraph) < 300:
            paragraph += f"{dice.choice(SENTENCES).rstrip('.')}. "
        paragraphs.append(paragraph[:340].strip())
    return "\n\n".join(paragraphs).encode()


def make_originals(site: Site, count: int = ORIGINALS) -> None:
    dice = random.Random(1)
    for number in range(count):
        session = site.session(user := f"original{number}")
        site.upload(session["id"], document(dice))
        with httpx.Client(trust_env=False) as browser, site.stack.api(session["token"]) as agent:
            post_form(browser, site.ask("POST", "/sign-in-links", json={"user": user})["url"])
            for key in KEYS:
                proposal = agent.post(
                    "/tools/preference.propose", json={"key": key, "value": f"{key} of {user}"}
                )
                post_form(browser, proposal.json()["confirm_url"], decision="confirm")
            for invoice in range(INTENTIONS):
                site.open_round(session["id"], intention=False)
                want = {"content": f"Ask whether invoice {invoice} was paid"}
                agent.post("/tools/intention.log", json=want).raise_for_status()
    site.wait_for_indexing()


def give_memories_and_history(site: Site, count: int = ORIGINALS) -> None:
    """To each original, others than the rest have."""
    dice, texts, now = random.Random(4), remembering.statements(count * MEMORIES), datetime.now(UTC)
    dice.shuffle(texts)
    with site.remembering():
        for number in range(count):
            user = f"original{number}"
            remembering.save(site, user, [{"text": text} for text in texts[number::count]])
            messages = [
                {"text": text, "at": (now - timedelta(hours=age)).isoformat(), "chat": f"chat{age // 10}"}
                for age, text in enumerate(dice.choices(SENTENCES, k=MESSAGES), 1)
            ]
            site.ask("POST", "/history", json={"user": user, "agent": AGENT, "messages": messages})
        site.wait_for_messages()


def grow_to(site: Site, count: int, apps: tuple[str, ...] = ("",)) -> list[User]:
    """Copy the originals' rows, in the tables of these apps, until there are this many users."""
    ((present,),) = site.stack.sql("SELECT count(*) FROM core_person WHERE external_id LIKE 'original%'")
    # The replica role skips triggers and foreign keys, and the noise is one vector for each new user.
    prologue = f"""
        SET session_replication_role = replica;
        CREATE TEMPORARY TABLE copy AS
        SELECT n, person.id AS person,
               ARRAY(SELECT random_normal(0, 0.02) FROM generate_series(n + 1, n + 384))::vector AS noise
        FROM generate_series({present}, {count - 1}) AS n
        JOIN core_person AS person ON external_id = 'original' || n % {min(present, ORIGINALS)};
        ANALYZE copy;
    """
    tables = [table for table in _TABLES if table.startswith(apps)]
    site.stack.sql(prologue + "".join(_copying(site, table, _TABLES[table]) for table in tables))
    settle(site)
    users = """SELECT person.external_id, session.id::text, material.id::text FROM core_person AS person
               JOIN core_session AS session ON session.owner_id = person.id
               LEFT JOIN materials_material AS material ON session_id = session.id
               WHERE person.external_id LIKE 'original%' ORDER BY 1"""
    return [User(*row) for row in site.stack.sql(users)]


def settle(site: Site) -> None:
    """Do now what PostgreSQL would otherwise do in the middle of a measurement."""
    for chore in ("VACUUM ANALYZE", "CHECKPOINT"):
        site.stack.sql(chore)


def _copying(site: Site, table: str, joins: str) -> str:
    def value(column: str, kind: str) -> str:
        if kind == "uuid" and column not in ("tenant_id", "agent_id"):
            return f"md5(n || row.{column}::text)::uuid"
        if column == "username" or (table, column) == ("core_person", "external_id"):
            return f"row.{column} || '-' || n"
        if (table, column) == ("history_excerpt", "entry"):  # it begins with ids; see `history.catalogue`
            own, of_message = (f"uuid_send({value(name, 'uuid')})" for name in ("id", "message_id"))
            return f"{own} || substr({of_message}, 9) || substr(row.entry, 25)"
        is_searched = column == "embedding" and table != "intentions_intention"
        return "l2_normalize(row.embedding + noise)" if is_searched else f'row."{column}"'

    columns = site.stack.sql(
        "SELECT column_name, udt_name FROM information_schema.columns"
        " WHERE table_schema = 'public' AND table_name = %s AND is_generated = 'NEVER'",
        [table],
    )
    values = ", ".join(value(*column) for column in columns)
    names = ", ".join(f'"{name}"' for name, _ in columns)
    return f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} AS row {joins} ORDER BY n;"
