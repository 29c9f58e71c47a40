import io
import json
import zipfile
from datetime import timedelta

import pytest

from core.services import valkey
from gateway.actions import erasure, sweeping
from tests.cast import stored_files, work
from tests.world import PRIVATE, World

THE_TENANTS_DOCUMENTS = ["We close at five.", "We open at nine."]


def archive_of(host, export):
    response = host.send("get", f"/exports/{export['id']}/download")
    assert response["Content-Disposition"].startswith("attachment")
    return zipfile.ZipFile(io.BytesIO(response.getvalue()))


def test_an_export_holds_all_of_one_persons_data_and_nobody_elses(host, bob):
    bob.save("nickname", "only-bobs")
    bob.keep(bob.upload("only-bobs", "only-bobs.txt"))
    world = World(host)

    archive = archive_of(host, world.export)

    documents = {name: json.loads(archive.read(name)) for name in archive.namelist() if "/" not in name}
    assert documents["person.json"][0]["user"] == "ann"
    assert [(one["kind"], one["value"]) for one in documents["preferences.json"]] == [
        ("user_preference", f"{PRIVATE} value")
    ]
    assert [one["content"] for one in documents["intentions.json"]] == [f"Ask about {PRIVATE}"]
    contents = [archive.read(name) for name in archive.namelist()]
    assert f"{PRIVATE} text of a kept file".encode() in contents
    assert not any(b"only-bobs" in content for content in contents)
    assert host.get(f"/exports/{world.export['id']}")["receipt"]["materials"] == 2


def test_no_file_name_leads_out_of_the_archive(host, ann):
    for name in ("../../x.txt", "..\\..\\x.txt", "C:x", "same.txt", "same.txt"):
        ann.upload("Some text.", name, parse=False)
    export = host.post("/exports", {"user": "ann"})
    work()
    members = [name for name in archive_of(host, export).namelist() if name.startswith("originals/")]
    assert len(set(members)) == 5
    assert not any(".." in name.split("/") or "\\" in name for name in members)


def test_an_export_goes_with_a_deletion_of_what_it_holds_and_after_a_day(host, clock):
    world = World(host)
    host.delete(f"/materials/{world.material['id']}")
    host.get(f"/exports/{world.export['id']}/download", expect=404)

    export = host.post("/exports", {"user": "ann"})
    work()
    clock.shift(timedelta(hours=23))
    archive_of(host, export)
    clock.shift(timedelta(hours=2))
    host.get(f"/exports/{export['id']}/download", expect=404)
    sweeping.sweep()
    assert sorted(path.read_text() for path in stored_files()) == [
        "A guide for everyone.",
        *THE_TENANTS_DOCUMENTS,
    ]


@pytest.mark.heavy
def test_erasing_a_user_with_250_items_leaves_none_and_touches_nobody_else(
    host, other_host, bob, database_text
):
    user = "erased-user"
    namesake, world = other_host.session(user), World(host, user)
    for session in (bob, namesake):
        session.save("language", "de")
    for number in range(248):
        world.session.upload(f"{PRIVATE} {number}", parse=False)
    browser, bobs = host.browser(user), bob.upload("Bob's own.", parse=False)

    job = host.post("/erasures", {"user": user})
    assert world.session.get("/tools", expect=401)["code"] == "session_ended"
    assert browser.get("/me/").status_code == 302
    work("default")

    done = host.get(f"/erasures/{job['id']}")
    assert (done["status"], done["receipt"]["materials"]) == ("done", 250)
    assert PRIVATE not in database_text()
    assert host.get(f"/audit?user={user}")["results"] == []
    assert sorted(path.read_text() for path in stored_files()) == ["Bob's own.", *THE_TENANTS_DOCUMENTS]
    assert host.get(f"/materials/{bobs['id']}")["status"] == "pending"
    assert [one.preferences()["language"]["value"] for one in (bob, namesake)] == ["de", "de"]
    assert host.session(user).preferences()["nickname"]["source"] == "unset"


def test_an_erasure_leaves_the_users_id_in_no_table(host, database_text):
    session = host.session("erased-user", external_id="chat-of-erased-user", project_path="/home/erased-user")
    session.save("language", "de")
    host.post("/erasures", {"user": "erased-user"}, key="once")
    work()
    assert "erased-user" not in database_text()


def test_another_worker_finishes_an_erasure_and_an_export_whose_worker_died(
    host, bob, clock, monkeypatch, sql
):
    def die(who, person_id):
        raise SystemExit

    World(host)
    job, export = host.post("/erasures", {"user": "ann"}), host.post("/exports", {"user": "bob"})
    monkeypatch.setattr(erasure, "_erase_the_rest", die)
    with pytest.raises(SystemExit):
        work("default")
    monkeypatch.undo()
    valkey.client().flushall()
    sql("UPDATE gateway_export SET lease_id = uuidv7(), status = 'running' WHERE id = %s", [export["id"]])
    assert host.get(f"/erasures/{job['id']}")["status"] == "running"

    clock.shift(timedelta(minutes=1))
    sweeping.sweep()
    work()

    assert host.get(f"/erasures/{job['id']}")["receipt"]["materials"] == 2
    assert host.get(f"/exports/{export['id']}")["status"] == "done"


def test_an_export_lists_shares_and_personal_keys(host):
    world = World(host)
    graces = host.post("/exports", {"user": "grace"})
    work()

    hers = archive_of(host, world.export)
    share = {"material_id": world.material["id"]}
    assert json.loads(hers.read("shares.json")) == [
        share | {"direction": "given", "user": "grace"},
        share | {"direction": "given", "group": "Team of ann"},
    ]
    assert json.loads(archive_of(host, graces).read("shares.json")) == [
        share | {"direction": "received", "user": "ann", "accepted": True}
    ]
    (key,) = json.loads(hers.read("personal_keys.json"))
    assert (key["label"], key["last_characters"], "digest" in key) == (PRIVATE, world.secret[-4:], False)


@pytest.mark.parametrize("cause", ["expired", "been deleted"])
def test_the_page_says_why_an_export_went(host, ann, cause):
    material, browser = ann.upload("Some text."), host.browser("ann")
    browser.post("/me/account/export")
    work()
    host.delete(ann.path if cause == "expired" else f"/materials/{material['id']}")

    for _ in ("before the sweep", "after it"):
        page = browser.get("/me/account/export").text
        assert (f"has since {cause}" in page, "Download the ZIP" in page) == (True, False)
        sweeping.sweep()


def test_an_export_lists_the_persons_own_groups(host, other_host):
    host.put("/groups/staff", {"members": ["ann", "bob"]})
    host.put("/groups/board", {"members": ["bob"]})
    other_host.put("/groups/guests", {"members": ["ann"]})
    export = host.post("/exports", {"user": "ann"})
    work()
    groups = json.loads(archive_of(host, export).read("groups.json"))
    assert [group["name"] for group in groups] == ["staff"]


def test_the_pages_of_export_and_erasure_count_chat_history_in(host):
    host.declare(history="on")
    host.session("ann").round(message="I keep bees.")
    (browser := host.browser("ann")).post("/me/account/export")
    work()
    assert "<li>1 message</li>" in browser.get("/me/account/export").text
    assert "the chat history that is kept here" in browser.get("/me/account/erase").text
