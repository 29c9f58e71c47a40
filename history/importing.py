"""Reads old chats from JSON Lines and from ChatGPT's export, and takes the person's turns alone."""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from core.errors import Invalid, Malformed, Problem
from core.schemas import Input, Project, UserId, parse
from history import wording
from history.schemas import NO_CHAT, OldMessage

_TYPED = ("text", "input_text", "audio_transcription")
_OWN_ROLES = ("user", "human")
_OTHER_ROLES = ("assistant", "ai", "gpt", "bot", "agent", "model", "system", "developer", "tool", "function")
# Each of our fields, and what other products call it.
_NAMES = {
    "user": ("user", "user_id", "userid"),
    "text": ("text", "content", "message"),
    "at": ("at", "created_at", "createdat", "timestamp", "time", "date"),
    "chat": ("chat", "chat_id", "chatid", "conversation_id", "conversationid", "session_id", "thread_id"),
    "id": ("id", "message_id", "messageid"),
    "project": ("project",),
    "role": ("role", "sender", "author", "from", "speaker", "type"),
}
# Fields that say yes or no in place of a role, and the answer that means the person.
_FLAGS = {"is_user": True, "isuser": True, "iscreatedbyuser": True, "is_bot": False, "isbot": False}
# Seconds since 1970 are below this until the year 5000, and milliseconds have been above it since 1973.
_MILLISECONDS = 1e11


class Owner(Input):
    user: UserId
    project: Project | None = None


class Turn(NamedTuple):
    owner: Owner
    message: OldMessage


# Where in the file, and a turn of the person's, or why it cannot be read, or None for anything else.
Entry = tuple[str, Turn | Problem | None]


def read(content: bytes, user: str | None, project: str | None) -> Iterator[Entry]:
    """`user` and `project` are for the turns that name none. Raises a ValueError if it is not text."""
    records = list(_records(content))
    # Only in a file that never says who spoke is every line taken for the person's.
    has_roles = any(isinstance(record, dict) and _says_who_spoke(record) for _, record in records)
    for place, record in records:
        if isinstance(record, Problem):
            yield place, record
        elif isinstance(record, dict) and isinstance(record.get("mapping"), dict):
            yield from _of_chatgpt(place, record, user, project)
        elif isinstance(record, dict) and isinstance(record.get("messages"), list):
            chat = _fields(record)
            shared = {"chat": chat.pop("id", None) or _name_for(record["messages"][:1])} | chat | {"role": ""}
            for number, one in enumerate(record["messages"], 1):
                yield _entry(f"{place}, message {number}", one, shared, user, project)
        else:
            yield _entry(place, record, {"role": "" if has_roles else "user"}, user, project)


def _says_who_spoke(record: Mapping[str, Any]) -> bool:
    return any(name.strip().lower() in (*_NAMES["role"], *_FLAGS) for name in record)


def _name_for(beginning: object) -> str:
    """For a chat without an id. Its place in the file would not do, since that differs in the next export."""
    return f"{NO_CHAT}-{wording.keyed_digest(beginning)[:16]}"


def _records(content: bytes) -> Iterator[tuple[str, Any]]:
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = [name for name in archive.namelist() if PurePosixPath(name).match("conversations*.json")]
            if not names:
                raise ValueError("it is a ZIP archive without conversations.json")
            for name in sorted(names):
                yield from ((f"{name}, {place}", one) for place, one in _records(archive.read(name)))
        return
    text = content.decode(json.detect_encoding(content))
    if text.lstrip().startswith("["):
        yield from ((f"item {number}", one) for number, one in enumerate(json.loads(text, strict=False), 1))
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                yield f"line {number}", json.loads(line, strict=False)
            except ValueError:
                yield f"line {number}", Malformed("This is not JSON. Put one object on each line.")


def _of_chatgpt(place: str, chat: dict[str, Any], user: str | None, project: str | None) -> Iterator[Entry]:
    """A chat is a tree, with a branch for each edit. Only the branch that was shown last counts."""
    nodes, shown = chat["mapping"], {}
    node_id = chat.get("current_node")
    while node_id in nodes and node_id not in shown:
        shown[node_id] = nodes[node_id]
        node_id = nodes[node_id].get("parent")
    name = (
        chat.get("conversation_id")
        or chat.get("id")
        or _name_for([chat.get("create_time"), *list(nodes)[:2]])
    )
    shared = {"chat": name, "at": chat.get("create_time"), "role": ""}
    for number, node in enumerate(reversed(shown.values()) if shown else nodes.values()):
        if message := node.get("message"):
            # Custom instructions and the like are stored as the user's, though nobody typed them there.
            is_hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
            turn = {
                "role": "system" if is_hidden else (message.get("author") or {}).get("role"),
                "text": (message.get("content") or {}).get("parts") or [],
                "at": message.get("create_time"),
                "id": message.get("id"),
            }
            yield _entry(f"{place}, message {number}", turn, shared, user, project)


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    given = {name.strip().lower(): value for name, value in record.items() if value not in (None, "")}
    for flag in given.keys() & _FLAGS:
        given["role"] = "user" if given[flag] == _FLAGS[flag] else "assistant"
    return {
        ours: given[names[0]] for ours, all_ in _NAMES.items() if (names := [n for n in all_ if n in given])
    }


def _entry(
    place: str, record: Any, shared: Mapping[str, Any], user: str | None, project: str | None
) -> Entry:
    if not isinstance(record, dict):
        return place, Malformed("This is not a JSON object.")
    try:
        return place, _turn({**shared, **_fields(record)}, user, project)
    except Problem as problem:
        return place, problem


def _turn(fields: dict[str, Any], user: str | None, project: str | None) -> Turn | None:
    role = str(fields.pop("role")).strip().lower()
    if role in _OTHER_ROLES:
        return None
    if role not in _OWN_ROLES:
        raise Invalid("role", "It is not clear that the person wrote this. Give `user` or `assistant`.")
    if isinstance(fields.get("text"), list):
        fields["text"] = "\n".join(filter(None, map(_words_of, fields["text"])))
        if not fields["text"].strip():
            return None  # a picture or a file alone
    named = {name: str(fields.pop(name)) for name in ("user", "project") if name in fields}
    if user and named.get("user", user) != user:
        raise Invalid("user", "This is another user's message than the one that --user names.")
    owner = parse(Owner, {"user": user, "project": project} | named)
    fields |= {name: str(fields[name]) for name in ("chat", "id") if name in fields}
    if type(at := fields.get("at")) in (int, float) or re.fullmatch(r"\d{9,13}(\.\d+)?", str(at)):
        fields["at"] = _from_count(float(str(at)))
    return Turn(owner, parse(OldMessage, fields))


def _words_of(part: object) -> str:
    """What was typed or dictated. A tool's result also travels in a user's turn, and is not theirs."""
    if isinstance(part, dict) and part.get("type", part.get("content_type")) in _TYPED:
        part = part.get("text")
    return part if isinstance(part, str) else ""


def _from_count(count: float) -> str:
    try:
        return datetime.fromtimestamp(count / 1000 if count > _MILLISECONDS else count, UTC).isoformat()
    except (OverflowError, OSError, ValueError):
        raise Invalid("at", "This number is no time. Give seconds since 1970, or a date.") from None
