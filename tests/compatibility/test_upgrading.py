"""Each earlier release's data under `sayso serve`, which is killed on the way, and that release's client."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from config.installation import Installation
from sayso.backups import database
from sayso.backups.manifest import DUMP, FILES
from sayso.stack import embedded_postgres
from tests.cast import AGENT
from tests.compatibility import history, interrupting
from tests.compatibility.dataset import RELEASES
from tests.journeys.stack import Stack, eventually

pytestmark = pytest.mark.heavy

# Of each pair, the first changes tables and indexes, and the second moves data.
KILLED_AT = {
    "0.1.0": ("materials.0007_collections", "materials.0008_default_collection"),
    "0.2.0": ("core.0017_one_row_for_a_round", "materials.0016_named_gaps"),
}
STALE = "SELECT id FROM materials_extraction WHERE stale_from IS NOT NULL OR embedded_with LIKE '%MiniLM%'"
VECTORS = "SELECT id, embedding::text FROM materials_passage"


@pytest.fixture(scope="module", params=history.COMMITS)
def release(request):
    return RELEASES / request.param


@pytest.fixture(scope="module")
def stack(release, tmp_path_factory):
    """As that release left it. `sayso restore` would migrate."""
    stack = Stack(tmp_path_factory.mktemp("upgrade") / "data")
    installation = Installation(stack.data_dir)
    shutil.copytree(release / "backup" / FILES, installation.files_dir, dirs_exist_ok=True)
    with embedded_postgres(installation):
        database.load(installation.owner_database_url, release / "backup" / DUMP)
        interrupting.set_traps(stack)
        stack.old_vectors = dict(stack.sql(VECTORS))
    for point in (*KILLED_AT[release.name], interrupting.REINDEXING):
        interrupting.start_and_kill(stack, point)
    with stack:
        # In place of waiting for the killed worker's lease to run out.
        stack.sql("UPDATE materials_extraction SET leased_until = now() WHERE lease_id IS NOT NULL")
        yield stack


@pytest.fixture(scope="module")
def key(stack):
    return stack.bootstrap("acme")["key"]


def test_an_upgrade_that_was_killed_three_times_leaves_the_data_whole_and_searchable(release, stack, key):
    recorded = json.loads((release / "answers.json").read_text())["answers"]
    eventually(lambda: not stack.sql(STALE), "re-indexing")
    vectors = dict(stack.sql(VECTORS))
    assert all(vectors[passage] not in (old, None) for passage, old in stack.old_vectors.items())

    with stack.api(key) as api:
        session = api.post("/sessions", json={"user": "ann", "agent": AGENT}).json()["id"]
        for material in recorded["/materials?user=ann"]["results"]:
            text, original = recorded[material["id"]]
            assert api.get(f"/materials/{material['id']}/text").json()["text"] == text["text"]
            assert api.get(f"/materials/{material['id']}/original").text == original
            asked = {"include": ["profile"], "query": original, "budget": len(original)}
            opened = api.post(f"/sessions/{session}/rounds", json=asked).json()
            assert [fragment["text"] for fragment in opened["fragments"]] == [original]

    saved = recorded[f"/preferences?user=ann&agent={AGENT}"]["preferences"]
    assert {name: one["value"] for name, one in opened["preferences"].items()} == {
        name: one["value"] for name, one in saved.items()
    }


def test_the_releases_readme_program_runs_on_its_own_client(release, stack, tmp_path):
    if not history.is_available(release.name):
        pytest.skip(f"git does not have the commit of {release.name}")
    history.unpack(release.name, tmp_path, "README.md", "client")
    (program,) = re.findall(r"```python\n(.*?)```", (tmp_path / "README.md").read_text(), re.DOTALL)
    settings = {"SAYSO_URL": stack.url, "SAYSO_HOST_KEY": stack.bootstrap("globex")["key"]}

    printed = subprocess.run(
        [sys.executable, "-c", f"{program}import sayso_client; print(sayso_client.__file__)"],
        cwd=tmp_path / "client",
        env=stack.environment | settings,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout

    messages, proposal, client = printed.splitlines()
    assert "The rent is 900 a month." in messages
    assert f"{stack.url}/confirm/" in proposal
    assert client.startswith(str(tmp_path))
