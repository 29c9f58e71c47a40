"""Turning history on and off: the host for an agent, and the person for themselves."""

from collections.abc import Collection
from uuid import UUID

from core.actions import agents, confirmations
from core.errors import Forbidden
from core.models import Agent, ConfirmationStatus, Person
from core.principal import Actor, Principal
from core.records import audit, events, journal
from history.actions.locks import lock_history
from history.activity import HistoryActivity
from history.models import ASKS_FIRST, EVERY_AGENT, FEATURE, Action, Choice, HistoryRequest
from history.queries import Mode


def set_mode(who: Principal, agent: Agent, mode: Mode) -> None:
    """This deletes nothing, and changes no person's own choice."""
    agents.set_feature(who, agent, ASKS_FIRST, on=mode == "ask")
    agents.set_feature(who, agent, FEATURE, on=mode != "off")
    if mode != "ask":
        for question in _questions(who, agent_name=agent.full_name):
            confirmations.settle(who, question, ConfirmationStatus.STALE)


def turn_on(who: Principal, agent_name: str) -> None:
    if who.kind is not Actor.PERSON:
        raise Forbidden("Only the person turns their history on.")
    _choose(who, who.required_person_id, agent_name, is_on=True)


def turn_off(who: Principal, person_id: UUID, agent_name: str = EVERY_AGENT) -> None:
    """For one agent, or for all, those that are declared later included. What is kept stays."""
    _choose(who, person_id, agent_name, is_on=False)
    named = Agent.objects.visible_to(who).filter(
        namespace=agent_name.partition("/")[0], name=agent_name.partition("/")[2]
    )
    journal.record(who, HistoryActivity.TURNED_OFF, [person_id, *named.values_list("pk", flat=True)])


def turn_off_again(who: Principal, ids: Collection[UUID]) -> None:
    """After a restore. The ids are a person's, and an agent's unless the choice was about all."""
    agent = Agent.objects.visible_to(who).filter(pk__in=ids).first()
    for person in Person.objects.visible_to(who).filter(pk__in=ids) if agent or len(ids) == 1 else ():
        turn_off(who, person.pk, agent.full_name if agent else EVERY_AGENT)


def take_back_no(who: Principal, agent_name: str) -> None:
    """The person undoes their decline, and so is back at the question."""
    lock_history(who.required_person_id)
    Choice.objects.visible_to(who).filter(agent_name=agent_name, is_on=False).delete()


def _choose(who: Principal, person_id: UUID, agent_name: str, *, is_on: bool) -> None:
    lock_history(person_id)
    of_agent = {"agent_name": agent_name} if agent_name else {}
    if agent_name == EVERY_AGENT:
        Choice.objects.filter(owner_id=person_id).update(is_on=False)
    choice, _ = Choice.objects.update_or_create(
        tenant_id=who.tenant_id, owner_id=person_id, agent_name=agent_name, defaults={"is_on": is_on}
    )
    answer = ConfirmationStatus.CONFIRMED if is_on else ConfirmationStatus.DECLINED
    for question in _questions(who, owner_id=person_id, **of_agent):
        confirmations.settle(who, question, answer if who.kind is Actor.PERSON else ConfirmationStatus.STALE)
    audit.record(who, HistoryActivity.TURNED_ON if is_on else HistoryActivity.TURNED_OFF, choice)
    events.publish(who, "history.turned_on" if is_on else "history.turned_off", person_id, choice.pk)


def _questions(who: Principal, **which: object) -> list[HistoryRequest]:
    waiting = HistoryRequest.objects.filter(tenant_id=who.tenant_id, status=ConfirmationStatus.PENDING)
    return list(waiting.filter(action=Action.KEEP, **which).order_by("pk"))
