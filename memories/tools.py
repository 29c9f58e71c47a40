from typing import Any, Literal, NotRequired
from uuid import UUID

from pydantic import Field
from typing_extensions import TypedDict

from core import handles
from core.actions import confirmations
from core.auth import guards
from core.days import LocalMoment, Period
from core.handles import Reference
from core.models import Agent, ConfirmationStatus
from core.principal import Principal
from core.schemas import Input
from core.tools import Replay, Tool
from memories import presenting, queries, searching
from memories.actions import proposing
from memories.models import FEATURE, Memory, MemoryProposal
from search.query import MAX_QUERY_CHARACTERS, Query

_REASON = "One short sentence, shown to the person as your words."


class RememberArguments(Input):
    text: str = Field(min_length=1, description="One short fact, in the person's language.")
    replaces: Reference | None = Field(None, description="Id of the memory or proposal that it outdates.")
    pinned: bool = Field(False, description="Only if their safety depends on it.")
    valid_until: LocalMoment | None = Field(None, description="Its last day, if it will end.")
    reason: str = Field("", description=_REASON)


class RecallArguments(Period):
    query: str | None = Field(None, max_length=MAX_QUERY_CHARACTERS)
    limit: int = Field(10, ge=1, le=100)
    cursor: str = Field("", pattern=r"^(\d{1,9})?$", description="The last answer's `next`.")


class ForgetArguments(Input):
    id: Reference
    reason: str = Field("", description=_REASON)


class ProposedMemory(TypedDict):
    """With the outcome `known`, `id` is the memory's, and there is nothing to confirm."""

    outcome: Literal["proposed", "known"]
    id: UUID
    status: ConfirmationStatus
    confirm_url: str | None
    similar: list[presenting.SimilarMemory]


class FoundMemories(TypedDict):
    results: list[presenting.Memory]
    next: NotRequired[str]
    notes: NotRequired[list[str]]


def propose(who: Principal, arguments: RememberArguments) -> ProposedMemory:
    guards.check_own_words(who, "text", arguments.text)
    agent = Agent.objects.visible_to(who).get_or_404()
    given: dict[str, Any] = dict(arguments) | {
        "replaces": _id_of(who, arguments.replaces) if arguments.replaces else None
    }
    return _recall_proposed(who, proposing.propose(who, agent, **given)._asdict())


def _remember_proposed(proposed: ProposedMemory) -> dict[str, Any]:
    similar_ids = [memory["id"] for memory in proposed["similar"]]
    return proposing.Proposed(proposed["outcome"], proposed["id"], similar_ids)._asdict()


def _recall_proposed(who: Principal, reference: dict[str, Any]) -> ProposedMemory:
    similar = presenting.fetch_similar(who, [UUID(str(memory_id)) for memory_id in reference["similar_ids"]])
    if reference["outcome"] == "known":
        known = queries.get_memory(who, reference["id"]).pk
        return ProposedMemory(
            outcome="known", id=known, status=ConfirmationStatus.CONFIRMED, confirm_url=None, similar=similar
        )
    asked = _recall(who, reference)
    return ProposedMemory(
        outcome="proposed",
        id=asked["id"],
        status=asked["status"],
        confirm_url=asked["confirm_url"],
        similar=similar,
    )


def search(who: Principal, arguments: RecallArguments) -> FoundMemories:
    start, query = int(arguments.cursor or 0), Query((arguments.query or "").strip())
    end = start + arguments.limit
    found = searching.search(who, query, end + 1, arguments)
    answer: FoundMemories = {"results": presenting.fetch(who, found.ids[start:end])}
    if len(found.ids) > end and not query:
        answer["next"] = str(end)
    if found.notes:
        answer["notes"] = found.notes
    return answer


def forget(who: Principal, arguments: ForgetArguments) -> confirmations.Request:
    agent = Agent.objects.visible_to(who).get_or_404()
    return confirmations.present(
        who, proposing.propose_forgetting(who, agent, _id_of(who, arguments.id), arguments.reason)
    )


def _id_of(who: Principal, reference: str) -> UUID:
    return handles.resolve(reference, Memory.objects.visible_to(who), MemoryProposal.objects.visible_to(who))


def _recall(who: Principal, reference: dict[str, Any]) -> confirmations.Request:
    proposals = MemoryProposal.objects.visible_to(who).defer("embedding")
    return confirmations.present(who, proposals.get_or_404(pk=reference["id"]))


# A small model favours the tools that come first, so proposing does, and searching comes last.
TOOLS: list[Tool[Any, Any]] = [
    Tool(
        name="memory.propose",
        description=(
            "Propose remembering a lasting fact that the person told you about themselves: their diet, "
            "family, work, plans or tastes. Call this as you go and carry on: do not ask first. "
            "If one of `similar` is outdated, propose again with `replaces`."
        ),
        seldom_needed=("reason",),
        arguments=RememberArguments,
        result=ProposedMemory,
        handler=propose,
        feature=FEATURE,
        reveals={"similar": "memory.search"},
        read_only=False,
        in_ephemeral_sessions=False,
        replay=Replay(_remember_proposed, _recall_proposed),
    ),
    Tool(
        name="memory.forget",
        description="Ask the person to confirm forgetting a memory, or withdraw your proposal.",
        seldom_needed=("reason",),
        arguments=ForgetArguments,
        result=confirmations.Request,
        handler=forget,
        feature=FEATURE,
        read_only=False,
        in_ephemeral_sessions=False,
        replay=Replay(lambda proposal: {"id": proposal["id"]}, _recall),
    ),
    Tool(
        name="memory.search",
        description="List memories of past conversations, by date or topic.",
        seldom_needed=("limit",),
        arguments=RecallArguments,
        result=FoundMemories,
        handler=search,
        feature=FEATURE,
    ),
]
