"""`sayso backup` while serving, and `sayso restore` into an empty folder."""

import shutil
import stat
from types import SimpleNamespace

import pytest

from config.installation import Installation
from sayso.stack import embedded_postgres
from sayso.stack.binaries import program
from tests.journeys.stack import Stack, eventually
from tests.stack import traffic

pytestmark = pytest.mark.heavy

# What defines the database besides its rows: the walls must come back with the data.
SCHEMA = {
    "columns": "SELECT table_name, column_name, udt_name, is_nullable FROM information_schema.columns"
    " WHERE table_schema = 'public'",
    "indexes": "SELECT indexname FROM pg_indexes WHERE schemaname = 'public'",
    "constraints": "SELECT conrelid::regclass::text, conname FROM pg_constraint"
    " WHERE connamespace = 'public'::regnamespace AND contype <> 'n'",
    "policies": "SELECT tablename, policyname, qual FROM pg_policies",
    "triggers": "SELECT pg_get_triggerdef(oid), tgenabled FROM pg_trigger WHERE NOT tgisinternal",
    "rights": "SELECT relname, relowner::regrole::text, relrowsecurity, relacl::text FROM pg_class"
    " WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')",
}
# A restore shifts it on purpose.
MOVING_COLUMNS = "{event_offset}"


def everything(stack):
    tables = [name for (name,) in stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
    files = stack.data_dir / "files"
    return {
        **{name: sorted(stack.sql(query), key=str) for name, query in SCHEMA.items()},
        **{
            name: stack.sql(f'SELECT to_jsonb(t) - %s::text[] FROM "{name}" t ORDER BY 1', [MOVING_COLUMNS])
            for name in tables
        },
        "files": {path.relative_to(files): path.read_bytes() for path in files.glob("*/??/*")},
        "secret": (stack.data_dir / "secret_key").read_text(),
    }


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with Stack(folder / "data").migrated() as stack:
        stack.bootstrap("globex", operator="grace")
        key = stack.bootstrap("acme")["key"]
        with stack.api(key) as api:
            session = traffic.open_session(api)
            kept, deleted = (traffic.upload(api, session, text) for text in ("Kept: 日本語\t\\N", "Deleted."))
            for material in (kept, deleted):
                traffic.round_text(api, session, material)
            api.delete(f"/materials/{deleted}").raise_for_status()
            proposal = {"user": "ada", "agent": traffic.AGENT, "key": "language", "value": "de"}
            api.post("/proposals", json=proposal).raise_for_status()
        eventually(lambda: not stack.sql("SELECT 1 FROM core_journalentry"), "the sweep to write the journal")
        stack.run("backup", folder / "backup")
        contents = everything(stack)
    return SimpleNamespace(
        stack=stack, backup=folder / "backup", contents=contents, key=key, session=session, kept=kept
    )


def test_a_restored_installation_equals_the_original_and_serves_its_old_keys(original, tmp_path):
    restored = Stack(tmp_path / "data")

    restored.run("restore", original.backup)

    with embedded_postgres(Installation(restored.data_dir)):
        assert everything(restored) == original.contents
    assert len(original.contents["files"]) == 1
    assert original.contents["policies"]
    with restored, restored.api(original.key) as api:
        assert traffic.round_text(api, original.session, original.kept) == "Kept: 日本語\t\\N"
        traffic.assert_serves(restored, original.key)
        # This cluster counts its transactions from lower down, and the feed must not go back with it.
        positions = [at for (at,) in restored.sql("SELECT position FROM core_event ORDER BY created_at")]
        assert len(positions) > len(original.contents["core_event"]) > 0
        assert positions == sorted(positions)


def test_a_backup_is_private(original):
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o700


def test_a_backup_never_replaces_another(original):
    result = original.stack.run("backup", original.backup, check=False)

    assert (result.returncode, "already holds something" in result.stderr) == (1, True)


def test_a_restore_never_overwrites_data(original):
    result = original.stack.run("restore", original.backup, check=False)

    assert (result.returncode, "already in use" in result.stderr) == (1, True)


@pytest.mark.parametrize("pattern", ["database.dump", "manifest.json", "files/*/*/*"])
def test_a_damaged_backup_is_refused_before_anything_is_restored(original, tmp_path, pattern):
    damaged = shutil.copytree(original.backup, tmp_path / "damaged")
    [victim] = damaged.glob(pattern)
    victim.write_bytes(victim.read_bytes()[:-2])
    empty = Stack(tmp_path / "data")

    result = empty.run("restore", damaged, check=False)

    assert result.returncode == 1
    assert victim.name in result.stderr
    assert not (empty.data_dir / "postgres").exists()


@pytest.mark.parametrize("dumps_every_extension", [False, True], ids=["today", "as 0.1.0 did"])
def test_what_an_operator_added_to_the_server_does_not_stop_a_restore(
    original, tmp_path, dumps_every_extension
):
    """The dump is made by a pg_dump of the operator's own."""
    own = tmp_path / "pg_dump"
    arguments = '"${@/--extension=*/--no-sync}"' if dumps_every_extension else '"$@"'
    own.write_text(f'#!/bin/bash\ntouch "$0.ran"\nexec {program("pg_dump")} {arguments}\n')
    own.chmod(0o700)
    watched = Stack(original.stack.data_dir, {"SAYSO_PG_DUMP": str(own)})
    with embedded_postgres(Installation(watched.data_dir)):
        watched.sql("CREATE EXTENSION pg_stat_statements; CREATE PUBLICATION upgrade FOR ALL TABLES")
        watched.run("backup", tmp_path / "backup")
        watched.sql("DROP EXTENSION pg_stat_statements; DROP PUBLICATION upgrade")
    restored = Stack(tmp_path / "data")

    restored.run("restore", tmp_path / "backup")

    assert (tmp_path / "pg_dump.ran").exists()
    with embedded_postgres(Installation(restored.data_dir)):
        assert everything(restored) == original.contents


@pytest.fixture(scope="module")
def changed(original, tmp_path_factory):
    """A copy of the original. After its backup Ada was erased, a key revoked and a tenant deleted."""
    folder = tmp_path_factory.mktemp("changed")
    stack = Stack(folder / "data")
    stack.run("restore", original.backup)
    stack.run("backup", folder / "backup")
    stack.manage("erase", "--tenant", "acme", "--user", "ada")
    stack.manage("shell", "-c", REVOKE_AND_DELETE)
    return SimpleNamespace(journal=stack.data_dir / "files" / "journal", backup=folder / "backup")


REVOKE_AND_DELETE = """
from core.auth import credentials
from core.database.tenancy import in_tenant
from core.models import HostKey, Tenant
from core.principal import Principal
from gateway.actions import lifecycle

key = HostKey.objects.get(tenant__name="acme")
with in_tenant(key.tenant_id):
    credentials.revoke_host_key(Principal.system(key.tenant_id), key.pk)
lifecycle.delete_tenant(Tenant.objects.get(name="globex"))
"""
EVERYTHING_BACK = (["ada", "grace"], ["acme", "globex"])


def restore(folder, *arguments):
    """Gives the output, and then who is there and whose keys work."""
    stack = Stack(folder / "data")
    output = stack.run("restore", *arguments).stdout
    working = "SELECT name FROM core_tenant t JOIN core_hostkey ON tenant_id = t.id WHERE revoked_at IS NULL"
    with embedded_postgres(Installation(stack.data_dir)):
        found = stack.sql("SELECT external_id FROM core_person"), stack.sql(working)
    return output, tuple(sorted(name for (name,) in rows) for rows in found)


def test_a_restore_repeats_erasures_and_revocations_but_brings_back_a_deleted_tenant(changed, tmp_path):
    output, state = restore(tmp_path, changed.backup)

    assert state == (["grace"], ["globex"])
    assert ("erasure.requested" in output, "host_key.revoked" in output) == (True, True)
    assert "was not found" not in output


def test_no_replay_only_lists_the_journal_and_a_later_backup_keeps_that_choice(changed, tmp_path):
    shutil.copytree(changed.journal, tmp_path / "data" / "files" / "journal")  # as with a bucket that stays
    output, state = restore(tmp_path, changed.backup, "--no-replay")
    assert ("erasure.requested" in output, state) == (True, EVERYTHING_BACK)

    Stack(tmp_path / "data").run("backup", tmp_path / "later")
    assert restore(tmp_path / "again", tmp_path / "later")[1] == EVERYTHING_BACK


def test_without_its_journal_a_restore_says_what_may_be_back_and_takes_a_copy(changed, tmp_path):
    moved = changed.journal.rename(tmp_path / "copy")
    changed.journal.mkdir()
    try:
        output, state = restore(tmp_path / "without", changed.backup)
        assert ("was not found" in output, "may be back" in output, state) == (True, True, EVERYTHING_BACK)
        assert restore(tmp_path / "with", changed.backup, "--journal", moved)[1] == (["grace"], ["globex"])
    finally:
        moved.replace(changed.journal)
