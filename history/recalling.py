"""Which earlier words a round gets: some of the most recent, and those that bear most on its query."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import QuerySet

from core.database import prepared
from core.principal import Principal
from history import presenting
from history.models import Excerpt, Message
from history.presenting import ExcerptRow
from history.searching import Found

T = TypeVar("T")

# Of the budget, in a chat's first round: what the person was last talking about need not resemble the query.
RECENT_SHARE = 0.1
# How many of the latest messages are looked at: beside a search, and without one.
FEW, MANY = 4, 50
# Characters: few excerpts are shorter. This bounds how many are ranked for a budget.
SHORT_EXCERPT = 25
ORDINARY_MESSAGE = 400
# Past this many that do not fit, whatever would still fit is not worth its space.
MISFITS = 8


@prepared.rows(ExcerptRow)
def latest(agent: Principal, message_ids: list[UUID], many: bool) -> QuerySet[Any, Any]:
    """The excerpts of the latest messages but those named, the newest message first."""
    messages = Message.objects.visible_to(agent).exclude(pk__in=message_ids).order_by("-said_at", "-pk")
    excerpts = Excerpt.objects.filter(message__in=messages.values("pk")[: MANY if many else FEW])
    return presenting.excerpt_rows(agent, excerpts.order_by("-said_at", "-message_id", "start"))


def again(agent: Principal, given: Collection[tuple[UUID, int]]) -> list[ExcerptRow]:
    """The excerpts that the agent's round gave, by message and start, less any that were edited since."""
    excerpts = Excerpt.objects.visible_to(agent).filter(
        message__in={message_id for message_id, _ in given}, pk__lt=agent.required_round_id
    )
    rows = map(ExcerptRow._make, presenting.excerpt_rows(agent, excerpts))
    return [row for row in rows if (row.message_id, row.start) in given]


def most_wanted(budget: int) -> int:
    return budget // SHORT_EXCERPT + MISFITS


def recent_within(newest_first: Iterable[ExcerptRow], budget: int) -> list[ExcerptRow]:
    """No message takes it all, or one pasted log would hide whatever was said before it."""
    most = max(budget // 3, ORDINARY_MESSAGE)
    beginnings = (row for row in newest_first if row.start < most)
    return list(_fitting(((row, len(row.text)) for row in beginnings), budget))


def best_within(best_first: Iterable[Found], budget: int, *, but: Collection[UUID]) -> list[Found]:
    return list(_fitting(((one, one.characters) for one in best_first if one.id not in but), budget))


def _fitting(sized: Iterable[tuple[T, int]], budget: int) -> Iterator[T]:
    misfits = 0
    for item, size in sized:
        if size <= budget:
            budget -= size
            yield item
        elif (misfits := misfits + 1) == MISFITS:
            return
