"""A list that is longer than its window, which holds three rows here."""

from datetime import timedelta

import pytest

from core.admin import windows
from core.principal import Standing
from core.records import round_counts
from tests.admin.reading import select, table, words

USERS = ["ann", "bob", "cy", "dee", "eve", "joanna", "kim"]
PEOPLE, SESSIONS, TRAIL = (f"/admin/core/{name}/" for name in ("person", "session", "auditentry"))


@pytest.fixture
def admin(host, monkeypatch):
    monkeypatch.setattr(windows, "SIZE", 3)
    return host.browser("root", Standing.ADMIN)


@pytest.fixture
def sessions(host, admin):
    return {user: host.session(user, external_id=f"chat-{user}") for user in USERS}


def column(page, name):
    """Without the time that follows a name."""
    return [words(cell).partition(",")[0] for cell in select(page, f"#result_list .field-{name}")]


def walk(admin, path, query, name):
    """Each window's rows, by the link to the next."""
    page = admin.get(path + query)
    further = [link.attributes["href"] for link in select(page, ".window a[rel=next]")]
    return [column(page, name), *(walk(admin, path, further[0], name) if further else [])]


def test_the_windows_together_hold_every_row_once_and_keep_the_search(admin, sessions):
    assert walk(admin, SESSIONS, "", "who_and_when") == [
        ["kim", "joanna", "eve"],
        ["dee", "cy", "bob"],
        ["ann"],
    ]
    assert walk(admin, PEOPLE, "?q=nn", "external_id") == [["joanna"], [], ["ann"]]
    assert column(admin.get(f"{PEOPLE}?from=nonsense", follow=True), "external_id") == [
        "eve",
        "joanna",
        "kim",
    ]


def test_sorting_stays_in_its_window_and_a_new_filter_begins_at_the_newest(host, admin, sessions):
    page = admin.get(f"{PEOPLE}?from={host.person('bob').pk}")

    assert {"from=" in link.attributes["href"] for link in select(page, "thead .text a")} == {True}
    assert {"from=" in link.attributes["href"] for link in select(page, ".filter a")} == {False}
    assert select(page, "input[name=from]") == []


def test_what_an_index_finds_is_found_however_old_it_is(host, admin, sessions):
    ann = host.person("ann")
    for query in ("q=ann", "q=chat-ann", f"q={sessions['ann'].id}", f"owner={ann.pk}"):
        assert walk(admin, SESSIONS, f"?{query}", "who_and_when") == [["ann"]]
    assert walk(admin, PEOPLE, "?standing__exact=admin", "external_id") == [["root"]]
    assert walk(admin, TRAIL, "?q=ann", "target") == [["Session", "Person ann"]]
    assert walk(admin, TRAIL, f"?q=opened+{sessions['ann'].id[:18]}", "target") == [["Session"]]
    assert admin.get("/admin/search/?q=ann").url == f"{PEOPLE}{ann.pk}/change/"


def test_the_home_page_says_when_it_has_counted_only_the_newest(admin, sessions):
    for session in sessions.values():
        session.round()
        session.propose("language", "de")

    page = admin.get("/admin/")

    ((*_, waiting, _, _),) = table(page, "What people were asked since")
    assert int(waiting.split()[0]) < len(sessions)
    assert {"7 opened", f"{waiting.split()[0]} waiting"} <= {
        words(entry) for entry in select(page, ".legend li")
    }


def test_each_round_is_counted_once_whether_or_not_the_sweep_has_tallied_it(
    host, other_host, clock, sql, monkeypatch
):
    monkeypatch.setattr(round_counts, "BATCH", 2)
    other_host.session("ann").round()
    for count in (3, 2):
        clock.shift(timedelta(days=1))
        for _ in range(count):
            host.session("ann").round()

    for tallied in (0, 2, 3, 3):
        [(tally,)] = sql("SELECT rounds_by_day FROM core_tenant WHERE id = %s", [host.tenant.pk])
        with host.inside():
            by_day = round_counts.by_day(host.who)
        assert (sum(tally.values()), [by_day[day] for day in sorted(by_day)]) == (tallied, [3, 2])
        round_counts.add_new_rounds(host.who)
