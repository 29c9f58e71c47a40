import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command


def test_a_host_pages_through_its_own_users_and_not_the_erased(host, other_host):
    for user in ("ann", "bob", "cy", "gone"):
        host.person(user)
    other_host.person("stranger")
    host.post("/erasures", {"user": "gone"})

    first = host.get("/users?limit=2")
    rest = host.get(first["next"].partition("/api/v1")[2])

    assert [one["user"] for one in first["results"] + rest["results"]] == ["cy", "bob", "ann"]


def test_one_command_exports_each_person_of_a_tenant_into_a_new_folder(host, other_host, tmp_path):
    host.declare(memories=True)
    ann, folder = host.session("ann"), tmp_path / "out"
    ann.remember("Is vegetarian.")
    ann.keep(ann.upload("The rent is 900 a month."))
    host.session("../bob").remember("Sails.")
    other_host.person("stranger")

    call_command("export_people", "--tenant=acme", folder, stdout=io.StringIO())

    held = {}
    for line in map(json.loads, (folder / "users.jsonl").read_text().splitlines()):
        with zipfile.ZipFile(folder / line["file"]) as archive:
            held[line["user"]] = b"".join(map(archive.read, archive.namelist()))
    said = (b"Is vegetarian.", b"The rent is 900 a month.", b"Sails.")
    assert {user: [one in content for one in said] for user, content in held.items()} == {
        "ann": [True, True, False],
        "../bob": [False, False, True],
    }
    assert "downloaded an export of your data" in host.browser("ann").get("/me/activity/").text
    with pytest.raises(CommandError, match="exists already"):
        call_command("export_people", "--tenant=acme", folder)
