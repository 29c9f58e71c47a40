"""A tool is defined once; REST and MCP both serve it from this definition."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.utils.functional import cached_property
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from core.principal import Principal
from core.schemas import Input

Arguments = TypeVar("Arguments", bound=Input)
Result = TypeVar("Result", bound=Mapping[str, Any])


class ToolDefinition(TypedDict):
    """What a model needs to call a tool."""

    name: str
    description: str
    input_schema: dict[str, Any]


class ListedTool(ToolDefinition):
    output_schema: dict[str, Any]
    read_only: bool
    destructive: bool
    idempotent: bool


@dataclass(frozen=True)
class Replay(Generic[Result]):
    """How a tool with an effect answers a repeated call: by ids, since its text may be gone by then."""

    remember: Callable[[Result], dict[str, Any]]
    recall: Callable[[Principal, dict[str, Any]], Result]


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[Arguments, Result]):
    name: str
    description: str
    arguments: type[Arguments]
    result: type[Result]
    handler: Callable[[Principal, Arguments], Result]
    read_only: bool = True
    destructive: bool = False
    idempotent: bool = True
    needs_round: bool = False
    in_ephemeral_sessions: bool = True
    # Only an agent that has this feature gets the tool.
    feature: str = ""
    # Lists in its result that show what another tool reads. A role without that tool gets them empty.
    reveals: Mapping[str, str] = field(default_factory=dict)
    # Optional arguments that a round's definition leaves out, since the model reads it on every turn.
    seldom_needed: Collection[str] = ()
    replay: Replay[Result] | None = None

    @property
    def model_name(self) -> str:
        """The name that models see, because their APIs reject dots."""
        return self.name.replace(".", "_")

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return _without_references(self.arguments.model_json_schema())

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return _without_references(TypeAdapter(self.result).json_schema(mode="serialization"))

    @cached_property
    def definition(self) -> ToolDefinition:
        """For a round: only what helps a model to call it. A refusal tells it the rest."""
        schema = _trimmed(self.input_schema)
        for name in self.seldom_needed:
            del schema["properties"][name]
        return {"name": self.model_name, "description": self.description, "input_schema": schema}

    @property
    def listing(self) -> ListedTool:
        return {
            "name": self.model_name,
            "description": self.description,
            "input_schema": self.input_schema,
            "output_schema": self.output_schema,
            "read_only": self.read_only,
            "destructive": self.destructive,
            "idempotent": self.idempotent,
        }


_FOR_MODELS = ("type", "description", "enum", "const", "required", "format")


def _trimmed(schema: dict[str, Any]) -> dict[str, Any]:
    """Without titles, defaults, bounds, or null as a way of leaving an argument out."""
    trimmed = {key: schema[key] for key in _FOR_MODELS if key in schema}
    if "properties" in schema:
        trimmed["properties"] = {name: _trimmed(one) for name, one in schema["properties"].items()}
    if "items" in schema:
        trimmed["items"] = _trimmed(schema["items"])
    choices = [_trimmed(one) for one in schema.get("anyOf", ()) if one.get("type") != "null"]
    return ({"anyOf": choices} if len(choices) > 1 else choices[0]) | trimmed if choices else trimmed


def _without_references(schema: dict[str, Any]) -> dict[str, Any]:
    """Each definition written out where it is used, since some model APIs refuse `$ref`."""
    definitions = schema.pop("$defs", {})

    def written_out(node: Any) -> Any:
        if isinstance(node, list):
            return [written_out(item) for item in node]
        if not isinstance(node, dict):
            return node
        own = {key: written_out(value) for key, value in node.items() if key != "$ref"}
        return written_out(definitions[node["$ref"].rpartition("/")[2]]) | own if "$ref" in node else own

    return dict(written_out(schema))
