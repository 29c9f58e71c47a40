"""A chat whose host drafts memories after each turn, with its own model, for the person to confirm."""

import getpass
import json
import os
import sys
from typing import Any

from openai import OpenAI
from pydantic import BaseModel
from sayso_client import Host, Round
from sayso_client.options import NewMemory

from examples.chat_loop import reply

AGENT = "examples/helper"
INSTRUCTIONS = (
    "List the lasting facts that the person's message states about them, each as one short sentence such as "
    "'Lives in York.' Leave out what is known already. If a fact makes a known one untrue, give its id "
    "as `replaces`. Known: "
)


class Fact(BaseModel):
    text: str
    replaces: str | None


class Facts(BaseModel):
    facts: list[Fact]


def draft(model: str, turn: Round, message: str) -> list[NewMemory]:
    """The model sees the person's words and confirmed memories, and no reply or file that could steer it."""
    known = {memory["id"]: memory["text"] for memory in turn.memories}
    messages: Any = [
        {"role": "system", "content": INSTRUCTIONS + json.dumps(known, ensure_ascii=False)},
        {"role": "user", "content": message},
    ]
    with OpenAI() as client:
        said = client.chat.completions.parse(model=model, messages=messages, response_format=Facts)
    facts = (said.choices[0].message.parsed or Facts(facts=[])).facts
    return [{"text": one.text, "replaces": one.replaces if one.replaces in known else None} for one in facts]


def chat(model: str) -> None:
    user = getpass.getuser()
    history: list[Any] = []
    with Host() as sayso:
        # The extractor does the proposing, so the chat's model only reads.
        sayso.put_agent(AGENT, memories=True, roles={"reader": {"tools": ["memory.search"]}})
        session = sayso.open_session(user, AGENT, role="reader")["id"]
        print(f"Sign in here, so that you can confirm: {sayso.create_sign_in_link(user)['url']}")
        for message in filter(None, map(str.strip, sys.stdin)):
            turn = sayso.open_round(session, query=message)
            history.append({"role": "user", "content": message})
            history.append({"role": "assistant", "content": reply(model, turn, history)})
            print(history[-1]["content"])
            if drafts := draft(model, turn, message):
                batch = sayso.create_memory_proposals(user, AGENT, drafts, session=session)
                print(f"Remember that? {batch['confirm_url']}" if batch["id"] else "Nothing new to remember.")


if __name__ == "__main__":
    chat(os.environ["MODEL"])
