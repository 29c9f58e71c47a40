"""How a domain takes part in a round. `gateway.rounds.opening` leads the parts through their steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from core.database import batches
from core.database.batches import Statement
from core.principal import Principal

Request = TypeVar("Request", covariant=True)
Reads = Sequence[Statement[Any]]


@dataclass(frozen=True)
class Opening(Generic[Request]):
    """What every part knows of the round that is being opened."""

    # Who opens it, and the session's agent in the round's role.
    who: Principal
    agent: Principal
    request: Request
    # Whether that role has a tool, given its dotted name; and the name of its prompt.
    allows: Callable[[str], bool]
    prompt_name: str
    # The kinds of request of which this session has some waiting.
    waiting_kinds: frozenset[str]
    # How many requests wait for the person that are not this session's.
    waiting_elsewhere: int

    def key_allows(self, *tools: str) -> bool:
        """For what a host gets in any role. A personal key or a connection needs one of these tools."""
        return not self.agent.mixes_chats or any(map(self.allows, tools))


@dataclass(kw_only=True)
class Delivery:
    """What one part gives. The round joins these, and lists of one name, such as `notes`, are added up."""

    # Fields of the API's answer.
    answer: Mapping[str, Any] = field(default_factory=dict)
    # Fields of the line of JSON that the model reads. Empty ones are left out.
    data: Mapping[str, Any] = field(default_factory=dict)
    # Our own words on how to read that data. They go into the system message, so they never vary by turn.
    guide: str = ""
    # The kinds of tool, such as "material", that can do nothing in this round.
    idle_tools: Sequence[str] = ()
    # Fields of the round's record: ids and numbers, never text.
    record: Mapping[str, Any] = field(default_factory=dict)


class Part(Generic[Request]):
    """One domain's share of one round. It overrides the steps that it needs.

    The first three steps each name reads. Those of all parts run in one trip, so that the next step finds
    each statement's `result`.
    """

    def __init__(self, opening: Opening[Request]) -> None:
        self.opening, self.agent, self.request = opening, opening.agent, opening.request

    def gather(self) -> Reads:
        """Name the reads that need nothing but the request."""
        return ()

    def scan(self) -> Reads:
        """For a part that searches: name the reads that score its candidates."""
        return ()

    def choose(self) -> Reads:
        """Rank, fill the budget or apply the brakes, and name the reads that fetch what was chosen."""
        return ()

    def deliver(self) -> Delivery:
        """Give what was read. Every part has this step."""
        raise NotImplementedError

    def record(self) -> None:
        """Write what follows from having delivered. Prepared writes travel with the commit."""

    def deliver_again(self, record: Any, *, is_open: bool) -> Delivery:
        """Answer a repeated request by reading afresh. Override it to give only what the record names."""
        for step in (self.gather, self.scan, self.choose):
            batches.run_together(step())
        return self.deliver()
