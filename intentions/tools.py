from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field
from typing_extensions import TypedDict

from core import days, handles
from core.auth import guards
from core.models.confirmations import confirm_url
from core.principal import Principal
from core.schemas import Input, Moment
from core.tools import Replay, Tool
from intentions import queries
from intentions.actions import dedup, lifecycle
from intentions.models import UNRESOLVED, IntentionStatus
from intentions.presenting import Intention, gives_words, present

StatusName = Literal["open", "asked", "granted", "dropped"]
Reference = Annotated[str, Field(max_length=255)]


class LogArguments(Input):
    content: str = Field(min_length=1, description="One sentence of your own.")
    not_before: days.LocalMoment | None = None
    source_memory_id: Reference | None = None
    source_conversation_id: Reference | None = None


class ListArguments(Input):
    limit: int = Field(20, ge=1, le=100)
    status: StatusName = "open"


class StatusChange(Input):
    status: StatusName | None = None
    not_before: days.LocalMoment | None = None
    date_updated: Moment | None = Field(
        None, description="Refuse the change unless the intention still has this value."
    )

    def apply(self, who: Principal, person_id: UUID | None, intention_id: UUID) -> Intention:
        to = IntentionStatus(self.status) if self.status else None
        not_before = days.moment_of(self.not_before, who.time_zone)
        return present(who, lifecycle.mark(who, person_id, intention_id, to, self.date_updated, not_before))


class MarkArguments(StatusChange):
    id: handles.Reference


class LoggedIntention(TypedDict):
    """With a `confirm_url`, it reaches other sessions only once the person has confirmed it there."""

    intention: Intention
    outcome: dedup.Outcome
    similar: list[Intention]
    confirm_url: str | None


class Intentions(TypedDict):
    results: list[Intention]


class MarkedIntention(TypedDict):
    intention: Intention


def log(who: Principal, arguments: LogArguments) -> LoggedIntention:
    guards.check_own_words(who, "content", arguments.content)
    given: dict[str, Any] = dict(arguments) | {
        "not_before": days.moment_of(arguments.not_before, who.time_zone)
    }
    logged = _recall_logged(who, dedup.log(who, dedup.NewIntention(**given))._asdict())
    if logged["outcome"] == "created":  # what the caller has just said needs no withholding
        logged["intention"]["content"] = arguments.content
        logged["intention"]["source_memory_id"] = arguments.source_memory_id
        logged["intention"]["source_conversation_id"] = arguments.source_conversation_id
    return logged


def _remember_logged(logged: LoggedIntention) -> dict[str, Any]:
    similar_ids = [similar["id"] for similar in logged["similar"]]
    return dedup.Logged(logged["intention"]["id"], logged["outcome"], similar_ids)._asdict()


def _recall_logged(who: Principal, reference: dict[str, Any]) -> LoggedIntention:
    intention = dedup.get_logged(who, reference["intention_id"])
    order = [UUID(str(similar_id)) for similar_id in reference["similar_ids"]]
    similar = queries.fetch(queries.intentions_of(who, who.required_person_id).filter(pk__in=order))
    waits = intention.unconfirmed_until is not None and intention.present_status in UNRESOLVED
    return {
        "intention": present(who, intention),
        "outcome": reference["outcome"],
        "similar": [
            present(who, one)
            for one in sorted(similar, key=lambda one: order.index(one.pk))
            if gives_words(who, one)
        ],
        "confirm_url": confirm_url(intention.pk) if waits else None,
    }


def list_intentions(who: Principal, arguments: ListArguments) -> Intentions:
    intentions = queries.with_status(
        queries.intentions_of(who, who.required_person_id), IntentionStatus(arguments.status)
    )
    return {
        "results": [present(who, intention) for intention in queries.fetch(intentions[: arguments.limit])]
    }


def mark(who: Principal, arguments: MarkArguments) -> MarkedIntention:
    intention_id = handles.resolve(arguments.id, queries.intentions_of(who, who.required_person_id))
    return {"intention": arguments.apply(who, who.required_person_id, intention_id)}


def _recall_marked(who: Principal, reference: dict[str, Any]) -> MarkedIntention:
    return {"intention": present(who, queries.get_intention(who, who.required_person_id, reference["id"]))}


TOOLS: list[Tool[Any, Any]] = [
    Tool(
        name="intention.log",
        description="Note something that you want to ask the person later. It is no place for facts.",
        seldom_needed=("source_conversation_id",),
        arguments=LogArguments,
        result=LoggedIntention,
        handler=log,
        reveals={"similar": "intention.list"},
        read_only=False,
        idempotent=False,
        needs_round=True,
        in_ephemeral_sessions=False,
        replay=Replay(_remember_logged, _recall_logged),
    ),
    Tool(
        name="intention.list",
        description="List your intentions. Raise none that is held_back.",
        seldom_needed=("limit", "status"),
        arguments=ListArguments,
        result=Intentions,
        handler=list_intentions,
        in_ephemeral_sessions=False,
    ),
    Tool(
        name="intention.mark",
        description=(
            "Record that you raised an intention, their answer (which authorises nothing), or put it off."
        ),
        seldom_needed=("date_updated",),
        arguments=MarkArguments,
        result=MarkedIntention,
        handler=mark,
        read_only=False,
        destructive=True,
        in_ephemeral_sessions=False,
        replay=Replay(lambda marked: {"id": marked["intention"]["id"]}, _recall_marked),
    ),
]
