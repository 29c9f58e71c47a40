from collections.abc import Collection
from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Max, Min, QuerySet

from core.models import Agent, Round
from core.principal import Principal
from history import presenting, searching
from history.models import ASKS_FIRST, EVERY_AGENT, FEATURE, Choice, Message
from search.query import Query

Mode = Literal["off", "ask", "on"]


def mode_of(agent: Agent) -> Mode:
    return "off" if FEATURE not in agent.features else "ask" if ASKS_FIRST in agent.features else "on"


def agents_with_history(who: Principal) -> QuerySet[Agent]:
    return Agent.objects.visible_to(who).filter(features__contains=[FEATURE]).order_by("namespace", "name")


def choices_of(who: Principal, person_id: UUID | None) -> dict[str, bool]:
    return dict(Choice.objects.visible_to(who).filter(owner_id=person_id).values_list("agent_name", "is_on"))


def state_of(agent: Agent, choices: dict[str, bool]) -> Mode:
    """How history stands between an agent and the person who made these choices, as `models.is_on` has it."""
    chosen = choices.get(agent.full_name, choices.get(EVERY_AGENT))
    if chosen is None or mode_of(agent) == "off":
        return mode_of(agent)
    return "on" if chosen else "off"


def room_for(who: Principal, person_id: UUID) -> int:
    """How many more messages this person may have."""
    kept = Message.objects.filter(tenant_id=who.tenant_id, owner_id=person_id).count()
    return max(0, int(settings.SAYSO_MAX_MESSAGES) - kept)


def chats_among(messages: QuerySet[Message]) -> QuerySet[Any, Any]:
    """A row for each chat, the latest first."""
    chats = messages.values("agent_name", "chat")
    return chats.annotate(count=Count("*"), began=Min("said_at"), ended=Max("said_at")).order_by(
        "-ended", "chat"
    )


def most_like(who: Principal, text: str, count: int) -> list[Message]:
    """The messages that bear most on a text, the nearest first."""
    found = [one.id for one in searching.search(who, Query(text), 3 * count)]
    rows = {row.id: row.message_id for row in presenting.excerpts_among(who, found)} if found else {}
    ids = list(dict.fromkeys(rows[pk] for pk in found if pk in rows))[:count]
    return sorted(Message.objects.visible_to(who).filter(pk__in=ids), key=lambda one: ids.index(one.pk))


def said_in(who: Principal, round_ids: Collection[UUID]) -> dict[UUID | None, str]:
    """For those of the rounds whose message is kept, and has not been edited since: its text."""
    rounds = Round.objects.visible_to(who).filter(pk__in=round_ids, summary__has_key="message")
    kept = {pk: UUID(message_id) for pk, message_id in rounds.values_list("pk", "summary__message")}
    messages = Message.objects.visible_to(who).in_bulk(kept.values())
    return {
        pk: message.text
        for pk, message_id in kept.items()
        if (message := messages.get(message_id)) and (message.round_id or pk) <= pk
    }
