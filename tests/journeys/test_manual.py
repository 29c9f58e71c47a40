"""The manual's worked examples, each continuing the README's program, against a real server."""

import doctest
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.heavy

ROOT = Path(__file__).parents[2]
PAGES = sorted(page for page in ROOT.glob("docs/**/*.md") if "```pycon" in page.read_text())


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))


@pytest.fixture
def first_program(stack, tenant, monkeypatch):
    """The names that the README's program leaves behind."""
    monkeypatch.setenv("SAYSO_URL", stack.url)
    monkeypatch.setenv("SAYSO_HOST_KEY", tenant["key"])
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
    example = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), first_program, page.name, None, None)

    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example)

    assert attempted
    assert not failed
