"""Whose work a worker takes next: tenants take turns, and within a tenant so do its parties.

A party is whoever a job is for: usually a person, or else a thing of the tenant's. Whoever is served goes
to the back of the line, so a newcomer waits for one job of each of the others, however many they have.
All times are the database's, since the line is shared by machines whose clocks differ.
"""

from typing import NamedTuple
from uuid import UUID

from core.database.statements import run, write
from core.ids import new_id
from core.models.queue_places import WHOLE_TENANT

_JOIN = """
    INSERT INTO core_queueplace AS place
        (id, tenant_id, queue, task, party_id, created_at, waiting_since, calls)
    VALUES ($1::uuid, $2::uuid, $3::text, $4::text, $5::uuid, now(), clock_timestamp(), 0)
    ON CONFLICT (queue, tenant_id, party_id, task) DO UPDATE SET
"""


class Place(NamedTuple):
    id: UUID
    tenant_id: UUID
    queue: str
    task: str
    party_id: UUID
    calls: int


def join(tenant_id: UUID, queue: str, task: str, party_id: UUID) -> None:
    """Join the back of the line, or keep the place that the party has."""
    write(_JOIN + "calls = place.calls + 1", new_id(), tenant_id, queue, task, party_id)


def first(queue: str, tasks: list[str]) -> Place | None:
    found = run(
        """
        SELECT party.id, party.tenant_id, party.queue, party.task, party.party_id, party.calls
        FROM core_queueplace AS party LEFT JOIN core_queueplace AS tenant
            ON (tenant.queue, tenant.tenant_id, tenant.party_id) = (party.queue, party.tenant_id, $3::uuid)
        WHERE party.queue = $1::text AND party.task = ANY($2::text[])
        ORDER BY tenant.waiting_since NULLS FIRST, party.waiting_since LIMIT 1
        """,
        queue,
        tasks,
        WHOLE_TENANT,
    )
    return Place(*found[0]) if found else None


def send_to_back(place: Place) -> None:
    # The tenant's row is locked last, so that one slow upload holds up no worker who serves a colleague.
    write("UPDATE core_queueplace SET waiting_since = clock_timestamp() WHERE id = $1::uuid", place.id)
    tenant = (new_id(), place.tenant_id, place.queue, "", WHOLE_TENANT)
    write(_JOIN + "waiting_since = clock_timestamp()", *tenant)


def leave(place: Place) -> None:
    """Give up a place that has no work, unless some was added since the place was read."""
    write("DELETE FROM core_queueplace WHERE id = $1::uuid AND calls = $2::bigint", place.id, place.calls)
