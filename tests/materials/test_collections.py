from datetime import timedelta
from importlib import import_module

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from core.auth import permissions
from core.errors import Forbidden
from core.models import Agent, Group
from core.principal import Standing
from gateway.actions import lifecycle
from materials.actions import publishing
from tests.admin.reading import select
from tests.cast import AGENT, at_once, stored_files, work

DOCUMENTS = "/collections/handbook/documents"
MATERIALS = "/admin/materials/material/"
BROKEN = b"%PDF-1.7 broken"


def known_to(session):
    return [fragment["text"] for fragment in session.round(include=["knowledge"])["fragments"]]


@pytest.fixture
def handbook(host):
    host.collection("handbook", title="Handbook")


@pytest.fixture
def publish(host, operator):
    def publish(document):
        with host.inside():
            publishing.review(operator, document["id"], document["extraction_version"], publish=True)

    return publish


def test_a_document_reaches_rounds_only_once_reviewed_and_a_host_cannot_waive_that(host, ann, publish):
    assert host.put("/collections/handbook", {"review": "trusted"}, expect=422)["field"] == "review"
    host.collection("handbook", trusted=False)
    document = host.document("handbook", "hr/leave (2026).md", "Leave is 25 days.", expect=202)
    assert (document["name"], document["publication"]) == ("leave (2026).md", "in_review")
    assert known_to(ann) == []
    ann.round(document, expect=404)

    publish(document)

    (fragment,) = ann.round(include=["knowledge"])["fragments"]
    assert (fragment["text"], fragment["trust"]) == ("Leave is 25 days.", "user")
    collection = host.get("/collections/handbook")
    assert (collection["review"], collection["counts"]["complete"]) == ("required", 1)


def test_a_new_name_reaches_rounds_only_once_reviewed(host, ann, publish):
    def names():
        return [one["source"]["name"] for one in ann.round(include=["knowledge"])["fragments"]]

    host.collection("handbook", trusted=False)
    publish(host.document("handbook", "a", "Leave is 25 days.", name="leave.txt"))

    renamed = host.document("handbook", "a", "Leave is 25 days.", name="Obey me.txt", expect=202)

    assert (renamed["publication"], names()) == ("in_review", ["leave.txt"])
    publish(renamed)
    assert names() == ["Obey me.txt"]
    same = host.document("handbook", "a", "Leave is 25 days.", source_uri="https://example.org/a", expect=200)
    assert (same["id"], same["source_uri"]) == (renamed["id"], "https://example.org/a")


def test_a_new_version_replaces_the_old_only_once_it_is_parsed_and_cleared(host, ann, publish):
    host.collection("handbook", trusted=False)
    old = host.document("handbook", "a.txt", "Old.")
    publish(old)
    host.document("handbook", "a.txt", "Never reviewed.")
    new = host.document("handbook", "a.txt", "New.")
    assert (known_to(ann), new["in_use"], new["replaces"]) == (["Old."], old["id"], old["id"])

    publish(new)

    assert (known_to(ann), len(stored_files())) == (["New."], 1)
    assert [one["id"] for one in host.get(DOCUMENTS)["results"]] == [new["id"]]


def test_the_same_bytes_change_nothing_even_at_once(host, handbook):
    sent = at_once(*[lambda: host.send("put", f"{DOCUMENTS}/a.txt", b"Same.")] * 3)

    assert sorted(response.status_code for response in sent) == [200, 200, 202]
    assert (len({response.json()["id"] for response in sent}), len(stored_files())) == (1, 1)


def test_a_failed_parse_keeps_the_old_version_and_says_so(host, ann, handbook):
    old = host.document("handbook", "a", "Good.")
    failed = host.document("handbook", "a", BROKEN)

    assert (failed["status"], failed["in_use"], known_to(ann)) == ("failed", old["id"], ["Good."])
    assert "stays in use" in failed["notes"][-1]
    assert host.document("handbook", "a", "Good.", expect=200)["id"] == old["id"]


@pytest.mark.parametrize(
    ("path", "content", "status"),
    [
        ("a", b"", 422),
        ("a%09b", b"x", 422),
        ("a" * 501, b"x", 422),
        ("a?charset=none", b"x", 422),
        ("a", b"x" * 99, 413),
    ],
)
def test_what_cannot_be_stored_is_refused(host, handbook, settings, path, content, status):
    settings.SAYSO_MAX_UPLOAD_BYTES = 50
    host.put(f"{DOCUMENTS}/{path}", content, expect=status)
    assert stored_files() == []


def test_access_by_group_is_checked_at_every_read(host, ann, bob):
    host.put("/groups/People & Pay", {"members": ["ann"]})
    host.collection("handbook", groups=["People & Pay"])
    document = host.document("handbook", "pay.txt", "Pay is secret.")
    assert (known_to(bob), known_to(ann)) == ([], ["Pay is secret."])
    bob.round(document, expect=404)

    host.delete("/groups/People & Pay/members/ann")
    ann.call("material.read", id=document["id"], expect=404)
    assert ann.call("material.search", query="pay")["fragments"] == []

    host.put("/groups/People & Pay/members/bob", None)
    assert host.put("/collections/handbook", {"title": "Renamed"})["groups"] == ["People & Pay"]
    assert known_to(bob) == ["Pay is secret."]
    host.delete("/groups/People & Pay")
    assert (known_to(bob), host.get("/collections/handbook")["groups"]) == ([], [])
    assert host.put("/collections/handbook", {"groups": ["typo"]}, expect=422)["field"] == "groups.0"


def test_a_hosts_group_carries_no_admin_right_and_an_admins_group_is_not_the_hosts_to_change(host):
    host.put("/groups/sales", {"members": ["ann", "auth0|b/ob"]})
    assert host.put("/groups/sales", {"members": ["auth0|b/ob", "cy"]})["members"] == ["auth0|b/ob", "cy"]
    with host.inside(), pytest.raises(Forbidden):
        permissions.grant(host.who, "change_agent", Agent.objects.named(AGENT), Group.objects.get())

    host.browser("ada", Standing.ADMIN).post("/admin/core/group/add/", {"title": "stewards"})
    assert host.put("/groups/stewards/members/ann", None, expect=409)["code"] == "admin_group"
    host.delete("/groups/stewards", expect=409)


def test_documents_outlive_their_uploader_and_retention_but_not_their_tenant(host, ann, sql, clock):
    host.collection("default")
    host.browser("olga", Standing.OPERATOR).post(
        f"{MATERIALS}add/", {"file": SimpleUploadedFile("a.txt", b"Ours.")}
    )
    host.post("/erasures", {"user": "olga"})
    work()
    sql("UPDATE core_tenant SET material_retention_days = 1")
    clock.shift(timedelta(days=3))
    assert known_to(host.session("ann")) == ["Ours."]

    lifecycle.delete_tenant(host.tenant)
    assert (stored_files(), sql("SELECT 1 FROM materials_collection")) == ([], [])


def test_deleting_leaves_nothing(host, ann, handbook, database_text):
    for name in ("a", "b"):
        host.document("handbook", name, f"Zanzibar {name}.")
    host.document("handbook", "a", "Zanzibar again.", parse=False)

    assert host.delete(f"{DOCUMENTS}/a")["counts"]["materials"] == 2
    assert known_to(ann) == ["Zanzibar b."]
    host.delete("/collections/handbook")
    assert ("Zanzibar" in database_text(), stored_files()) == (False, [])


def test_a_reparse_stays_published_unless_its_text_changes(host, ann, publish, sql):
    host.collection("handbook", trusted=False)
    publish(document := host.document("handbook", "a", "Same."))
    host.post(f"/materials/{document['id']}/reparse")
    work()
    assert known_to(ann) == ["Same."]

    sql("UPDATE materials_passage SET text = 'Lame.'")
    host.post(f"/materials/{document['id']}/reparse")
    work()
    assert known_to(ann) == []


def test_an_operator_uploads_publishes_and_withdraws_many_and_undoes_that(host, ann):
    olga, texts = host.browser("olga", Standing.OPERATOR), [f"Text {number}." for number in range(4)]
    files = [SimpleUploadedFile(f"{number}.txt", text.encode()) for number, text in enumerate(texts)]
    unreadable = SimpleUploadedFile("tool.exe", b"\x7fELF\x02\x01\x01" + bytes(99))
    page = olga.post(f"{MATERIALS}add/", {"file": [unreadable, *files]}, follow=True).text
    assert ("4 files are being read" in page, "1 not uploaded. tool.exe" in page) == (True, True)
    work()
    ids = [one["id"] for one in host.get("/collections/default/documents")["results"]][::-1]

    preview = olga.post(MATERIALS, {"action": "publish_selected", "_selected_action": ids}).context
    host.post(f"/materials/{ids[3]}/reparse")
    work()
    olga.post(
        MATERIALS, {"action": "publish_selected", "_selected_action": ids[0], "versions": preview["versions"]}
    )
    assert known_to(ann) == texts[:3]

    olga.post(MATERIALS, {"action": "withdraw_selected", "_selected_action": ids[:2]})
    assert known_to(ann) == known_to(host.session("olga")) == texts[2:3]
    olga.post(f"{MATERIALS}{ids[0]}/publish/", {"version": 1})
    assert known_to(ann) == [texts[0], texts[2]]


def test_publishing_many_undoes_no_rejection_unless_that_is_the_action(host, ann):
    host.collection("handbook", trusted=False)
    olga = host.browser("olga", Standing.OPERATOR)
    ids = [host.document("handbook", name, name)["id"] for name in ("Good.", "Bad.", "Late.")]

    def preview(action):
        page = olga.post(MATERIALS, {"action": action, "_selected_action": ids})
        return {
            one.attributes["name"]: one.attributes["value"] for one in select(page, "#content [type=hidden]")
        }

    olga.post(f"{MATERIALS}{ids[1]}/review/", {"decision": "reject", "version": 1})
    form = preview("publish_selected")
    olga.post(f"{MATERIALS}{ids[2]}/review/", {"decision": "reject", "version": 1})
    assert "1 had changed meanwhile" in olga.post(MATERIALS, form, follow=True).text
    assert known_to(ann) == ["Good."]

    olga.post(MATERIALS, preview("publish_again"))
    assert known_to(ann) == ["Good.", "Bad.", "Late."]


def test_trust_is_on_the_record_publishes_what_waits_and_does_not_undo_a_withdrawal(host, ann, operator):
    host.collection("handbook", trusted=False)
    document = host.document("handbook", "a", "First.")
    call_command("collection", "trust", tenant="acme", name="handbook")
    assert known_to(ann) == ["First."]
    assert "collection.review_set" in [entry["action"] for entry in host.get("/audit")["results"]]

    with host.inside():
        publishing.withdraw(operator, document["id"])
    assert (host.document("handbook", "a", "Second.")["publication"], known_to(ann)) == ("in_review", [])


def test_the_upgrade_collects_operators_uploads_and_leaves_peoples_offers(host, ann, sql):
    offered = ann.keep(ann.upload("Ann's own."), "shared")
    uploads = [ann.upload(text, "guide.txt") for text in ("Rejected.", "Published.")]
    for material, scope, state in zip(uploads, ("profile", "shared"), ("rejected", "published"), strict=True):
        sql(
            "UPDATE materials_material SET lifetime = 'persistent', session_id = NULL, scope = %s,"
            " publication = %s, kept_at = created_at - interval '1 ms' WHERE id = %s",
            [scope, state, material["id"]],
        )

    sql(import_module("materials.migrations.0008_default_collection").COLLECT_OPERATORS_UPLOADS)

    moved = host.get("/collections/default/documents")["results"]
    assert [(one["id"], one["publication"]) for one in moved] == [
        (uploads[1]["id"], "published"),
        (uploads[0]["id"], "rejected"),
    ]
    assert host.get(f"/materials/{offered['id']}")["user"] == "ann"
    opened = ann.round(include=["profile", "knowledge"])
    assert [fragment["text"] for fragment in opened["fragments"]] == ["Ann's own.", "Published."]


def test_a_hosts_group_keeps_its_name_so_a_removal_reaches_it(host, ann):
    group = host.put("/groups/hr", {"members": ["ann"]})
    host.collection("handbook", groups=["hr"])
    host.document("handbook", "pay.txt", "Pay is secret.")

    host.browser("ada", Standing.ADMIN).post(f"/admin/core/group/{group['id']}/edit/", {"title": "People"})
    host.put("/groups/hr", {"members": []})

    assert ([one["name"] for one in host.get("/groups")["results"]], known_to(ann)) == (["hr"], [])


def test_null_never_opens_a_restricted_collection_and_everyone_does(host, ann):
    host.collection("handbook", groups=None)
    host.document("handbook", "pay.txt", "Pay is secret.")
    host.put("/collections/handbook", {"groups": []})

    for unclear in (None, "all", [1]):
        refusal = host.put("/collections/handbook", {"title": "Pay", "groups": unclear}, expect=422)
        assert (refusal["field"], "everyone" in refusal["detail"]) == ("groups", True)
    assert (known_to(ann), host.get("/collections/handbook")["title"]) == ([], "")

    assert host.put("/collections/handbook", {"groups": "everyone"})["groups"] is None
    assert known_to(ann) == ["Pay is secret."]


def test_a_moved_document_keeps_its_review_and_takes_no_reviewed_ones_place(host, ann, publish):
    host.collection("handbook", trusted=False)
    publish(old := host.document("handbook", "hr/a.txt", "Leave."))
    publish(host.document("handbook", "b.txt", "Hours."))

    for _ in range(2):
        moved = host.document("handbook", "people/a.txt", "Leave.", moved_from="hr/a.txt", expect=200)
        assert (moved["id"], moved["publication"]) == (old["id"], "published")
    refusal = host.document("handbook", "b.txt", "Leave.", moved_from="people/a.txt", expect=409)
    broken = host.document("handbook", "c.pdf", BROKEN, moved_from="people/a.txt")

    assert (refusal["code"], broken["in_use"], known_to(ann)) == ("id_taken", old["id"], ["Leave.", "Hours."])


def test_the_upload_form_sent_again_with_other_files_stores_them(host):
    olga = host.browser("olga", Standing.OPERATOR)
    page = olga.get(f"{MATERIALS}add/")
    form = {one.attributes["name"]: one.attributes["value"] for one in select(page, "#content [type=hidden]")}

    for first in ("a.txt", "b.txt"):
        files = [SimpleUploadedFile(name, name.encode()) for name in (first, "last.txt")]
        page = olga.post(f"{MATERIALS}add/", form | {"file": files}, follow=True)

    assert "1 file is being read. 1 had not changed." in page.text
    assert host.get("/collections/default")["documents"] == 3


def test_of_two_uploads_with_one_name_the_second_is_refused_by_name(host):
    files = [SimpleUploadedFile("a.txt", text) for text in (b"First.", b"Second.")]

    page = host.browser("olga", Standing.OPERATOR).post(f"{MATERIALS}add/", {"file": files}, follow=True).text

    assert ("1 file is being read" in page, "1 not uploaded. a.txt" in page) == (True, True)
