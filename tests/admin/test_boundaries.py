"""What the admin must not show or do, beyond the table of URLs."""

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import AuditEntry
from core.principal import Standing
from materials.models import Material
from preferences.models import Preference
from tests.access.table import ADMIN_MODELS
from tests.world import PRIVATE, World


@pytest.fixture
def world(host):
    return World(host)


def superuser_of(host):
    account = host.person("root", Standing.ADMIN).account
    account.is_superuser = True
    account.save()
    account.user_permissions.set(Permission.objects.all())
    return host.browser("root")


def test_every_permission_there_is_opens_no_private_text_and_no_way_to_grant_it(host, world):
    browser, material = superuser_of(host), f"/admin/materials/material/{world.material['id']}"

    assert PRIVATE not in browser.get(f"{material}/change/").text
    assert browser.get(f"/me/materials/{world.material['id']}/text").status_code == 404
    assert (
        browser.post(f"/me/materials/{world.material['id']}/share", {"colleague": "root"}).status_code == 404
    )
    for path in (f"{material}/grant/", f"{material}/permissions/", "/admin/materials/materialusergrant/add/"):
        assert browser.post(path).status_code == 404


def test_an_operator_reads_what_its_owner_shared_with_them_until_it_is_revoked(host, world):
    operator, owner = host.browser("olga", Standing.OPERATOR), host.browser("ann")
    mine, theirs = (
        f"/me/materials/{world.material['id']}",
        f"/admin/materials/material/{world.material['id']}",
    )

    owner.post(f"{mine}/share", {"operator": host.person("olga").pk})
    assert f"{PRIVATE} text" in operator.get(f"{theirs}/change/").text
    latest = owner.get("/me/activity/").context["rows"][0]
    assert latest["sentence"] == "<bdi>An administrator (olga)</bdi> viewed 1 file."
    owner.post(f"{mine}/revoke/{host.person('olga').pk}")
    assert PRIVATE not in operator.get(f"{theirs}/change/").text


def test_searches_and_filters_cannot_spell_out_private_text(host, world):
    browser = superuser_of(host)
    for model in ADMIN_MODELS:
        listed = browser.get(f"/admin/{model}/", {"q": PRIVATE}).context["cl"]
        assert listed.result_count == 0 or not listed.search_fields, model
    for query in ("intentions/intention/?content__startswith=Ask", "materials/material/?name__startswith=z"):
        assert browser.get(f"/admin/{query}").status_code == 400


@pytest.mark.parametrize("model", [Preference, AuditEntry])
def test_preferences_and_the_trail_are_read_only_for_a_superuser(host, world, sql, model):
    browser, row = superuser_of(host), world.row_of(model)
    base, table = f"/admin/{model._meta.app_label}/{model._meta.model_name}", model._meta.db_table
    before = sql(f"SELECT * FROM {table} ORDER BY id")

    assert browser.post(f"{base}/{row}/change/", {"value": '"x"', "action": "x"}).status_code == 403
    assert browser.post(f"{base}/{row}/delete/", {"post": "yes"}).status_code == 404
    browser.post(f"{base}/", {"action": "delete_selected", "_selected_action": row, "post": "yes"})

    assert sql(f"SELECT * FROM {table} ORDER BY id") == before


def test_a_bulk_action_leaves_another_tenants_rows_alone(host, other_host, world):
    chosen = {"_selected_action": world.material["id"], "newest": world.offered["id"]}
    other_host.browser("mallory", Standing.ADMIN).post(
        "/admin/materials/material/", chosen | {"action": "delete_selected"}
    )
    with host.inside():
        assert Material.objects.filter(pk__in=[world.material["id"], world.offered["id"]]).count() == 2


def test_a_delegate_manages_only_the_agent_that_was_granted(host, world, sql):
    host.declare("acme/other")
    ids, browser = dict(sql("SELECT name, id FROM core_agent")), host.browser("delegate for ann")

    assert browser.post(f"/admin/core/agent/{ids['helper']}/edit/", {"title": "Ours"}).status_code == 302
    assert browser.post(f"/admin/core/agent/{ids['other']}/edit/", {"title": "Ours"}).status_code == 404
    browser.post(
        "/admin/preferences/preferencekey/add/", {"agent": ids["other"], "key": "k", "type": "string"}
    )
    for path in (f"core/agent/{ids['helper']}/grant/", "core/person/", "materials/material/"):
        assert browser.get(f"/admin/{path}").status_code == 403
    assert host.get("/agents/acme/other")["preferences"] == {}


@pytest.mark.heavy
def test_no_list_asks_more_of_the_database_as_it_grows(host, world):
    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(f"/admin/{path}").status_code == 200
        return len(queries)

    lists = [f"{model}/" for model, (viewer, _) in ADMIN_MODELS.items() if viewer != "superuser"]
    browser, paths = host.browser("ada", Standing.ADMIN), ["", *lists]
    few = {path: count(path) for path in paths}
    for owner in ("bea", "cleo"):
        World(host, owner)
    assert {path: count(path) for path in paths} == few
