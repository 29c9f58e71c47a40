"""Asking the person: once whether to keep history, and on an agent's word whether to forget some of it."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.conf import settings

from core.actions import confirmations, exposure
from core.errors import NotFound
from core.ids import new_tagged_id
from core.models import Agent, ConfirmationStatus
from core.principal import Actor, Principal
from core.records import audit
from history.actions.locks import lock_history
from history.activity import HistoryActivity
from history.models import Action, HistoryRequest, Message


def _lifetime() -> timedelta:
    return timedelta(seconds=settings.SAYSO_MEMORY_PROPOSAL_SECONDS)


def draft_question(agent: Principal, agent_name: str) -> HistoryRequest:
    """The host's question, not the agent's. It belongs to the session that showed it last."""
    return HistoryRequest(
        id=new_tagged_id(agent.tenant_id),
        tenant_id=agent.tenant_id,
        created_at=agent.now,
        owner_id=agent.required_person_id,
        origin=Actor.HOST,
        agent_name=agent_name,
        action=Action.KEEP,
        session_id=agent.session_id,
        expires_at=agent.now + _lifetime(),
    )


def ask_question(who: Principal, question: HistoryRequest) -> None:
    """Store it, under the person's lock. One that lapsed unanswered makes way."""
    earlier = HistoryRequest.objects.filter(
        owner_id=question.owner_id, agent_name=question.agent_name, action=Action.KEEP
    )
    confirmations.store_expiries(who, earlier)
    question.save(force_insert=True)
    confirmations.announce(who, question)


def show_question_in(agent: Principal, question_id: UUID) -> None:
    """Move it to this session's list."""
    HistoryRequest.objects.filter(pk=question_id).update(session_id=agent.session_id)


def ask_to_forget(agent: Principal, message_ids: Collection[UUID], reason: str) -> HistoryRequest:
    """It takes the session's latest message along, since "forget that I am ill" says as much again."""
    provenance = confirmations.provenance(agent, reason)
    lock_history(agent.required_person_id)
    of_session = Message.objects.visible_to(agent).filter(session_id=agent.session_id)
    ids = sorted({*message_ids, *of_session.order_by("-said_at", "-pk").values_list("pk", flat=True)[:1]})
    if Message.objects.visible_to(agent).filter(pk__in=ids).count() < len(ids):
        raise NotFound("There is no such message. Search the history, and give the ids that you find.")
    agent_name = Agent.objects.visible_to(agent).get_or_404().full_name
    asked = HistoryRequest.objects.filter(
        owner_id=agent.required_person_id, agent_name=agent_name, action=Action.FORGET
    )
    waiting = asked.pending(agent.now)
    if same := waiting.filter(session_id=agent.session_id, message_ids=ids).first():
        return same
    if asked.lately_declined(agent.now).filter(message_ids=ids).exists():
        raise confirmations.declined_lately()
    advice = "Wait for the person to decide."
    exposure.check_cap(agent, waiting, "SAYSO_MAX_PENDING_PROPOSALS", "pending requests to forget", advice)
    request = HistoryRequest.objects.create(
        owner_id=agent.required_person_id,
        agent_name=agent_name,
        action=Action.FORGET,
        message_ids=ids,
        expires_at=agent.now + _lifetime(),
        **provenance,
    )
    confirmations.announce(agent, request)
    mark(request)
    return request


def outdate(who: Principal, edited: Message) -> None:
    """A form that showed a message's old words must not delete its new ones."""
    about = HistoryRequest.objects.filter(owner_id=edited.owner_id, message_ids__contains=[edited.pk])
    for request in about.filter(status=ConfirmationStatus.PENDING).order_by("pk"):
        confirmations.settle(who, request, ConfirmationStatus.STALE)


def mark(request: HistoryRequest) -> None:
    """Tell later sessions that these messages were asked to be forgotten, unless an exposed one asked."""
    if not request.exposed:
        Message.objects.filter(pk__in=request.message_ids).update(requested=True)


def unmark(who: Principal, request: HistoryRequest) -> None:
    """After a decline, apart from those that another request still waits about."""
    others = HistoryRequest.objects.filter(owner_id=request.owner_id, exposed=False).pending(who.now)
    still_asked = {pk for ids in others.values_list("message_ids", flat=True) for pk in ids}
    Message.objects.filter(pk__in=set(request.message_ids) - still_asked).update(requested=False)


def keep_anyway(who: Principal, message_id: UUID) -> None:
    """The person keeps a message that was asked to be forgotten. No request covers it any more."""
    lock_history(who.required_person_id)
    message = Message.objects.visible_to(who).get_or_404(pk=message_id)
    about = HistoryRequest.objects.visible_to(who).filter(message_ids__contains=[message_id])
    for request in about.filter(status=ConfirmationStatus.PENDING):
        if rest := [pk for pk in request.message_ids if pk != message_id]:
            about.filter(pk=request.pk).update(message_ids=rest)
        else:
            confirmations.decline(who, request)
    Message.objects.filter(pk=message_id).update(requested=False)
    audit.record(who, HistoryActivity.KEPT, message)
