"""The audit trail: searchable, and read-only for everyone."""

from contextlib import suppress
from uuid import UUID

from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.utils.text import smart_split

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.panels import short_id
from core.admin.site import site
from core.models import Agent, AuditEntry, HostKey, Person
from core.principal import Actor, Principal


@admin.register(AuditEntry, site=site)
class AuditEntryAdmin(TenantSafeAdmin[AuditEntry]):
    about = "Every read and write, in ids. An erased person's entries stay, and no longer name them."
    list_display = ["created_at", "action", "by", "target", "whose_data"]
    list_filter = ["actor", "created_at"]
    search_fields = ["action"]
    search_help_text = "Part of an action, such as “grant”; a user id; or any id. Every word must match."
    fields = [
        "created_at",
        "action",
        "by",
        "actor_id",
        "target_kind",
        "target_id",
        "whose_data",
        "round_id",
        "details",
    ]

    def visible_to(self, who: Principal) -> QuerySet[AuditEntry]:
        people = Person.objects.visible_to(who).values("external_id")
        agents = Agent.objects.visible_to(who).values(full=Concat("namespace", Value("/"), "name"))
        keys = HostKey.objects.visible_to(who).values("last_characters")
        return (
            super()
            .visible_to(who)
            .annotate(
                acting_person=Subquery(people.filter(pk=OuterRef("actor_id"))),
                acting_agent=Subquery(agents.filter(pk=OuterRef("actor_id"))),
                acting_key=Subquery(keys.filter(pk=OuterRef("actor_id"))),
                user=Subquery(people.filter(pk=OuterRef("person_id"))),
            )
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AuditEntry], search_term: str
    ) -> tuple[QuerySet[AuditEntry], bool]:
        people = Person.objects.visible_to(rights.operator(request))
        for quoted in smart_split(search_term):
            word = quoted.strip("\"'")
            ids = list(people.filter(external_id=word).values_list("pk", flat=True))
            with suppress(ValueError):
                ids.append(UUID(word))
            queryset = queryset.filter(
                Q(action__icontains=word)
                | Q(target_id__in=[word, *map(str, ids)])
                | Q(actor_id__in=ids)
                | Q(person_id__in=ids)
                | Q(round_id__in=ids)
            )
        return queryset, False

    def by(self, entry: AuditEntry) -> str:
        found = vars(entry)
        name = (
            found["acting_person"]
            or found["acting_agent"]
            or (found["acting_key"] and f"key …{found['acting_key']}")
        )
        return f"{name} ({entry.actor})" if name else str(Actor(entry.actor).label)

    def target(self, entry: AuditEntry) -> str:
        is_named = entry.target_kind == "tool"
        return f"{entry.target_kind} {entry.target_id if is_named else short_id(entry.target_id)}"

    def whose_data(self, entry: AuditEntry) -> str | None:
        user: str | None = vars(entry)["user"]
        return user or ("(erased)" if entry.person_id else None)
