"""The addresses of hosted agents, which OAuth calls resources."""

import re
from typing import NamedTuple

from django.conf import settings

from core.database.tenancy import in_tenant
from core.errors import NotFound
from core.models import Agent, Tenant
from core.models.agents import NAME_PATTERN

FEATURE = "hosted_mcp"
SCOPE = "sayso"
_PATH = re.compile(rf"/mcp/([\w-]+)/({NAME_PATTERN})/({NAME_PATTERN})", re.ASCII)


class Resource(NamedTuple):
    tenant: Tenant
    agent: Agent

    @property
    def path(self) -> str:
        return f"/mcp/{self.tenant.name}/{self.agent.full_name}"

    @property
    def url(self) -> str:
        return settings.SAYSO_PUBLIC_URL + self.path

    @property
    def metadata_url(self) -> str:
        return f"{settings.SAYSO_PUBLIC_URL}/.well-known/oauth-protected-resource{self.path}"


def at_path(path: str) -> Resource:
    named = _PATH.fullmatch(path)
    if named and (tenant := Tenant.objects.filter(name=named[1]).first()):
        with in_tenant(tenant.pk):
            hosted = Agent.objects.filter(tenant=tenant, features__contains=[FEATURE])
            if agent := hosted.filter(namespace=named[2], name=named[3]).first():
                return Resource(tenant, agent)
    raise NotFound('No agent is hosted at this address. Its host declares it with "hosted_mcp": true.')


def at_url(url: str) -> Resource:
    is_ours = url.startswith(settings.SAYSO_PUBLIC_URL)
    return at_path(url.removeprefix(settings.SAYSO_PUBLIC_URL) if is_ours else "")


def hosted_in(tenant: Tenant) -> list[Resource]:
    with in_tenant(tenant.pk):
        agents = Agent.objects.filter(tenant=tenant, features__contains=[FEATURE]).order_by("pk")
        return [Resource(tenant, agent) for agent in agents]
