"""Schemathesis hooks. Random ids only ever meet a 404, so most cases get those of things that exist."""

import json
import os
import zlib

import schemathesis

REAL = json.loads(os.environ["REAL_IDS"])
# Schemathesis also draws names from earlier answers, with which these would undo what other cases need.
DESTRUCTIVE = ("put_agent", "delete_collection")


@schemathesis.hook
def before_call(context, case, kwargs):
    drawn = repr(
        (
            case.path_parameters,
            case.query,
            case.body if not case.media_type or "json" in case.media_type else "",
        )
    )
    operation = case.operation.definition.raw["operationId"]
    if zlib.crc32(drawn.encode(errors="replace")) % 4 == 0 and operation not in DESTRUCTIVE:
        return
    # Deleting gets things of its own, so that the rest still exist for later cases.
    real = REAL["any"] | REAL.get(case.method.upper(), {}) | REAL.get(operation, {})
    for fields in (case.path_parameters, case.query, case.body):
        if isinstance(fields, dict):
            fields.update(
                {name: real[name] for name in fields if real.get(name) and isinstance(fields[name], str)}
            )
