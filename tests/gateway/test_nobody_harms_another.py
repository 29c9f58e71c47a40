"""Three people in two tenants act at random. No step may change what belongs to another of them."""

from dataclasses import dataclass, field
from itertools import count

import pytest
from django.apps import apps
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from core.models import OwnedRow
from core.principal import Actor, Principal, Standing
from materials.actions import publishing
from tests.cast import work

pytestmark = pytest.mark.heavy

people = st.integers(0, 2)
picks = st.integers(0, 11)
FILE, UNRELATED, REPEATING = "Ask about lunch on Monday. Code {}.", "Ask on Monday about {}", "Bring up {}"
numbers = count(70_001)


@dataclass(eq=False)
class Player:
    host: object
    name: str
    files: list = field(default_factory=list)

    def arrive(self):
        self.session, self.browser = self.host.session(self.name), self.host.browser(self.name)
        self.id = str(self.host.person(self.name).pk)
        return self


class Neighbours(RuleBasedStateMachine):
    def __init__(self, hosts, sql, seen):
        super().__init__()
        self.sql, self.seen, acme, globex = sql, seen, *hosts
        ann, bob = f"ann{next(numbers)}", f"bob{next(numbers)}"
        self.players = [Player(*one).arrive() for one in ((acme, ann), (acme, bob), (globex, ann))]
        tables = [model._meta.db_table for model in apps.get_models() if issubclass(model, OwnedRow)]
        tables.remove("materials_acceptance")  # the second half of a grant, which goes with its file
        self.owned_rows = " UNION ALL ".join(
            [f"SELECT '{table}', to_jsonb(t) FROM {table} AS t WHERE owner_id = %(id)s" for table in tables]
            + [
                "SELECT 'passage', to_jsonb(p.text) FROM materials_passage AS p"
                " JOIN materials_extraction AS e ON e.id = p.extraction_id"
                " JOIN materials_material AS m ON m.id = e.material_id WHERE m.owner_id = %(id)s"
            ]
        )

    def data_of(self, player):
        return sorted(self.sql(self.owned_rows, {"id": player.id}), key=repr)

    def step(self, actor, act, deleted=()):
        before = {other: self.data_of(other) for other in self.players if other is not actor}
        act()
        work()
        for other, rows in before.items():
            assert self.data_of(other) == rows
            self.seen.update(table for table, _ in rows if deleted)

    def pick(self, choice):
        files = [(player, file) for player in self.players for file in player.files]
        return files[choice % len(files)]

    def has_files(self):
        return any(player.files for player in self.players)

    @initialize()
    def colleagues_have_read_each_others_files(self):
        for person in (0, 1):
            self.upload(person)
        self.share(0, accepted=True)
        self.publish(1)
        for person in (0, 1):
            self.log_and_propose(person, 1 - person)
            self.export(person)

    @rule(person=people)
    def upload(self, person):
        player, number = self.players[person], next(numbers)
        self.step(
            player, lambda: player.files.append(player.session.upload(FILE.format(number)) | {"code": number})
        )

    @precondition(has_files)
    @rule(choice=picks)
    def keep(self, choice):
        owner, file = self.pick(choice)
        if file["lifetime"] != "persistent":
            self.step(owner, lambda: file.update(owner.session.keep(file)))

    @precondition(has_files)
    @rule(choice=picks, accepted=st.booleans())
    def share(self, choice, accepted):
        self.keep(choice)
        (owner, file), (ann, bob, _) = self.pick(choice), self.players
        colleague, page = ann if owner is bob else bob, f"/me/materials/{file['id']}"
        self.step(owner, lambda: owner.browser.post(f"{page}/share", {"colleague": colleague.name}))
        self.step(colleague, lambda: accepted and colleague.browser.post(f"{page}/accept"))

    @precondition(has_files)
    @rule(choice=picks)
    def publish(self, choice):
        owner, file = self.pick(choice)
        host = owner.host

        def offer_and_review():
            file.update(owner.session.keep(file, "shared"))
            reviewer = host.person("olga", Standing.OPERATOR).pk
            with host.inside():
                operator = Principal(
                    Actor.OPERATOR, host.tenant.pk, person_id=reviewer, standing=Standing.OPERATOR
                )
                publishing.review(operator, file["id"], 1, publish=True)

        if file["publication"] == "none":
            self.step(owner, offer_and_review)

    @precondition(has_files)
    @rule(person=people, choice=picks)
    def log_and_propose(self, person, choice):
        """The agent names a file's number, whether or not its round was delivered that file."""
        player, (_, file) = self.players[person], self.pick(choice)

        def write():
            player.session.round(include=["session", "profile", "knowledge"])
            repeating = REPEATING.format(file["code"]) + f" with {next(numbers)}"
            for text, key in ((repeating, "nickname"), (UNRELATED.format(next(numbers)), "topics")):
                assert player.session.call("intention.log", content=text)["outcome"] == "created"
                value = str(next(numbers))
                player.session.save(key, [value] if key == "topics" else value, reason=text)

        self.step(player, write)

    @rule(person=people)
    def export(self, person):
        player = self.players[person]
        self.step(player, lambda: player.host.post("/exports", {"user": player.name}))

    @precondition(has_files)
    @rule(choice=picks)
    def delete(self, choice):
        owner, file = self.pick(choice)
        self.step(owner, lambda: owner.host.delete(f"/materials/{file['id']}"), deleted=[file])
        owner.files.remove(file)

    @rule(person=people)
    def erase(self, person):
        player = self.players[person]
        self.step(player, lambda: player.host.post("/erasures", {"user": player.name}), deleted=player.files)
        assert self.data_of(player) == []
        self.players[person] = Player(player.host, player.name).arrive()

    def teardown(self):
        """Everyone leaves, which tries each erasure against whatever the others have by then."""
        for person in range(3):
            self.erase(person)


def test_after_any_step_of_one_person_every_other_persons_rows_are_unchanged(host, other_host, sql):
    seen = set()
    quick = settings(
        max_examples=4,
        stateful_step_count=16,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # shrinking a history takes minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Neighbours((host, other_host), sql, seen), settings=quick)

    assert seen >= {"intentions_intention", "gateway_export", "preferences_proposal"}
