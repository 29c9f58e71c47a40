import base64
import io

import pytest
from django.db import connection
from django.test import Client
from PIL import Image

from core.auth import credentials
from core.models import Account, InstallationKey
from tests.cast import AGENT, KEYS, Api, at_once, stored_files
from tests.world import World

SIGN_UP = {
    "title": "Initech",
    "login_url": "https://app.example/login",
    "return_url": "https://app.example/",
    "app_origins": ["https://app.example"],
    "accent": "#123456",
    "history_retention_days": 7,
    "agents": {AGENT: {"preferences": KEYS}},
}


@pytest.fixture
def installation(db):
    return Api(credentials.issue_installation_key())


def test_one_call_leaves_a_tenant_ready_for_its_first_confirmation(installation):
    Image.new("RGB", (4, 4)).save(logo := io.BytesIO(), "PNG")
    body = SIGN_UP | {"logo": base64.b64encode(logo.getvalue()).decode()}
    made = installation.put("/tenants/initech", body, expect=201)
    host = Api(installation.post("/tenants/initech/keys")["key"])
    proposal = host.post("/proposals", {"user": "ann", "agent": AGENT, "key": "language", "value": "de"})
    path, browser = f"/confirm/{proposal['id']}", Client()

    assert browser.get(path)["Location"].startswith("https://app.example/login?next=")
    browser.post(host.post("/sign-in-links", {"user": "ann", "next": path})["url"])
    browser.post(path, {"decision": "confirm"})

    assert host.get(f"/confirmations/{proposal['id']}")["status"] == "confirmed"
    assert (made["has_logo"], made["history_retention_days"]) == (True, 7)
    assert installation.put("/tenants/initech", body, expect=200) == made
    assert installation.put("/tenants/initech", {"return_url": ""}) == made | {"return_url": ""}
    assert host.get("/audit")["results"][-1]["actor"] == "installation"


def test_a_logo_may_be_wrapped_in_lines_and_one_that_is_not_base64_removes_nothing(installation):
    Image.new("RGB", (4, 4)).save(logo := io.BytesIO(), "PNG")
    installation.put("/tenants/initech", {"logo": base64.encodebytes(logo.getvalue()).decode()})

    assert installation.put("/tenants/initech", {"logo": "..."}, expect=422)["field"] == "logo"

    assert installation.get("/tenants/initech")["has_logo"] is True
    assert installation.put("/tenants/initech", {"logo": ""})["has_logo"] is False


def test_a_refused_put_leaves_nothing_and_two_at_once_make_one_tenant(installation):
    for field, value in {
        "login_url": "javascript:x",
        "accent": "red",
        "logo": "a",
        "app_origins": ["*"],
    }.items():
        assert installation.put("/tenants/initech", {field: value}, expect=422)["field"] == field
    agents = {"acme/fine": {}, AGENT: {"preferences": {"a": {}}}}
    refusal = installation.put("/tenants/initech", {"agents": agents}, expect=422)
    assert refusal["field"].startswith(f"agents.{AGENT}.preferences.a")
    assert installation.put("/tenants/no.dots", {}, expect=422)["field"] == "name"
    assert installation.get("/tenants")["results"] == []

    answers = at_once(*[lambda: installation.send("put", "/tenants/initech", SIGN_UP)] * 3)
    assert sorted(answer.status_code for answer in answers) == [200, 200, 201]


def test_a_repeated_request_gives_one_key_which_only_its_own_tenants_route_revokes(
    installation, host, other_host
):
    first, second = (installation.post("/tenants/acme/keys", {"label": "app"}, key="once") for _ in range(2))
    assert first["id"] == second["id"]
    assert [one["label"] for one in installation.get("/tenants/acme/keys")["results"]] == ["app", "bootstrap"]

    installation.delete(f"/tenants/globex/keys/{first['id']}", expect=404)
    Api(second["key"]).get("/agents")
    installation.delete(f"/tenants/acme/keys/{first['id']}", expect=204)
    Api(second["key"]).get("/agents", expect=401)
    installation.post("/tenants/acme/keys", {"label": "app"}, key="once", expect=404)


def test_deleting_takes_the_name_gives_a_receipt_and_leaves_nothing(
    installation, host, other_host, database_text
):
    World(host)
    other_host.session("ann").save("nickname", "Annie")
    for query in ("", "?confirm=globex"):
        assert installation.delete(f"/tenants/acme{query}", expect=422)["field"] == "confirm"

    counts = installation.delete("/tenants/acme?confirm=acme")["counts"]

    assert (counts["agents"], counts["memories"], counts["materials"]) == (2, 1, 4)
    assert counts["people"] >= 3
    assert str(host.tenant.pk) not in database_text()
    assert stored_files() == []
    host.get("/agents", expect=401)
    assert other_host.session("ann").preferences()["nickname"]["value"] == "Annie"


def test_deleting_outlasts_a_worker_that_queues_a_delivery_meanwhile(installation, host, sql):
    host.post("/webhooks", {"url": "https://receiver.invalid/"})
    # The replica role skips the foreign keys' checks, which would wait for the deletion.
    still_to_write = [
        """SET LOCAL session_replication_role = replica;
        INSERT INTO webhooks_delivery
            (id, tenant_id, created_at, webhook_id, event_id, status, attempts, next_attempt_at, error)
        SELECT uuidv7(), tenant_id, now(), id, uuidv7(), 'pending', 0, now(), '' FROM webhooks_webhook"""
    ]

    def write_first(execute, statement, *rest):
        if statement.startswith('DELETE FROM "webhooks_webhook"') and still_to_write:
            sql(still_to_write.pop())
        return execute(statement, *rest)

    with connection.execute_wrapper(write_first):
        installation.delete("/tenants/acme?confirm=acme")

    assert still_to_write == []
    assert sql("SELECT id FROM core_tenant UNION SELECT id FROM webhooks_delivery") == []


def test_a_superuser_revokes_an_installation_key(installation):
    Account.objects.create_superuser("root", password="a long enough password")
    browser = Client()
    browser.post("/login", {"username": "root", "password": "a long enough password"})
    page = f"/admin/core/installationkey/{InstallationKey.objects.get().pk}"

    assert installation.credential[-4:] in browser.get("/admin/core/installationkey/").text
    assert "Revoke" in browser.get(f"{page}/change/").text
    browser.post(f"{page}/revoke/")
    installation.get("/tenants", expect=401)
