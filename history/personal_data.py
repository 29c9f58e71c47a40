from collections.abc import Iterator
from uuid import UUID

from core.principal import Principal
from core.records.personal_data import ExportFile, erase_rows
from history.actions import forgetting
from history.actions.locks import lock_history
from history.models import Choice, HistoryRequest, Message
from history.presenting import present

_OF_A_REQUEST = ("id", "agent_name", "action", "message_ids", "reason", "status", "created_at", "decided_at")


def export(who: Principal, person_id: UUID) -> Iterator[ExportFile]:
    messages = Message.objects.visible_to(who).filter(owner_id=person_id).order_by("said_at", "pk")
    yield ExportFile("history.json", records=map(present, messages))
    choices = Choice.objects.visible_to(who).filter(owner_id=person_id).order_by("pk")
    yield ExportFile("history_choices.json", records=choices.values("agent_name", "is_on"))
    requests = HistoryRequest.objects.visible_to(who).filter(owner_id=person_id).order_by("pk")
    yield ExportFile("history_requests.json", records=requests.values(*_OF_A_REQUEST))


def erase(who: Principal, person_id: UUID) -> dict[str, int]:
    lock_history(person_id)
    counts = forgetting.remove(Message.objects.filter(tenant_id=who.tenant_id, owner_id=person_id))
    return counts | erase_rows(who, person_id, history_requests=HistoryRequest)
