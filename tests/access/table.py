"""Every URL, and what each of the cast gets from it."""

BROWSERS = ("owner", "grantee", "colleague", "operator", "tenant_admin", "other_tenant")
BEARERS = ("agent_token", "host_key", "other_host_key", "installation_key", "oauth_token")
CAST = (*BROWSERS, *BEARERS, "anonymous")
SIGN_IN = "sent to sign in"


def everyone(status):
    return dict.fromkeys(CAST, status)


def for_hosts(status, *, other=404):
    return everyone(401) | {
        "agent_token": 403,
        "installation_key": 403,
        "host_key": status,
        "other_host_key": other,
    }


def for_any_host(status):
    return for_hosts(status, other=status)


def for_agents(status):
    return everyone(401) | {
        "agent_token": status,
        "host_key": 403,
        "other_host_key": 403,
        "installation_key": 403,
    }


def for_the_installation(status):
    return for_any_host(403) | {"installation_key": status}


def for_people(status):
    return everyone(SIGN_IN) | dict.fromkeys(BROWSERS, status)


def for_owner(status, *, grantee=404):
    return for_people(404) | {"owner": status, "grantee": grantee}


def for_staff(*, operator, tenant_admin, other_tenant):
    """The other tenant's visitor is its admin."""
    return for_people(403) | {
        "operator": operator,
        "tenant_admin": tenant_admin,
        "other_tenant": other_tenant,
    }


AGENT = {"agent": "acme/helper"}
DIARY = {"agent": "acme/diary"}
USER = {"user": "ann"}

# Method and route, as Django spells it, then the outcomes and any body or query.
ROUTES = {
    "GET api/v1/schema": [everyone(200)],
    "GET api/v1/docs": [everyone(200)],
    "GET healthz": [everyone(200)],
    "GET readyz": [everyone(200)],
    "GET metrics": [everyone(404)],
    "POST mcp": [for_agents(200), {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}],
    "POST mcp/<tenant>/<namespace>/<name>": [
        everyone(401) | {"oauth_token": 200},
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "context_get"}},
    ],
    "GET .well-known/oauth-authorization-server": [everyone(200)],
    "GET .well-known/oauth-protected-resource/mcp/<tenant>/<namespace>/<name>": [everyone(200)],
    "POST oauth/register": [everyone(400)],
    "GET oauth/register/<client_id>": [everyone(401)],
    "POST oauth/token": [everyone(400), {"grant_type": "client_credentials"}],
    "POST oauth/revoke": [everyone(400)],
    "GET connect": [for_people(200) | {"other_tenant": 403}],
    "POST connect": [
        everyone(403) | dict.fromkeys(BROWSERS, 302) | {"other_tenant": 403},
        {"decision": "confirm", "role": "dev"},
    ],
    "POST me/account/connections/<key_id>/revoke": [for_owner(302)],
    "GET api/v1/tenants": [for_the_installation(200)],
    "GET api/v1/tenants/<name>": [for_the_installation(200)],
    "PUT api/v1/tenants/<name>": [for_the_installation(200), {"title": "Acme"}],
    "DELETE api/v1/tenants/<name>": [for_the_installation(422)],  # it is not confirmed
    "GET api/v1/tenants/<name>/keys": [for_the_installation(200)],
    "POST api/v1/tenants/<name>/keys": [for_the_installation(201)],
    "DELETE api/v1/tenants/<name>/keys/<key_id>": [for_the_installation(204)],
    "GET api/v1/tools": [for_agents(200)],
    "POST api/v1/tools/<name>": [for_agents(200)],
    "GET api/v1/agents": [for_any_host(200)],
    "GET api/v1/agents/<namespace>/<name>": [for_any_host(200)],
    "PUT api/v1/agents/<namespace>/<name>": [for_any_host(200)],
    "PUT api/v1/agents/<namespace>/<name>/policies/<key>": [for_any_host(200), {"value": False}],
    "DELETE api/v1/agents/<namespace>/<name>/policies/<key>": [for_any_host(204)],
    "PUT api/v1/prompts/<name>": [for_any_host(200), {"text": "Be brief."}],
    "DELETE api/v1/prompts/<name>": [for_any_host(204)],
    "GET api/v1/sessions": [for_any_host(200), USER],
    "POST api/v1/sessions": [for_any_host(201), USER | AGENT],
    "GET api/v1/sessions/<session_id>": [for_hosts(200)],
    "PATCH api/v1/sessions/<session_id>": [for_hosts(200), {"project_path": "/srv"}],
    "DELETE api/v1/sessions/<session_id>": [for_hosts(204)],
    "POST api/v1/sessions/<session_id>/tokens": [for_hosts(201)],
    "GET api/v1/sessions/<session_id>/roles": [for_hosts(200)],
    "GET api/v1/sessions/<session_id>/roles/<role>": [for_hosts(200)],
    "PUT api/v1/sessions/<session_id>/roles/<role>": [for_hosts(200)],
    "DELETE api/v1/sessions/<session_id>/roles/<role>": [for_hosts(200)],
    "POST api/v1/sessions/<session_id>/materials": [for_hosts(202), "a file"],
    "POST api/v1/sessions/<session_id>/rounds": [for_hosts(201)],
    "GET api/v1/rounds/<round_id>": [for_hosts(200)],
    "DELETE api/v1/rounds/<round_id>": [for_hosts(204)],
    "GET api/v1/parsers": [for_any_host(200)],
    "GET api/v1/materials": [for_any_host(200), USER],
    "GET api/v1/materials/<material_id>": [for_hosts(200)],
    "DELETE api/v1/materials/<material_id>": [for_hosts(200)],
    "GET api/v1/materials/<material_id>/text": [for_hosts(200)],
    "GET api/v1/materials/<material_id>/original": [for_hosts(200)],
    "POST api/v1/materials/<material_id>/reparse": [for_hosts(202)],
    "POST api/v1/materials/<material_id>/candidates": [for_hosts(201), {"target": "shared"}],
    "GET api/v1/collections": [for_any_host(200)],
    "GET api/v1/collections/<name>": [for_hosts(200)],
    "PUT api/v1/collections/<name>": [for_any_host(200)],
    "DELETE api/v1/collections/<name>": [for_hosts(200)],
    "GET api/v1/collections/<name>/documents": [for_hosts(200)],
    "GET api/v1/collections/<name>/documents/<external_id>": [for_hosts(200)],
    "PUT api/v1/collections/<name>/documents/<external_id>": [for_hosts(202), "We open at ten."],
    "DELETE api/v1/collections/<name>/documents/<external_id>": [for_hosts(200)],
    "GET api/v1/groups": [for_any_host(200)],
    "GET api/v1/groups/<name>": [for_hosts(200)],
    "PUT api/v1/groups/<name>": [for_any_host(200), {"members": ["bob"]}],
    "DELETE api/v1/groups/<name>": [for_hosts(204)],
    "PUT api/v1/groups/<name>/members/<user>": [for_hosts(204)],
    "DELETE api/v1/groups/<name>/members/<user>": [for_hosts(204)],
    "GET api/v1/preferences": [for_any_host(200), USER | AGENT],
    "POST api/v1/proposals": [for_any_host(201), USER | AGENT | {"key": "language", "value": "de"}],
    "POST api/v1/memory-proposals": [
        for_hosts(201, other=409),
        USER | AGENT | {"memories": [{"text": "Sails."}]},
    ],
    "GET api/v1/memories": [for_any_host(200), USER],
    "DELETE api/v1/memories/<memory_id>": [for_hosts(200)],
    "POST api/v1/history": [
        for_hosts(201),
        USER | DIARY | {"messages": [{"text": "I sail.", "at": "2026-01-01T09:00:00Z"}]},
    ],
    "GET api/v1/history": [for_any_host(200), USER],
    "DELETE api/v1/history": [for_any_host(200)],
    "DELETE api/v1/history/<message_id>": [for_hosts(200)],
    "GET api/v1/confirmations": [for_any_host(200), USER],
    "GET api/v1/confirmations/<confirmation_id>": [for_hosts(200)],
    "GET api/v1/intentions": [for_any_host(200), USER],
    "PATCH api/v1/intentions/<intention_id>": [for_hosts(200), {"status": "dropped"}],
    "POST api/v1/sign-in-links": [for_any_host(201), USER],
    "GET api/v1/users": [for_any_host(200)],
    "POST api/v1/exports": [for_hosts(202), USER],
    "GET api/v1/exports/<export_id>": [for_hosts(200)],
    "GET api/v1/exports/<export_id>/download": [for_hosts(200)],
    "POST api/v1/erasures": [for_any_host(202), USER],
    "GET api/v1/erasures/<erasure_id>": [for_hosts(200)],
    "GET api/v1/audit": [for_any_host(200), USER],
    "GET api/v1/events": [for_any_host(200)],
    "GET api/v1/due-intentions": [for_any_host(200)],
    "GET api/v1/webhooks": [for_any_host(200)],
    "POST api/v1/webhooks": [for_any_host(201), {"url": "https://receiver.invalid/"}],
    "DELETE api/v1/webhooks/<webhook_id>": [for_hosts(204)],
    "POST api/v1/webhooks/<webhook_id>/resume": [for_hosts(200)],
    "GET api/v1/webhooks/<webhook_id>/deliveries": [for_hosts(200)],
    "GET ": [everyone(200) | dict.fromkeys(BROWSERS, 302)],
    "GET sign-in/<token>": [everyone(200)],
    "POST sign-in/<token>": [everyone(302)],
    "GET look/<tenant_id>.css": [everyone(200)],
    "GET look/<tenant_id>.png": [everyone(404)],  # it has no logo
    "GET login": [everyone(200)],
    "POST logout": [everyone(SIGN_IN)],
    "GET oidc/<provider_id>/login": [everyone(404)],
    "GET oidc/<provider_id>/callback": [everyone(404)],
    "GET erasure": [everyone(404)],
    "GET confirm/<confirmation_id>": [for_owner(200)],
    "POST confirm/<confirmation_id>": [for_owner(302), {"decision": "confirm"}],
    "GET confirm/enter": [everyone(302)],
    "GET confirm/": [for_people(200)],
    "POST confirm/": [for_people(302), {"decision": "confirm"}],
    "GET me/memories/": [for_people(200), {"q": "Likes"}],
    "GET me/memories/add": [for_people(200)],
    "GET me/memories/<memory_id>": [for_owner(200)],
    "POST me/memories/<memory_id>": [for_owner(302), {"text": "Sails.", "audience": "tenant"}],
    "POST me/memories/<memory_id>/pin": [for_owner(302)],
    "POST me/memories/<memory_id>/keep": [for_owner(302)],
    "POST me/memories/forget": [for_people(302)],
    "GET me/memories/forget-all": [for_people(200)],
    "POST me/memories/forget-all": [for_people(302), {"shown_at": "2026-01-01T00:00:00Z"}],
    "GET me/memories/conversation/<session_id>": [for_people(200)],
    "POST me/memories/conversation/<session_id>": [for_people(302)],
    "GET me/history/": [for_people(200), {"q": "said"}],
    "POST me/history/on": [for_people(302) | {"other_tenant": 404}, DIARY],
    "GET me/history/off": [for_people(200)],
    "POST me/history/off": [for_people(302)],
    "GET me/history/delete": [for_people(200)],
    "POST me/history/delete": [for_people(302)],
    "GET me/history/<message_id>/chat": [for_owner(200)],
    "GET me/history/<message_id>/chat/delete": [for_owner(200)],
    "POST me/history/<message_id>/chat/delete": [for_owner(302)],
    "POST me/history/<message_id>/delete": [for_people(302)],
    "POST me/history/<message_id>/keep": [for_owner(302)],
    "GET me/": [for_people(200)],
    "GET me/preferences/": [for_people(200)],
    "GET me/preferences/<namespace>/<name>/<key>": [for_people(200)],
    "POST me/preferences/<namespace>/<name>/<key>": [for_people(302), {"value": "false"}],
    "POST me/preferences/<namespace>/<name>/<key>/forget": [for_owner(302)],
    "POST me/preferences/undo/<proposal_id>": [for_owner(302)],
    "GET me/materials/": [for_people(200)],
    "GET me/materials/upload": [for_people(200)],
    "POST me/materials/upload": [for_people(302), "a file"],
    "GET me/materials/<material_id>": [for_owner(200, grantee=200)],
    "GET me/materials/<material_id>/text": [for_owner(200, grantee=200)],
    "GET me/materials/<material_id>/original": [for_owner(200, grantee=200)],
    "POST me/materials/<material_id>/keep": [for_owner(302), {"target": "shared"}],
    "GET me/materials/<material_id>/share": [for_owner(200)],
    "POST me/materials/<material_id>/share": [for_owner(302), {"colleague": "bob"}],
    "POST me/materials/<material_id>/revoke/<grantee_id>": [for_owner(302)],
    "POST me/materials/<material_id>/accept": [for_owner(404, grantee=302)],
    "POST me/materials/<material_id>/remove": [for_owner(404, grantee=302)],
    "POST me/materials/<material_id>/withdraw": [for_owner(302)],
    "GET me/materials/<material_id>/delete": [for_owner(200)],
    "POST me/materials/<material_id>/delete": [for_owner(302)],
    "GET me/intentions/": [for_people(200)],
    "POST me/intentions/delete": [for_people(302)],
    "POST me/intentions/pause": [for_people(302)],
    "POST me/intentions/<intention_id>/drop": [for_owner(302)],
    "GET me/activity/": [for_people(200), {"show": "all"}],
    "GET me/account/": [for_people(200)],
    "POST me/account/tenant": [for_people(404)],
    "GET me/account/password": [for_people(200)],
    "GET me/account/keys": [for_people(200)],
    "POST me/account/keys/<key_id>/revoke": [for_owner(302)],
    "GET me/account/export": [for_people(200)],
    "POST me/account/export": [for_people(302)],
    "GET me/account/export/<export_id>": [for_owner(200)],
    "GET me/account/erase": [for_people(200)],
    "GET admin/": [for_staff(operator=200, tenant_admin=200, other_tenant=200)],
    "GET admin/search/": [for_staff(operator=200, tenant_admin=200, other_tenant=200)],
    "GET admin/jsi18n/": [for_staff(operator=200, tenant_admin=200, other_tenant=200)],
    "GET admin/<app_label>/": [for_staff(operator=200, tenant_admin=200, other_tenant=200)],
    "POST admin/switch/": [for_people(404)],
}

# For each model, who may see its list, its rows and their history; then who may use each operation.
ADMIN_MODELS = {
    "core/tenant": (
        "operator",
        {"operator": "edit", "admin": "sign-in look", "superuser": "add enter delete"},
    ),
    "core/agent": (
        "operator",
        {"operator": "add edit grant revoke brakes memories chat-history hosted-mcp delete"},
    ),
    "core/agentusergrant": ("operator", {}),
    "core/agentgroupgrant": ("operator", {}),
    "core/person": ("operator", {"admin": "add standing password erase"}),
    "core/account": ("admin", {}),
    "core/group": ("admin", {"admin": "add edit add-member remove-member delete"}),
    "core/hostkey": ("admin", {"admin": "add revoke"}),
    "core/installationkey": ("superuser", {"superuser": "revoke"}),
    "core/personalkey": ("admin", {"admin": "revoke"}),
    "core/sessiontoken": ("admin", {}),
    "core/signinlink": ("admin", {}),
    "core/session": ("operator", {"operator": "configure-role end"}),
    "core/round": ("operator", {}),
    "core/auditentry": ("operator", {}),
    "core/storedfile": ("operator", {}),
    "core/queueplace": ("operator", {}),
    "core/event": ("operator", {}),
    "core/exposedchat": ("operator", {}),
    "core/idempotencyrecord": ("operator", {}),
    "core/journalentry": ("operator", {}),
    "preferences/preferencekey": ("operator", {"operator": "add edit delete tenant-value propose"}),
    "preferences/policy": ("operator", {"operator": "edit delete"}),
    "search/embeddingjob": ("operator", {}),
    "history/message": ("operator", {}),
    "history/excerpt": ("operator", {}),
    "history/pack": ("operator", {}),
    "history/packingjob": ("operator", {}),
    "history/deletedkey": ("operator", {}),
    "history/choice": ("operator", {}),
    "history/historyrequest": ("operator", {}),
    "memories/memory": ("operator", {}),
    "memories/memoryproposal": ("operator", {}),
    "preferences/proposal": ("operator", {}),
    "preferences/preference": ("operator", {}),
    "roles/declaredrole": ("operator", {"operator": "add edit delete"}),
    "roles/roleconfiguration": ("operator", {"operator": "edit delete grant revoke"}),
    "roles/roleusergrant": ("operator", {}),
    "roles/rolegroupgrant": ("operator", {}),
    "roles/prompttemplate": ("operator", {"operator": "add edit delete"}),
    "materials/material": ("operator", {"operator": "add reparse delete review withdraw publish"}),
    "materials/collection": ("operator", {"operator": "add edit try delete", "admin": "trust own-words"}),
    "materials/collectiongroupgrant": ("operator", {}),
    "materials/segment": ("operator", {}),
    "materials/withdrawal": ("operator", {}),
    "materials/candidate": ("operator", {}),
    "materials/extraction": ("operator", {}),
    "materials/passage": ("operator", {}),
    "materials/authorisation": ("operator", {}),
    "materials/acceptance": ("operator", {}),
    "materials/materialusergrant": ("operator", {}),
    "materials/materialgroupgrant": ("operator", {}),
    "intentions/intention": ("operator", {}),
    "intentions/intentionrequest": ("operator", {}),
    "intentions/brakes": ("operator", {}),
    "intentions/lastoffer": ("operator", {}),
    "intentions/pause": ("operator", {}),
    "webhooks/webhook": ("operator", {"operator": "resume", "admin": "delete"}),
    "webhooks/delivery": ("operator", {}),
    "gateway/export": ("operator", {}),
    "gateway/erasure": ("operator", {}),
}
# These redirect: a history is a search of the audit trail, and the table's material is not on offer.
_REDIRECTING = ("history", "review", "withdraw", "publish")


def _admin_row(model, page, least):
    of_row = page not in ("", "add")
    allowed = 302 if page in _REDIRECTING else 200
    outcomes = for_staff(
        operator=allowed if least == "operator" else 403,
        tenant_admin=403 if least == "superuser" else allowed,
        other_tenant=403 if least == "superuser" else 404 if of_row else allowed,
    )
    return f"GET admin/{model}/{'<object_id>/' * of_row}{page}{'/' * bool(page)}", [outcomes]


ROUTES |= dict(
    _admin_row(model, page, least)
    for model, (viewer, operations) in ADMIN_MODELS.items()
    for least, pages in [
        (viewer, ["", "change", "history"]),
        *((k, v.split()) for k, v in operations.items()),
    ]
    for page in pages
)
