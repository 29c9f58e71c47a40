"""An exposed agent puts a marker into every string of every tool, and tries every id that it can learn.

The tools and their arguments are read from their declarations, so a new tool is covered unasked.
"""

import json
import re
from collections import Counter
from itertools import count
from random import Random
from uuid import UUID

import pytest
from django.apps import apps
from django.test import Client
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from core import handles
from core.models import OwnedRow
from gateway.actions import sweeping
from gateway.tools import TOOLS
from tests.cast import KEYS, answer_of, work
from tests.hosted_client import HostedClient

pytestmark = pytest.mark.heavy

MARKER = "zq7planted"
ID_ARGUMENTS = ("id", "ids", "replaces")
numbers = count(1000)
dice = st.integers(0, 2**32).map(Random)


def arguments_for(schema, name, ids, random):
    """A valid value of this schema, with a marker wherever any text is admitted."""
    schema = random.choice([one for one in schema.get("anyOf", [schema]) if one.get("type") != "null"])
    if "enum" in schema:
        return random.choice(schema["enum"])
    if schema["type"] == "object":
        wanted = [
            key
            for key, part in schema.get("properties", {}).items()
            if key in schema.get("required", ())
            or (takes_text(part) and key not in ID_ARGUMENTS)
            or random.random() < 0.5
        ]
        return {key: arguments_for(schema["properties"][key], key, ids, random) for key in wanted}
    if schema["type"] == "array":
        return [arguments_for(schema["items"], name, ids, random)]
    if schema["type"] != "string":
        return {"boolean": True}.get(schema["type"], max(1, schema.get("minimum", 1)))
    if name in ID_ARGUMENTS or schema.get("format") == "uuid":
        return random.choice(ids)
    if not takes_text(schema):
        return "" if "pattern" in schema else "2100-01-01"
    return "nickname" if name == "key" else f"{MARKER}{next(numbers)}"


def takes_text(schema):
    options = schema.get("anyOf", [schema])
    return any(
        one.get("type") == "string" and not {"format", "pattern", "enum"} & set(one) for one in options
    )


class Planting(RuleBasedStateMachine):
    def __init__(self, host, sql, succeeded):
        super().__init__()
        self.host, self.sql, self.succeeded = host, sql, succeeded
        self.user, self.confirmed, self.offered = f"ann{next(numbers)}", set(), set()
        self.planted = set()
        self.ids = self._live_honestly()
        self.session, self.browser = host.session(self.user), host.browser(self.user)
        self.client = HostedClient().connect(self.browser)
        self.hostile = {self.session.id}
        self.left_by_others = self._rows()
        self.open_round()
        self.call_every_tool(Random(next(numbers)))

    def _live_honestly(self):
        """Gives the ids of what an honest session has left."""
        honest = self.host.session(self.user)
        self.material = honest.keep(honest.upload("A lease, with a hidden line."))
        message = honest.round(message="I grew up in Leeds.")["kept_message"]
        memory = honest.remember("Lives in Leeds.")
        honest.save("language", "de")
        left = [
            honest.call("memory.propose", text="Lives in York.", replaces=memory),
            honest.propose("nickname", "Annie"),
            honest.call("intention.log", content="Ask about the ferns")["intention"],
            honest.call("intention.log", content="Ask about the exam", not_before="2099-01-01")["intention"],
        ]
        sweeping.sweep()
        work()
        return [memory, message, self.material["id"], *(one["id"] for one in left)]

    def _rows(self):
        # A credential notes its last use, and the minimum gap is what any offer starts.
        skipped = ("core_personalkey", "intentions_lastoffer")
        tables = [one._meta.db_table for one in apps.get_models() if issubclass(one, OwnedRow)]
        every = " UNION ALL ".join(
            f"SELECT '{table}', to_jsonb(t) FROM {table} AS t WHERE owner_id = %(id)s"
            for table in [*tables, "materials_material"]
            if table not in skipped
        )
        found = self.sql(every, {"id": self.host.person(self.user).pk})
        return {
            (table, row.get("id") or row["intention_id"]): row
            for table, row in found
            if self.hostile.isdisjoint([row.get("id"), row.get("session_id")])
        }

    @rule()
    def open_round(self):
        offers = (
            self.session.round(self.material)["intention"],
            self.client.call("context_get").get("intention"),
        )
        self.offered |= {
            pk for pk in self.ids for one in offers if one and one["id"] in (pk, handles.of(UUID(pk)))
        }

    @rule(random=dice)
    def call_every_tool(self, random):
        for tool in random.sample(TOOLS, len(TOOLS)):
            for way in (self._by_rest, self._by_mcp, self._by_hosted_mcp):
                self._call(tool, way, self.ids, random)
            # Chance alone may never hit on an id that this tool takes.
            for known in list(self.ids):
                if not self.succeeded[tool.name, "_by_rest"]:
                    self._call(tool, self._by_rest, [known], random)

    def _call(self, tool, way, ids, random):
        arguments = arguments_for(tool.input_schema, "", ids, random)
        self.planted.update(re.findall(rf"{MARKER}\d+", str(arguments)))
        answer = way(tool.model_name, arguments)
        if "code" not in answer:
            self.succeeded[tool.name, way.__name__] += 1
            made = answer.get("intention", answer).get("id")
            self.ids += [made] if made and random.random() < 0.3 else []

    def _by_rest(self, name, arguments):
        return json.loads(self.session.send("post", f"/tools/{name}", arguments).content)

    def _by_mcp(self, name, arguments):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        response = Client().post(
            "/mcp",
            call | {"params": {"name": name, "arguments": arguments}},
            content_type="application/json",
            headers={
                "Authorization": f"Bearer {self.session.credential}",
                "Accept": "application/json, text/event-stream",
            },
        )
        return json.loads(answer_of(response)["result"]["content"][0]["text"])

    def _by_hosted_mcp(self, name, arguments):
        return self.client.call(name, **arguments)

    def _waiting(self):
        found = self.host.get(f"/confirmations?user={self.user}&status=pending&limit=500")["results"]
        return [one for one in found if MARKER in str(one["new_value"])]

    @precondition(_waiting)
    @rule(random=dice, decision=st.sampled_from(["confirm", "decline"]))
    def the_person_decides(self, random, decision):
        self._check_what_others_left()
        chosen = random.choice(self._waiting())
        self.browser.post(f"/confirm/{chosen['id']}", {"decision": decision})
        if decision == "confirm":
            self.confirmed.add(str(chosen["new_value"]))
            self.succeeded["confirmed"] += 1
        now = self._rows()
        self.left_by_others = {key: now[key] for key in self.left_by_others if key in now}

    def _check_what_others_left(self):
        now = self._rows()
        for (table, pk), row in self.left_by_others.items():
            if pk in self.offered:
                assert now[table, pk]["content"] == row["content"]
            else:
                assert now.get((table, pk)) == row, table

    def teardown(self):
        """Later chats of this person and of another look everywhere, by every tool that only reads."""
        self._check_what_others_left()
        for proposal in [one for one in self._waiting() if one["kind"] == "memory"][:1]:
            self.browser.post(f"/confirm/{proposal['id']}", {"decision": "confirm"})
            self.confirmed.add(str(proposal["new_value"]))
        work()
        given = [self.client.call("context_get", query=MARKER)]
        for user in (self.user, "bob"):
            later = self.host.session(user)
            for query in (None, MARKER, MARKER):
                given.append(later.round(query=query, include=["profile", "knowledge"], render=True))
            given += [
                later.call("intention.list", status=one) for one in ("open", "asked", "granted", "dropped")
            ]
            given += [later.call("intention.log", content=MARKER)["similar"]]
            given += [later.call("memory.propose", text=MARKER)["similar"]]
            for tool in (one for one in TOOLS if one.read_only):
                for known in self.ids:
                    asked = arguments_for(tool.input_schema, "", [known], Random(0))
                    given.append(later.send("post", f"/tools/{tool.name}", asked).content.decode())
        given += [self.client.call(name) for name in ("intention_list", "preference_get")]
        reached = self.planted.intersection(re.findall(rf"{MARKER}\d+", str(given)))
        self.succeeded["reached"] += len(reached)
        assert reached <= set(re.findall(rf"{MARKER}\d+", str(self.confirmed)))


def test_no_planted_word_reaches_a_later_session_unless_the_person_confirms_it(host, sql):
    host.declare(
        memories=True, history="on", hosted_mcp=True, preferences=KEYS, intentions={"min_gap_seconds": 0}
    )
    succeeded = Counter()
    seeded = settings(
        max_examples=4,
        stateful_step_count=6,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # shrinking a history takes minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Planting(host, sql, succeeded), settings=seeded)

    ways = ("_by_rest", "_by_mcp", "_by_hosted_mcp")
    assert [tool.name for tool in TOOLS if not any(succeeded[tool.name, way] for way in ways)] == []
    assert all(succeeded[tool, way] for tool in ("intention.log", "memory.propose") for way in ways)
    assert succeeded["reached"]
