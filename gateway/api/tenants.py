"""Provisioning. These routes take the installation key and no other, and no other route takes it."""

import base64
import logging
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core import models
from core.actions import appearance, tenants
from core.api import paging
from core.api.views import INSTALLATION, Answer, Endpoint, operation
from core.auth import credentials
from core.database.tenancy import in_tenant
from core.errors import Invalid, NotFound
from core.principal import Principal
from core.records.receipts import Receipt
from core.schemas import AgentName, Input
from gateway.actions import lifecycle
from gateway.api.agents import AgentBody, declare_agent

logger = logging.getLogger(__name__)

Days = Annotated[int, Field(ge=1, le=36_500)]


class TenantSettings(Input):
    login_url: str = Field("", description="Signed-out visitors go here, to come back by a sign-in link.")
    return_url: str = Field("", description="The way back to the application after a decision.")
    material_retention_days: Days | None = Field(None, description="Null: until deleted.")
    message_retention_days: Days | None = Field(None, description="Of chat history. Null: until deleted.")
    intention_retention_days: Days = 180
    history_retention_days: Days = 30
    audit_retention_days: Days = 365


class TenantBody(TenantSettings):
    """An omitted field keeps its value, and an empty one removes it."""

    title: str | None = None
    app_origins: list[str] | None = Field(
        None, description="Where confirm pages may report or return to: web origins, or `myapp://confirmed`."
    )
    accent: str | None = Field(None, description="A colour, such as `#0b6b5b`.")
    logo: str | None = Field(None, description="A PNG, JPEG, WebP or GIF file, in base64.")
    agents: dict[AgentName, AgentBody] = Field({}, description="Agents to declare. Others stay as they are.")


class Tenant(TypedDict):
    name: str
    title: str
    login_url: str
    return_url: str
    app_origins: list[str]
    accent: str
    has_logo: bool
    material_retention_days: int | None
    message_retention_days: int | None
    intention_retention_days: int
    history_retention_days: int
    audit_retention_days: int
    created_at: datetime


class TenantDeletion(Input):
    confirm: str = Field(description="The tenant's name, again.")


class HostKeyBody(Input):
    label: str = Field("", max_length=200)


class HostKey(TypedDict):
    id: UUID
    label: str
    last_characters: str
    created_at: datetime
    last_used_at: datetime | None


class IssuedHostKey(HostKey):
    key: str


def _present(tenant: models.Tenant) -> dict[str, Any]:
    fields = [name for name in Tenant.__annotations__ if name != "has_logo"]
    return {**{name: getattr(tenant, name) for name in fields}, "has_logo": bool(tenant.logo)}


def _present_key(key: models.HostKey) -> dict[str, Any]:
    return {name: getattr(key, name) for name in HostKey.__annotations__}


def _decoded(logo: str | None) -> bytes | None:
    try:
        return None if logo is None else base64.b64decode("".join(logo.split()), validate=True)
    except ValueError:
        raise Invalid("logo", "Give the file in standard base64, with no `data:` prefix.") from None


def _configure(who: Principal, body: TenantBody) -> None:
    given = body.model_fields_set & TenantSettings.model_fields.keys()
    tenants.change_settings(who, tenants.checked({name: getattr(body, name) for name in given}))
    appearance.set_appearance(
        who, title=body.title, accent=body.accent, logo=_decoded(body.logo), app_origins=body.app_origins
    )
    for full_name, declaration in body.agents.items():
        namespace, _, name = full_name.partition("/")
        try:
            declare_agent(who, namespace, name, declaration)
        except Invalid as refusal:
            raise refusal.within(f"agents.{full_name}") from None


class _OfOneTenant(Endpoint):
    def enter(self, name: str) -> models.Tenant:
        """From here on, `who` and `transact` are this tenant's."""
        tenant = models.Tenant.objects.filter(name=name).first()
        if tenant is None:
            raise NotFound("No such tenant. Check the name.")
        self.who = replace(self.who, tenant_id=tenant.pk)
        return tenant


class TenantsEndpoint(Endpoint):
    @operation(
        "list_tenants", callers=INSTALLATION, query=paging.PageQuery, answers={200: paging.Page[Tenant]}
    )
    def get(self, query: paging.PageQuery) -> Answer:
        """Every tenant, newest first."""
        return paging.page(self, query, _present, models.Tenant.objects.all())


class TenantEndpoint(_OfOneTenant):
    @operation("get_tenant", callers=INSTALLATION, answers={200: Tenant})
    def get(self, name: str) -> Answer:
        """A tenant's settings."""
        return Answer(_present(self.enter(name)))

    @operation("put_tenant", callers=INSTALLATION, body=TenantBody, answers={200: Tenant, 201: Tenant})
    def put(self, name: str, body: TenantBody) -> Answer:
        """Make or change a tenant and its agents, all or nothing. It is safe to repeat."""
        tenant, created = tenants.ensure_tenant(self.who, name)
        with in_tenant(tenant.pk):
            _configure(replace(self.who, tenant_id=tenant.pk), body)
        tenant.refresh_from_db()
        return Answer(_present(tenant), 201 if created else 200)

    @operation(
        "delete_tenant",
        callers=INSTALLATION,
        query=TenantDeletion,
        answers={200: Receipt},
        own_transactions=True,
    )
    def delete(self, name: str, query: TenantDeletion) -> Answer:
        """Delete a tenant with all its data, for good. A repeat goes on where a failure stopped it."""
        tenant = self.enter(name)
        if query.confirm != name:
            raise Invalid("confirm", "Give the tenant's name, to confirm that all of its data is to go.")
        counts = lifecycle.delete_tenant(tenant)
        # The tenant's own trail has just gone, so the log is the only place left to say so.
        logger.warning("Installation key %s deleted tenant %s.", self.who.credential_id, self.who.tenant_id)
        return Answer(Receipt(counts=dict(counts), cleanup="done"))


class HostKeysEndpoint(_OfOneTenant):
    @operation(
        "list_host_keys", callers=INSTALLATION, query=paging.PageQuery, answers={200: paging.Page[HostKey]}
    )
    def get(self, name: str, query: paging.PageQuery) -> Answer:
        """The tenant's host keys that have not been revoked."""
        keys = models.HostKey.objects.filter(tenant=self.enter(name), revoked_at=None)
        return paging.page(self, query, _present_key, keys)

    @operation(
        "create_host_key",
        callers=INSTALLATION,
        body=HostKeyBody,
        answers={201: IssuedHostKey},
        own_transactions=True,
    )
    def post(self, name: str, body: HostKeyBody) -> Any:
        """A host key, shown only now. A repeat gives the same key a new secret, since none is stored."""

        def issue() -> Answer:
            key, secret = credentials.issue_host_key(self.who, body.label)
            return Answer({**_present_key(key), "key": secret}, 201, {"id": key.pk})

        self.enter(name)
        return self.transact(issue)

    def replay(self, reference: dict[str, Any]) -> object:
        key, secret = credentials.renew_host_key(self.who, reference["id"])
        return {**_present_key(key), "key": secret}


class HostKeyEndpoint(_OfOneTenant):
    @operation("revoke_host_key", callers=INSTALLATION, answers={204: None}, own_transactions=True)
    def delete(self, name: str, key_id: UUID) -> Answer:
        """The key stops working at once."""
        self.enter(name)
        self.transact(lambda: credentials.revoke_host_key(self.who, key_id))
        return Answer(status=204)


urlpatterns = [
    path("tenants", TenantsEndpoint.as_view()),
    path("tenants/<str:name>", TenantEndpoint.as_view()),
    path("tenants/<str:name>/keys", HostKeysEndpoint.as_view()),
    path("tenants/<str:name>/keys/<uuid:key_id>", HostKeyEndpoint.as_view()),
]
