"""The page's own programs and commands, in its order, against a real server."""

import re
import shlex
from pathlib import Path

import pytest
from sayso_client.testing import Person

from tests.journeys.programs import ROOT

pytestmark = pytest.mark.heavy

PAGE = ROOT / "docs/reference/mem0.md"
FACTS = ["Is allergic to nuts.", *(f"Owns locker {number}." for number in range(44))]


class Mem0:
    """Answers as mem0's library does, default limit included."""

    def get_all(self, *, filters, top_k=20):
        entry = {"user_id": filters["user_id"], "created_at": "2025-03-01T10:00:00-07:00", "metadata": None}
        return {"results": [{"memory": fact, **entry} for fact in FACTS[:top_k]]}

    def search(self, query, *, filters):
        return self.get_all(filters=filters, top_k=1)


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL))


def test_the_assistant_knows_the_person_at_every_step_of_the_cut_over(stack, tenant, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_URL", stack.url)
    monkeypatch.setenv("SAYSO_HOST_KEY", tenant["key"])
    monkeypatch.chdir(tmp_path)
    page, question = {}, "Where does my sister live, and what can I eat there?"
    exec(blocks("python"), page)

    def known_in(chat):
        turn = page["open_turn"]("ann", chat, question)
        return page["facts_from_mem0"](Mem0(), "ann", question, turn), turn.messages[1]["content"]

    with page["sayso"] as sayso:
        assert known_in("before")[0] == FACTS[:1]

        Path("chats.jsonl").write_text(blocks("json"))
        page["export"](Mem0(), ["ann"])
        for command in blocks("sh").replace("--tenant acme", f"--tenant {tenant['tenant']}").splitlines():
            stack.run(*shlex.split(command)[1:])
        page["moved"].add("ann")
        from_mem0, from_sayso = known_in("meanwhile")
        assert (from_mem0, "lives in Oslo" in from_sayso, FACTS[0] in from_sayso) == (FACTS[:1], True, False)

        assert len(Person(sayso, "ann").confirm()) == len(FACTS)
        from_mem0, from_sayso = known_in("after")
        assert (from_mem0, FACTS[0] in from_sayso) == ([], True)
