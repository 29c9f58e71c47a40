"""Sayso as people get it: from a wheel, from a git URL, and by `make demo` in a bare clone."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

from tests.journeys.programs import run_readme
from tests.journeys.stack import Stack, eventually, is_alive
from tests.stack import infrastructure, traffic

pytestmark = pytest.mark.heavy

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The last commit, which is all that a stranger has."""
    folder = tmp_path_factory.mktemp("clone") / "sayso"
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder], check=True)
    return folder


@pytest.fixture
def home():
    """A folder that an ordinary user can reach, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def install(python, venv, requirement, constraints):
    subprocess.run([python, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "--quiet", "-c", constraints, requirement], check=True)


def files_in(folder):
    return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}


def assert_complete(stack):
    """It parses and serves, and its pages come with their static files."""
    key = stack.bootstrap("acme")["key"]
    traffic.assert_serves(stack, key)
    with stack.api(key) as api:
        link = api.post("/sign-in-links", json={"user": "ada"}).json()["url"]
    with httpx.Client(base_url=stack.url, follow_redirects=True, trust_env=False) as browser:
        for page in (link, "/admin/", "/api/v1/docs"):
            assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', browser.get(page).raise_for_status().text)
            assert assets, page
            for asset in assets:
                assert browser.get(asset).raise_for_status().content


def assert_runs_the_readmes_program(stack, client, clone, folder):
    """With nothing but the client installed."""
    install(sys.executable, folder / "application", client, clone / "constraints.txt")
    python = folder / "application/bin/python"
    assert subprocess.run([python, "-c", "import django"], capture_output=True).returncode
    subprocess.run([python, "-c", "import sayso_client.testing"], cwd=folder, check=True)
    run_readme(python, {"SAYSO_URL": stack.url, "SAYSO_HOST_KEY": stack.bootstrap("readme")["key"]}, folder)


def test_a_wheel_serves_for_an_ordinary_user_from_its_very_first_download(clone, home):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", home, clone, clone / "client"],
        check=True,
    )
    [wheel], [client] = home.glob("sayso-*.whl"), home.glob("sayso_client-*.whl")
    own, options, python = home / "own", {}, sys.executable
    own.mkdir()
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        shutil.chown(own, nobody.pw_uid, nobody.pw_gid)
        options = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        python = infrastructure.system_program("/usr/bin/python3")  # root's own may lie in root's home
    install(python, home / "venv", wheel, clone / "constraints.txt")
    environment = {"HOME": str(own), "XDG_CACHE_HOME": "", "SAYSO_SERVERS_DIR": ""}

    with Stack(own / "data", environment, command=[home / "venv/bin/sayso"], cwd=home, **options) as stack:
        assert_complete(stack)
        assert_runs_the_readmes_program(stack, client, clone, home)

    assert "Downloading PostgreSQL" in stack.log
    assert stack.process.returncode == 0


def test_a_git_url_serves_and_writes_nothing_beside_the_code(clone, tmp_path):
    venv = tmp_path / "venv"
    install(sys.executable, venv, f"git+{clone.as_uri()}", clone / "constraints.txt")
    installed = files_in(venv)

    with Stack(tmp_path / "data", command=[venv / "bin/sayso"], cwd=venv) as stack:
        assert_complete(stack)
        assert_runs_the_readmes_program(stack, f"git+{clone.as_uri()}#subdirectory=client", clone, tmp_path)

    assert files_in(venv) == installed


def test_make_demo_works_twice_in_a_bare_clone_and_keeps_serving(clone, tmp_path):
    file = tmp_path / "Ada's $5 notes.txt"
    file.write_text("The allotment needs watering on Thursdays.")
    make = Stack(
        tmp_path / "unused", {"MAKEFLAGS": ""}, command=["make", f"PYTHON={sys.executable}"], cwd=clone
    )

    for times, arguments in enumerate([[], [f"FILE={file}"]], start=1):
        make.launch("demo", f"PORT={make.port}", *arguments)
        try:
            eventually(
                lambda times=times: (
                    make.log.count("Still serving") == times or make.process.poll() is not None
                ),
                "the demo",
                seconds=900,
            )
            make.wait_until_ready()
            processes = make.processes()
        finally:
            os.killpg(make.process.pid, signal.SIGINT)
            make.process.wait(60)
        eventually(lambda processes=processes: not any(map(is_alive, processes)), "every process to end")

    assert "watering on Thursdays" in make.log
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""
