"""The audit trail: searchable, and read-only for everyone."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import BooleanField, F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst, smart_split

from core import domains
from core.actions import people
from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.ids import IdRange, typed_id
from core.admin.panels import link_to, link_to_id, show_moment, url_of
from core.admin.site import site
from core.admin.trail_wording import action_in_words, detail_in_words, kind_in_words
from core.models import Agent, AuditEntry, Group, HostKey, Person, TenantRow
from core.principal import Actor, Principal
from core.templatetags.untrusted import reveal

site.names |= {
    Agent: lambda who: Concat("namespace", Value("/"), "name"),
    Person: lambda who: F("external_id"),
    Group: lambda who: F("title"),
    HostKey: lambda who: Concat("label", Value(" …"), "last_characters"),
}


def _named(who: Principal, models: Iterable[type[TenantRow]], condition: Q) -> dict[str, str]:
    """The names of these models' rows, by id, in one query."""
    first, *others = (
        model._default_manager.filter(tenant_id=who.tenant_id)
        .annotate(shown=Cast(site.names[model](who), TextField()))
        .filter(condition)
        .values_list("pk", "shown")
        .order_by()
        for model in models
    )
    return {str(pk): name.strip() for pk, name in first.union(*others, all=True) if name}


def name_ids(who: Principal, entries: Iterable[AuditEntry]) -> None:
    """Give each entry the `names` behind its ids, as far as `who` may see those."""
    ids = {who.tenant_id}
    for entry in entries:
        for value in (entry.actor_id, entry.person_id, entry.target_id, *entry.details.values()):
            with suppress(ValueError):
                ids.add(UUID(str(value)))
    names = _named(who, site.names, Q(pk__in=ids))
    for entry in entries:
        vars(entry)["names"] = names


def actor_name(entry: Any) -> str:
    name, kind = entry.names.get(str(entry.actor_id)), Actor(entry.actor)
    return f"{name} ({kind.value.replace('_', ' ')})" if name else str(kind.label)


def naming(ids: IdRange) -> Q:
    """The entries that hold one of these ids."""
    # Unlike LIKE, starts_with can use an index under row-level security.
    begins = Func("target_id", Value(ids.beginning), function="starts_with", output_field=BooleanField())
    return _as_target(Q(begins)) | Q(actor_id__range=ids) | Q(person_id__range=ids) | Q(round_id__range=ids)


def _as_target(condition: Q) -> Q:
    """An arm for each index of targets. What they leave out is named by `round_id`, or is a tool's name."""
    of_most, of_rounds = ~Q(target_kind__in=["round", "tool"]), Q(target_kind="round", round_id=None)
    return condition & of_most | condition & of_rounds


def _naming_word(who: Principal, word: str) -> Q:
    """The entries that hold this id, this request's id, or the id of what has this name."""
    matches = _as_target(Q(target_id=word)) | Q(request_id=word)
    if person := people.find_person(who, word):
        matches |= naming(IdRange(person.pk, person.pk))
        matches |= Q(action="round.refused", details__person=str(person.pk))
    if ids := typed_id(word):
        matches |= naming(ids)
    few = [model for model in site.names if not any(one.name == "owner" for one in model._meta.fields)]
    few.remove(Person)
    for pk in map(UUID, _named(who, few, Q(shown__iexact=word) | Q(shown__istartswith=f"{word} "))):
        matches |= naming(IdRange(pk, pk))
    return matches


def _words(search_term: str) -> list[str]:
    return [quoted.strip("\"'") for quoted in smart_split(search_term)]


@admin.register(AuditEntry, site=site)
class AuditEntryAdmin(TenantSafeAdmin[AuditEntry]):
    about = "Who read or changed what. An erased person's entries stay, and no longer name them."
    when_empty = "Nothing has happened yet."
    list_display = ["created_at", "what", "target", "by", "whose_data"]
    list_filter = ["actor", "created_at"]
    linked_by = ["action"]
    search_fields = ["action"]
    search_help_text = "Part of an action, such as “grant”, a name, or any id. Every word must match."
    fields = ["what", "target", "by", "whose_data", "round_id", "action", "request", "target_uuid"]

    def prepare_rows(self, who: Principal, rows: Iterable[AuditEntry]) -> None:
        name_ids(who, rows)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AuditEntry], search_term: str
    ) -> tuple[QuerySet[AuditEntry], bool]:
        who = rights.operator(request)
        actions = [action.value for domain in domains.installed() for action in domain.activity]
        for word in _words(search_term):
            worded = [action for action in actions if word.lower() in action_in_words(action).lower()]
            as_action = Q(action__icontains=word) | Q(action__in=worded)
            queryset = queryset.filter(as_action | Q(target_id=word) | _naming_word(who, word))
        return queryset, False

    def exact_matches(self, who: Principal, term: str) -> Q:
        entries = AuditEntry.objects.visible_to(who)
        named = (_naming_word(who, word) for word in _words(term) if word)
        return Q(*(matches for matches in named if entries.filter(matches).exists()))

    def name_of(self, row: AuditEntry) -> str:
        return format_html("{}, {}", action_in_words(row.action), show_moment(row.created_at))

    def title_of(self, row: AuditEntry) -> str:
        return self.name_of(row)

    def what(self, entry: Any) -> str:
        if summarise := site.summaries.get(entry.action):
            details = summarise(entry.details)
        else:
            said = (detail_in_words(key, value, entry.names) for key, value in entry.details.items())
            details = format_html_join("; ", "{}", ([one] for one in said if one))
        return format_html('{} <span class="detail">{}</span>', action_in_words(entry.action), details)

    @admin.display(description="about")
    def target(self, entry: Any) -> str:
        kind = capfirst(kind_in_words(entry.target_kind))
        if entry.target_kind == "tool":
            return f"{kind} {entry.target_id}"
        if typed_id(entry.target_id) is None:  # a preference's, which everyone's for that key shares
            return format_html('<a href="{}">{}</a>', url_of(AuditEntry, q=entry.target_id), kind)
        name = entry.names.get(entry.target_id) or entry.details.get("name")
        return link_to_id(entry.target_id, format_html("{} {}", kind, reveal(name)) if name else kind)

    def by(self, entry: Any) -> str:
        is_named = str(entry.actor_id) in entry.names
        return link_to_id(entry.actor_id, actor_name(entry)) if is_named else actor_name(entry)

    def whose_data(self, entry: Any) -> str:
        # A refused round is nobody's activity, and names its person among its details.
        whose = entry.person_id or entry.details.get("person")
        name = entry.names.get(str(whose))
        return link_to(Person, whose, name) if name else "(erased)" if whose else "-"

    @admin.display(description="id of what it is about")
    def target_uuid(self, entry: AuditEntry) -> str:
        return entry.target_id

    @admin.display(description="request id")
    def request(self, entry: AuditEntry) -> str:
        url = url_of(AuditEntry, q=entry.request_id)
        return format_html('<a href="{}">{}</a>', url, entry.request_id) if entry.request_id else "-"
