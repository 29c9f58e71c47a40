"""Preferences in a round: every key that the agent declares."""

from typing_extensions import TypedDict

from core.rounds import Delivery, Part, Reads
from preferences import queries


class PreferencesRecord(TypedDict):
    # By key, where its value came from.
    preferences: dict[str, str]


class PreferencesPart(Part[object]):
    def gather(self) -> Reads:
        agent = self.agent
        self.keys = queries.declared_keys.statement(agent, agent.required_agent_id)
        self.saved = queries.saved_values.statement(agent, agent.required_person_id, agent.required_agent_id)
        return [self.keys, self.saved]

    def deliver(self) -> Delivery:
        rows = (
            (self.keys.result, self.saved.result) if self.opening.key_allows("preference.get") else ([], [])
        )
        resolved = queries.resolve_all(*rows)
        values = resolved["preferences"].items()
        return Delivery(
            answer=resolved,
            data={"preferences": {key: one["value"] for key, one in values}},
            idle_tools=[] if values else ["preference"],
            record=PreferencesRecord(preferences={key: one["source"] for key, one in values}),
        )
