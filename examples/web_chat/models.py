"""Two models: a script that needs no key, and any OpenAI-compatible endpoint."""

import json
import re
from collections.abc import Callable
from typing import Any

from sayso_client import Round

from examples.web_chat.words import WORDS

# Given the round, the chat so far and the browser's language, it may call the round's tools, and replies.
Model = Callable[[Round, list[Any], str], str]


def scripted(turn: Round, history: list[Any], language: str) -> str:
    said, words = history[-1]["content"], WORDS[turn.preferences["language"]["value"] or language]
    if "german" in said.lower():
        turn.dispatch("preference_propose", json.dumps({"key": "language", "value": "de"}))
        return "Gern. Confirm it, and I will keep to German."
    starts = "|".join(one["fact_starts"] for one in WORDS.values())
    if fact := re.match(rf"(?:{starts})[^.!?。！？؟]+(?:[.!。！]|$)", said, re.IGNORECASE):
        proposed = json.loads(turn.dispatch("memory_propose", json.dumps({"text": fact[0]})))
        return words["shall_i_remember" if proposed.get("outcome") == "proposed" else "good_to_know"]
    known = dict.fromkeys(one["text"] for one in (*turn.memories, *turn.history))
    return f"{words['you_told_me']} {' '.join(known)}" if known else words["nothing_known"]


def from_endpoint(name: str) -> Model:
    from examples.chat_loop import reply  # only this model needs the openai package

    # A real model answers in the language that it is written to in.
    return lambda turn, history, _language: reply(name, turn, history)
