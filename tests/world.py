"""A tenant with at least one row in every table. What only its owner may read holds `PRIVATE`."""

from unittest.mock import patch

from core.actions import people
from core.auth import credentials, permissions
from core.models import Agent, Event, JournalEntry, Person, PersonalKey
from core.principal import Actor, Principal, Standing
from history.actions import packing as history_packing
from history.models import PackingJob
from intentions.actions import lifecycle as intentions
from materials.actions import packing, sharing
from materials.models import Collection, Material, Withdrawal
from roles.models import RoleConfiguration
from search.models import EmbeddingJob
from tests.cast import AGENT, work
from webhooks.actions import subscriptions

PRIVATE = "zq9private"


class World:
    """Ann owns everything. She shared one kept file with Grace, and offered another for review."""

    def __init__(self, host, owner="ann"):
        self.host, self.owner = host, owner
        self._declare()
        self.session = session = host.session(owner, external_id="first")
        self.confirmed = session.save("nickname", f"{PRIVATE} value", reason=f"{PRIVATE} reason")
        self.memory = session.remember(f"Likes {PRIVATE}.")
        session.call("memory.propose", text=f"Owns a {PRIVATE} boat.", reason=PRIVATE)
        self.material = session.keep(session.upload(f"{PRIVATE} text of a kept file", f"{PRIVATE}.txt"))
        self.offered = session.keep(session.upload("A guide for everyone.", "guide.txt"), "shared")
        self.round = session.round(self.material, key=f"round of {owner}")
        self.intention = session.call("intention.log", content=f"Ask about {PRIVATE}")["intention"]
        self.round = session.round(self.material)
        session.call("material.cite", citations=[{"material": self.material["id"], "quote": PRIVATE}])
        self.proposal = session.propose("topics", [PRIVATE], reason=PRIVATE)
        host.put(f"{session.path}/roles/review", {"tools": "material.read"})
        self.link = host.post("/sign-in-links", {"user": owner, "next": "/me/"})["url"]
        self._chat()
        self._collect()
        self._grant()
        self._subscribe()
        host.person(f"{owner}'s late colleague")
        self.erasure = host.post("/erasures", {"user": f"{owner}'s late colleague"})
        self.export = host.post("/exports", {"user": owner})
        work()
        with host.inside():
            # These get no message, so they may use up a later world's, whose own jobs then still wait.
            for kind in (PackingJob, EmbeddingJob):
                kind.objects.get_or_create(tenant=host.tenant, owner=self.person)
            JournalEntry.objects.create(tenant=host.tenant, action="host_key.revoked", ids=[])

    def _declare(self):
        self.host.declare(
            memories=True, roles={"expert": {"tools": "sayso.*"}}, intentions={"max_surfacings": 4}
        )
        self.host.put(f"/agents/{AGENT}/policies/emoji", {"value": True, "locked": False})
        self.host.put("/prompts/expert", {"text": "Be exact."})

    def _chat(self):
        """History with a second agent: one message packed, and one deleted."""
        host = self.host
        host.declare("acme/diary", history="ask")
        self.diary = chat = host.session(self.owner, "acme/diary")
        chat.decide(chat.round(message="Hello.")["pending"][0])
        old = [
            {"id": str(number), "text": f"I said {PRIVATE}.", "at": "2026-01-01T09:00:00Z"}
            for number in (1, 2)
        ]
        host.post("/history", {"user": self.owner, "agent": "acme/diary", "messages": old})
        self.message, deleted = (one["id"] for one in host.get(f"/history?user={self.owner}")["results"])
        host.delete(f"/history/{deleted}")
        work()
        with host.inside():
            job = PackingJob.objects.create(tenant=host.tenant, owner=host.person(self.owner))
            history_packing.PACKING.enqueue(job.tenant_id, job.owner_id, job.pk)
        with patch.object(history_packing, "SMALLEST", 1):
            work()

    def _collect(self):
        """A collection for one group, with one packed document and one loose."""
        self.host.put("/groups/staff", {"members": [self.owner]})
        self.host.collection("handbook", groups=["staff"])
        with patch.object(packing, "SMALLEST", 1):
            self.document = self.host.document("handbook", "hours.txt", "We open at nine.")
        self.host.document("handbook", "loose.txt", "We close at five.")
        with self.host.inside():
            handbook = Collection.objects.get(name="handbook")
            Withdrawal.objects.create(
                tenant=self.host.tenant, collection=handbook, external_id=f"old of {self.owner}.txt"
            )

    def _subscribe(self):
        """The webhook is disabled before it commits, so nothing is ever sent to it."""
        who = self.host.who
        with self.host.inside():
            self.webhook = subscriptions.create(who, "https://receiver.invalid/", None)
            subscriptions.disable(who, self.webhook)
            event = Event.objects.earliest("pk")
            self.webhook.deliveries.create(tenant_id=who.tenant_id, event=event, next_attempt_at=who.now)

    def _grant(self):
        host = self.host
        self.person, self.grantee = host.person(self.owner), host.person("grace")
        self.who = Principal(Actor.PERSON, host.tenant.pk, person_id=self.person.pk)
        delegate = host.person(f"delegate for {self.owner}", Standing.DELEGATE)
        with host.inside():
            agent = Agent.objects.named(AGENT)
            self.group = people.create_group(host.who, f"Team of {self.owner}")
            configuration = RoleConfiguration.objects.get(session_id=self.session.id)
            for grantee in (self.grantee, self.group):
                sharing.share(self.who, self.material["id"], grantee)
            sharing.accept(
                Principal(Actor.PERSON, host.tenant.pk, person_id=self.grantee.pk), self.material["id"]
            )
            for grantee in (delegate, self.group):
                permissions.grant(host.who, "change_agent", agent, grantee)
                permissions.grant(host.who, "change_roleconfiguration", configuration, grantee)
            self.key, self.secret = credentials.issue_personal_key(self.who, agent, "dev", PRIVATE)
            intentions.set_paused(self.who, True)

    def row_of(self, model):
        """The id of one of this tenant's rows."""
        chosen = {Material: self.material["id"], Person: self.person.pk, PersonalKey: self.key.pk}
        chosen |= {
            type(self.host.tenant): self.host.tenant.pk,
            type(self.person.account): self.person.account_id,
        }
        with self.host.inside():
            return chosen.get(model) or model._base_manager.filter(tenant=self.host.tenant).earliest("pk").pk
