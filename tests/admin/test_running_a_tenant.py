from datetime import timedelta

import pytest
from django.test import Client

from core.models import Account, Event
from core.principal import Standing
from tests.admin.reading import summary
from tests.cast import AGENT, Api, stored_files, work
from tests.world import World
from webhooks.actions import subscriptions
from webhooks.models import Webhook


@pytest.fixture
def admin(host):
    return host.browser("ada", Standing.ADMIN)


def send(browser, path, **form):
    """Gives the form's errors."""
    page = browser.post(f"/admin/{path}/", form)
    assert page.status_code in (200, 302)
    return dict(page.context["form"].errors) if page.context and "form" in page.context else {}


def only(sql, table, condition="true"):
    ((row,),) = sql(f"SELECT id FROM {table} WHERE {condition}")
    return row


@pytest.mark.parametrize(
    ("form", "field"),
    [
        ({"type": "integer", "default": "many"}, "default"),
        ({"type": "integer", "maximum": "3", "default": "4"}, "default"),
        ({"type": "string", "pattern": "(unclosed"}, "pattern"),
        ({"type": "string", "rules": '{"format": "email"}'}, "rules"),
        ({"type": "string", "key": "language"}, "key"),
    ],
)
def test_a_mistake_in_a_key_is_shown_at_its_field(admin, sql, form, field):
    given = {"agent": only(sql, "core_agent"), "key": "new", **form}
    assert list(send(admin, "preferences/preferencekey/add", **given)) == [field]


def test_saving_a_keys_form_untouched_changes_nothing(host, admin, sql):
    before = host.get(f"/agents/{AGENT}")["preferences"]
    for (key,) in sql("SELECT id FROM preferences_preferencekey"):
        path = f"preferences/preferencekey/{key}/edit"
        assert send(admin, path, **admin.get(f"/admin/{path}/").context["form"].initial) == {}
    assert host.get(f"/agents/{AGENT}")["preferences"] == before


@pytest.mark.parametrize(
    ("choice", "named", "tools"), [("all", "", None), ("none", "", []), ("these", "a\nb", ["a", "b"])]
)
def test_all_none_and_these_stay_apart(host, ann, admin, sql, choice, named, tools):
    form = {"role": "dev", "skills": "all", "tools": choice, "tools_named": named}
    assert send(admin, f"core/session/{ann.id}/configure-role", **form) == {}
    assert ann.round()["role"]["tools"] == tools

    send(admin, f"roles/roleconfiguration/{only(sql, 'roles_roleconfiguration')}/delete")
    assert ann.round()["role"]["source"] == "builtin"


def test_an_operators_proposal_waits_for_the_person(host, ann, admin, sql):
    key = only(sql, "preferences_preferencekey", "key = 'nickname'")
    assert (
        send(admin, f"preferences/preferencekey/{key}/propose", user="ann", action="set", value="Annie") == {}
    )
    assert ann.preferences()["nickname"]["source"] == "unset"

    ann.decide(host.get("/confirmations?user=ann")["results"][0])
    assert (ann.preferences()["nickname"]["value"], ann.preferences()["nickname"]["set_via_session"]) == (
        "Annie",
        None,
    )


def test_a_host_key_is_shown_once_notes_its_use_and_can_be_revoked(admin, sql):
    key = Api(admin.post("/admin/core/hostkey/add/", {"label": "chat"}).context["done"].secrets["Host key"])
    key.get("/agents")
    row = only(sql, "core_hostkey", "label = 'chat' AND last_used_at IS NOT NULL")
    assert key.credential not in admin.get(f"/admin/core/hostkey/{row}/change/").text

    send(admin, f"core/hostkey/{row}/revoke")
    key.get("/agents", expect=401)


def test_a_grant_is_in_the_searchable_trail(host, admin, sql):
    delegate = host.person("dee", Standing.DELEGATE)
    send(admin, f"core/agent/{only(sql, 'core_agent')}/grant", grantee=delegate.pk)
    found = admin.get("/admin/core/auditentry/", {"q": "grant ada"}).context["cl"].result_list
    assert [entry.action for entry in found] == ["grant.given"]


def test_the_inspector_shows_a_rounds_role_ranges_calls_and_citations(host, admin):
    page = admin.get(f"/admin/core/round/{World(host).round['id']}/change/")
    tables = {panel.title: panel.rows for panel in page.context["panels"]}

    assert ("nickname", "the person's choice") in tables["Preferences"]
    assert [(row[1], row[4]) for row in tables["Passages"]] == [("0–30", "delivered")]
    assert [row[1] for row in tables["Tool calls"]] == ["material.cite", "preference.propose"]
    assert [row[2:4] for row in tables["Citations"]] == [("verified", "0–10")]


def test_the_home_page_counts_what_needs_attention(host, ann, clock):
    ann.keep(ann.upload("A guide."), "shared")
    ann.upload(b"%PDF-1.7 broken", "broken.pdf")
    host.collection("handbook", trusted=False)
    host.document("handbook", "pay.pdf", b"%PDF-1.7 broken")
    ann.upload("Never parsed.", parse=False)
    clock.shift(timedelta(minutes=11))

    olga = host.browser("olga", Standing.OPERATOR)
    home = olga.get("/admin/").context
    urgent = {notice.label: notice.value for notice in home["notices"] if notice.needs_attention}

    counted = ["Reviews waiting", "Unreadable documents", "Files stuck while being read"]
    assert urgent == dict.fromkeys(counted, 1) | {"The worker last ran": "not lately"}
    listed = [olga.get(one.url).context["cl"].result_count for one in home["notices"] if one.label in counted]
    assert listed == [1, 1, 1]
    assert [plot.title for plot in home["plots"]] == ["Those requests, by day", "Files read"]


def test_a_webhook_shows_its_last_error_and_backlog_and_home_what_never_arrived(host, ann, admin):
    with host.inside():
        webhook = subscriptions.create(host.who, "https://receiver.invalid/secret", ["confirmation.created"])
        subscriptions.disable(host.who, webhook)
    ann.save("language", "de")
    ann.propose("nickname", "Annie")
    with host.inside():
        event, now = Event.objects.earliest("pk"), host.who.now
        tried = {"error": "status", "response_status": 503, "last_attempt_at": now, "next_attempt_at": now}
        webhook.deliveries.create(tenant=host.tenant, event=event, status="failed", **tried)
        itself = Webhook.objects.filter(pk=webhook.pk)
        itself.update(read_position=event.position, read_event_id=event.pk)

    shown = summary(admin.get(f"/admin/webhooks/webhook/{webhook.pk}/change/"))

    assert shown["Last error"].startswith("The receiver answered 503. confirmation.created")
    assert shown["Backlog"] == "1 event waiting, 1 event failed for good"
    with host.inside():
        itself.update(disabled_at=None)
    home = admin.get("/admin/").text
    assert ("Events that never reached receiver.invalid" in home, "All is well" in home) == (True, False)


def test_an_agents_page_counts_its_chat_history(host, admin, sql):
    host.declare(history="on")
    for user, text in (("ann", "I keep bees."), ("ann", "I sail."), ("bob", "I row.")):
        host.session(user).round(message=text)

    page = admin.get(f"/admin/core/agent/{only(sql, 'core_agent')}/change/").text

    assert ("3 messages of 2 people" in page, "bees" in page) == (True, False)


def test_an_intentions_page_plots_its_salience(host, admin):
    page = admin.get(f"/admin/intentions/intention/{World(host).intention['id']}/change/").text
    assert all(part in page for part in ("<svg", "Next possible offer", "0.50"))


def test_deleting_an_agent_keeps_what_people_saved(host, ann, admin, sql):
    ann.save("language", "de")
    ann.upload("Not kept.")
    assert send(admin, f"core/agent/{only(sql, 'core_agent')}/delete", confirmation=AGENT) == {}
    work()
    assert (sql("SELECT key FROM preferences_preference"), stored_files()) == ([("language",)], [])


def test_a_superuser_creates_a_tenant_and_deletes_one_with_all_its_data(host, other_host, database_text):
    World(host)
    survivor = other_host.session("ann")
    survivor.save("language", "de")
    Account.objects.create_superuser("root", password="a long phrase")
    root = Client()
    root.post("/login", {"username": "root", "password": "a long phrase"})

    assert send(root, "core/tenant/add", name="initech") == {}
    assert send(root, f"core/tenant/{host.tenant.pk}/delete", confirmation="acme") == {}

    assert str(host.tenant.pk) not in database_text()
    assert stored_files() == []
    assert survivor.preferences()["language"]["value"] == "de"
    assert "initech" in root.get("/admin/").text


def test_issuing_a_password_ends_the_persons_logins_and_personal_keys(host, admin):
    world, browser = World(host), host.browser("ann")
    admin.post(f"/admin/core/person/{world.person.pk}/password/")
    assert browser.get("/me/").status_code == 302
    Api(world.secret).post("/sessions", {"agent": AGENT}, expect=401)
