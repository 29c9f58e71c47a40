"""The host's side. A random cookie stands in for your login, and a dictionary for your database."""

import html
import json
import secrets
from dataclasses import dataclass, field
from http import HTTPStatus
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from sayso_client import Host, SaysoError

from examples.web_chat.models import Model
from examples.web_chat.words import WORDS, language_of

AGENT = "examples/web-helper"
LANGUAGE = {
    "title": "Reply language",
    "oneOf": [
        {"const": "en", "title": "English", "translations": {"de": {"title": "Englisch"}}},
        {"const": "de", "title": "German", "translations": {"de": {"title": "Deutsch"}}},
    ],
    "translations": {"de": {"title": "Antwortsprache"}},
}
FILES = {
    "/": ("index.html", "text/html"),
    "/chat.js": ("chat.js", "text/javascript"),
    "/chat.css": ("chat.css", "text/css"),
}


@dataclass
class Conversation:
    user: str
    session: str
    is_first: bool = True
    history: list[Any] = field(default_factory=list)


class Chat(ThreadingHTTPServer):
    def __init__(self, sayso: Host, model: Model, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.sayso, self.model = sayso, model
        self.origin = f"http://localhost:{self.server_port}"
        self.conversations: dict[str, Conversation] = {}
        sayso.put_agent(
            AGENT,
            title="Helper",
            memories=True,
            history="ask",
            preferences={"language": LANGUAGE},
            intentions={"later_session": True},
        )

    def begin(self) -> str:
        """Gives a new visitor's cookie."""
        cookie, user = secrets.token_urlsafe(), f"guest-{secrets.token_hex(4)}"
        self.conversations[cookie] = Conversation(user, self.sayso.open_session(user, AGENT)["id"])
        return cookie

    def begin_another(self, chat: Conversation) -> None:
        """The new chat starts with no transcript, so all that it knows comes from Sayso."""
        chat.session, chat.history = self.sayso.open_session(chat.user, AGENT)["id"], []
        chat.is_first = False

    def answer(self, chat: Conversation, text: str, language: str) -> None:
        history = [*chat.history, {"role": "user", "content": text}]
        turn = self.sayso.open_round(chat.session, message=text)
        chat.history = [*history, {"role": "assistant", "content": self.model(turn, history, language)}]

    def state(self, chat: Conversation) -> dict[str, Any]:
        # A round of its own, because the turn's was opened before the model proposed anything.
        turn = self.sayso.open_round(chat.session, intention=False, concurrent=True)
        return {
            "history": chat.history,
            "session": chat.session,
            "pending": turn.pending,
            "waiting": turn.waiting,
            "isFirst": chat.is_first,
        }


class Handler(BaseHTTPRequestHandler):
    server: Chat

    def do_GET(self) -> None:
        address, chat, sayso = urlsplit(self.path), self.conversation(), self.server.sayso
        if address.path in FILES:
            name, media_type = FILES[address.path]
            content = Path(__file__).with_name(name).read_text("utf-8")
            if name == "index.html":
                words = WORDS[self.language] | {"language": self.language, "sayso_url": sayso.url}
                content = Template(content).substitute({key: html.escape(one) for key, one in words.items()})
            cookie = {} if chat else {"Set-Cookie": f"chat={self.server.begin()}; HttpOnly; SameSite=Lax"}
            self.send(HTTPStatus.OK, content, {"Content-Type": f"{media_type}; charset=utf-8", **cookie})
        elif chat and address.path == "/state":
            self.send(HTTPStatus.OK, json.dumps(self.server.state(chat)))
        elif chat and address.path == "/sayso/login":
            # The card comes here. The link is followed at once, so it may submit itself.
            own_data = f"/me/?{urlencode({'return_to': self.server.origin})}"
            wanted = dict(parse_qsl(address.query)).get("next", own_data)
            link = sayso.create_sign_in_link(chat.user, wanted, auto=True, locale=self.language)
            self.send(HTTPStatus.FOUND, "", {"Location": link["url"]})
        else:
            self.send(HTTPStatus.NOT_FOUND, "Nothing here.")

    def do_POST(self) -> None:
        chat = self.conversation()
        if chat is None or self.headers["Origin"] != self.server.origin:
            return self.send(HTTPStatus.FORBIDDEN, f"Open {self.server.origin} afresh.")
        try:
            if self.path == "/chats":
                self.server.begin_another(chat)
            else:
                text = self.rfile.read(int(self.headers["Content-Length"])).decode()
                self.server.answer(chat, text, self.language)
        except SaysoError as error:
            return self.send(HTTPStatus.BAD_GATEWAY, str(error))
        return self.send(HTTPStatus.OK, json.dumps(self.server.state(chat)))

    @property
    def language(self) -> str:
        return language_of(self.headers.get("Accept-Language", ""))

    def conversation(self) -> Conversation | None:
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("chat")
        return self.server.conversations.get(cookie.value) if cookie else None

    def send(self, status: HTTPStatus, content: str, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in (
            {"Content-Type": "text/plain", "Cache-Control": "no-store"} | (headers or {})
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content.encode())
