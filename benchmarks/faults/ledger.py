"""What the clients were told. They repeat each request until it is answered, so this is the whole truth."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

# Every text that a person writes carries their mark, so that it can be recognised wherever it turns up.
MARK = re.compile(r"mark-[a-z]+-\d+-\d+")
NOTE = re.compile(r"note-[0-9a-f]{16}")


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
    note: str
    text: str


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
    deleted: dict[str, Upload] = field(default_factory=dict)
    proposals: dict[str, str] = field(default_factory=dict)  # its status
    preferences: dict[str, str] = field(default_factory=dict)  # values, by key
    intentions: dict[str, set[str]] = field(default_factory=dict)  # the materials that its round had read
    exports: set[str] = field(default_factory=set)
    # Exports asked for before a deletion, which takes them along if they were finished by then.
    exports_at_risk: set[str] = field(default_factory=set)


@dataclass
class Ledger:
    lives: list[Life] = field(default_factory=list)
    erasures: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)  # the kind of each acknowledged write
    attempts: list[Attempt] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    leaks: list[str] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)

    def inspect(self, reader: Life, kind: str, answer: str) -> None:
        """Note an answer that holds someone else's text, or text that its reader has deleted."""
        foreign = set(MARK.findall(answer)) - {reader.mark}
        deleted = set(NOTE.findall(answer)) & {upload.note for upload in reader.deleted.values()}
        self.leaks += [f"{kind} for {reader.mark} held {found}" for found in sorted(foreign | deleted)]
