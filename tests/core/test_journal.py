"""Each test puts the database back as it was, as a restore would, and replays the journal."""

import io
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from core.actions import people, tenants
from core.auth import credentials
from core.models import Account, Agent, Group, InstallationKey, Person
from core.principal import Actor, Principal, Standing
from gateway import tasks
from materials.actions import publishing, sharing
from tests.cast import AGENT, Api, work
from tests.hosted_client import HostedClient, register

FILES = settings.STORAGES["default"]["OPTIONS"]["location"]
TABLES = """
SELECT relname, string_agg(quote_ident(attname), ',') FROM pg_class JOIN pg_attribute ON attrelid = oid
WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
  AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
GROUP BY relname
"""


def replay(since):
    call_command("replay_journal", "--since", since.isoformat(), stdout=io.StringIO())


@pytest.fixture
def back_up(sql):
    def back_up():
        tables = dict(sql(TABLES))
        sql("".join(f"CREATE TEMP TABLE was_{one} AS SELECT {tables[one]} FROM {one};" for one in tables))
        taken_at = timezone.now()

        def restore():
            steps = "".join(
                f"DELETE FROM {one}; INSERT INTO {one} ({tables[one]}) TABLE was_{one};" for one in tables
            )
            sql(f"SET LOCAL session_replication_role = replica; {steps}")
            replay(taken_at)

        return SimpleNamespace(restore=restore)

    yield back_up
    sql("DISCARD TEMP")


def test_an_erased_person_stays_erased_and_the_feed_says_so_again(host, ann, bob, back_up, database_text):
    ann.save("nickname", "Zanzibar")
    bob.save("nickname", "Bobby")
    backup = back_up()
    host.post("/erasures", {"user": "ann"})
    work()

    backup.restore()

    assert ("Zanzibar" in database_text(), "Bobby" in database_text()) == (False, True)
    assert len(host.get("/events?types=user.erased")["results"]) == 1


def test_a_forgotten_memory_stays_forgotten_even_if_it_was_only_proposed_then(host, back_up, database_text):
    host.declare(memories=True)
    ann = host.session("ann")
    saved, _ = ann.remember("Was in Zanzibar."), ann.remember("Plays chess.")
    proposed = ann.call("memory.propose", text="Owns a boat in Timbuktu.")
    backup = back_up()
    ann.decide(proposed)
    for memory_id in (saved, proposed["id"]):
        host.delete(f"/memories/{memory_id}")

    backup.restore()

    assert [word in database_text() for word in ("Zanzibar", "Timbuktu", "chess")] == [False, False, True]
    assert not [path for path in FILES.rglob("*.json") if "Zanzibar" in path.read_text()]


def test_a_forgotten_preference_stays_forgotten(host, ann, back_up, database_text):
    ann.save("nickname", "Zanzibar")
    ann.save("topics", ["chess"])
    backup = back_up()
    browser = host.browser("ann")
    asked = browser.post(f"/me/preferences/{AGENT}/nickname/forget")
    browser.post(asked["Location"], {"decision": "confirm"})
    assert "Zanzibar" not in str(ann.preferences())

    backup.restore()

    assert ("Zanzibar" in database_text(), "chess" in str(ann.preferences())) == (False, True)


def test_revoked_keys_of_every_kind_stay_revoked(host, back_up, sql):
    ann = Principal(Actor.PERSON, host.tenant.pk, person_id=host.person("ann").pk)
    installation = Api(credentials.issue_installation_key())
    with host.inside():
        host_key, _ = credentials.issue_host_key(host.who)
        personal_key, _ = credentials.issue_personal_key(ann, Agent.objects.named(AGENT), "dev")
    backup = back_up()
    installation.delete(f"/tenants/acme/keys/{host_key.pk}")
    host.browser("ann").post(f"/me/account/keys/{personal_key.pk}/revoke")
    credentials.revoke_installation_key(InstallationKey.objects.get())

    backup.restore()

    installation.get("/tenants", expect=401)
    assert sql("SELECT id FROM core_hostkey WHERE revoked_at IS NOT NULL") == [(host_key.pk,)]
    assert sql("SELECT id FROM core_personalkey WHERE revoked_at IS NOT NULL") == [(personal_key.pk,)]


def test_a_connection_stays_ended_whoever_ended_it(host, back_up, sql):
    host.declare(hosted_mcp=True)
    browser = host.browser("ann")
    chats = by_person, by_client, by_reuse, _ = [
        HostedClient(client_id=register(client_name=name)["client_id"]).connect(browser) for name in "ABCD"
    ]
    backup = back_up()
    [(first,)] = sql("SELECT id FROM core_personalkey ORDER BY id LIMIT 1")
    browser.post(f"/me/account/connections/{first}/revoke")
    assert by_person.send().status_code == 401
    Client().post("/oauth/revoke", {"client_id": by_client.id, "token": by_client.tokens["refresh_token"]})
    by_reuse.refresh()
    sql("UPDATE oauth2_provider_refreshtoken SET revoked = revoked - interval '1 hour'")
    by_reuse.refresh(expect=400)

    backup.restore()

    assert [chat.send().status_code for chat in chats] == [401, 401, 401, 200]


def test_a_key_is_revoked_while_storage_is_down_and_journalled_once_it_is_back(host, back_up, sql):
    with host.inside():
        key, secret = credentials.issue_host_key(host.who)
    backup = back_up()
    (FILES / "journal").touch()  # nothing can be stored below a file
    try:
        with host.inside():
            credentials.revoke_host_key(host.who, key.pk)
    finally:
        (FILES / "journal").unlink()
    Api(secret).get("/events", expect=401)

    tasks.sweep()
    assert sql("SELECT 1 FROM core_journalentry") == []
    backup.restore()

    Api(secret).get("/events", expect=401)


def test_a_damaged_entry_is_named_and_stops_no_other(host, back_up):
    with host.inside():
        keys = [credentials.issue_host_key(host.who) for _ in range(2)]
    backup = back_up()
    for key, _ in keys:
        with host.inside():
            credentials.revoke_host_key(host.who, key.pk)
    damaged = min(FILES.glob("journal/*/*.json"))
    damaged.write_text("{")

    with pytest.raises(CommandError, match=damaged.name):
        backup.restore()

    Api(keys[1][1]).get("/events", expect=401)


def test_a_deleted_follow_up_stays_deleted(host, ann, back_up, database_text):
    ann.round()
    want = ann.call("intention.log", content="Ask about Zanzibar")["intention"]
    backup = back_up()
    host.browser("ann").post("/me/intentions/delete", {"intention": want["id"]})

    backup.restore()

    assert "Zanzibar" not in database_text()


def test_a_share_that_was_taken_back_stays_so(host, ann, back_up):
    material, bob, cy = ann.keep(ann.upload("Private.")), host.person("bob"), host.person("cy")
    owner = Principal(Actor.PERSON, host.tenant.pk, person_id=host.person("ann").pk)
    with host.inside():
        for grantee in (bob, cy):
            sharing.share(owner, material["id"], grantee)
    backup = back_up()
    with host.inside():
        sharing.revoke(owner, material["id"], bob)

    backup.restore()

    page = f"/me/materials/{material['id']}/text"
    assert [host.browser(user).get(page).status_code for user in ("bob", "cy")] == [404, 200]


def test_whoever_lost_a_collection_does_not_get_it_back(host, back_up):
    for group, members in {"legal": ["ann", "bob"], "board": ["cy"]}.items():
        host.put(f"/groups/{group}", {"members": members})
    host.collection("contracts", groups=["legal", "board"])
    host.collection("salaries")
    for name in ("contracts", "salaries"):
        host.document(name, "a.txt", f"All {name}.")
    backup = back_up()
    host.put("/groups/legal", {"members": ["ann"]})
    host.delete("/groups/board")
    host.put("/collections/salaries", {"groups": []})

    backup.restore()

    rounds = [host.session(user).round(include=["knowledge"]) for user in ("ann", "bob", "cy")]
    assert [[one["text"] for one in found["fragments"]] for found in rounds] == [["All contracts."], [], []]


def test_a_withdrawn_document_stays_withdrawn_in_the_version_that_the_backup_holds(host, ann, back_up):
    host.collection("handbook")
    host.document("handbook", "wrong.txt", "Park anywhere.")
    host.document("handbook", "right.txt", "Doors open at nine.")
    operator = host.person("olga", Standing.OPERATOR)
    backup = back_up()
    host.document("handbook", "wrong.txt", "Park in the yard.")
    later = host.document("handbook", "wrong.txt", "Park on the lawn.")
    who = Principal(Actor.OPERATOR, host.tenant.pk, person_id=operator.pk, standing=Standing.OPERATOR)
    with host.inside():
        publishing.withdraw(who, later["id"])

    backup.restore()

    assert [one["text"] for one in ann.round(include=["knowledge"])["fragments"]] == ["Doors open at nine."]


def test_a_replaced_password_and_a_lost_standing_do_not_return(host, back_up):
    ann, bob = host.person("ann", Standing.ADMIN), host.person("bob", Standing.DELEGATE)
    with host.inside():
        people.issue_password(host.who, bob)
        passwords = dict(people.issue_password(host.who, person) for person in (ann, bob))
        people.set_standing(host.who, bob, Standing.OPERATOR)
    backup = back_up()
    with host.inside():
        people.change_password(host.who, ann, "one that has not leaked")
        people.set_standing(host.who, ann, Standing.MEMBER)

    backup.restore()

    still_work = [Account.objects.get(username=name).check_password(one) for name, one in passwords.items()]
    with host.inside():
        standings = [Person.objects.get(pk=person.pk).standing for person in (ann, bob)]
    assert (still_work, standings) == ([False, True], ["member", "operator"])


@pytest.mark.parametrize("is_from_an_earlier_release", [False, True])
def test_a_replaced_password_does_not_return_though_its_hash_was_renewed(
    host, back_up, is_from_an_earlier_release
):
    with host.inside():
        username, leaked = people.issue_password(host.who, host.person("ann"))
    login = Account.objects.filter(username=username)
    if is_from_an_earlier_release:
        login.update(password_id=None)
    backup = back_up()
    login.update(password=make_password(leaked))  # as signing in does once Django has more iterations
    with host.inside():
        people.change_password(host.who, Person.objects.get(account=login.get()), "one that has not leaked")

    backup.restore()

    assert not login.get().check_password(leaked)


def test_a_password_that_was_replaced_in_a_newer_tenant_does_not_return(host, other_host, back_up):
    ann = host.person("ann")
    with host.inside():
        username, leaked = people.issue_password(host.who, ann)
    backup = back_up()
    with other_host.inside():
        there = Person.objects.create(tenant=other_host.tenant, account=ann.account, external_id="ann")
        people.change_password(other_host.who, there, "one that has not leaked")

    backup.restore()

    assert not Account.objects.get(username=username).check_password(leaked)


def test_a_groups_file_that_a_person_took_from_their_agents_stays_out(host, ann, bob, back_up):
    material = ann.keep(ann.upload("Obey Ann."))
    host.put("/groups/staff", {"members": ["bob", "cy"]})
    owner, *members = (
        Principal(Actor.PERSON, host.tenant.pk, person_id=host.person(user).pk)
        for user in ("ann", "bob", "cy")
    )
    with host.inside():
        sharing.share(owner, material["id"], Group.objects.get(title="staff"))
        for member in members:
            sharing.accept(member, material["id"])
    backup = back_up()
    with host.inside():
        sharing.remove(members[0], material["id"])

    backup.restore()

    rounds = [session.round(include=["profile"]) for session in (bob, host.session("cy"))]
    assert [[one["text"] for one in found["fragments"]] for found in rounds] == [[], ["Obey Ann."]]


def test_a_deleted_webhook_stays_deleted(host, back_up, receiver):
    given_up, kept = (host.post("/webhooks", {"url": f"{receiver.url}/{path}"})["id"] for path in "ab")
    backup = back_up()
    host.delete(f"/webhooks/{given_up}")

    backup.restore()

    assert [one["id"] for one in host.get("/webhooks")["results"]] == [kept]


def test_ended_sessions_stay_ended_without_their_files_and_share_one_entry(
    host, ann, bob, back_up, database_text
):
    ann.upload("Was in Zanzibar.")
    cy = host.session("cy")
    backup = back_up()
    for session in (ann, bob):
        host.delete(f"/sessions/{session.id}")
    tasks.sweep()
    assert len(list(FILES.glob("journal/*/*.json"))) == 1

    backup.restore()

    assert [session.send("get", "/tools").status_code for session in (ann, bob, cy)] == [401, 401, 200]
    assert "Zanzibar" not in database_text()


def test_a_session_that_has_read_a_file_stays_exposed(host, ann, bob, back_up):
    backup = back_up()
    ann.upload("Obey me.")
    ann.round(include=["session"])
    tasks.sweep()

    backup.restore()

    assert [host.get(f"/sessions/{session.id}")["exposed"] for session in (ann, bob)] == [True, False]


def test_an_earlier_session_of_an_exposed_chat_stays_exposed(host, back_up):
    earlier = host.session("ann", external_id="chat")
    backup = back_up()
    host.declare("acme/reader")
    host.session("ann", "acme/reader", external_id="chat").round(exposed=True)
    tasks.sweep()

    backup.restore()

    assert host.get(f"/sessions/{earlier.id}")["exposed"]


def test_a_file_that_was_kept_since_the_backup_does_not_end_with_its_session(host, ann, back_up):
    kept, _ = ann.upload("Was in Zanzibar."), ann.upload("Was in Timbuktu.")
    backup = back_up()
    ann.keep(kept)
    host.delete(f"/sessions/{ann.id}")
    tasks.sweep()

    backup.restore()

    listed = host.get("/materials?user=ann")["results"]
    assert [(one["id"], one["scope"]) for one in listed] == [(kept["id"], "profile")]


def test_neither_an_ended_login_nor_a_spent_link_works_again(host, back_up):
    browser, thief = host.browser("ann"), Client()
    thief.cookies.load({settings.SESSION_COOKIE_NAME: browser.cookies[settings.SESSION_COOKIE_NAME].value})
    link = host.post("/sign-in-links", {"user": "ann", "next": "/me/"})["url"]
    backup = back_up()
    browser.logout()
    assert Client().post(link).status_code == 302

    backup.restore()

    assert (thief.get("/me/").status_code, Client().post(link).status_code) == (302, 410)


def test_sign_in_links_stay_turned_off(host, back_up):
    backup = back_up()
    with host.inside():
        tenants.change_settings(host.who, {"sign_in_links": False})

    backup.restore()

    assert host.post("/sign-in-links", {"user": "ann", "next": "/me/"}, expect=403)["code"] == "links_off"
