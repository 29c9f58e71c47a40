import secrets
import time
from pathlib import Path
from typing import Any

import httpx

from sayso.demo import printing
from sayso.demo.printing import fact, heading

AGENT = "demo/assistant"
DECLARATION = {
    "title": "Demo assistant",
    "memories": True,
    "history": "on",
    "preferences": {
        "language": {
            "type": "string",
            "enum": ["en", "de", "es"],
            "default": "en",
            "title": "Reply language",
        },
        "brief": {"type": "boolean", "default": False, "title": "Keep answers short"},
    },
}
QUESTION = "What is this about, and which dates matter?"
WANTS = ("Ask whether they finished reading the file", "Ask if they have finished reading the file")
MEMORY = "Is vegetarian."
IN_PASSING, RECALLING = "Had to drop my son at nursery, anyway.", "Where does my son go in the morning?"
BUDGET = 2000


class Refused(Exception):
    pass


class Demo:
    def __init__(self, http: httpx.Client, url: str, login: dict[str, str]) -> None:
        self.http, self.url, self.login = http, url, login
        # A new person each time, so that one run's decisions do not change the next run's story.
        self.user = f"reader-{secrets.token_hex(3)}"

    def play(self, file: Path) -> None:
        heading(
            "This exchange is scripted: no language model takes part. The server and its answers are real."
        )
        self.host("PUT", f"/agents/{AGENT}", json=DECLARATION)
        self.session = self.host("POST", "/sessions", json={"user": self.user, "agent": AGENT})

        heading("1. The host uploads a file, and a worker reads it.")
        material_id = self.upload(file)
        heading("2. In a first round, the agent notes the same want twice.")
        self.log_a_want_twice()
        heading(f"3. The person asks: {QUESTION!r} The host opens a round, and gets:")
        asked = {"materials": [material_id], "query": QUESTION, "budget": BUDGET, "wait": 30}
        printing.round_(self.open_round(**asked))
        heading("4. The agent tries to set the reply language by itself.")
        self.try_to_set_a_preference()
        heading("5. In another chat, the person says that they eat no meat. The agent proposes a memory.")
        self.propose_a_memory()
        heading("6. The person mentions something in passing, and a later chat recalls it. Nobody clicks.")
        self.recall_an_earlier_chat()
        heading("7. Your turn. Only the person can commit the two proposals.")
        self.hand_over("/confirm/")

    def upload(self, file: Path) -> str:
        with file.open("rb") as content:
            path = f"/sessions/{self.session['id']}/materials"
            material = self.host("POST", path, files={"file": (file.name, content)})
        while material["status"] == "pending":
            time.sleep(0.2)
            material = self.host("GET", f"/materials/{material['id']}")
        printing.material(material)
        return str(material["id"])

    def log_a_want_twice(self) -> None:
        self.open_round()
        for content in WANTS:
            logged = self.tool("intention.log", content=content)
            fact(logged["outcome"], content)
        rows = self.tool("intention.list")["results"]
        fact("stored", f"{len(rows)} row{'' if len(rows) == 1 else 's'}, with salience {rows[0]['salience']}")

    def try_to_set_a_preference(self) -> None:
        change, token = {"key": "language", "value": "de"}, self.session["token"]
        proposal = self.tool("preference.propose", **change, reason="You wrote your last message in German.")
        confirm_path = httpx.URL(proposal["confirm_url"]).path
        attempts = {
            "call a tool preference.set": self.send(
                token, "POST", "/api/v1/tools/preference.set", json=change
            ),
            "get a sign-in link": self.send(token, "POST", "/api/v1/sign-in-links", json={"user": self.user}),
            "confirm its own proposal": self.send(token, "POST", confirm_path, data={"decision": "confirm"}),
        }
        for attempt, answer in attempts.items():
            fact(f"HTTP {answer.status_code}", f"It tries to {attempt}.")
        fact("proposal", self.tool("preference.status", id=proposal["id"])["status"])
        printing.preferences({"language": self.tool("preference.get")["preferences"]["language"]})

    def propose_a_memory(self) -> None:
        self.session = self.host("POST", "/sessions", json={"user": self.user, "agent": AGENT})
        self.open_round()
        fact(self.tool("memory.propose", text=MEMORY)["outcome"], MEMORY)
        opened = self.open_round()
        fact("next round", f"{len(opened['memories'])} memories, and {len(opened['pending'])} pending")

    def recall_an_earlier_chat(self) -> None:
        self.open_round(message=IN_PASSING)
        fact("said", IN_PASSING)
        self.session = self.host("POST", "/sessions", json={"user": self.user, "agent": AGENT})
        fact("a new chat", RECALLING)
        for one in self.open_round(message=RECALLING)["history"]:
            fact("recalled", one["text"])

    def hand_over(self, confirm_path: str) -> None:
        link = self.host("POST", "/sign-in-links", json={"user": self.user, "next": confirm_path})
        fact("confirm at", link["url"])
        fact("", "The link works once, within five minutes. Run the demo again for another.")
        fact("admin", f"{self.url}/admin/")
        fact("username", self.login["username"])
        fact("password", self.login["password"])
        fact("API", f"{self.url}/api/v1/docs")
        fact("host key", self.login["key"])

    def open_round(self, **request: Any) -> Any:
        return self.host("POST", f"/sessions/{self.session['id']}/rounds", json=request)

    def host(self, method: str, path: str, **request: Any) -> Any:
        return _json_of(self.send(self.login["key"], method, f"/api/v1{path}", **request))

    def tool(self, name: str, **arguments: Any) -> Any:
        return _json_of(self.send(self.session["token"], "POST", f"/api/v1/tools/{name}", json=arguments))

    def send(self, credential: str, method: str, path: str, **request: Any) -> httpx.Response:
        return self.http.request(method, path, headers={"Authorization": f"Bearer {credential}"}, **request)


def _json_of(response: httpx.Response) -> Any:
    if response.is_error:
        raise Refused(response.json()["detail"])
    return response.json()
