from typing import Annotated, Any, Literal

from pydantic import Field

from core.actions import confirmations
from core.models import Agent
from core.principal import Principal
from core.schemas import Id, Input, NoArguments, or_else
from core.tools import Replay, Tool
from preferences import key_schemas, queries
from preferences.actions import proposals
from preferences.models import Action, Proposal

Value = Annotated[
    str | int | float | bool | list[str], or_else("Give a string, a number, a boolean or a list of strings.")
]


class KeyChange(Input):
    key: str = Field(max_length=100)
    action: Literal["set", "clear", "reset"] = Field(
        "set", description="`clear` makes the key read as null; `reset` returns it to the default."
    )
    value: Value | None = Field(None, description="The new value, for `set`.")

    @property
    def change(self) -> proposals.Change:
        value = self.value
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            value = int(value)  # Gemini writes every number with a point
        return proposals.Change(self.key, Action(self.action), value)


class ProposeArguments(KeyChange):
    reason: str = Field("", description="One short sentence, shown to the person as your words.")


class StatusArguments(Input):
    id: Id


class DescribedPreferences(queries.Preferences):
    schemas: dict[str, dict[str, Any]]


def get(who: Principal, _: NoArguments) -> DescribedPreferences:
    keys = queries.declared_keys(who, who.required_agent_id)
    schemas = {declared.key: key_schemas.without_translations(declared.schema) for declared in keys}
    return {
        **queries.read_preferences(who, who.required_person_id, who.required_agent_id),
        "schemas": schemas,
    }


def propose(who: Principal, arguments: ProposeArguments) -> confirmations.Request:
    agent = Agent.objects.visible_to(who).get_or_404(pk=who.required_agent_id)
    return confirmations.present(
        who, proposals.propose(who, who.required_person_id, agent, arguments.change, arguments.reason)
    )


def recall(who: Principal, reference: dict[str, Any]) -> confirmations.Request:
    return confirmations.present(who, Proposal.objects.visible_to(who).get_or_404(pk=reference["id"]))


TOOLS: list[Tool[Any, Any]] = [
    Tool(
        name="preference.get",
        description="Read the person's preferences, where each came from, and the values each key allows.",
        arguments=NoArguments,
        result=DescribedPreferences,
        handler=get,
    ),
    Tool(
        name="preference.propose",
        description=(
            "Propose a change to one of the keys that preference_get lists, when the person says how they "
            "want you to work. This changes nothing: give the person the returned confirm_url, where only "
            "they can confirm it."
        ),
        arguments=ProposeArguments,
        result=confirmations.Request,
        handler=propose,
        read_only=False,
        in_ephemeral_sessions=False,
        replay=Replay(lambda proposal: {"id": proposal["id"]}, recall),
    ),
    Tool(
        name="preference.status",
        description="See whether the person has confirmed or declined one of your proposals.",
        arguments=StatusArguments,
        result=confirmations.Request,
        handler=lambda who, arguments: recall(who, {"id": arguments.id}),
    ),
]
