import copy
import gzip
import json

import pytest
from django.test import Client

from tests.compatibility.breaks import breaks
from tests.compatibility.dataset import ENVIRONMENT, RELEASES, SCHEMA, inside
from tests.journeys.stack import Stack

ROUNDS = "/api/v1/sessions/{session_id}/rounds"
# Changed on purpose, and listed in docs/upgrading.md.
ANNOUNCED = [f"post {ROUNDS} takes application/json.memory_budget: default"]
every_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)


@pytest.fixture(scope="module")
def schema():
    return Client().get("/api/v1/schema").json()


def test_the_committed_schema_is_the_served_one(schema):
    assert json.loads(SCHEMA.read_text()) == schema, "Run `make openapi`."


@every_release
def test_the_api_breaks_no_program_written_against_a_release(release, schema):
    released = json.loads(gzip.decompress((release / "openapi.json.gz").read_bytes()))

    assert [one for one in breaks(released, schema) if one not in ANNOUNCED] == []


@pytest.mark.parametrize(
    ("change", "is_break"),
    [
        (lambda paths, shapes: paths.pop("/api/v1/events"), True),
        (lambda paths, shapes: shapes["Round"]["properties"].pop("prompt"), True),
        (lambda paths, shapes: shapes["Round"]["required"].remove("prompt"), True),
        (lambda paths, shapes: shapes["Round"]["properties"]["prompt"].update(type=["string", "null"]), True),
        (lambda paths, shapes: shapes["RoundRequest"].update(required=["query"]), True),
        (lambda paths, shapes: shapes["RoundRequest"]["properties"]["budget"].update(maximum=5), True),
        (lambda paths, shapes: shapes["RoundRequest"]["properties"]["include"]["items"]["enum"].pop(), True),
        (
            lambda paths, shapes: shapes["RoundRequest"]["properties"]["concurrent"].update(
                allOf=[{"default": True}]
            ),
            True,
        ),
        (lambda paths, shapes: shapes["Fragment"]["properties"]["trust"].update(const="system"), True),
        (lambda paths, shapes: shapes["Round"]["properties"]["expires_at"].update(format="date"), True),
        (lambda paths, shapes: paths[ROUNDS]["post"]["requestBody"].update(required=True), True),
        (lambda paths, shapes: paths[ROUNDS]["post"].update(operationId="begin_round"), True),
        (lambda paths, shapes: shapes["RoundRequest"]["properties"].update(new={"type": "string"}), False),
        (lambda paths, shapes: shapes["Round"]["properties"].update(new={"type": "string"}), False),
    ],
)
def test_the_check_tells_a_break_from_an_addition(schema, change, is_break):
    changed = copy.deepcopy(schema)
    change(changed["paths"], changed["components"]["schemas"])
    assert any(breaks(schema, changed)) is is_break


def keeps(old, new):
    """A newer version may add fields and rows."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and keeps(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and all(any(keeps(item, other) for other in new) for item in old)
    return old == new


def corrected(answers):
    """0.1.0 called a material of a set "partly read" when none of it was delivered."""
    delivered = {fragment["source"]["id"] for fragment in answers["round"]["fragments"]}
    checks = [
        {"code": "not_delivered"}
        if check["code"] == "partial_read" and check["material"] not in delivered
        else check
        for check in answers["round"]["checks"]
    ]
    return answers | {"round": answers["round"] | {"checks": checks}}


@pytest.mark.heavy
@every_release
def test_a_releases_data_is_migrated_and_read_back_whole(release, tmp_path):
    recorded, stack = (
        json.loads((release / "answers.json").read_text()),
        Stack(tmp_path / "data", ENVIRONMENT),
    )
    stack.run("restore", release / "backup")
    stack.manage("prepare")

    answers = json.loads(inside(stack, f"read({recorded['moment']!r})"))

    expected = corrected(recorded["answers"])
    assert {
        name: answers[name] for name, answer in expected.items() if not keeps(answer, answers[name])
    } == {}
