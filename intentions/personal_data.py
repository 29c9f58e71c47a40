from collections.abc import Iterator
from uuid import UUID

from core.models import Agent
from core.principal import Principal
from core.records.personal_data import ExportFile, erase_rows
from intentions import queries
from intentions.models import Intention, IntentionRequest
from intentions.presenting import present


def export(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    agents = {agent.pk: agent.full_name for agent in Agent.objects.visible_to(who)}
    intentions = queries.fetch(queries.intentions_of(who, person_id))
    yield ExportFile(
        "intentions.json",
        records=[
            {"agent": agents[intention.agent_id], **present(who, intention)} for intention in intentions
        ],
    )


def erase(who: Principal, person_id: UUID) -> dict[str, int]:
    return erase_rows(who, person_id, intentions=Intention, intention_requests=IntentionRequest)
