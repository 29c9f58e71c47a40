import os
import signal
import subprocess

import pytest

from tests.journeys.stack import SAYSO

pytestmark = pytest.mark.heavy


@pytest.fixture
def start(stack, tenant, tmp_path):
    """Starts `sayso sync` as on another machine: with an address and a key, and no data folder."""
    environment = {"PATH": os.environ["PATH"], "SAYSO_URL": stack.url, "SAYSO_HOST_KEY": tenant["key"]}
    return lambda *flags, **changes: subprocess.Popen(
        [*SAYSO, "sync", tmp_path, "--collection", "handbook", *flags],
        env=environment | changes,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture
def sync(start):
    def sync(*flags, status=0, **changes):
        process = start(*flags, **changes)
        output = process.communicate(timeout=120)[0]
        assert process.returncode == status, output
        return output

    return sync


def stored(sayso):
    return {one["external_id"]: one["id"] for one in sayso.list_documents("handbook")}


def test_a_folder_is_kept_in_step(sync, sayso, tmp_path):
    (tmp_path / "Bu\u0308ro #1").mkdir()
    for name in ("Bu\u0308ro #1/50% off?.md", "changing", "going.txt", "draft.tmp", ".hidden", "~$lock.docx"):
        (tmp_path / name).write_text(f"About {name}.")
    assert "4 new" in sync("--dry-run")
    assert list(sayso.list_collections()) == []
    assert "4 waiting for review" in sync()
    first = stored(sayso)
    assert sorted(first) == ["Büro #1/50% off?.md", "changing", "draft.tmp", "going.txt"]
    assert sayso.get_document("handbook", "Büro #1/50% off?.md")["name"] == "50% off?.md"

    (tmp_path / "changing").write_bytes(b"%PDF-1.7 broken")
    (tmp_path / "empty.txt").touch()
    (tmp_path / "outside.txt").symlink_to(__file__)
    for name in ("going.txt", "draft.tmp"):
        (tmp_path / name).unlink()
    output = sync(status=1)
    failed = [line.split(": ")[1] for line in output.splitlines() if line.startswith("failed")]
    assert failed == ["changing", "empty.txt", "outside.txt"]
    assert [name for name, version in stored(sayso).items() if version != first[name]] == ["changing"]

    sync("--delete", "--exclude", "*.tmp", status=1)
    assert sorted(stored(sayso)) == ["Büro #1/50% off?.md", "changing", "draft.tmp"]


def test_it_goes_on_after_an_interruption_and_an_empty_folder_deletes_nothing(start, sync, sayso, tmp_path):
    for number in range(12):
        (tmp_path / f"{number}.txt").write_text(f"Text {number}.")
    with start() as interrupted:
        next(line for line in interrupted.stdout if line.startswith("[3/12]"))
        interrupted.send_signal(signal.SIGKILL)
    before = stored(sayso)

    sync("--no-wait")
    assert (len(stored(sayso)), len(before) >= 2, before.items() <= stored(sayso).items()) == (12, True, True)

    for path in tmp_path.iterdir():
        path.unlink()
    assert "Nothing was deleted" in sync("--delete", status=1)
    assert "Traceback" not in sync(status=1, SAYSO_HOST_KEY="sayso_hk_wrong")
    assert len(stored(sayso)) == 12


def test_a_move_keeps_the_document_and_its_review(sync, stack, tenant, sayso, tmp_path):
    def in_use():
        return {one["external_id"]: one["in_use"] for one in sayso.list_documents("handbook")}

    (tmp_path / "hr").mkdir()
    for name in ("same.txt", "edited.txt", "broken.txt", "emptied.txt", "called.txt"):
        (tmp_path / "hr" / name).write_text(f"About {name}.")
    sync()
    stack.sql(
        "UPDATE materials_material SET publication = 'published', scope = 'shared'"
        " WHERE id = ANY(%s::uuid[])",
        [list(stored(sayso).values())],
    )
    before = in_use()

    people = (tmp_path / "hr").rename(tmp_path / "people")
    (people / "edited.txt").write_text("Edited.")
    (people / "broken.txt").rename(people / "broken.pdf").write_bytes(b"%PDF-1.7 broken")
    (people / "emptied.txt").write_text("")
    (people / "called.txt").rename(people / "renamed.txt")
    output = sync("--delete", status=1)

    assert in_use() == {
        "people/same.txt": before["hr/same.txt"],
        "people/edited.txt": before["hr/edited.txt"],
        "people/broken.pdf": before["hr/broken.txt"],
        "people/renamed.txt": before["hr/called.txt"],
        "hr/emptied.txt": before["hr/emptied.txt"],
    }
    assert ("4 moved" in output, "hr/emptied.txt is kept" in output) == (True, True)

    (people / "same.txt").rename(tmp_path / "same.txt")
    sync(status=1)
    sync("--delete", status=1)
    assert (in_use()["same.txt"], "people/same.txt" in in_use()) == (before["hr/same.txt"], False)
