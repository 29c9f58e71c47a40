"""What a new part of the round gets from its base."""

from core.database import prepared
from core.models import Person
from core.rounds import Delivery, Part
from gateway.rounds import opening


@prepared.rows(str)
def user_ids(agent):
    return Person.objects.visible_to(agent).values_list("external_id")


class ChoosingPart(Part[object]):
    def choose(self):
        self.chosen = user_ids.statement(self.agent)
        return [self.chosen]

    def deliver(self):
        return Delivery(answer={"notes": self.chosen.result})


def test_a_repeated_request_leads_a_part_through_every_step_that_reads(ann, monkeypatch):
    monkeypatch.setattr(opening, "PARTS", [*opening.PARTS, ChoosingPart])

    assert [ann.round(key="once")["notes"] for _ in range(2)] == [["ann"], ["ann"]]
