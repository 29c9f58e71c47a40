import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dj_database_url
import pytest

from config.installation import Installation, InstallationError
from sayso import cli
from sayso.cli.bootstrap import migrate_if_behind


def test_the_secret_is_made_once_and_only_its_owner_reads_it(installation, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: Installation(installation.data_dir).secret_key, range(8)))

    assert keys == {installation.secret_key}
    assert len(installation.secret_key) >= 50
    assert installation.secret_key != Installation(tmp_path / "other").secret_key
    assert stat.S_IMODE(installation.secret_key_path.stat().st_mode) == 0o600


def test_a_configured_secret_is_never_written_down(installation, monkeypatch):
    monkeypatch.setenv("SAYSO_SECRET_KEY", "from the environment")

    assert installation.secret_key == "from the environment"
    assert not installation.secret_key_path.exists()


def test_links_use_the_configured_address_or_else_the_last_one_served(installation, monkeypatch):
    assert installation.public_url == "http://127.0.0.1:8000"
    installation.remember_address("http://127.0.0.1:8123")
    assert Installation(installation.data_dir).public_url == "http://127.0.0.1:8123"
    monkeypatch.setenv("SAYSO_PUBLIC_URL", "https://sayso.example/")
    assert installation.public_url == "https://sayso.example"


@pytest.mark.parametrize("name", ["Plain", "with space, comma?#%", "日本語", "deep" * 50])
def test_django_finds_the_socket_whatever_the_folder_is_called(installation, name):
    odd = Installation(installation.data_dir / name)

    database = dj_database_url.parse(odd.database_url)

    assert Path(database["HOST"]).resolve() == odd.postgres_dir
    assert len(f"{database['HOST']}/.s.PGSQL.5432".encode()) < 104


def test_an_external_database_has_one_role_unless_an_owner_is_named(installation, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql://serving@127.0.0.1/sayso")
    assert installation.owner_database_url == "postgresql://serving@127.0.0.1/sayso"
    monkeypatch.setenv("DATABASE_OWNER_URL", "postgresql://owner@127.0.0.1/sayso")
    assert installation.owner_database_url == "postgresql://owner@127.0.0.1/sayso"
    with pytest.raises(InstallationError, match="DATABASE_URL is set"):
        _ = installation.superuser_database_url


@pytest.mark.parametrize(
    ("given", "for_celery", "for_redis"),
    [
        ("redis://127.0.0.1/2", "redis://127.0.0.1/2", "redis://127.0.0.1/2"),
        (
            "valkeys://127.0.0.1/2",
            *["rediss://127.0.0.1/2?ssl_cert_reqs=required&ssl_check_hostname=true"] * 2,
        ),
        (
            "redis+socket:///a.sock?virtual_host=2",
            "redis+socket:///a.sock?virtual_host=2",
            "unix:///a.sock?db=2",
        ),
    ],
)
def test_each_library_gets_the_broker_in_its_own_spelling(
    installation, monkeypatch, given, for_celery, for_redis
):
    monkeypatch.setenv("BROKER_URL", given)

    assert (installation.broker_url, installation.redis_url) == (for_celery, for_redis)


def test_a_data_folder_that_is_a_file_is_explained(installation):
    installation.data_dir.write_text("not a folder")

    with pytest.raises(InstallationError, match=r"Cannot use .* as the data folder"):
        _ = installation.files_dir


def test_bootstrap_waits_out_the_moment_between_migrating_and_granting(sql):
    sql("REVOKE SELECT ON django_migrations FROM sayso")
    migrate_if_behind()
    assert sql("SELECT has_table_privilege('sayso', 'django_migrations', 'SELECT')") == [(True,)]


def test_on_windows_the_servers_commands_name_wsl(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    for arguments in (["--help"], ["serve"]):
        with pytest.raises(SystemExit, match="WSL"):
            cli.main(arguments)


def test_make_passes_over_a_python_that_is_not_supported(tmp_path):
    (tmp_path / "python3").symlink_to(shutil.which("false"))
    (tmp_path / "python3.12").symlink_to(sys.executable)
    command = [shutil.which("make"), "--dry-run", f"{tmp_path}/venv/bin/python"]
    planned = subprocess.check_output(
        command, cwd=Path(__file__).parents[2], env={"PATH": str(tmp_path)}, text=True
    )
    assert "python3.12 -m venv" in planned
