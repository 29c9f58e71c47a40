"""Keeping the messages that a host passes on: one with a round, or many from before."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal

from typing_extensions import TypedDict

from core.database import statements
from core.errors import Conflict, Forbidden, check_quota
from core.models import Agent, Person, Tenant
from core.principal import Actor, Principal
from core.records import audit
from history import queries, wording
from history.actions import forgetting, requests
from history.actions.locks import lock_history
from history.activity import HistoryActivity
from history.models import DeletedKey, Message
from history.schemas import OldMessage
from search import embedding_jobs
from search.embeddings import get_embedder
from search.embeddings.base import Vectors


class Imported(TypedDict):
    """How many were added, and how many were not: kept already, deleted earlier, or too old to keep."""

    added: int
    known: int
    deleted: int
    past_retention: int


def require_host(who: Principal) -> None:
    if who.kind not in (Actor.HOST, Actor.SYSTEM):
        raise Forbidden("Only a host key may send `message`. Send `query`.", code="wrong_credential")


def keep(who: Principal, message: Message, vectors: Mapping[str, Vectors], *, is_edit: bool) -> None:
    """Store a round's message, under the person's lock.

    A short one was embedded as the round's query, and is in `vectors`. The sweep has a worker embed the rest.
    """
    require_host(who)
    if is_edit:
        forgetting.remove(Message.objects.filter(pk=message.pk))
        requests.outdate(who, message)
    excerpts = wording.excerpts_of(message)
    for excerpt in excerpts:
        if excerpt.text in vectors:
            excerpt.embedding, excerpt.embedding_model = vectors[excerpt.text].tolist(), get_embedder().model
    statements.insert(message)
    statements.insert_many(excerpts)


def check_is_on(who: Principal, person: Person | None, agent: Agent) -> None:
    state = queries.state_of(agent, queries.choices_of(who, person.pk if person else None))
    if state == "on":
        return
    if queries.mode_of(agent) == "off":
        cause = 'This agent has no history. Declare it with "history": "ask" or "on".'
    else:
        cause = (
            "This person has yet to agree to history." if state == "ask" else "This person has history off."
        )
    raise Conflict(cause, code="history_off", state=state)


def import_messages(
    who: Principal, person: Person, agent: Agent, project: str, given: Sequence[OldMessage]
) -> Imported:
    """Add earlier messages. One that is kept already, or was ever deleted, is passed over."""
    require_host(who)
    lock_history(person.pk)
    check_is_on(who, person, agent)
    drafts = [_draft(who, person, agent, project, one) for one in given]
    words = {one.pk: wording.key_of_words(one.agent_name, one.chat, one.text) for one in drafts}
    keys, oldest = {one.key for one in drafts}, _oldest_kept(who)
    deleted = set(
        DeletedKey.objects.filter(owner=person, key__in=[*keys, *words.values()]).values_list(
            "key", flat=True
        )
    )
    own = Message.objects.filter(owner=person, agent_name=agent.full_name)
    same_key = own.filter(key__in=keys).exclude(key="").only("key", "text", "said_at", "session_id")
    known = {sign for one in same_key for sign in _signs_of(one)}
    from_rounds = own.filter(chat__in={one.chat for one in drafts}).exclude(session_id=None)
    said = set(from_rounds.filter(text__in=[one.text for one in drafts]).values_list("chat", "text"))

    counts, new = Imported(added=0, known=0, deleted=0, past_retention=0), []
    for message in drafts:
        outcome: Literal["added", "known", "deleted", "past_retention"] = "added"
        if message.key in deleted or words[message.pk] in deleted:
            outcome = "deleted"
        elif (message.chat, message.text) in said or known & {(message.key, None), *_signs_of(message)}:
            outcome = "known"
        elif oldest and message.said_at < oldest:
            outcome = "past_retention"
        else:
            new.append(message)
            known |= _signs_of(message)
        counts[outcome] += 1
    if new:
        _store(who, person, new)
    return counts


def _signs_of(message: Message) -> set[tuple[str, object]]:
    """What makes another message the same one. Files repeat ids, so its words or time must agree too."""
    if message.session_id:
        return {(message.key, None)}
    return {(message.key, message.text), (message.key, message.said_at)}


def _draft(who: Principal, person: Person, agent: Agent, project: str, given: OldMessage) -> Message:
    text, left_out = wording.as_kept(given.text)
    return Message(
        tenant_id=who.tenant_id,
        created_at=who.now,
        owner_id=person.pk,
        agent_name=agent.full_name,
        project=project,
        chat=given.chat,
        external_id=given.id or "",
        key=wording.key_of(agent.full_name, given.chat, given.id)
        if given.id
        else wording.key_of_unnamed(agent.full_name, given.chat, given.at, text),
        said_at=given.at,
        text=text,
        left_out=left_out,
    )


def _oldest_kept(who: Principal) -> datetime | None:
    days = Tenant.objects.get(pk=who.tenant_id).message_retention_days
    return who.now - timedelta(days=days) if days else None


def _store(who: Principal, person: Person, messages: list[Message]) -> None:
    kept = Message.objects.filter(tenant_id=who.tenant_id, owner=person).count()
    check_quota(kept + len(messages), "SAYSO_MAX_MESSAGES", "messages a person", "Delete some to make room.")
    statements.insert_many(messages)
    statements.insert_many([excerpt for message in messages for excerpt in wording.excerpts_of(message)])
    audit.record(who, HistoryActivity.IMPORTED, person, person_id=person.pk, messages=len(messages))
    embedding_jobs.embed_later(who.tenant_id, person.pk)
