"""Every prepared function of the project gives what its plain queryset gives, for each kind of principal."""

import gc
import inspect
from dataclasses import replace
from itertools import product
from uuid import UUID

import pytest
from django.db import transaction
from django.utils import timezone
from pgvector import Vector

from core.auth.credentials import digest_of
from core.database import prepared
from core.models import Agent, IdempotencyRecord
from core.principal import Actor, Principal, Standing
from history.models import DeletedKey, Excerpt, Message
from intentions.models import LastOffer, Pause
from materials.models import Extraction
from memories.models import Memory
from search.embeddings import get_embedder
from tests.cast import AGENT
from tests.world import World


def every_prepared_function():
    found = [one for one in gc.get_objects() if type(one) in (prepared.Read, prepared.Update)]
    return [one for one in found if not one.function.__module__.startswith("tests.")]


def principals(world, agent_id, round_id):
    tenant_id, ann, grace = world.host.tenant.pk, world.person.pk, world.grantee.pk
    agent = Principal(
        Actor.AGENT,
        tenant_id,
        person_id=ann,
        agent_id=agent_id,
        session_id=UUID(world.session.id),
        round_id=round_id,
        role="dev",
    )
    return [
        Principal(Actor.HOST, tenant_id),
        Principal(Actor.SYSTEM, tenant_id),
        agent,
        replace(agent, round_id=None, role="review"),
        replace(agent, person_id=grace, role="expert"),
        Principal(Actor.PERSON, tenant_id, person_id=ann),
        Principal(Actor.PERSON, tenant_id, person_id=grace),
        Principal(
            Actor.PERSONAL_KEY, tenant_id, person_id=ann, agent_id=agent_id, credential_id=world.key.pk
        ),
        *(Principal(Actor.OPERATOR, tenant_id, person_id=grace, standing=standing) for standing in Standing),
    ]


@pytest.fixture
def arguments(host):
    """The values to try, by a parameter's name. A new name fails the test until it has some."""
    world = World(host)
    opened = world.session.round(world.material)
    round_id = UUID(opened["id"])
    world.session.call("material.propose", id=world.material["id"], target="shared")
    host.declare(history="ask")
    world.session.round(message="Hello.", concurrent=True)
    world.diary.round(message="I sail.", message_id="1")
    world.diary.call("history.forget", ids=[world.message])
    with host.inside():
        keys = [Message.objects.get(text="I sail.").key, DeletedKey.objects.get().key]
        excerpt_ids = list(Excerpt.objects.values_list("pk", flat=True))
        in_diary = {"agent_id": Agent.objects.named("acme/diary").pk, "session_id": UUID(world.diary.id)}
        for brake in (Pause, LastOffer):
            brake.objects.all().delete()
        agent_id, extraction_ids = (
            Agent.objects.named(AGENT).pk,
            list(Extraction.objects.values_list("pk", flat=True)),
        )
        key_digest = IdempotencyRecord.objects.first().key_digest
        memory_digest = Memory.objects.get().digest
    session_id, cast = UUID(world.session.id), principals(world, agent_id, round_id)
    host.declare(intentions={"cooldown_seconds": 0, "min_gap_seconds": 0})
    cast = [who.later() for who in (*cast, replace(cast[2], **in_diary))]
    return {
        "who": cast,
        "agent": cast,
        "system": cast,
        "agent_name": [AGENT, None],
        "now": [timezone.now()],
        "date_updated": [timezone.now()],
        "idles_at": [timezone.now(), None],
        "digest": [
            *map(digest_of, [host.credential, world.session.credential, opened["token"]]),
            memory_digest,
        ],
        "round_id": [round_id],
        "key_digest": [key_digest],
        "session_id": [session_id],
        "agent_id": [agent_id],
        "person_id": [world.person.pk],
        "name": ["review", "expert"],
        "intention_id": [UUID(world.intention["id"])],
        "material_ids": [[UUID(world.material["id"]), UUID(world.offered["id"])]],
        "memory_ids": [[UUID(world.memory)]],
        "collection_ids": [[UUID(host.get("/collections/handbook")["id"])]],
        "key": keys,
        "message_ids": [[UUID(int=0)]],
        "excerpt_ids": [excerpt_ids],
        "vector": [Vector(get_embedder().embed_query("boats"))],
        "after": [UUID(int=0)],
        "extraction_id": extraction_ids[:1],
        "extraction_ids": [extraction_ids],
        "model": [get_embedder().model],
        "project": ["", "shop"],
        "budget": [0, 1000],
        "vectors": [Vector(get_embedder().embed_query("boats"))],
    }


def outcome(host, run):
    """What `run` gives, undone afterwards. A principal without the id that it needs is refused."""
    with host.inside():
        try:
            return sorted(map(repr, run()))
        except LookupError as refusal:
            return str(refusal)
        finally:
            transaction.set_rollback(True)


def both_ways(one, values):
    if isinstance(one, prepared.Read):
        return lambda: one._statement(values, None, list).run(), lambda: one.function(*values)

    def table_after(update):
        rows, changes = one.function(*values)
        update(rows, changes)
        return rows.model.objects.values_list()

    return (
        lambda: table_after(lambda rows, changes: one(*values)),
        lambda: table_after(lambda rows, changes: rows.update(**changes)),
    )


def test_each_agrees_with_its_plain_form(host, arguments):
    functions, different, never_found_a_row = every_prepared_function(), [], []
    for one in functions:
        parameters = inspect.signature(one.function).parameters.values()
        choices = [(True, False) if each.annotation is bool else arguments[each.name] for each in parameters]
        results = [[outcome(host, run) for run in both_ways(one, values)] for values in product(*choices)]
        different += [(one.function.__name__, ours, theirs) for ours, theirs in results if ours != theirs]
        if not any(isinstance(ours, list) and ours for ours, _ in results):
            never_found_a_row.append(one.function.__name__)

    assert len(functions) > 20
    assert (different, never_found_a_row) == ([], [])
