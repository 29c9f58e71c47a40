"""The fixed cast of the tests: a host, its sessions and people's browsers, each using the public routes."""

import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import quote, urlencode

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test import Client, RequestFactory
from django.utils.module_loading import autodiscover_modules

from config.celery import app as celery_app
from core.actions import people
from core.auth import logins
from core.database.tenancy import in_tenant
from core.management.commands.bootstrap import bootstrap
from core.models import Tenant
from core.principal import Principal, SignInMethod
from core.services import valkey

AGENT = "acme/helper"
KEYS = {
    "language": {"type": "string", "enum": ["en", "de"], "default": "en", "title": "Reply language"},
    "nickname": {"type": "string"},
    "verbosity": {"type": "integer", "minimum": 0, "maximum": 5},
    "emoji": {"type": "boolean"},
    "topics": {"type": "array", "items": {"type": "string"}},
}
QUEUES = ("default", "export", "parse", "embed")


class Api:
    """Calls `/api/v1` with one credential, and gives the JSON. Any status but `expect` (or 2xx) fails."""

    def __init__(self, credential):
        self.credential = credential

    def send(self, method, path, body=None, *, headers=None):
        """The bare response."""
        return Client().generic(
            method.upper(),
            f"/api/v1{path}",
            "" if body is None else body if isinstance(body, bytes) else json.dumps(body),
            content_type="application/json",
            headers={"Authorization": f"Bearer {self.credential}", **(headers or {})},
        )

    def request(self, method, path, body=None, *, expect=None, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return answer_of(self.send(method, path, body, headers=headers), expect)

    def get(self, path, **options):
        return self.request("get", path, **options)

    def post(self, path, body=None, **options):
        return self.request("post", path, body, **options)

    def put(self, path, body, **options):
        return self.request("put", path, body, **options)

    def patch(self, path, body, **options):
        return self.request("patch", path, body, **options)

    def delete(self, path, **options):
        return self.request("delete", path, **options)


def answer_of(response, expect=None):
    wanted = response.status_code == expect if expect else 200 <= response.status_code < 300
    assert wanted, f"{response.status_code}: {response.content[:500]}"
    return json.loads(response.content) if response.content else None


class Agent(Api):
    def call(self, tool, *, expect=None, key=None, **arguments):
        return self.post(f"/tools/{tool}", arguments, expect=expect, key=key)

    def propose(self, key, value=None, *, expect=None, **more):
        return self.post("/tools/preference.propose", {"key": key, "value": value, **more}, expect=expect)


class Host(Api):
    def __init__(self, name):
        super().__init__(bootstrap(name)["key"])
        self.tenant = Tenant.objects.get(name=name)
        self.declare(title="Helper", preferences=KEYS)

    @property
    def who(self):
        return Principal.system(self.tenant.pk)

    def inside(self):
        """A transaction in which the ORM sees this tenant's rows."""
        return in_tenant(self.tenant.pk)

    def declare(self, agent=AGENT, *, expect=None, **fields):
        return self.put(f"/agents/{agent}", fields, expect=expect)

    def session(self, user, agent=AGENT, **terms):
        return Session(self, self.post("/sessions", {"user": user, "agent": agent, **terms}))

    def collection(self, name, *, trusted=True, **fields):
        self.put(f"/collections/{name}", fields)
        if trusted:
            call_command("collection", "trust", tenant=self.tenant.name, name=name, stdout=io.StringIO())

    def document(self, collection, external_id, content, *, parse=True, expect=None, **query):
        """Gives its newest version, parsed and indexed unless told otherwise."""
        path = f"/collections/{collection}/documents/{quote(external_id)}"
        content = content.encode() if isinstance(content, str) else content
        sent = self.put(f"{path}?{urlencode(query)}", content, expect=expect)
        if not parse or (expect or 200) >= 400:
            return sent
        work()
        return self.get(path)

    def person(self, user, standing=None):
        with self.inside():
            person = people.ensure_person(self.who, user)
            if standing:
                people.set_standing(self.who, person, standing)
        return person

    def browser(self, user, standing=None, method=SignInMethod.PASSWORD, **client_options):
        """A client that is signed in as this user."""
        person, request = self.person(user, standing), RequestFactory().get("/")
        request.session = SessionStore()
        logins.start_login(request, person.account, method, person)
        request.session.save()
        client = Client(**client_options)
        client.cookies[settings.SESSION_COOKIE_NAME] = request.session.session_key
        return client


class Session(Agent):
    """One conversation. It calls tools with the session's token, and asks its host for the rest."""

    def __init__(self, host, opened):
        super().__init__(opened["token"])
        self.host, self.id, self.user, self.path = (
            host,
            opened["id"],
            opened["user"],
            f"/sessions/{opened['id']}",
        )

    def round(self, *materials, expect=None, key=None, **request):
        named = {"materials": [material["id"] for material in materials]} if materials else {}
        return self.host.post(f"{self.path}/rounds", named | request, expect=expect, key=key)

    def upload(self, content, name="notes.txt", *, parse=True, expect=None, key=None, **fields):
        """Gives the material, parsed and indexed unless told otherwise."""
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        headers = {
            "Authorization": f"Bearer {self.host.credential}",
            **({"Idempotency-Key": key} if key else {}),
        }
        response = Client().post(f"/api/v1{self.path}/materials", {"file": file, **fields}, headers=headers)
        material = answer_of(response, expect)
        if expect or not parse:
            return material
        work()
        return self.host.get(f"/materials/{material['id']}")

    def decide(self, confirmation, decision="confirm", **fields):
        """The person posts the confirm form."""
        return self.host.browser(self.user).post(
            f"/confirm/{confirmation['id']}", {"decision": decision, **fields}
        )

    def save(self, key, value=None, **more):
        """The agent proposes, and the person confirms."""
        proposal = self.propose(key, value, **more)
        self.decide(proposal)
        assert self.call("preference.status", id=proposal["id"])["status"] == "confirmed"
        return proposal

    def keep(self, material, target="profile"):
        """The host proposes, and the person confirms."""
        self.decide(self.host.post(f"/materials/{material['id']}/candidates", {"target": target}))
        kept = self.host.get(f"/materials/{material['id']}")
        assert kept["lifetime"] == "persistent"
        return kept

    def remember(self, text, **more):
        """The agent proposes a memory, and the person confirms. Gives its id."""
        proposal = self.call("memory.propose", text=text, **more)
        self.decide(proposal)
        assert self.host.get(f"/confirmations/{proposal['id']}")["status"] == "confirmed"
        return proposal["id"]

    def preferences(self):
        return self.call("preference.get")["preferences"]


def work(*queues):
    """Do here what the workers would: take each message from the real broker, and run its task."""
    autodiscover_modules("tasks")  # Celery's own discovery would set up logging again, and so unhook `caplog`
    while taken := valkey.client().lmpop(len(queues or QUEUES), *(queues or QUEUES), direction="RIGHT"):
        message = json.loads(taken[1][0])
        arguments, *_ = json.loads(base64.b64decode(message["body"]))
        celery_app.tasks[message["headers"]["task"]].run(*arguments)


def at_once(*calls):
    """Run the calls in threads that start together, and give their results."""
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def stored_files():
    """The tenants' files, without the journal."""
    folder = settings.STORAGES["default"]["OPTIONS"]["location"]
    return [path for path in folder.rglob("*") if path.is_file() and folder / "journal" not in path.parents]
