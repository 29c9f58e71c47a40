"""From what a host passes on to the rows that are kept: masked, cut to length, and split into excerpts."""

import hashlib
import json
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from history import catalogue, splitting
from history.models import Excerpt, Message
from search import keywords, secrets, terms

MASK = "[secret]"
# Stands where the middle of a very long message was.
GAP = "\n[…]\n"


class Kept(NamedTuple):
    text: str
    left_out: int


def as_kept(said: str) -> Kept:
    """Secrets are masked first, so that no cut leaves half of one."""
    parts, done = [], 0
    for start, end in sorted(secrets.find(said)):
        if start >= done:
            parts += [said[done:start], MASK]
        done = max(done, end)
    text = "".join([*parts, said[done:]]).strip()
    longest = settings.SAYSO_MAX_MESSAGE_CHARACTERS
    if len(text) <= longest:
        return Kept(text, 0)
    half = (longest - len(GAP)) // 2
    return Kept(f"{text[:half]}{GAP}{text[-half:]}", len(text) - 2 * half)


def key_of(agent_name: str, chat: str, external_id: str) -> str:
    return hashlib.sha256(json.dumps([agent_name, chat, external_id]).encode()).hexdigest()[:32]


def key_of_unnamed(agent_name: str, chat: str, said_at: datetime, text: str) -> str:
    """For an imported message without an id."""
    return keyed_digest([agent_name, chat, said_at.timestamp(), text])


def key_of_words(agent_name: str, chat: str, text: str) -> str:
    """For a message that came with a round. A host's own log has it too, at another time and maybe id."""
    return keyed_digest([agent_name, chat, text])


def keyed_digest(content: object) -> str:
    """It may outlive the text, so it is keyed not to betray it."""
    return salted_hmac(__name__, json.dumps(content), algorithm="sha256").hexdigest()[:32]


def excerpts_of(message: Message) -> list[Excerpt]:
    """Unsaved. A bare "Thanks!" makes none, and none reaches across the gap of a long message."""
    text, half = message.text, (len(message.text) - len(GAP)) // 2
    stretches = [(0, half), (half + len(GAP), len(text))] if message.left_out else [(0, len(text))]
    found = [
        (offset + start, text[offset + start : offset + end])
        for offset, last in stretches
        for start, end in splitting.excerpts(text[offset:last])
    ]
    return [_excerpt(message, start, words) for start, words in found if not terms.is_courtesy(words)]


def _excerpt(message: Message, start: int, text: str) -> Excerpt:
    shared = ("tenant_id", "owner_id", "created_at", "agent_name", "project", "said_at")
    fields: dict[str, Any] = {name: getattr(message, name) for name in shared}
    # With its month, by which people ask: "what did I say about it in May?"
    searched = keywords.pack_terms(f"{text} {message.said_at:%B %Y}")
    excerpt = Excerpt(message_id=message.pk, start=start, text=text, keywords=searched, **fields)
    excerpt.entry = catalogue.entry_of(excerpt)
    return excerpt
