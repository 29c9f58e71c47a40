"""People and their hosts at work. A user is played by one thread, so their history has one order."""

import html
import random
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import httpx

from benchmarks.faults.ledger import Ledger, Life, Upload
from benchmarks.faults.wire import Surprise, Wire

AGENT = "acme/helper"
KEYS = ("nickname", "motto", "city")
DECLARATION = {"title": "Helper", "preferences": {key: {"type": "string"} for key in KEYS}}
TOPICS = ("boiler", "passport", "allotment", "dentist", "mortgage", "bicycle", "piano", "insurance", "attic")
MOST_MATERIALS = 12
THINKING_SECONDS = 0.1

_HIDDEN_FIELD = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')


class User:
    """Each public method is one thing that a user does, and records what was acknowledged."""

    def __init__(
        self, http: httpx.Client, key: str, tenant: str, number: int, ledger: Ledger, dice: random.Random
    ) -> None:
        self.http, self.key, self.ledger, self.dice = http, key, ledger, dice
        self.tenant, self.number, self.lives = tenant, number, 0
        self._begin_life()

    def _begin_life(self) -> None:
        # Both tenants use the same user ids, and an erased id is used again.
        self.life = Life(self.tenant, f"user-{self.number}", f"mark-{self.tenant}-{self.number}-{self.lives}")
        self.lives += 1
        self.ledger.lives.append(self.life)
        self.wire = Wire(self.http, self.ledger, self.life)
        self.session = self.token = self.erasure = self.export = ""
        self.signed_in = False

    def take_turn(self, action: Callable[["User"], object]) -> None:
        if self.erasure:
            self._await_erasure()
        elif not self.session:
            self._open_session()
        else:
            action(self)

    def open_round(self) -> dict[str, Any]:
        request = {"include": ["session"], "query": self.dice.choice(TOPICS), "budget": 1500}
        opened = self._write("round", f"/sessions/{self.session}/rounds", 201, json=request)
        self.life.rounds.add(opened["id"])
        saved = {key: one["value"] for key, one in opened["preferences"].items() if one["source"] == "user"}
        if saved != self.life.preferences:
            raise Surprise(f"a round had the preferences {saved}, not {self.life.preferences}")
        return dict(opened)

    def upload(self) -> None:
        if len(self.life.materials) >= MOST_MATERIALS:
            self.delete_material()
        note = f"note-{self.dice.getrandbits(64):016x}"
        text = "\n\n".join(
            f"{self.life.mark} wrote in {note} that the {self.dice.choice(TOPICS)} is due in week {week}."
            for week in range(self.dice.choice([1, 5, 60]))
        )
        path, file = f"/sessions/{self.session}/materials", (f"{note}.txt", text.encode())
        material = self._write("upload", path, 202, files={"file": file})
        self.life.materials[material["id"]] = Upload(self.session, note, text)

    def download(self) -> None:
        if self.life.materials:
            material_id, upload = self.dice.choice(list(self.life.materials.items()))
            original = self._host("download", "GET", f"/materials/{material_id}/original", expect=[200])
            if original.text != upload.text:
                raise Surprise(f"material {material_id} came back changed")

    def delete_material(self) -> None:
        if self.life.materials:
            doomed = self.dice.choice(list(self.life.materials))
            self._host("deletion", "DELETE", f"/materials/{doomed}", expect=[200], if_repeated=[404])
            self.ledger.writes.append("deletion")
            self._note_deleted([doomed])
            self.life.intentions = {
                id_: read for id_, read in self.life.intentions.items() if doomed not in read
            }

    def end_session(self) -> None:
        self._host("session end", "DELETE", f"/sessions/{self.session}", expect=[204])
        self.ledger.writes.append("session end")
        self._note_deleted([id_ for id_, one in self.life.materials.items() if one.session == self.session])
        self.life.sessions[self.session] = True
        self.session = ""

    def log_intention(self) -> None:
        read = {fragment["source"]["id"] for fragment in self.open_round()["fragments"]}
        content = f"Ask about the {self.dice.choice(TOPICS)} of {self.life.mark}"
        logged = self._write("intention", "/tools/intention.log", 200, self.token, json={"content": content})
        if logged["outcome"] == "created":
            self.life.intentions[logged["intention"]["id"]] = read

    def change_preference(self) -> None:
        """The agent proposes, and the person decides on the form."""
        key, value = self.dice.choice(KEYS), f"{self.life.mark} number {len(self.life.proposals)}"
        change = {"key": key, "value": value}
        proposal = self._write("proposal", "/tools/preference.propose", 200, self.token, json=change)
        self.life.proposals[proposal["id"]] = "pending"
        self._sign_in()
        confirms = self.dice.random() < 0.8
        self._submit("decision", proposal["confirm_url"], decision="confirm" if confirms else "decline")
        self.ledger.writes.append("decision")
        self.life.proposals[proposal["id"]] = "confirmed" if confirms else "declined"
        if confirms:
            self.life.preferences[key] = value

    def export_data(self) -> None:
        """Ask for an export, or fetch the one that was asked for."""
        if not self.export:
            self.export = self._write("export", "/exports", 202, json={"user": self.life.user})["id"]
            self.life.exports.add(self.export)
            return
        expect = [200, 409, *([404] if self.export in self.life.exports_at_risk else [])]
        if (
            self._host("download", "GET", f"/exports/{self.export}/download", expect=expect).status_code
            != 409
        ):
            self.export = ""

    def erase(self) -> None:
        self.erasure = self._write("erasure", "/erasures", 202, json={"user": self.life.user})["id"]
        self.ledger.erasures.append(self.erasure)
        self.life.erased = True

    def _await_erasure(self) -> None:
        if self._host("poll", "GET", f"/erasures/{self.erasure}", expect=[200]).json()["status"] == "done":
            self._begin_life()

    def _open_session(self) -> None:
        opened = self._write("session", "/sessions", 201, json={"user": self.life.user, "agent": AGENT})
        self.session, self.token = opened["id"], opened["token"]
        self.life.sessions[self.session] = False

    def _sign_in(self) -> None:
        # A link whose answer was lost is spent, so the person asks for another.
        while not self.signed_in:
            link = self._write("sign-in link", "/sign-in-links", 201, json={"user": self.life.user})
            self.signed_in = self._submit("sign-in", link["url"], if_repeated=[410]).is_redirect

    def _submit(self, kind: str, url: str, if_repeated: Sequence[int] = (), **pressed: str) -> httpx.Response:
        page = self.wire.send("page", "GET", url, expect=[200]).text
        form = {name: html.unescape(value) for name, value in _HIDDEN_FIELD.findall(page)}
        return self.wire.send(kind, "POST", url, expect=[302], if_repeated=if_repeated, data=form | pressed)

    def _note_deleted(self, material_ids: Sequence[str]) -> None:
        self.life.deleted |= {id_: self.life.materials.pop(id_) for id_ in material_ids}
        self.life.exports_at_risk |= self.life.exports

    def _write(self, kind: str, path: str, status: int, token: str = "", **request: Any) -> Any:
        answer = self._host(kind, "POST", path, token, expect=[status], **request)
        self.ledger.writes.append(kind)
        return answer.json()

    def _host(self, kind: str, method: str, path: str, token: str = "", **request: Any) -> httpx.Response:
        return self.wire.send(kind, method, f"/api/v1{path}", credential=token or self.key, **request)


Mix = Mapping[Callable[[User], object], float]

EVERYTHING: Mix = {
    User.open_round: 20,
    User.upload: 10,
    User.download: 4,
    User.delete_material: 5,
    User.log_intention: 10,
    User.change_preference: 10,
    User.export_data: 6,
    User.end_session: 2,
    User.erase: 1.5,
}
# A thread that is repeating one request does nothing else, so two keep to what the outages must show.
ROUNDS: Mix = {User.open_round: 1}
DOWNLOADS: Mix = {User.download: 10, User.upload: 1}


def play(users: Sequence[User], mix: Mix, dice: random.Random, over: threading.Event) -> None:
    while not over.wait(dice.uniform(0, 2 * THINKING_SECONDS)):
        user, [action] = dice.choice(users), dice.choices(list(mix), list(mix.values()))
        try:
            user.take_turn(action)
        except Surprise as surprise:
            user.ledger.surprises.append(f"{user.life.mark}: {surprise}")
