"""The TypeScript client as it is packed, in a project of its own, against a real server."""

import json
import shutil
import subprocess

import httpx
import pytest

from tests.cast import AGENT
from tests.journeys.programs import ROOT, output_of, running
from tests.journeys.stack import post_form

pytestmark = pytest.mark.heavy

PACKAGE = ROOT / "client-ts"
TOOLS = PACKAGE / "node_modules/.bin"


def run(*command, cwd=PACKAGE):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """It has installed only the tarball. The SDKs that its programs use are found in the folder above."""
    assert TOOLS.is_dir(), "`make test-heavy` installs Node and the package's tools."
    above = tmp_path_factory.mktemp("typescript")
    (above / "node_modules").symlink_to(PACKAGE / "node_modules")
    run("npm", "pack", f"--pack-destination={above}")
    folder = above / "project"
    for part in ("test", "examples"):
        shutil.copytree(PACKAGE / part, folder / part)
    (folder / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--offline", "--no-audit", *above.glob("*.tgz"), cwd=folder)
    assert [one.name for one in folder.glob("node_modules/[!.]*")] == ["sayso-client"]
    run(TOOLS / "tsc", "--project", "test", cwd=folder)
    return folder


def test_its_types_match_the_schema_and_it_passes_the_linter():
    run("npm", "run", "check")


def test_it_works_against_a_real_server(stack, sayso, tenant, project):
    installation_key = json.loads(stack.run("bootstrap", "--installation-key", "--json").stdout)["key"]
    keys = {"SAYSO_HOST_KEY": tenant["key"], "SAYSO_INSTALLATION_KEY": installation_key}
    report = output_of(["node", "--test-reporter=tap", "test/client.test.js"], stack, project, **keys)
    assert "# pass 9\n" in report


def test_each_version_of_the_ai_sdk_completes_a_turn(stack, sayso, tenant, project):
    sayso.put_agent(AGENT, memories=True)
    command = ["node", "--test-reporter=tap", "test/ai-sdk.test.js"]
    assert "# pass 4\n" in output_of(command, stack, project, SAYSO_HOST_KEY=tenant["key"])


def test_the_streaming_chat_needs_at_most_12_lines_of_sayso():
    lines = (PACKAGE / "examples/streaming-chat.ts").read_text().splitlines()
    added = [line for line in lines if line.endswith("// +")]
    assert {line for line in lines if "sayso" in line or "round" in line} <= set(added)
    assert len(added) <= 12


def test_the_official_sdk_connects_to_a_hosted_agent_and_refreshes(stack, sayso, tenant, project):
    sayso.put_agent(AGENT, hosted_mcp=True)
    # Nothing is sent to the callback: the address in the redirect is handed to the program.
    command = [
        "node",
        "test/hosted-mcp.js",
        f"{stack.url}/mcp/{tenant['tenant']}/{AGENT}",
        f"{stack.url}/callback",
    ]
    with httpx.Client(base_url=stack.url) as browser, running(command, stack, project) as client:
        post_form(browser, sayso.create_sign_in_link("ann")["url"])
        answer = post_form(browser, client.stdout.readline().strip(), decision="confirm", role="dev")
        context, _ = client.communicate(f"{answer.headers['Location']}\n", timeout=120)
    assert json.loads(context)["preferences"]["language"] == "en"
