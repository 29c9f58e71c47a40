"""List filters. Django's own filter for a foreign key would offer every tenant's rows."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import rights
from core.models import Agent, ConfirmationStatus
from core.principal import Principal


class ChoiceFilter(admin.SimpleListFilter):
    """Admits only the values that it offers."""

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        raise NotImplementedError

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        value = self.value()
        if value is None:
            return queryset
        if value not in dict(self.lookup_choices):
            raise IncorrectLookupParameters
        return self.narrow(rights.operator(request), queryset, value)


class AgentFilter(ChoiceFilter):
    title = parameter_name = "agent"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        agents = Agent.objects.visible_to(rights.operator(request)).order_by("namespace", "name")
        return [(str(agent.pk), agent.full_name) for agent in agents]

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        return rows.filter(agent_id=value)


class ConfirmationStatusFilter(ChoiceFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return ConfirmationStatus.choices

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        return rows.with_status(value, who.now)
