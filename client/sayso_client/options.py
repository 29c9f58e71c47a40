"""The keyword arguments of requests. One left out takes the server's default, or keeps its value."""

from datetime import date, datetime
from typing import Any, Literal, Required, TypedDict
from uuid import UUID

Id = str | UUID
# "all" or None: no filter. "" or []: nothing. Otherwise "a,b" or a list.
Names = str | list[str] | None
Value = str | int | float | bool | list[str]


class RoleBody(TypedDict, total=False):
    skills: Names
    tools: Names
    prompt: str


class BrakesBody(TypedDict, total=False):
    cooldown_seconds: int
    min_gap_seconds: int
    max_surfacings: int
    half_life_seconds: int
    suppress_seconds: int
    later_session: bool


class AgentBody(TypedDict, total=False):
    title: str
    translations: dict[str, dict[str, str]]
    preferences: dict[str, dict[str, Any]]
    roles: dict[str, RoleBody]
    memories: bool
    history: Literal["off", "ask", "on"]
    hosted_mcp: bool
    exposed: bool
    intentions: BrakesBody


class TenantBody(TypedDict, total=False):
    title: str
    login_url: str
    return_url: str
    app_origins: list[str]
    accent: str
    material_retention_days: int | None
    message_retention_days: int | None
    intention_retention_days: int
    history_retention_days: int
    audit_retention_days: int
    agents: dict[str, AgentBody]


class SessionBody(TypedDict, total=False):
    role: str
    project_path: str | None
    project: str | None
    time_zone: str | None
    external_id: str | None
    idle_seconds: int | None
    ephemeral: bool
    exposed: bool


class SessionChange(TypedDict, total=False):
    project_path: str | None
    time_zone: str | None
    exposed: bool


class RoundRequest(TypedDict, total=False):
    role: str
    materials: list[Id]
    include: list[Literal["session", "profile", "knowledge"]]
    collections: list[str]
    query: str | None
    message: str | None
    message_id: str | None
    context: str | list[str] | None
    relevant_only: bool
    relevant_memories_only: bool
    budget: int
    memory_budget: int
    history_budget: int
    read_budget: int
    wait: float
    intention: bool
    concurrent: bool
    exposed: bool


class OldMessage(TypedDict, total=False):
    text: Required[str]
    at: Required[datetime | str]
    chat: str
    id: str


class UploadForm(TypedDict, total=False):
    lifetime: Literal["round", "session"]
    source_time: datetime | str | None
    source_uri: str | None
    replaces: Id | None
    charset: str | None


class CollectionBody(TypedDict, total=False):
    title: str
    groups: list[str] | Literal["everyone"] | None


class DocumentQuery(TypedDict, total=False):
    name: str | None
    source_time: datetime | str | None
    source_uri: str | None
    charset: str | None
    moved_from: str | None


class ProposalBody(TypedDict, total=False):
    action: Literal["set", "clear", "reset"]
    reason: str


class KeyChange(TypedDict, total=False):
    key: Required[str]
    action: Literal["set", "clear", "reset"]
    value: Value | None


class SignInLinkBody(TypedDict, total=False):
    auto: bool
    locale: str | None
    only_deciding: bool
    expires_in: int | None


class NewMemory(TypedDict, total=False):
    text: Required[str]
    replaces: Id | None
    as_of: date | str | None
    valid_until: date | str | None
    pinned: bool
