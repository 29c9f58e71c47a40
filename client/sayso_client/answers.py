"""The server's answers, as plain dictionaries. Ids and times are strings. A server may add fields."""

from typing import Any, Literal, NotRequired, TypedDict

ConfirmationStatus = Literal[
    "pending", "confirmed", "declined", "expired", "stale", "superseded", "withdrawn"
]
IntentionStatus = Literal["open", "asked", "granted", "dropped"]
Lifetime = Literal["round", "session", "persistent"]
ParseStatus = Literal["pending", "complete", "partial", "failed"]


class TenantValue(TypedDict):
    key: str
    value: Any
    locked: bool


class DeclaredAgent(TypedDict):
    agent: str
    title: str
    translations: dict[str, dict[str, str]]
    preferences: dict[str, dict[str, Any]]
    policies: list[TenantValue]
    roles: dict[str, dict[str, str]]
    memories: bool
    hosted_mcp: bool
    exposed: bool
    intentions: dict[str, int]


class Token(TypedDict):
    token: str
    role: str
    expires_at: str


class Session(TypedDict):
    id: str
    user: str
    agent: str
    role: str
    project_path: str
    project: str | None
    time_zone: str | None
    external_id: str | None
    ephemeral: bool
    exposed: bool
    idle_seconds: int | None
    live: bool
    created_at: str
    ends_at: str | None


class OpenedSession(Session):
    token: str
    expires_at: str


class Role(TypedDict):
    """For `skills` and `tools`, None means no filter and [] means nothing."""

    name: str
    skills: list[str] | None
    tools: list[str] | None
    prompt: str
    source: Literal["session", "agent", "builtin"]


class PreferenceValue(TypedDict):
    value: Any
    source: Literal["locked", "user", "cleared", "tenant", "default", "unset"]
    id: NotRequired[str]
    set_via_session: NotRequired[str | None]


class Preferences(TypedDict):
    preferences: dict[str, PreferenceValue]
    notes: list[str]


class Request(TypedDict):
    """A proposal or a candidate, which the person decides at `confirm_url`."""

    id: str
    status: ConfirmationStatus
    confirm_url: str
    expires_at: str


class Confirmation(Request):
    kind: Literal["proposal", "candidate", "memory", "intention"]
    user: str
    agent: str | None
    title: str
    key: str | None
    material: str | None
    old_value: Any
    new_value: Any
    reason: str
    session: str | None
    created_at: str
    decided_at: str | None


class Gap(TypedDict):
    code: str
    where: str


class Failure(TypedDict):
    code: str
    message: str


class Material(TypedDict):
    id: str
    user: str
    collection: str | None
    external_id: str | None
    name: str
    media_type: str
    size: int
    sha256: str
    source_uri: str | None
    source_time: str | None
    replaces: str | None
    lifetime: Lifetime
    expires_at: str | None
    scope: Literal["private", "profile", "shared"]
    publication: str
    status: ParseStatus
    extraction_version: int | None
    guessed_encoding: str | None
    indexed: bool
    failure: Failure | None
    gaps: list[Gap]
    notes: list[str]


class Document(Material):
    in_use: str | None


class Collection(TypedDict):
    id: str
    name: str
    title: str
    groups: list[str] | None
    review: Literal["required", "trusted"]
    own_words: bool
    documents: int
    counts: dict[str, int]
    publications: dict[str, int]


class Group(TypedDict):
    id: str
    name: str
    members: list[str]
    managed_by: Literal["host", "admin"]


class MaterialText(TypedDict):
    text: str
    status: ParseStatus
    extraction_version: int
    gaps: list[Gap]


class Receipt(TypedDict):
    counts: dict[str, int]
    cleanup: Literal["done", "pending"]
    withheld: NotRequired[list[str]]


class Parser(TypedDict):
    name: str
    version: str
    media_types: list[str]


class FragmentSource(TypedDict):
    id: str
    name: str
    sha256: str
    extraction_version: int
    start: int
    end: int
    page: int | None


class Fragment(TypedDict):
    id: str
    trust: Literal["user"]
    lifetime: Lifetime
    text: str
    context: str
    source: FragmentSource


class Check(TypedDict):
    code: str
    material: str | None
    message: str
    count: NotRequired[int]


class Intention(TypedDict):
    id: str
    content: str
    status: IntentionStatus
    salience: float
    not_before: str | None
    last_surfaced_at: str | None
    cooling_until: str | None
    date_updated: str


class ToolDefinition(TypedDict):
    name: str
    description: str
    input_schema: dict[str, Any]


class ListedTool(ToolDefinition):
    output_schema: dict[str, Any]
    read_only: bool
    destructive: bool
    idempotent: bool


class Message(TypedDict):
    role: Literal["system", "user"]
    content: str


class Budget(TypedDict):
    limit: int
    used: int


class Memory(TypedDict):
    id: str
    text: str
    as_of: str
    valid_until: str | None
    pinned: bool
    audience: Literal["agent", "tenant"]
    trust: Literal["user"]


class StoredMemory(Memory):
    agent: str
    origin: str
    session: str | None
    materials: list[str]
    created_at: str
    updated_at: str


class MemoryOutcome(TypedDict):
    outcome: Literal["proposed", "known", "recently_declined"]
    id: str


class MemoryBatch(TypedDict):
    id: str | None
    confirm_url: str | None
    expires_at: str | None
    results: list[MemoryOutcome]


class ChangeOutcome(TypedDict):
    key: str
    outcome: Literal["proposed", "known", "recently_declined", "locked"]
    id: str | None


class ProposalBatch(TypedDict):
    id: str | None
    confirm_url: str | None
    expires_at: str | None
    results: list[ChangeOutcome]


class Pending(TypedDict):
    id: str
    kind: Literal["proposal", "candidate", "memory", "intention"]
    confirm_url: str
    expires_at: str
    action: str
    title: NotRequired[str]
    key: NotRequired[str]
    value: NotRequired[Any]
    label: NotRequired[str]
    translations: NotRequired[dict[str, dict[str, str]]]
    material: NotRequired[str]
    text: NotRequired[str]
    memory: NotRequired[str | None]


class OpenedRound(TypedDict):
    memories: list[Memory]
    memories_omitted: int
    pending: list[Pending]
    id: str
    token: str
    expires_at: str
    role: Role
    prompt: str
    preferences: dict[str, PreferenceValue]
    fragments: list[Fragment]
    intention: Intention | None
    budget: Budget
    complete: bool
    checks: list[Check]
    notes: list[str]
    messages: list[Message]
    tools: list[ToolDefinition]


class RoundRecord(TypedDict):
    id: str
    session: str
    open: bool
    role: Role
    preferences: dict[str, str]
    fragments: list[dict[str, Any]]
    materials: list[dict[str, Any]]
    memories: list[dict[str, Any]]
    memories_omitted: int
    intention: str | None
    budget: Budget
    read_budget: Budget
    complete: bool
    checks: list[Check]


class SignInLink(TypedDict):
    url: str
    expires_at: str


class _Job(TypedDict):
    id: str
    status: Literal["pending", "running", "done", "failed"]
    progress: int
    receipt: dict[str, int] | None


class Erasure(_Job):
    pending: list[Literal["records", "stored_files"]]


class Export(_Job):
    expires_at: str | None


class AuditEntry(TypedDict):
    id: str
    created_at: str
    action: str
    actor: str
    round: str | None
    kind: str
    target: str
    details: dict[str, Any]


class Tenant(TypedDict):
    name: str
    title: str
    login_url: str
    return_url: str
    app_origins: list[str]
    accent: str
    has_logo: bool
    material_retention_days: int | None
    intention_retention_days: int
    history_retention_days: int
    audit_retention_days: int


class HostKey(TypedDict):
    id: str
    label: str
    last_characters: str
    last_used_at: str | None


class IssuedHostKey(HostKey):
    key: str


class DueIntention(TypedDict):
    id: str
    user: str
    agent: str
    not_before: str | None


class Webhook(TypedDict):
    id: str
    url: str
    types: list[str] | None
    status: Literal["active", "failing", "disabled"]
    failing_since: str | None


class CreatedWebhook(Webhook):
    secret: str


class Delivery(TypedDict):
    id: str
    event: str
    type: str
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    last_attempt_at: str | None
    next_attempt_at: str | None
    response_status: int | None
    error: str | None


class Event(TypedDict):
    id: str
    cursor: str
    type: str
    created_at: str
    user: str | None
    person: str
    subject: str
    status: str | None
