"""The least that shows a stack at work: a file goes in, a worker parses it, and a round serves it."""

import uuid

AGENT = "acme/helper"


def open_session(api, user="ada"):
    language = {"type": "string", "enum": ["en", "de"], "default": "en"}
    api.put(
        f"/agents/{AGENT}", json={"title": "Helper", "preferences": {"language": language}}
    ).raise_for_status()
    return api.post("/sessions", json={"user": user, "agent": AGENT}).raise_for_status().json()


def upload(api, session, text):
    answer = api.post(f"/sessions/{session['id']}/materials", files={"file": ("note.txt", text.encode())})
    return answer.raise_for_status().json()["id"]


def round_text(api, session, material):
    answer = api.post(f"/sessions/{session['id']}/rounds", json={"materials": [material], "wait": 30})
    return "".join(fragment["text"] for fragment in answer.raise_for_status().json()["fragments"])


def assert_serves(stack, key):
    text = f"The boiler's serial number is {uuid.uuid4()}."
    with stack.api(key) as api:
        session = open_session(api)
        assert round_text(api, session, upload(api, session, text)) == text
