"""What a round is asked, what it answers, and what it records. Each joins the fields of all parts."""

from datetime import datetime
from typing import Literal, NotRequired
from uuid import UUID

from django.conf import settings
from pydantic import Field
from typing_extensions import TypedDict

from core.domains import Pending
from core.errors import check_limit
from core.schemas import Exposed, Name
from core.tools import ToolDefinition
from history.presenting import Recalled
from history.round_part import HistoryFields, HistoryRecord
from intentions.presenting import Intention
from intentions.round_part import IntentionFields, IntentionRecord
from materials.reading.checks import Check
from materials.reading.fragments import Fragment
from materials.reading.selecting import Include
from materials.round_part import Budget, MaterialFields, MaterialsRecord
from memories.presenting import Memory
from memories.round_part import MemoriesRecord, MemoryFields
from preferences.queries import PreferenceValue
from preferences.round_part import PreferencesRecord
from roles.queries import Role


class RoundRequest(IntentionFields, HistoryFields, MemoryFields, MaterialFields):
    role: Name | None = Field(None, description="By default, the session's role.")
    concurrent: bool = Field(False, description="True leaves the role's earlier rounds open.")
    exposed: Exposed = False
    render: bool = Field(False, description="True adds `messages`, ready for a chat API.")
    tools: bool = Field(False, description="True adds `tools`, the definitions of the role's tools.")

    def check_limits(self) -> None:
        for name in ("budget", "read_budget", "memory_budget", "history_budget"):
            check_limit(name, getattr(self, name), "SAYSO_MAX_BUDGET", "characters")
        check_limit("wait", self.wait, "SAYSO_MAX_WAIT_SECONDS", "seconds")


class Message(TypedDict):
    role: Literal["system", "user"]
    content: str


class Round(TypedDict):
    id: UUID
    token: str
    expires_at: datetime
    role: Role
    prompt: str
    # Sayso's stand-in for a host that has no system message of its own.
    prompt_is_default: bool
    preferences: dict[str, PreferenceValue]
    memories: list[Memory]
    memories_omitted: int
    history: list[Recalled]
    kept_message: UUID | None
    pending: list[Pending]
    waiting: int
    fragments: list[Fragment]
    intention: Intention | None
    budget: Budget
    complete: bool
    checks: list[Check]
    notes: list[str]
    messages: NotRequired[list[Message]]
    tools: NotRequired[list[ToolDefinition]]


class Asked(TypedDict):
    """What the admin shows of a request. Of the query, only its length."""

    materials: list[str]
    include: list[Include]
    collections: list[str]
    query: int
    relevant_only: bool
    intention: bool


class Record(PreferencesRecord, MemoriesRecord, HistoryRecord, MaterialsRecord, IntentionRecord):
    """The type of `core.models.Round.record`."""

    asked: Asked
    role: Role
    notes: list[str]
    idle_tools: NotRequired[list[str]]


def what_is_asked(request: RoundRequest) -> Asked:
    most = settings.SAYSO_MAX_ROUND_MATERIALS
    return {
        "materials": list(map(str, dict.fromkeys(request.materials)))[:most],
        "include": list(dict.fromkeys(request.include)),
        "collections": list(dict.fromkeys(request.collections))[:most],
        "query": len(request.searched.text),
        "relevant_only": request.relevant_only,
        "intention": request.intention,
    }
