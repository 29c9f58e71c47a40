from functools import partial
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import ProgrammingError, connection

from core.models import OwnedRow, Session, TenantRow, row_security
from gateway.tools import TOOLS
from tests.cast import AGENT, at_once

LOOKALIKES = ["ann_b", "ann-b", "Ann_b", "ann_b2", "ann%", "auth0|7/x", "ann_b ", "\u00e9", "e\u0301"]
OUR_APPS = (
    "core",
    "gateway",
    "preferences",
    "roles",
    "materials",
    "history",
    "intentions",
    "search",
    "webhooks",
)


def our_models():
    return [model for model in apps.get_models() if model._meta.app_label in OUR_APPS]


def test_users_with_lookalike_ids_each_see_only_their_own(host):
    for user in LOOKALIKES:
        session = host.session(user)
        session.save("nickname", f"I am {user}")
        session.upload("text", name=f"{LOOKALIKES.index(user)}.txt", parse=False)

    for number, user in enumerate(LOOKALIKES):
        query = urlencode({"user": user})
        assert (
            host.get(f"/preferences?{query}&agent={AGENT}")["preferences"]["nickname"]["value"]
            == f"I am {user}"
        )
        assert [one["name"] for one in host.get(f"/materials?{query}")["results"]] == [f"{number}.txt"]
        assert [one["user"] for one in host.get(f"/sessions?{query}")["results"]] == [user]


def test_two_tenants_with_the_same_user_and_agent_share_nothing(ann, other_host):
    ann.save("nickname", "Annie")
    ann.round()
    ann.call("intention.log", content="Ask about the move")
    namesake = other_host.session("ann")

    assert namesake.preferences()["nickname"]["source"] == "unset"
    assert namesake.call("intention.list")["results"] == []
    assert other_host.get("/confirmations")["results"] == []
    assert [one["id"] for one in other_host.get("/sessions")["results"]] == [namesake.id]


def test_interleaved_requests_of_two_tenants_write_each_row_to_its_own_tenant(host, other_host, sql):
    def open_sessions(opener):
        for number in range(10):
            opener.session(f"{opener.tenant.name}-{number}").round()
            connection.close()  # so that the next request may get the other tenant's connection

    at_once(*[partial(open_sessions, opener) for opener in (host, other_host) * 3])

    rows = sql(
        "SELECT tenant.name, split_part(person.external_id, '-', 1) FROM core_round AS round"
        " JOIN core_tenant AS tenant ON tenant.id = round.tenant_id"
        " JOIN core_person AS person ON person.id = round.owner_id"
    )
    assert sorted(rows) == [("acme", "acme")] * 30 + [("globex", "globex")] * 30


@pytest.mark.parametrize("field", ["user", "owner", "tenant"])
def test_an_agent_cannot_name_a_user_owner_or_tenant_in_any_tool(ann, field):
    ann.round()
    ann.host.declare(memories=True, history="on")
    for tool in TOOLS:
        refusal = ann.call(tool.name, expect=422, **{field: "bob"})
        assert field in [error["field"] for error in refusal["errors"]], tool.name


def test_every_row_has_a_tenant_and_every_personal_row_an_owner():
    assert {model.__name__ for model in our_models() if not issubclass(model, TenantRow)} == {
        "Tenant",
        "Account",
        "InstallationKey",
    }
    for model in our_models():
        assert not issubclass(model, TenantRow) or not model._meta.get_field("tenant").null
        assert not issubclass(model, OwnedRow) or not model._meta.get_field("owner").null


def test_a_query_that_forgets_the_tenant_sees_only_the_transactions_tenant(ann, other_host):
    other = other_host.session("zed")

    assert not Session.objects.exists()
    with other_host.inside():
        assert [str(session.pk) for session in Session.objects.all()] == [other.id]
    assert not Session.objects.exists()


def test_a_row_cannot_be_moved_to_another_tenant(host, ann, other_host):
    with pytest.raises(ProgrammingError, match="row-level security"), host.inside():
        Session.objects.update(tenant=other_host.tenant)


def test_only_what_is_read_before_the_tenant_is_known_lies_outside_row_security(sql):
    open_tables = {
        name for (name,) in sql("SELECT relname FROM pg_class WHERE NOT relrowsecurity AND relkind <> 'v'")
    }

    assert {model.__name__ for model in our_models() if model._meta.db_table in open_tables} == {
        *("Tenant", "Account", "Person"),
        *("HostKey", "PersonalKey", "SessionToken", "SignInLink", "InstallationKey"),
        "QueuePlace",
    }


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT * FROM intentions_intention_0",
        "UPDATE core_auditentry SET action = ''",
        "UPDATE core_round SET actor = ''",
        "UPDATE core_round SET owner_id = NULL",
        "TRUNCATE preferences_preference",
        "ALTER TABLE preferences_preference DISABLE TRIGGER needs_a_confirmed_proposal",
    ],
)
def test_the_serving_role_cannot_go_around_the_walls(db, statement):
    with (
        pytest.raises(ProgrammingError, match=r"permission denied|must be owner"),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement)


def test_a_role_that_bypasses_row_security_is_refused(sql):
    row_security.refuse_bypassing_role()
    sql("ALTER ROLE sayso BYPASSRLS")
    try:
        with pytest.raises(ImproperlyConfigured, match="does not bind"):
            row_security.refuse_bypassing_role()
    finally:
        sql("ALTER ROLE sayso NOBYPASSRLS")
