"""The search box: from any id or name to its page. It finds only what the operator's lists would show."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst

from core.admin import rights, trail, windows
from core.admin.ids import typed_id
from core.admin.panels import Table, link_to, url_of
from core.admin.site import site
from core.models import Agent, AuditEntry, Group, HostKey, Person, Round, Session, TenantRow
from core.principal import Standing
from core.records.activity import CoreActivity
from gateway.activity import RoundActivity
from materials.models import Collection, Material
from preferences.models import PreferenceKey
from roles.models import DeclaredRole, PromptTemplate

LONGEST = 500
MOST_OF_A_KIND = 20

Found = list[tuple[Any, Model]]


@site.page("search")
def search(request: HttpRequest) -> HttpResponse:
    rights.operator(request)
    typed = request.GET.get("q", "").replace("\0", "")[:LONGEST]
    text = typed.strip().strip("\"'“”…").strip()
    found = _exactly(request, typed, text) if text else []
    if text and not found and (url := _in_the_trail(request, text)):
        return redirect(url)
    is_exact = bool(found)
    # A group and a collection often share a name.
    if text and (not found or isinstance(found[0][1], Collection)):
        found = list(dict.fromkeys([*found, *_by_part_of_a_name(request, text)]))
    if is_exact and len(found) == 1:
        ((admin, row),) = found
        return redirect(url_of(admin.model, "change", row.pk))
    rows = [
        (
            link_to(admin.model, row.pk, admin.name_of(row)),
            capfirst(admin.opts.verbose_name),
            getattr(row, "created_at", None),
        )
        for admin, row in found
    ]
    context = {
        "title": "Search",
        "searched": text,
        "window_size": f"{windows.SIZE:,}",
        "panel": Table("Found", ["Name", "Kind", "Made"], rows),
    }
    return render(request, "admin/search.html", context)


def _matching(
    request: HttpRequest, conditions: Mapping[Any, Q], *, indexed: bool = True
) -> Iterator[tuple[Any, Model]]:
    for model, condition in conditions.items():
        admin = site.get_model_admin(model)
        if admin.has_view_permission(request):
            rows: QuerySet[Any] = admin.get_queryset(request)
            rows = (rows if indexed else windows.newest(rows)[0]).filter(condition)
            yield from ((admin, row) for row in rows.order_by("-pk")[:MOST_OF_A_KIND])


def _exactly(request: HttpRequest, typed: str, text: str) -> Found:
    namespace, _, name = text.partition("/")
    found = list(_matching(request, {Person: Q(external_id__in=[typed, text])}))
    if ids := typed_id(text):
        tables = [model for model in site._registry if issubclass(model, TenantRow)]
        entries = Q(pk__range=ids) & ~Q(action=CoreActivity.ROUND_OPENED)  # which has its round's id
        found += _matching(request, dict.fromkeys(tables, Q(pk__range=ids)) | {AuditEntry: entries})
    by_name = {
        Agent: Q(namespace=namespace, name=name),
        Collection: Q(name=text),
        Session: Q(external_id=text),
        Material: Q(external_id=text),
    }
    return found or list(_matching(request, by_name))


def _in_the_trail(request: HttpRequest, text: str) -> str | None:
    """A request's page is the round that it opened, or else what it did. So is a deleted row's."""
    if not rights.has_standing(request, Standing.OPERATOR):
        return None
    entries = AuditEntry.objects.visible_to(rights.operator(request))
    of_request = entries.filter(request_id=text)
    rounds = list(of_request.filter(action__in=[CoreActivity.ROUND_OPENED, RoundActivity.REFUSED])[:2])
    if len(rounds) == 1:
        if rounds[0].action == RoundActivity.REFUSED:
            return url_of(AuditEntry, "change", rounds[0].pk)
        if Round.objects.filter(pk=rounds[0].target_id).exists():
            return url_of(Round, "change", rounds[0].target_id)
    ids = typed_id(text)
    if of_request.exists() or (ids and entries.filter(trail.naming(ids)).exists()):
        return url_of(AuditEntry, q=text)
    return None


def _by_part_of_a_name(request: HttpRequest, text: str) -> Found:
    conditions = {
        Person: Q(external_id__icontains=text),
        Agent: Q(name__icontains=text) | Q(title__icontains=text),
        Collection: Q(name__icontains=text) | Q(title__icontains=text),
        Material: Q(readable_name__icontains=text),
        Group: Q(title__icontains=text),
        PromptTemplate: Q(name__icontains=text),
        PreferenceKey: Q(key__icontains=text),
        DeclaredRole: Q(role__icontains=text),
        HostKey: Q(label__icontains=text) | Q(last_characters=text.rpartition("…")[2]),
    }
    return list(_matching(request, conditions, indexed=False))
