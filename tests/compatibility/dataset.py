"""Record what this version stores and answers: `python -m tests.compatibility.dataset NAME`.

`write` and `read` run inside `sayso manage shell`, against an installation of their own.
"""

import gzip
import json
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import time_machine

from tests.journeys.stack import Stack

RELEASES = Path(__file__).with_name("releases")
SCHEMA = Path(__file__).parents[2] / "docs/openapi.json"
AUDIT, DIARY = "/audit?limit=100", "acme/diary"
ENVIRONMENT = {"SAYSO_SECRET_KEY": "only for this data set", "SAYSO_ALLOWED_HOSTS": "testserver"}


def write():
    from tests.cast import Host
    from tests.world import World

    world = World(Host("acme"))
    session = world.session
    session.save("language", action="clear")
    session.save("verbosity", 0)
    session.remember("Opens the shop.", valid_until="2999-01-01")
    session.round(world.material, query="Who opens the shop?", memory_budget=20)
    world.diary.round(message="I keep bees.", message_id="1")


def read(moment):
    """Print the API's answers about everything, as of a moment before any of it has expired."""
    from core.management.commands.bootstrap import bootstrap
    from tests.cast import AGENT, Api

    with time_machine.travel(datetime.fromisoformat(moment), tick=False):
        host = Api(bootstrap("acme")["key"])
        lists = ("sessions", "materials", "confirmations", "intentions")
        paths = [f"/agents/{AGENT}", f"/preferences?user=ann&agent={AGENT}", AUDIT]
        answers = {path: host.get(path) for path in [*paths, *(f"/{name}?user=ann" for name in lists)]}
        sessions, materials = (answers[f"/{name}?user=ann"]["results"] for name in lists[:2])
        (session,) = (one for one in sessions if one["agent"] == AGENT)
        while address := answers[AUDIT]["next"]:
            page = host.get(address.partition("/api/v1")[2])
            answers[AUDIT] = page | {"results": answers[AUDIT]["results"] + page["results"]}
        rounds = [one["target"] for one in answers[AUDIT]["results"] if one["action"] == "round.opened"]
        answers["records"] = [host.get(f"/rounds/{round_id}") for round_id in rounds]
        answers["roles"] = host.get(f"/sessions/{session['id']}/roles")
        for material in materials:
            original = host.send("get", f"/materials/{material['id']}/original").getvalue().decode()
            answers[material["id"]] = [host.get(f"/materials/{material['id']}/text"), original]
        asked = {"include": ["profile"], "query": "guide", "budget": 25, "role": "expert"}
        opened = host.post(f"/sessions/{session['id']}/rounds", asked)
        answers["round"] = {part: opened[part] for part in ("role", "prompt", "fragments", "checks")}
        answers["grantee"] = host.post("/sessions", {"user": "grace", "agent": AGENT})["id"]
        answers["grantee"] = host.post(f"/sessions/{answers['grantee']}/rounds", {"include": ["profile"]})[
            "fragments"
        ]
        if answers[f"/agents/{AGENT}"]["memories"]:
            answers |= read_memories_and_collections(host, session)
        if any(one["agent"] == DIARY for one in sessions):
            answers |= read_history(host)
        answers["events"] = [event["type"] for event in host.get("/events?limit=100")["results"]]
    print(json.dumps(answers))


def read_memories_and_collections(host, session):
    """With the rest of what a release stores from 0.2.0 on. The budgets leave the choice to a search."""
    paths = ["/memories?user=ann", "/groups/staff", "/webhooks", "/collections/handbook/documents"]
    asked = {"collections": ["handbook"], "query": "When do we open?", "budget": 20, "memory_budget": 20}
    opened = host.post(f"/sessions/{session['id']}/rounds", asked)
    searched = {part: opened[part] for part in ("memories", "fragments", "checks", "notes")}
    return {path: host.get(path) for path in paths} | {"searched": searched}


def read_history(host):
    """From 0.3.0 on: a packed message and a loose one, and a deleted one that no import may bring back."""
    chat = host.post("/sessions", {"user": "ann", "agent": DIARY})["id"]
    deleted = [{"id": str(number), "text": "Again.", "at": "2026-01-01T09:00:00Z"} for number in (1, 2)]
    return {
        "history": host.get("/history?user=ann"),
        "recalled": host.post(f"/sessions/{chat}/rounds", {"query": "What did I say?"})["history"],
        "imported": host.post("/history", {"user": "ann", "agent": DIARY, "messages": deleted}),
    }


def inside(stack, call):
    return stack.manage("shell", "--verbosity=0", "--command", f"from {__spec__.name} import *; {call}")


def record(folder):
    with tempfile.TemporaryDirectory() as scratch:
        stack = Stack(Path(scratch, "data"), ENVIRONMENT)
        stack.manage("prepare")
        inside(stack, "write()")
        stack.run("backup", folder / "backup")
        moment = datetime.now(UTC).isoformat()
        answers = json.loads(inside(stack, f"read({moment!r})"))
    manifest = folder / "backup/manifest.json"  # it says where the journal was
    manifest.write_text(manifest.read_text().replace(scratch, "/nowhere"))
    # Reading issued a key, which the backup does not hold.
    del answers[AUDIT]["results"][0]
    (folder / "answers.json").write_text(json.dumps({"moment": moment, "answers": answers}) + "\n")
    (folder / "openapi.json.gz").write_bytes(gzip.compress(SCHEMA.read_bytes(), mtime=0))


if __name__ == "__main__":
    record(RELEASES / sys.argv[1])
