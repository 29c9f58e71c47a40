"""What `sayso_client.testing` gives an adopter."""

import sys

import pytest
from sayso_client import Installation
from sayso_client.testing import NotDecided, Person

from tests.cast import AGENT
from tests.journeys.programs import ROOT, output_of


def test_a_person_decides_one_request_a_batch_of_many_pages_or_all_that_waits(sayso):
    sayso.put_agent(AGENT, memories=True)
    ann = Person(sayso, "ann")
    language, emoji = (
        sayso.create_proposal("ann", AGENT, *one) for one in (("language", "de"), ("emoji", True))
    )
    batch = sayso.create_memory_proposals("ann", AGENT, [f"Owns locker {number}." for number in range(205)])

    assert [one["id"] for one in ann.confirm(language["confirm_url"])] == [language["id"]]
    assert len(ann.confirm(batch["id"])) == len(list(sayso.list_memories("ann"))) == 205
    with pytest.raises(NotDecided, match="404"):
        Person(sayso, "bob").confirm(emoji["id"])
    assert [(one["id"], one["status"]) for one in ann.decline()] == [(emoji["id"], "declined")]
    with pytest.raises(NotDecided, match="Nothing waits"):
        ann.confirm()


@pytest.mark.heavy
def test_the_example_test_has_at_most_10_lines_passes_outside_and_leaves_no_tenant(stack, tmp_path):
    program = (ROOT / "examples/test_remembering.py").read_text()
    assert len([line for line in program.splitlines() if line]) <= 10
    (tmp_path / "test_remembering.py").write_text(program)
    command = [sys.executable, "-m", "pytest", "-p", "no:django"]

    assert "1 passed" in output_of(command, stack, tmp_path, SAYSO_INSTALLATION_KEY=stack.installation_key)

    with Installation(stack.url, stack.installation_key) as installation:
        assert not [one for one in installation.list_tenants() if one["name"].startswith("test-")]
