"""The manual's programs, against a real server: the guide in its order, and each page of the reference."""

import doctest
import re
import shlex
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from sayso_client import Host

from tests.journeys import scripted_model

pytestmark = pytest.mark.heavy

ROOT = Path(__file__).parents[2]
PAGES = sorted(page for page in ROOT.glob("docs/reference/*.md") if "```pycon" in page.read_text())


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))


def check_example(text, names, page):
    """Runs a `pycon` example in `names`, and compares what it prints with what the page shows."""
    example = doctest.DocTestParser().get_doctest(text, names, page.name, None, None)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    example.globs = names  # in place of its copy, so that the next example can go on

    failed, attempted = runner.run(example, clear_globs=False)

    assert attempted
    assert not failed


@pytest.fixture(autouse=True)
def host_environment(stack, tenant, monkeypatch):
    monkeypatch.setenv("SAYSO_URL", stack.url)
    monkeypatch.setenv("SAYSO_HOST_KEY", tenant["key"])


@pytest.fixture
def first_program():
    """The names that the README's program leaves behind."""
    names = {}
    exec(blocks(ROOT / "README.md", "python"), names)
    with names["sayso"]:
        yield names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_example_gives_what_the_page_shows(page, first_program, stack, tenant):
    if page.stem == "collections":
        first_program["sayso"].put_collection("handbook")
        stack.run("manage", "collection", "trust", "--tenant", tenant["tenant"], "--name", "handbook")
        first_program["sayso"].put_document("handbook", "leave.md", b"Staff get 25 days of leave.")

    check_example(blocks(page, "pycon"), first_program, page)


def test_the_guide_works_when_it_is_followed_in_order(stack, tenant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(stack.environment, "SAYSO_URL", stack.url)
    monkeypatch.setitem(stack.environment, "SAYSO_HOST_KEY", tenant["key"])
    names = {}

    for page in sorted(ROOT.glob("docs/guide/[0-9]*.md")):
        for language, text in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
            if language == "pycon":
                check_example(text, names, page)
            elif language == "python":
                exec(text, names)
            elif language == "sh" and "handbook" in text:  # the others set up a server, as `stack` has
                run_commands(text.replace("acme", tenant["tenant"]), stack)

    with names["sayso"] as sayso:
        check_the_guides_functions(names, sayso, monkeypatch)


def run_commands(text, stack):
    for line in text.splitlines():
        if line.startswith("sayso "):
            stack.run(*shlex.split(line)[1:])
        else:
            subprocess.run(["sh", "-c", line], check=True)


def check_the_guides_functions(names, sayso, monkeypatch):
    """The guide defines these for the reader's application, and does not call them."""
    transcript = [{"role": "user", "content": "I sail."}]
    with scripted_model.serving() as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        assert names["answer"]("scripted", "7", "chat", transcript) == scripted_model.ANSWER
    assert [one["kind"] for one in sayso.list_confirmations("7", status="pending")] == ["memory"]

    request = SimpleNamespace(user=SimpleNamespace(pk=7), GET={"next": "/confirm/"})
    assert names["sayso_login"](request).url.startswith(sayso.url)

    session, question = sayso.open_session("7", "acme/assistant")["id"], [{"role": "user", "content": "Hi."}]
    assert "I sail." in names["prompt_for"](session, question)[-1]["content"]
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with Host(f"http://127.0.0.1:{unanswered.getsockname()[1]}", retries=0) as names["sayso"]:
            assert names["prompt_for"](session, question) == question
