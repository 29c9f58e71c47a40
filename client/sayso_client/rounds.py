from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from sayso_client import _chat, answers
from sayso_client.agent import Agent, AsyncAgent

T = TypeVar("T")


def name_of(item: Any) -> str:
    """The name of a string, a function, or a tool's definition. A provider's own tool goes by its type."""
    if isinstance(item, str):
        return item
    if isinstance(item, Mapping):
        inner = item.get("function") or item.get("custom") or item
        return str(inner.get("name") or item["type"])
    return str(getattr(item, "name", None) or item.__name__)


def _gemini_group(tool: Any) -> dict[str, Any] | None:
    """Gemini's tool has no name. It holds any number of functions, and of Google's own tools."""
    if hasattr(tool, "function_declarations"):
        return {key: value for key, value in dict(tool).items() if value is not None}
    is_group = isinstance(tool, Mapping) and not {"name", "type", "function"} & set(tool)
    return dict(tool) if is_group else None


class _Round:
    def __init__(self, opened: answers.Round) -> None:
        self.id = opened["id"]
        self.token = opened["token"]
        self.expires_at = opened["expires_at"]
        self.role = opened["role"]
        self.prompt = opened["prompt"]
        self.preferences = opened["preferences"]
        # A server from before memories sends none of these three.
        self.memories = opened.get("memories", [])
        self.memories_omitted = opened.get("memories_omitted", 0)
        self.pending = opened.get("pending", [])
        self.history = opened.get("history", [])
        self.kept_message = opened.get("kept_message")
        self.waiting = opened.get("waiting", 0)
        self._stand_in = self.prompt if opened.get("prompt_is_default") else ""
        self.fragments = opened["fragments"]
        self.intention = opened["intention"]
        self.budget = opened["budget"]
        self.complete = opened["complete"]
        self.checks = opened["checks"]
        self.notes = opened["notes"]
        self.messages = opened["messages"]
        self.tools = opened["tools"]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    def apply(self, history: str | Iterable[Any]) -> list[Any]:
        """The messages to send for `history`, which is left as it is.

        There is one system message, the same on every turn, and the round's data is joined to the last user
        message. So roles alternate, as Mistral and Gemma require, and earlier turns stay in a prompt cache.
        """
        system, data = (message["content"] for message in self.messages)
        return _chat.merge(system, data, history, self._stand_in)

    @property
    def openai_tools(self) -> list[dict[str, Any]]:
        """For the `tools` of a chat completion."""
        return [
            {
                "type": "function",
                "function": {
                    "name": tool["name"],
                    "description": tool["description"],
                    "parameters": tool["input_schema"],
                },
            }
            for tool in self.tools
        ]

    @property
    def responses_tools(self) -> list[dict[str, Any]]:
        """For the `tools` of OpenAI's Responses API. Its strict mode would make every argument required."""
        return [{"type": "function", **tool["function"], "strict": False} for tool in self.openai_tools]

    @property
    def anthropic_tools(self) -> list[dict[str, Any]]:
        """For the `tools` of the Messages API, whose `system` is the content of `messages[0]`."""
        return [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["input_schema"]}
            for tool in self.tools
        ]

    @property
    def gemini_tools(self) -> list[dict[str, Any]]:
        """For the `tools` of Gemini's `generateContent`."""
        declarations = []
        for tool in self.tools:
            declared: dict[str, Any] = {"name": tool["name"], "description": tool["description"]}
            if tool["input_schema"].get("properties"):  # it refuses an object without any
                declared["parameters"] = _chat.gemini_schema(tool["input_schema"])
            declarations.append(declared)
        return [{"function_declarations": declarations}] if declarations else []

    def allows_tool(self, name: str) -> bool:
        """Whether the role allows one of your own tools. Ask before running it: a model can name any tool."""
        return _allows(self.role["tools"], name)

    def filter_tools(self, tools: Iterable[T], name: Callable[[T], str] = name_of) -> list[T]:
        """Those of your own tools that the role allows."""
        allowed: list[Any] = []
        for tool in tools:
            group = _gemini_group(tool) if name is name_of else None
            if group is None:
                allowed += [tool] if self.allows_tool(name(tool)) else []
            elif narrowed := self._allowed_of(group):
                allowed.append(tool if narrowed == group else narrowed)
        return allowed

    def _allowed_of(self, group: dict[str, Any]) -> dict[str, Any]:
        narrowed = {key: value for key, value in group.items() if self.allows_tool(key)}
        for key in ("function_declarations", "functionDeclarations"):
            narrowed.pop(key, None)
            if functions := self.filter_tools(group.get(key, ())):
                narrowed[key] = functions
        return narrowed

    def filter_skills(self, skills: Iterable[T], name: Callable[[T], str] = name_of) -> list[T]:
        """Those of your skills that the role allows."""
        return [skill for skill in skills if _allows(self.role["skills"], name(skill))]


def _allows(listed: list[str] | None, name: str) -> bool:
    # Not `if not listed`: None allows everything, and [] nothing.
    return listed is None or name in listed


class Round(_Round):
    """What one model turn needs. `agent` holds the round's token, and never the host's key."""

    def __init__(self, opened: answers.Round, agent: Agent) -> None:
        super().__init__(opened)
        self.agent = agent
        self.dispatch = agent.dispatch


class AsyncRound(_Round):
    """`Round`, with an awaited `agent` and `dispatch`."""

    def __init__(self, opened: answers.Round, agent: AsyncAgent) -> None:
        super().__init__(opened)
        self.agent = agent
        self.dispatch = agent.dispatch
