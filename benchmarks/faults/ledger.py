"""What the clients were told. They repeat each request until it is answered, so this is the whole truth."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

# Every text that a person writes carries their mark, so that it can be recognised wherever it turns up.
MARK = re.compile(r"mark-[a-z]+-\d+-\d+")
NOTE = re.compile(r"note-[0-9a-f]{16}")


class Tenant(NamedTuple):
    name: str
    key: str
    oauth_client: str
    mcp_url: str


class Attempt(NamedTuple):
    """One HTTP request. `status` is None if no answer came."""

    kind: str
    started: float
    ended: float
    status: int | None


class Outage(NamedTuple):
    part: str
    started: float
    ended: float
    recovered: float


class Upload(NamedTuple):
    session: str
    text: str


class Version(NamedTuple):
    """Of a collection's document."""

    id: str
    text: str


class Reading(NamedTuple):
    """A round that asked for the whole collection. `excused` are ids of versions that it may lack."""

    tenant: str
    reader: int
    found: list[Version]
    excused: list[str]


class Delivery(NamedTuple):
    tenant: str
    event: str
    type: str
    subject: str


class Tokens(NamedTuple):
    access: str
    refresh: str

    @classmethod
    def of(cls, answer: dict[str, str]) -> "Tokens":
        return cls(answer["access_token"], answer["refresh_token"])


@dataclass
class Life:
    """One user, from first use until erasure. Each collection holds what should now exist, by id."""

    tenant: str
    user: str
    mark: str
    erased: bool = False
    sessions: dict[str, bool] = field(default_factory=dict)  # whether it has ended
    rounds: set[str] = field(default_factory=set)
    materials: dict[str, Upload] = field(default_factory=dict)
    deleted_notes: set[str] = field(default_factory=set)
    proposals: dict[str, str] = field(default_factory=dict)  # its status
    preferences: dict[str, str] = field(default_factory=dict)  # values, by key
    memories: dict[str, str] = field(default_factory=dict)  # its text
    messages: dict[str, str] = field(default_factory=dict)  # its text
    memory_proposals: dict[str, str] = field(default_factory=dict)  # its status
    batches: dict[str, list[str]] = field(default_factory=dict)  # its proposals, forgotten ones too
    intentions: set[str] = field(default_factory=set)
    exports: set[str] = field(default_factory=set)
    # Exports asked for before a deletion, which takes them along if they were finished by then.
    exports_at_risk: set[str] = field(default_factory=set)
    # The OAuth connection's tokens: those in force, those that it had before, and those of ended connections.
    tokens: Tokens | None = None
    rotated_tokens: list[Tokens] = field(default_factory=list)
    revoked_tokens: list[Tokens] = field(default_factory=list)

    def note_deleted(self, text: str) -> None:
        self.deleted_notes.update(NOTE.findall(text))
        self.exports_at_risk |= self.exports

    def forget(self, memory_id: str) -> None:
        self.note_deleted(self.memories.pop(memory_id))
        del self.memory_proposals[memory_id]

    def rotate(self, new: Tokens) -> None:
        assert self.tokens
        self.rotated_tokens.append(self.tokens)
        self.tokens = new

    def end_connection(self) -> None:
        if self.tokens:
            self.revoked_tokens += [*self.rotated_tokens, self.tokens]
            self.tokens, self.rotated_tokens = None, []


@dataclass
class Ledger:
    tenants: dict[str, Tenant] = field(default_factory=dict)
    lives: list[Life] = field(default_factory=list)
    erasures: list[str] = field(default_factory=list)
    documents: dict[tuple[str, str], list[Version]] = field(default_factory=dict)  # by tenant and name
    readings: list[Reading] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    lost_grants: list[str] = field(default_factory=list)  # codes and refresh tokens spent without an answer
    writes: list[str] = field(default_factory=list)  # the kind of each acknowledged write
    attempts: list[Attempt] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    leaks: list[str] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)

    def inspect(self, reader: Life, kind: str, answer: str) -> None:
        """Note an answer that holds someone else's text, or text that its reader has deleted."""
        foreign = set(MARK.findall(answer)) - {reader.mark}
        deleted = set(NOTE.findall(answer)) & reader.deleted_notes
        self.leaks += [f"{kind} for {reader.mark} held {found}" for found in sorted(foreign | deleted)]
