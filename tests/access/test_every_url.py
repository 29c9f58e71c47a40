import json
import re
from unittest import mock

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections, transaction
from django.test import Client
from django.urls import get_resolver

from core.admin.site import site
from core.auth import credentials
from core.models import HostKey, InstallationKey, StoredEntry
from core.principal import Standing
from tests.access.table import ADMIN_MODELS, CAST, ROUTES, SIGN_IN
from tests.hosted_client import HostedClient
from tests.world import PRIVATE, World

MAY_READ_PRIVATE_TEXT = {"owner", "grantee", "agent_token", "host_key", "oauth_token"}


def served(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from served(pattern.url_patterns, route)
        else:
            yield re.sub(r"<\w+:|\^\(\?P<", "<", re.sub(r"(?<=>)[\w|]+\)/\$", "/", route)), pattern.callback


def test_every_url_and_every_api_method_has_a_row():
    assert {route for route, _ in served()} == {row.split(" ")[1] for row in ROUTES}
    operations = {
        f"{method.upper()} {route}"
        for route, view in served()
        for method in ("get", "post", "put", "patch", "delete")
        if hasattr(getattr(view, "cls", None), method)
    }
    assert operations - set(ROUTES) == set()


def test_every_model_of_ours_has_an_admin():
    ours = {name.partition("/")[0] for name in ADMIN_MODELS}
    missing = [
        one for one in apps.get_models() if one._meta.app_label in ours and not site.is_registered(one)
    ]
    assert missing == [StoredEntry]  # which the audit trail shows


def address(world, route):
    values = {
        "namespace": "acme",
        "name": "preference.get" if "tools/" in route else "expert" if "prompts/" in route else "helper",
        "key": "nickname" if route.endswith("/forget") else "emoji",
        "role": "review",
        "app_label": "core",
        "provider_id": "acme",
        "token": world.link.rpartition("/")[2],
        "tenant_id": world.host.tenant.pk,
        "session_id": world.session.id,
        "round_id": world.round["id"],
        "material_id": world.material["id"],
        "confirmation_id": world.proposal["id"],
        "proposal_id": world.confirmed["id"],
        "intention_id": world.intention["id"],
        "memory_id": world.memory,
        "message_id": world.message,
        "export_id": world.export["id"],
        "erasure_id": world.erasure["id"],
        "grantee_id": world.grantee.pk,
        "webhook_id": world.webhook.pk,
        "key_id": world.key.pk,
    }
    if route.startswith(("api/v1/collections", "api/v1/groups")):
        name = "staff" if "groups" in route else "handbook"
        values |= {"name": name, "external_id": "hours.txt", "user": "ann"}
    if route == "connect":
        return world.chat.consent_url()
    values |= {"tenant": "acme", "client_id": world.chat.id}
    if route.startswith("api/v1/tenants"):
        values |= {"name": "acme", "key_id": world.row_of(HostKey)}
    if "installationkey" in route:
        values["object_id"] = world.installation_key.pk
    elif route.startswith("admin/core/group/"):
        values["object_id"] = world.group.pk  # the host's own cannot be renamed
    elif "<object_id>" in route:
        values["object_id"] = world.row_of(apps.get_model(*route.split("/")[1:3]))
    query = "?user=ann" if route.startswith(("api/v1/intentions/", "api/v1/history")) else ""
    return "/" + re.sub(r"<(\w+)>", lambda slot: str(values[slot[1]]), route) + query


def visit(credential, method, url, data):
    """One request, undone afterwards, so that every visitor finds the same world."""
    client = Client(headers={"Accept": "application/json, text/event-stream"})
    if isinstance(credential, Client):
        client.cookies[settings.SESSION_COOKIE_NAME] = credential.session.session_key
    elif credential:
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {credential}"
    options = {}
    if data == "a file":
        data = {"file": SimpleUploadedFile("a.txt", b"Some text.")}
    elif method != "GET" and url.startswith(("/api/", "/mcp")):
        data, options = json.dumps(data), {"content_type": "application/json"}
    # Storing or sending a file returns the connection to the pool, which would end this transaction.
    with transaction.atomic(), mock.patch.object(connections["default"], "close"):
        response = getattr(client, method.lower())(url, data, **options)
        content = response.getvalue()
        transaction.set_rollback(True)
    signs_in = response.get("Location", "").startswith("/login")
    return SIGN_IN if signs_in else response.status_code, content


@pytest.mark.heavy
@pytest.mark.parametrize("in_admin", [False, True], ids=["api and pages", "admin"])
def test_the_whole_cast_gets_what_the_table_says_and_strangers_no_private_text(host, other_host, in_admin):
    world = World(host)
    host.declare(hosted_mcp=True)
    world.chat = HostedClient().connect(host.browser("ann"))
    installation_key = credentials.issue_installation_key()
    world.installation_key = InstallationKey.objects.get()
    other_host.put("/agents/acme/helper/policies/emoji", {"value": True})
    other_host.put("/prompts/expert", {"text": "Be exact."})
    cast = {
        "owner": host.browser("ann"),
        "grantee": host.browser("grace"),
        "colleague": host.browser("bob"),
        "operator": host.browser("olga", Standing.OPERATOR),
        "tenant_admin": host.browser("ada", Standing.ADMIN),
        "other_tenant": other_host.browser("mallory", Standing.ADMIN),
        "agent_token": world.session.credential,
        "host_key": host.credential,
        "other_host_key": other_host.credential,
        "installation_key": installation_key,
        "oauth_token": world.chat.tokens["access_token"],
        "anonymous": None,
    }
    assert tuple(cast) == CAST

    wrong, readers = [], set()
    for row, (expected, *data) in ROUTES.items():
        method, route = row.split(" ")
        if route.startswith("admin/") != in_admin:
            continue
        url = address(world, route)
        for visitor, credential in cast.items():
            outcome, content = visit(credential, method, url, data[0] if data else {})
            if outcome != expected[visitor]:
                wrong.append(f"{row} gave {visitor} {outcome}, not {expected[visitor]}")
            if PRIVATE.encode() in content:
                readers.add(visitor)
            if visitor == "other_tenant" and method == "GET" and re.search(rb"\b(ann|grace|olga)\b", content):
                wrong += [] if route.startswith("sign-in") else [f"{row} names a person of another tenant"]

    assert wrong == []
    assert readers == (set() if in_admin else MAY_READ_PRIVATE_TEXT)
