# The API's objects, as plain dictionaries. `make openapi` writes this file from docs/openapi.json.
# ruff: noqa
# fmt: off

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class Intentions(TypedDict):
    later_session: NotRequired[Literal[True]]


class Intentions1(TypedDict):
    cooldown_seconds: NotRequired[int]
    min_gap_seconds: NotRequired[int]
    max_surfacings: NotRequired[int]
    half_life_seconds: NotRequired[int]
    suppress_seconds: NotRequired[int]
    later_session: NotRequired[bool]


class AuditEntry(TypedDict):
    id: str
    created_at: str
    action: str
    actor: str
    actor_id: str | None
    person: str | None
    round: str | None
    kind: str
    target: str
    details: dict[str, Any]


class AuthorisedMaterial(TypedDict):
    id: str
    delivered: list[tuple[int, int]]


class BrakesBody(TypedDict):
    cooldown_seconds: NotRequired[int]
    min_gap_seconds: NotRequired[int]
    max_surfacings: NotRequired[int]
    half_life_seconds: NotRequired[int]
    suppress_seconds: NotRequired[int]
    later_session: NotRequired[bool]


class Budget(TypedDict):
    limit: int
    used: int


class CandidateBody(TypedDict):
    target: Literal['profile', 'shared']
    reason: NotRequired[str]


class ChangeOutcome(TypedDict):
    key: str
    outcome: Literal['proposed', 'known', 'recently_declined', 'locked']
    id: str | None


class Citation(TypedDict):
    verified: bool
    start: int | None
    end: int | None
    page: int | None
    code: Literal['empty_quote', 'not_delivered'] | None


class Citations(TypedDict):
    status: Literal['passed', 'failed']
    citations: list[Citation]


class CollectionBody(TypedDict):
    title: NotRequired[str]
    groups: NotRequired[list[str] | Literal['everyone'] | None]


ConfirmationStatus: TypeAlias = Literal[
    'pending', 'confirmed', 'declined', 'expired', 'stale', 'superseded', 'withdrawn'
]


class CreatedWebhook(TypedDict):
    id: str
    url: str
    types: (
        list[
            Literal[
                'confirmation.created',
                'confirmation.decided',
                'memory.saved',
                'memory.forgotten',
                'history.forgotten',
                'history.turned_on',
                'history.turned_off',
                'material.parsed',
                'material.deleted',
                'intention.due',
                'intention.offered',
                'intention.resolved',
                'user.erased',
            ]
        ]
        | None
    )
    status: Literal['active', 'failing', 'disabled']
    failing_since: str | None
    created_at: str
    secret: str


class DeliveredExcerpt(TypedDict):
    message: str
    start: int
    score: float | None


class DeliveredMemory(TypedDict):
    id: str
    pinned: bool
    score: float | None


class DeliveredRange(TypedDict):
    material: str
    extraction_version: int
    start: int
    end: int
    page: int | None
    context: NotRequired[int]


class Delivery(TypedDict):
    id: str
    event: str
    type: Literal[
        'confirmation.created',
        'confirmation.decided',
        'memory.saved',
        'memory.forgotten',
        'history.forgotten',
        'history.turned_on',
        'history.turned_off',
        'material.parsed',
        'material.deleted',
        'intention.due',
        'intention.offered',
        'intention.resolved',
        'user.erased',
    ]
    status: Literal['pending', 'delivered', 'failed']
    attempts: int
    last_attempt_at: str | None
    next_attempt_at: str | None
    response_status: int | None
    error: (
        Literal['status']
        | Literal[
            'bad_url',
            'not_https',
            'private_address',
            'unknown_host',
            'no_connection',
            'timeout',
        ]
        | None
    )


class DueIntention(TypedDict):
    id: str
    user: str
    agent: str
    not_before: str | None


class Event(TypedDict):
    id: str
    cursor: str
    type: Literal[
        'confirmation.created',
        'confirmation.decided',
        'memory.saved',
        'memory.forgotten',
        'history.forgotten',
        'history.turned_on',
        'history.turned_off',
        'material.parsed',
        'material.deleted',
        'intention.due',
        'intention.offered',
        'intention.resolved',
        'user.erased',
    ]
    created_at: str
    user: str | None
    person: str
    subject: str
    status: str | None


FailureCode: TypeAlias = Literal[
    'encrypted', 'corrupt', 'needs_ocr', 'no_text', 'too_large', 'timeout', 'crashed'
]


class Feed(TypedDict):
    results: list[Event]
    next: str | None
    cursor: str


class ForgetArguments(TypedDict):
    id: str
    reason: NotRequired[str]


class FragmentSource(TypedDict):
    kind: Literal['material']
    id: str
    name: str
    sha256: str
    extraction_version: int
    start: int
    end: int
    page: int | None
    recognised: bool


class Gap(TypedDict):
    code: str
    where: str


class Group(TypedDict):
    id: str
    name: str
    members: list[str]
    managed_by: Literal['host', 'admin']
    created_at: str


class GroupBody(TypedDict):
    members: NotRequired[list[str]]


class HistoryForgetArguments(TypedDict):
    ids: list[str]
    reason: NotRequired[str]


class HistoryMessage(TypedDict):
    id: str
    at: str
    text: str
    requested: Literal['forget'] | None
    agent: str
    project: str | None
    chat: str
    external_id: str | None
    left_out: int


class HistorySearchArguments(TypedDict):
    since: NotRequired[str | None]
    until: NotRequired[str | None]
    query: NotRequired[str | None]
    limit: NotRequired[int]


class HostKey(TypedDict):
    id: str
    label: str
    last_characters: str
    created_at: str
    last_used_at: str | None


class HostKeyBody(TypedDict):
    label: NotRequired[str]


class Imported(TypedDict):
    added: int
    known: int
    deleted: int
    past_retention: int


IntentionStatus: TypeAlias = Literal['open', 'asked', 'granted', 'dropped']


class IssuedHostKey(TypedDict):
    id: str
    label: str
    last_characters: str
    created_at: str
    last_used_at: str | None
    key: str


JobStatus: TypeAlias = Literal['pending', 'running', 'done', 'failed']


class KeepArguments(TypedDict):
    target: Literal['profile', 'shared']
    reason: NotRequired[str]
    id: str


class KeyChange(TypedDict):
    key: str
    action: NotRequired[Literal['set', 'clear', 'reset']]
    value: NotRequired[str | int | float | bool | list[str] | None]


Lifetime: TypeAlias = Literal['round', 'session', 'persistent']


class ListArguments(TypedDict):
    limit: NotRequired[int]
    status: NotRequired[Literal['open', 'asked', 'granted', 'dropped']]


class ListedTool(TypedDict):
    name: str
    description: str
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]
    read_only: bool
    destructive: bool
    idempotent: bool


class LogArguments(TypedDict):
    content: str
    not_before: NotRequired[str | None]
    source_memory_id: NotRequired[str | None]
    source_conversation_id: NotRequired[str | None]


class MarkArguments(TypedDict):
    status: NotRequired[Literal['open', 'asked', 'granted', 'dropped'] | None]
    not_before: NotRequired[str | None]
    date_updated: NotRequired[str | None]
    id: str


class MaterialListArguments(TypedDict):
    cursor: NotRequired[str]
    limit: NotRequired[int]


class Memory(TypedDict):
    id: str
    text: str
    as_of: str
    valid_until: str | None
    pinned: bool
    audience: Literal['agent', 'tenant']
    project: str | None
    requested: Literal['change', 'forget'] | None
    trust: Literal['user']


class MemoryOutcome(TypedDict):
    outcome: Literal['proposed', 'known', 'recently_declined', 'secret']
    id: str


class Message(TypedDict):
    role: Literal['system', 'user']
    content: str


class NoArguments(TypedDict):
    pass


class NothingToDecide(TypedDict):
    id: None
    confirm_url: None
    expires_at: None
    results: list[ChangeOutcome]


class OldMessage(TypedDict):
    text: str
    at: str
    chat: NotRequired[str]
    id: NotRequired[str | None]


class OpenedSession(TypedDict):
    id: str
    user: str
    person: str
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
    token: str
    expires_at: str


class PageAuditEntry(TypedDict):
    results: list[AuditEntry]
    next: str | None


class PageDelivery(TypedDict):
    results: list[Delivery]
    next: str | None


class PageDueIntention(TypedDict):
    results: list[DueIntention]
    next: str | None


class PageGroup(TypedDict):
    results: list[Group]
    next: str | None


class PageHistoryMessage(TypedDict):
    results: list[HistoryMessage]
    next: str | None


class PageHostKey(TypedDict):
    results: list[HostKey]
    next: str | None


class PageListedTool(TypedDict):
    results: list[ListedTool]
    next: str | None


ParseStatus: TypeAlias = Literal['pending', 'complete', 'partial', 'failed']


class Parser(TypedDict):
    name: str
    version: str
    media_types: list[str]


class Pending(TypedDict):
    id: str
    kind: Literal['proposal', 'candidate', 'memory', 'intention', 'history']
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
    old_text: NotRequired[str]
    messages: NotRequired[list[str]]


class PolicyBody(TypedDict):
    value: str | int | float | bool | list[str]
    locked: NotRequired[bool]


class ProblemDocument(TypedDict):
    type: str
    title: str
    status: int
    code: str
    detail: str
    field: NotRequired[str]
    limit: NotRequired[str]


class Prompt(TypedDict):
    name: str
    text: str


class PromptBody(TypedDict):
    text: str


class ProposalBatch(TypedDict):
    id: str
    confirm_url: str
    expires_at: str
    results: list[ChangeOutcome]


class ProposalBody(TypedDict):
    key: NotRequired[str]
    action: NotRequired[Literal['set', 'clear', 'reset']]
    value: NotRequired[str | int | float | bool | list[str] | None]
    reason: NotRequired[str]
    user: str
    agent: str
    changes: NotRequired[list[KeyChange] | None]


class ProposeArguments(TypedDict):
    key: str
    action: NotRequired[Literal['set', 'clear', 'reset']]
    value: NotRequired[str | int | float | bool | list[str] | None]
    reason: NotRequired[str]


class ProposedItem(TypedDict):
    text: str
    as_of: NotRequired[str | None]
    valid_until: NotRequired[str | None]
    pinned: NotRequired[bool]
    replaces: NotRequired[str | None]


Publication: TypeAlias = Literal[
    'none', 'in_review', 'published', 'rejected', 'withdrawn'
]


class Quote(TypedDict):
    material: str
    quote: str


class ReadArguments(TypedDict):
    id: str
    start: NotRequired[int]
    length: NotRequired[int | None]


class RecallArguments(TypedDict):
    since: NotRequired[str | None]
    until: NotRequired[str | None]
    query: NotRequired[str | None]
    limit: NotRequired[int]
    cursor: NotRequired[str]


class Recalled(TypedDict):
    id: str
    at: str
    text: str
    requested: Literal['forget'] | None


class Receipt(TypedDict):
    counts: dict[str, int]
    cleanup: Literal['done', 'pending']
    withheld: NotRequired[list[str]]


class RememberArguments(TypedDict):
    text: str
    replaces: NotRequired[str | None]
    pinned: NotRequired[bool]
    valid_until: NotRequired[str | None]
    reason: NotRequired[str]


class Request(TypedDict):
    id: str
    status: ConfirmationStatus
    confirm_url: str
    expires_at: str


ReviewPolicy: TypeAlias = Literal['required', 'trusted']


class Role(TypedDict):
    name: str
    skills: list[str] | None
    tools: list[str] | None
    prompt: str
    source: Literal['session', 'agent', 'builtin']


class RoleBody(TypedDict):
    skills: NotRequired[str | list[str] | None]
    tools: NotRequired[str | list[str] | None]
    prompt: NotRequired[str]


class RoundMaterial(TypedDict):
    id: str
    name: str
    media_type: str
    sha256: str
    lifetime: Lifetime
    status: ParseStatus
    extraction_version: int | None
    characters: int
    delivered: list[tuple[int, int]]
    gaps: list[Gap]


class RoundMaterials(TypedDict):
    results: list[RoundMaterial]
    next: NotRequired[str]


class RoundRequest(TypedDict):
    query: NotRequired[str | None]
    message: NotRequired[str | None]
    context: NotRequired[str | list[str] | None]
    relevant_memories_only: NotRequired[bool]
    materials: NotRequired[list[str]]
    include: NotRequired[list[Literal['session', 'profile', 'knowledge']]]
    collections: NotRequired[list[str]]
    relevant_only: NotRequired[bool]
    budget: NotRequired[int]
    read_budget: NotRequired[int]
    wait: NotRequired[float]
    memory_budget: NotRequired[int]
    message_id: NotRequired[str | None]
    history_budget: NotRequired[int]
    intention: NotRequired[bool]
    role: NotRequired[str | None]
    concurrent: NotRequired[bool]
    exposed: NotRequired[bool]
    render: NotRequired[bool]
    tools: NotRequired[bool]


Scope: TypeAlias = Literal['private', 'profile', 'shared']


class SearchArguments(TypedDict):
    query: str
    limit: NotRequired[int]
    context: NotRequired[str | list[str] | None]


class Section(TypedDict):
    start: int
    end: int
    page: int | None
    label: str


class Session(TypedDict):
    id: str
    user: str
    person: str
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


class SessionBody(TypedDict):
    user: NotRequired[str | None]
    agent: str
    role: NotRequired[str | None]
    project_path: NotRequired[str | None]
    project: NotRequired[str | None]
    time_zone: NotRequired[str | None]
    external_id: NotRequired[str | None]
    idle_seconds: NotRequired[int | None]
    ephemeral: NotRequired[bool]
    exposed: NotRequired[bool]


class SessionChange(TypedDict):
    project_path: NotRequired[str | None]
    time_zone: NotRequired[str | None]
    exposed: NotRequired[bool]


class SignInLink(TypedDict):
    url: str
    expires_at: str


class SignInLinkBody(TypedDict):
    user: str
    next: NotRequired[str]
    auto: NotRequired[bool]
    locale: NotRequired[str | None]
    only_deciding: NotRequired[bool]
    expires_in: NotRequired[int | None]


class SimilarMemory(TypedDict):
    id: str
    text: str
    as_of: str
    valid_until: str | None
    pinned: bool
    audience: Literal['agent', 'tenant']
    project: str | None
    requested: Literal['change', 'forget'] | None
    trust: Literal['user', 'agent']
    pending: bool


Source: TypeAlias = Literal['locked', 'user', 'cleared', 'tenant', 'default', 'unset']


class StatusArguments(TypedDict):
    id: str


class StatusChange(TypedDict):
    status: NotRequired[Literal['open', 'asked', 'granted', 'dropped'] | None]
    not_before: NotRequired[str | None]
    date_updated: NotRequired[str | None]


class StoredMemory(TypedDict):
    id: str
    text: str
    as_of: str
    valid_until: str | None
    pinned: bool
    audience: Literal['agent', 'tenant']
    project: str | None
    requested: Literal['change', 'forget'] | None
    trust: Literal['user']
    agent: str
    origin: str
    session: str | None
    materials: list[str]
    created_at: str
    updated_at: str


class StoredRole(TypedDict):
    name: str
    skills: list[str] | None
    tools: list[str] | None
    prompt: str
    source: Literal['session', 'agent', 'builtin']
    created_at: str
    updated_at: str


class Tenant(TypedDict):
    name: str
    title: str
    login_url: str
    return_url: str
    app_origins: list[str]
    accent: str
    has_logo: bool
    material_retention_days: int | None
    message_retention_days: int | None
    intention_retention_days: int
    history_retention_days: int
    audit_retention_days: int
    created_at: str


class TenantValue(TypedDict):
    key: str
    value: Any
    locked: bool
    note: NotRequired[str]


class Token(TypedDict):
    token: str
    role: str
    expires_at: str


class TokenBody(TypedDict):
    role: NotRequired[str | None]


class ToolDefinition(TypedDict):
    name: str
    description: str
    input_schema: dict[str, Any]


class UploadForm(TypedDict):
    lifetime: NotRequired[Literal['round', 'session']]
    source_time: NotRequired[str | None]
    source_uri: NotRequired[str]
    replaces: NotRequired[str | None]
    charset: NotRequired[str]
    file: bytes


class User(TypedDict):
    id: str
    user: str
    created_at: str


class UserBody(TypedDict):
    user: str


class Webhook(TypedDict):
    id: str
    url: str
    types: (
        list[
            Literal[
                'confirmation.created',
                'confirmation.decided',
                'memory.saved',
                'memory.forgotten',
                'history.forgotten',
                'history.turned_on',
                'history.turned_off',
                'material.parsed',
                'material.deleted',
                'intention.due',
                'intention.offered',
                'intention.resolved',
                'user.erased',
            ]
        ]
        | None
    )
    status: Literal['active', 'failing', 'disabled']
    failing_since: str | None
    created_at: str


class WebhookBody(TypedDict):
    url: str
    types: NotRequired[
        list[
            Literal[
                'confirmation.created',
                'confirmation.decided',
                'memory.saved',
                'memory.forgotten',
                'history.forgotten',
                'history.turned_on',
                'history.turned_off',
                'material.parsed',
                'material.deleted',
                'intention.due',
                'intention.offered',
                'intention.resolved',
                'user.erased',
            ]
        ]
        | None
    ]


class Agent(TypedDict):
    agent: str
    namespace: str
    name: str
    title: str
    translations: dict[str, dict[str, str]]
    preferences: dict[str, dict[str, Any]]
    policies: list[TenantValue]
    roles: dict[str, dict[str, str]]
    memories: bool
    history: Literal['off', 'ask', 'on']
    hosted_mcp: bool
    exposed: bool
    intentions: Intentions
    notes: list[str]


class AgentBody(TypedDict):
    title: NotRequired[str]
    translations: NotRequired[dict[str, dict[str, str]]]
    preferences: NotRequired[dict[str, dict[str, Any]]]
    roles: NotRequired[dict[str, RoleBody]]
    memories: NotRequired[bool]
    history: NotRequired[Literal['off', 'ask', 'on']]
    hosted_mcp: NotRequired[bool]
    exposed: NotRequired[bool]
    intentions: NotRequired[Intentions1]


class Check(TypedDict):
    code: Literal[
        'budget_exceeded',
        'partial_read',
        'parse_pending',
        'parse_partial',
        'parse_failed',
        'index_pending',
        'encoding_guessed',
        'not_delivered',
        'search_cut',
        'query_cut',
    ]
    material: str | None
    message: str
    gaps: NotRequired[list[Gap]]
    failure: NotRequired[str]
    count: NotRequired[int]


class CiteArguments(TypedDict):
    citations: list[Quote]


class Collection(TypedDict):
    id: str
    name: str
    title: str
    groups: list[str] | None
    review: ReviewPolicy
    own_words: bool
    created_at: str
    documents: int
    counts: dict[str, int]
    publications: dict[str, int]


class Confirmation(TypedDict):
    id: str
    status: ConfirmationStatus
    confirm_url: str
    expires_at: str
    kind: Literal['proposal', 'candidate', 'memory', 'intention', 'history']
    user: str
    agent: str | None
    title: str
    key: str | None
    action: str | None
    material: str | None
    old_value: Any
    new_value: Any
    reason: str
    origin: str
    session: str | None
    created_at: str
    decided_at: str | None
    signed_in_by: str | None


class Erasure(TypedDict):
    id: str
    status: JobStatus
    progress: int
    receipt: dict[str, int] | None
    pending: list[Literal['records', 'stored_files']]


class Export(TypedDict):
    id: str
    status: JobStatus
    progress: int
    receipt: dict[str, int] | None
    download_url: str | None
    expires_at: str | None


class Failure(TypedDict):
    code: FailureCode
    message: str


class FoundHistory(TypedDict):
    results: list[Recalled]


class FoundMemories(TypedDict):
    results: list[Memory]
    next: NotRequired[str]
    notes: NotRequired[list[str]]


class Fragment(TypedDict):
    id: str
    trust: Literal['user']
    lifetime: Lifetime
    text: str
    context: str
    source: FragmentSource


class HistoryBody(TypedDict):
    user: str
    agent: str
    project: NotRequired[str | None]
    messages: list[OldMessage]


class Intention(TypedDict):
    id: str
    content: str
    project: str | None
    trust: Literal['agent']
    status: IntentionStatus
    salience: float
    not_before: str | None
    last_surfaced_at: str | None
    surfacings: int
    cooling_until: str | None
    held_back: list[
        Literal[
            'cooldown',
            'min_gap',
            'max_surfacings',
            'not_before',
            'paused',
            'later_session',
            'unconfirmed',
            'withheld',
        ]
    ]
    source_memory_id: str | None
    source_conversation_id: str | None
    date_created: str
    date_updated: str


class Intentions2(TypedDict):
    results: list[Intention]


class LoggedIntention(TypedDict):
    intention: Intention
    outcome: Literal['created', 'refreshed', 'suppressed']
    similar: list[Intention]
    confirm_url: str | None


class MarkedIntention(TypedDict):
    intention: Intention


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
    version: int
    created_at: str
    lifetime: Lifetime
    expires_at: str | None
    scope: Scope
    publication: Publication
    status: ParseStatus
    extraction_version: int | None
    characters: int | None
    recognised: bool
    guessed_encoding: str | None
    indexed: bool
    failure: Failure | None
    gaps: list[Gap]
    notes: list[str]


class MaterialText(TypedDict):
    text: str
    status: ParseStatus
    extraction_version: int
    gaps: list[Gap]
    sections: list[Section]


class MemoryBatch(TypedDict):
    id: str | None
    confirm_url: str | None
    expires_at: str | None
    results: list[MemoryOutcome]


class MemoryBatchBody(TypedDict):
    user: str
    agent: str
    session: NotRequired[str | None]
    project: NotRequired[str | None]
    memories: list[ProposedItem]


class PageAgent(TypedDict):
    results: list[Agent]
    next: str | None


class PageCollection(TypedDict):
    results: list[Collection]
    next: str | None


class PageConfirmation(TypedDict):
    results: list[Confirmation]
    next: str | None


class PageIntention(TypedDict):
    results: list[Intention]
    next: str | None


class PageMaterial(TypedDict):
    results: list[Material]
    next: str | None


class PageParser(TypedDict):
    results: list[Parser]
    next: str | None


class PageSession(TypedDict):
    results: list[Session]
    next: str | None


class PageStoredMemory(TypedDict):
    results: list[StoredMemory]
    next: str | None


class PageStoredRole(TypedDict):
    results: list[StoredRole]
    next: str | None


class PageTenant(TypedDict):
    results: list[Tenant]
    next: str | None


class PageUser(TypedDict):
    results: list[User]
    next: str | None


class PageWebhook(TypedDict):
    results: list[Webhook]
    next: str | None


class PreferenceValue(TypedDict):
    value: Any
    source: Source
    id: NotRequired[str]
    set_via_session: NotRequired[str | None]
    note: NotRequired[str]


class Preferences(TypedDict):
    preferences: dict[str, PreferenceValue]
    notes: list[str]


class ProposedMemory(TypedDict):
    outcome: Literal['proposed', 'known']
    id: str
    status: ConfirmationStatus
    confirm_url: str | None
    similar: list[SimilarMemory]


class Reading(TypedDict):
    fragment: Fragment | None
    next_start: int | None
    checks: list[Check]
    complete: bool


class Round(TypedDict):
    id: str
    token: str
    expires_at: str
    role: Role
    prompt: str
    prompt_is_default: bool
    preferences: dict[str, PreferenceValue]
    memories: list[Memory]
    memories_omitted: int
    history: list[Recalled]
    kept_message: str | None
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


class RoundRecord(TypedDict):
    id: str
    session: str
    open: bool
    created_at: str
    expires_at: str
    closed_at: str | None
    role: Role
    preferences: dict[str, str]
    fragments: list[DeliveredRange]
    materials: list[AuthorisedMaterial]
    collections: list[str]
    memories: list[DeliveredMemory]
    memories_omitted: int
    history: list[DeliveredExcerpt]
    kept_message: str | None
    intention: str | None
    budget: Budget
    read_budget: Budget
    complete: bool
    checks: list[Check]


class TenantBody(TypedDict):
    login_url: NotRequired[str]
    return_url: NotRequired[str]
    material_retention_days: NotRequired[int | None]
    message_retention_days: NotRequired[int | None]
    intention_retention_days: NotRequired[int]
    history_retention_days: NotRequired[int]
    audit_retention_days: NotRequired[int]
    title: NotRequired[str | None]
    app_origins: NotRequired[list[str] | None]
    accent: NotRequired[str | None]
    logo: NotRequired[str | None]
    agents: NotRequired[dict[str, AgentBody]]


class DescribedPreferences(TypedDict):
    preferences: dict[str, PreferenceValue]
    notes: list[str]
    schemas: dict[str, dict[str, Any]]


class Document(TypedDict):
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
    version: int
    created_at: str
    lifetime: Lifetime
    expires_at: str | None
    scope: Scope
    publication: Publication
    status: ParseStatus
    extraction_version: int | None
    characters: int | None
    recognised: bool
    guessed_encoding: str | None
    indexed: bool
    failure: Failure | None
    gaps: list[Gap]
    notes: list[str]
    in_use: str | None


class Findings(TypedDict):
    fragments: list[Fragment]
    checks: list[Check]
    complete: bool


class PageDocument(TypedDict):
    results: list[Document]
    next: str | None
