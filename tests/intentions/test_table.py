from uuid import uuid4

import pytest

from core.models import Agent
from core.principal import Actor, Principal
from intentions import queries

OWN = ["the ferns", "a passport", "their marathon", "the tax return", "piano lessons"]


def test_the_table_is_partitioned_by_agent_and_its_status_is_an_enum(sql):
    table = "'intentions_intention'::regclass"

    assert sql(f"SELECT pg_get_partkeydef({table})") == [("HASH (agent_id)",)]
    assert sql(
        f"SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = {table} AND contype = 'p'"
    ) == [("PRIMARY KEY (agent_id, intention_id)",)]
    types = dict(
        sql(f"SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = {table}")
    )
    assert [types[name] for name in ("status", "embedding", "salience")] == [
        "intention_status",
        "vector(1024)",
        "numeric(5,4)",
    ]


@pytest.fixture
def crowd(host, talk, sql):
    """Ann has five open wants and many old ones. Others have 20,000 that are nearer to what she logs next."""
    for topic in OWN:
        talk("ann").call("intention.log", content=f"Ask about {topic}")
    talk("bob").call("intention.log", content="Ask them about the ferns")
    copy = """
        INSERT INTO intentions_intention SELECT copy.*
        FROM (SELECT row AS want FROM intentions_intention AS row WHERE owner_id = %s LIMIT 1) AS one,
             generate_series(1, %s) AS n,
             jsonb_populate_record(
                 want, %s::jsonb || jsonb_build_object('intention_id', md5(n || (want).content))
             ) AS copy
    """
    sql(copy, [host.person("bob").pk, 20_000, "{}"])
    sql(
        copy,
        [host.person("ann").pk, 500, '{"status": "dropped", "resolved_at": "2001-01-01", "embedding": null}'],
    )
    sql("ANALYZE intentions_intention")
    yield
    sql("TRUNCATE intentions_intention")


@pytest.mark.heavy
def test_a_users_few_rows_are_all_found_in_a_crowd_and_through_the_partial_index(host, talk, sql, crowd):
    assert [talk().call("intention.log", content=f"Ask them about {topic}")["outcome"] for topic in OWN] == [
        "refreshed"
    ] * 5

    person = host.person("ann")
    with host.inside():
        agent = Principal(
            Actor.AGENT,
            host.tenant.pk,
            person_id=person.pk,
            agent_id=Agent.objects.get().pk,
            session_id=uuid4(),
        )
        plan = queries.unresolved(queries.intentions_of(agent, person.pk)).explain()
    parts = sql("SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = 'open_wants'::regclass")
    (filled,) = sql("SELECT DISTINCT tableoid::regclass::text FROM intentions_intention")[0]
    assert [name for (name,) in parts if name.startswith(filled) and name in plan], plan
