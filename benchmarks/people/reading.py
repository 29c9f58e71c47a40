"""Everything that looks across a tenant's people, and what each makes PostgreSQL read.

They run in this process and on its one connection, so that nothing else adds to PostgreSQL's counts.
"""

from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db import connection
from django.test import Client, RequestFactory, override_settings

from benchmarks.measuring import Call, milliseconds
from core.admin.panels import url_of
from core.admin.site import site
from core.models import AuditEntry, Person, Round, Session
from core.principal import Standing
from gateway import tasks
from gateway.actions import erasure, sweeping
from gateway.monitoring import health
from tests.cast import Host

NOWHERE = "nothing-has-this"


class Probe(NamedTuple):
    group: str
    name: str
    call: Call


class Cost(NamedTuple):
    rows: int
    buffers: int
    milliseconds: float


def cost_of(call: Call) -> Cost:
    """`rows` counts those of sequential scans, and the entries that indexes gave."""
    rows, buffers = _read_so_far()
    taken = milliseconds(call)
    rows_after, buffers_after = _read_so_far()
    return Cost(rows_after - rows, buffers_after - buffers, taken)


def _read_so_far() -> tuple[int, int]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_force_next_flush()")
        cursor.execute(
            "SELECT sum(pg_stat_get_tuples_returned(oid))::bigint,"
            " sum(pg_stat_get_blocks_fetched(oid))::bigint"
            " FROM pg_class WHERE relnamespace = 'public'::regnamespace"
        )
        rows, buffers = cursor.fetchone()
    return rows, buffers


def probes(host: Host, user: str) -> Iterator[Probe]:
    """`user` has rows of every kind, and is erased by the last probe."""
    person = host.person(user)
    for number, chore in enumerate(sweeping.chores()):
        name = f"{number}: {chore.due(host.who.now).model._meta.label}"
        yield Probe("A chore of the sweep", f"finding {name}", partial(sweeping.run, chore))
        yield Probe("A chore of the sweep", f"running {name}", partial(chore.run, host.who))
    yield Probe("Retention", "history", sweeping.apply_retention)
    yield Probe("Retention", "OAuth", tasks.clear_oauth)
    yield from _api(host, user)
    yield Probe("Monitoring", "/metrics", _scrape)
    yield Probe("Monitoring", "/readyz", partial(health.readyz, RequestFactory().get("/readyz")))
    yield from _admin(host, person)
    yield Probe("An erasure", user, partial(_erase, host, person))


def _api(host: Host, user: str) -> Iterator[Probe]:
    with host.inside():
        agent = Session.objects.filter(owner__external_id=user)[0].agent.full_name
    for path in ("/due-intentions", f"/due-intentions?agent={agent}"):
        yield Probe("Due intentions", path, partial(host.get, path))
    across = ["/audit", "/confirmations", "/materials", "/sessions"]
    paths = [
        *across,
        *(f"{path}?user={user}" for path in (*across, "/intentions", "/memories")),
        *(f"/confirmations?status={status}" for status in ("pending", "confirmed", "declined", "expired")),
        f"/preferences?user={user}&agent={agent}",
        *("/events", "/events?types=user.erased", "/agents", "/groups", "/collections", "/webhooks"),
    ]
    for path in paths:
        yield Probe("A list of the API", path, partial(host.get, path))


def _scrape() -> None:
    with override_settings(SAYSO_METRICS_TOKEN=NOWHERE):
        _open(Client(headers={"Authorization": f"Bearer {NOWHERE}"}), "/metrics")


def _admin(host: Host, person: Person) -> Iterator[Probe]:
    browser = host.browser("operator", Standing.ADMIN)

    def page(group: str, path: str, **query: object) -> Probe:
        url = f"/admin/{path}?{urlencode(query)}".rstrip("?")
        return Probe(group, url, partial(_open, browser, url))

    yield page("The admin's home page", "")
    with host.inside():
        entries = AuditEntry.objects.filter(person_id=person.pk).exclude(request_id="")
        session, round_ = Session.objects.filter(owner=person)[0], Round.objects.filter(owner=person)[0]
        rows, request_id = [person, session, round_, session.agent], entries[0].request_id
    terms = [person.external_id, NOWHERE, str(person.pk)[:18]]
    for row in rows:
        yield page("A row's page", f"{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/")
    for term in (*terms, request_id):
        yield page("The search box", "search/", q=term)
    for model in site._registry:
        for group, url in _views_of_list(browser, url_of(model), person, terms):
            yield Probe(group, url, partial(_open, browser, url))


def _views_of_list(browser: Client, url: str, person: Person, terms: list[str]) -> Iterator[tuple[str, str]]:
    listed: Any = browser.get(url)
    if listed.status_code == HTTPStatus.FORBIDDEN:  # a superuser's
        return
    shown = listed.context_data["cl"]
    yield "An admin list", url
    if shown.next_start:
        yield "An admin list", url + shown.older_url
    for number, column in enumerate(shown.list_display):
        if shown.get_ordering_field(column):
            yield "An admin list, sorted", f"{url}?o={number}"
    for term in terms if shown.search_fields else ():
        yield "An admin list, searched", f"{url}?q={term}"
    if shown.model_admin.has_owner:
        yield "An admin list, filtered", f"{url}?owner={person.pk}"
    for spec in shown.filter_specs:
        for choice in list(spec.choices(shown))[1:]:
            yield "An admin list, filtered", url + choice["query_string"]


def _open(browser: Client, url: str) -> None:
    if (status := browser.get(url, follow=True).status_code) != HTTPStatus.OK:
        raise RuntimeError(f"{url} answered {status}.")


def _erase(host: Host, person: Person) -> None:
    with host.inside():
        job = erasure.request_erasure(host.who, person, wake_worker=False)
    erasure.ERASING.run_now(host.tenant.pk, job.pk)
    if host.get(f"/erasures/{job.pk}")["status"] != "done":
        raise RuntimeError("The erasure did not finish.")
