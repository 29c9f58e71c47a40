"""The home page, the menu, the search box, and the links between pages."""

import re
from datetime import timedelta

import pytest
from django.test import Client

from core.management.commands.bootstrap import bootstrap
from core.models import Account, Tenant
from core.principal import Standing
from tests.access.table import ADMIN_MODELS
from tests.admin.reading import select, table, words
from tests.cast import AGENT, Host
from tests.world import PRIVATE, World


@pytest.fixture
def admin(host):
    return host.browser("ada", Standing.ADMIN)


def found(browser, text):
    return browser.get("/admin/search/", {"q": text}).get("Location")


def test_an_empty_tenant_shows_first_steps_that_tick_themselves_off(db):
    def left():
        return [words(step) for step in select(admin.get("/admin/"), ".steps li:not(.done)")]

    host = Host.__new__(Host)
    host.credential, host.tenant = bootstrap("new")["key"], Tenant.objects.get(name="new")
    admin = host.browser("ada", Standing.ADMIN)
    assert select(admin.get("/admin/"), ".plot") == []
    assert (len(left()), left()[0].startswith("Add an agent")) == (4, True)

    host.declare()
    assert len(left()) == 3
    host.declare(preferences={"nickname": {"type": "string"}})
    assert len(left()) == 2
    ann = host.session("ann")
    ann.round()
    assert len(left()) == 1
    ann.save("nickname", "Annie")
    assert select(admin.get("/admin/"), ".steps") == []


def test_the_menu_is_grouped_and_begins_with_the_review_queue(host, admin):
    page = admin.get("/admin/materials/material/?publication__exact=in_review")
    shown = [words(link) for link in select(page, "#menu > ul a")]

    assert (shown[:2], len(shown)) == (["Home", "Review queue"], 18)
    assert [words(one) for one in select(page, "#menu h2")] == [
        "Knowledge",
        "Support",
        "Agents",
        "Tenant",
    ]
    assert [words(one) for one in select(page, "#menu [aria-current], h1")] == ["Review queue"] * 2
    for browser in (admin, host.browser("dee", Standing.DELEGATE)):
        for link in select(browser.get("/admin/"), "#menu a"):
            assert browser.get(link.attributes["href"]).status_code == 200


def test_the_home_page_says_whether_asking_works(host, ann, bob, clock):
    host.declare(memories=True)
    confirmed, declined = ann.propose("nickname", "Annie"), ann.propose("language", "de")
    ann.propose("verbosity", 1)
    ann.remember("Keeps bees.")
    bob.round(file := bob.upload("A lease."))
    bob.call("material.propose", id=file["id"], target="profile")
    host.delete(bob.path)
    clock.shift(timedelta(minutes=10))
    ann.decide(confirmed)
    ann.decide(declined, "decline")
    clock.shift(timedelta(days=8))
    host.session("ann").propose("emoji", True)

    page = host.browser("olga", Standing.OPERATOR).get("/admin/")
    rows = table(page, "What people were asked")

    assert rows[0] == [AGENT, "Files", "1", "0 (0%)", "0 (0%)", "1 (100%)", "0 (0%)", "0 (0%)", "-"]
    assert rows[1][:4] == [AGENT, "Memories", "1", "1 (100%)"]
    assert rows[2] == [AGENT, "Preferences", "4", *["1 (25%)"] * 4, "0 (0%)", "10 min"]
    chart = [words(entry) for entry in select(page, ".plot")[0].css(".legend li")]
    assert chart == ["2 confirmed", "1 declined", "2 ignored", "1 waiting", "0 replaced"]


def test_only_a_superuser_sees_each_tenants_waits(host, other_host, ann, clock):
    for text in ("One.", "Two."):
        other_host.session("ann").upload(text, parse=False)
    clock.shift(timedelta(minutes=5))
    ann.upload("Three.", parse=False)
    Account.objects.create_superuser("root", password="a long phrase")
    root = Client()
    root.post("/login", {"username": "root", "password": "a long phrase"})

    rows = table(root.get("/admin/"), "Waiting for a worker")
    assert (rows[0], rows[1][:3]) == (["globex", "parse", "2", "5 min"], ["acme", "parse", "1"])
    assert "globex" not in host.browser("ada", Standing.ADMIN).get("/admin/").text


@pytest.mark.heavy
def test_the_search_box_leads_from_any_id_to_its_page(host, other_host, ann, admin):
    file, second = ann.upload(f"{PRIVATE}.", f"{PRIVATE}.txt"), host.session("ann", external_id="chat 2")
    opened = host.send("post", f"{ann.path}/rounds", {}, headers={"X-Request-ID": "req-7"}).json()
    proposal, stranger = ann.propose("nickname", "Annie"), other_host.browser("mallory", Standing.ADMIN)
    pages = {
        " ann ": f"core/person/{host.person('ann').pk}",
        ann.id: f"core/session/{ann.id}",
        second.id[:18].upper(): f"core/session/{second.id}",
        "chat 2": f"core/session/{second.id}",
        opened["id"]: f"core/round/{opened['id']}",
        "req-7": f"core/round/{opened['id']}",
        file["id"]: f"materials/material/{file['id']}",
        proposal["id"]: f"preferences/proposal/{proposal['id']}",
    }
    for text, page in pages.items():
        assert found(admin, text) == f"/admin/{page}/change/"
        assert found(stranger, text) is None
        assert found(host.browser("dee", Standing.DELEGATE), text) is None

    for text in (PRIVATE, "\0", "%", "x" * 5000, "<script>"):
        page = admin.get("/admin/search/", {"q": text})
        assert (select(page, ".panel"), "<script>" in page.text) == ([], False)
    assert table(admin.get("/admin/search/", {"q": "an"}), "Found")[0][:2] == ["ann", "Person"]

    host.delete(f"/materials/{file['id']}")
    assert "Material deleted" in admin.get(found(admin, file["id"][:18])).text


@pytest.mark.heavy
def test_no_list_or_title_shows_an_id_and_every_time_has_its_zone(host, admin):
    World(host)
    for model in ADMIN_MODELS.keys() - {"core/installationkey"}:
        cells = select(admin.get(f"/admin/{model}/"), "#result_list tbody :is(td, th)")
        row = admin.get(next(cell for cell in cells if cell.tag == "th").css_first("a").attributes["href"])
        text = " ".join(map(words, [*cells, *select(row, "h1, title")]))
        assert re.findall(r"\b[0-9a-f]{8}-?[0-9a-f]{4}", text) == [], model
        assert re.findall(r"\d:\d\d(?!:\d\d UTC| UTC).{0,9}", text) == [], model


def test_the_trail_names_what_an_operator_may_see(host, ann, admin):
    ann.keep(ann.upload("A guide.", "guide.txt"), "shared")
    ann.upload("Private.", f"{PRIVATE}.txt")

    page = admin.get("/admin/core/auditentry/", {"q": "received"})

    assert [words(cell) for cell in select(page, "td.field-target")] == [
        "Material",
        "Material guide.txt",
    ]
    assert (
        admin.get(select(page, "td.field-whose_data a")[0].attributes["href"]).context["original"].external_id
        == "ann"
    )


def test_the_trail_speaks_in_names_and_is_searched_by_them(host, admin):
    def rows(query):
        listed = select(admin.get("/admin/core/auditentry/", {"q": query}), "#result_list tbody tr")
        return [[words(cell) for cell in row.css(".field-what, .field-target")] for row in listed]

    host.put("/groups/stewards", {"members": ["bob"]})
    host.session("ann")

    assert rows("stewards ") == [
        ["Group member added", "Group stewards"],
        ["Group created", "Group stewards"],
    ]
    assert rows("session opened") == [[f"Session opened role: dev; agent: {AGENT}", "Session"]]
    host.delete("/groups/stewards")
    assert rows("group deleted") == [["Group deleted", "Group stewards"]]


def test_the_search_box_finds_groups_prompts_and_keys_whatever_spaces_surround_them(host, ann, admin):
    host.put("/groups/stewards", {"members": []})
    host.collection("stewards")
    host.put("/prompts/coach", {"text": "Ask."})
    admin.post("/admin/core/hostkey/add/", {"label": "help desk"})
    kinds = {
        "stewards ": ["Collection", "Group"],
        " coach ": ["Prompt template"],
        "“nickname ”": ["Preference key"],
        "help desk\u00a0": ["Host key"],
        host.credential[-4:]: ["Host key"],
    }

    assert {
        text: [row[1] for row in table(admin.get("/admin/search/", {"q": text}), "Found")] for text in kinds
    } == kinds
    assert admin.get("/admin/core/session/", {"q": f"{ann.id} "}).context["cl"].result_count == 1


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("nowhere/", 404),
        ("core/round/00000000-0000-4000-8000-000000000000/change/", 404),
        ("core/round/?record__icontains=x", 400),
        ("core/installationkey/", 403),
    ],
)
def test_an_error_page_keeps_the_admins_menu_for_an_operator_only(host, admin, path, status):
    page = admin.get(f"/admin/{path}")
    assert (page.status_code, 'id="menu"' in page.text) == (status, True)
    assert 'id="menu"' not in host.browser("ann").get(f"/admin/{path}").text


def test_an_empty_list_says_how_it_fills_and_a_fruitless_search_leads_back(admin):
    (empty,) = select(admin.get("/admin/core/session/"), ".empty")
    assert "when your application opens it" in words(empty)

    page = admin.get("/admin/core/person/?q=nobody")
    assert [words(one) for one in select(page, ".empty, .narrowing > a")] == [
        "Show the whole list",
        "Nothing matches.",
    ]


@pytest.mark.heavy
@pytest.mark.parametrize(("user", "standing"), [("delegate for ann", None), ("olga", Standing.OPERATOR)])
def test_no_page_offers_a_link_that_its_reader_would_be_refused(host, user, standing):
    def kind_of(path):
        return re.sub(r"[0-9a-f-]{36}", "", path.partition("?")[0])

    World(host)
    browser, waiting, seen = host.browser(user, standing), ["/admin/"], {"/admin/"}
    for path in waiting:
        page = browser.get(path, follow=True)
        assert page.status_code == 200, path
        for link in select(page, "a[href^='/admin/']"):
            if kind_of(url := link.attributes["href"]) not in seen:
                seen.add(kind_of(url))
                waiting.append(url)
    assert "/admin/roles/roleconfiguration//edit/" in seen


def test_a_person_links_to_their_own_sessions_rounds_and_files(host, ann, bob, admin):
    for session in (ann, bob, host.session("ann")):
        session.round(session.upload("Text."))

    page = admin.get(f"/admin/core/person/{host.person('ann').pk}/change/")

    links = {words(item): item.css_first("a").attributes["href"] for item in select(page, ".links li")}
    assert set(links) == {"Sessions 2", "Rounds 2", "Materials 2"}
    assert [admin.get(url).context["cl"].result_count for url in links.values()] == [2, 2, 2]
