"""Rounds, intentions, and the end of a session."""

from typing import Any

from benchmarks.faults.traffic.user import User
from benchmarks.faults.wire import Surprise


def open_round(user: User, **request: object) -> Any:
    request = request or {"include": ["session"], "query": user.topic(), "budget": 1500}
    opened, life = user.write("round", f"/sessions/{user.session}/rounds", 201, json=request), user.life
    life.rounds.add(opened["id"])
    saved = {key: one["value"] for key, one in opened["preferences"].items() if one["source"] == "user"}
    if saved != life.preferences:
        raise Surprise(f"a round had the preferences {saved}, not {life.preferences}")
    recalled = {one["id"]: one["text"] for one in opened["memories"]}
    if recalled != life.memories:
        raise Surprise(f"a round had the memories {sorted(recalled)}, not {sorted(life.memories)}")
    return opened


def log_intention(user: User) -> None:
    open_round(user)
    content = f"Ask about the {user.topic()} of {user.life.mark}"
    logged = user.call_tool("intention", "intention.log", content=content)
    if logged["outcome"] == "created":
        user.life.intentions.add(logged["intention"]["id"])


def end_session(user: User) -> None:
    user.host("session end", "DELETE", f"/sessions/{user.session}", expect=[204])
    user.ledger.writes.append("session end")
    for material_id, upload in list(user.life.materials.items()):
        if upload.session == user.session:
            user.life.note_deleted(user.life.materials.pop(material_id).text)
    user.life.exports_at_risk |= user.life.exports
    user.life.sessions[user.session] = True
    user.session = ""
