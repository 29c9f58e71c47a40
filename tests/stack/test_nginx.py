"""The manual's lines, on a real nginx."""

import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from tests.journeys.stack import Stack, free_port
from tests.pages.identity_provider import CLIENT_ID, IdentityProvider
from tests.stack import infrastructure

pytestmark = pytest.mark.heavy

MANUAL = Path(__file__).parents[2] / "docs/reference/operating.md"


@contextmanager
def nginx(folder, port, upstream):
    """With both logs on around the manual's lines, as Debian has them."""
    lines = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    temporary = " ".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log access.log; {temporary}\n"
        f"server {{ listen 127.0.0.1:{port};\n{lines.replace('http://127.0.0.1:8000', upstream)} }} }}"
    )
    command = [infrastructure.system_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with (
        infrastructure.listening(port, command, folder / "output.log"),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as browser,
    ):
        yield browser


def test_no_log_gets_a_sign_in_token_while_sayso_is_down(tmp_path):
    with nginx(tmp_path, free_port(), f"http://127.0.0.1:{free_port()}") as browser:
        link = browser.get("/sign-in/the-token")
        style = browser.get("/static/pages.css", headers={"Referer": str(link.url)})

    assert (link.status_code, style.status_code) == (502, 502)
    logs = {log.name: "the-token" in log.read_text() for log in tmp_path.glob("*.log")}
    assert logs == {"access.log": False, "error.log": False, "output.log": False}


def test_single_sign_on_comes_back_to_the_proxys_port(tmp_path):
    port = free_port()
    public = f"http://127.0.0.1:{port}"
    with (
        Stack(tmp_path / "data", {"SAYSO_PUBLIC_URL": public, "no_proxy": "127.0.0.1"}).migrated() as stack,
        IdentityProvider() as provider,
        nginx(tmp_path, port, stack.url) as browser,
    ):
        stack.bootstrap("acme")
        stack.sql(
            "UPDATE core_tenant SET oidc_issuer = %s, oidc_client_id = %s", [provider.issuer, CLIENT_ID]
        )
        onward = browser.get("/oidc/acme/login").headers["Location"]
        provider.shutdown()

    assert parse_qs(urlsplit(onward).query)["redirect_uri"] == [f"{public}/oidc/acme/callback"]
