"""Each vendor's real SDK completes a turn, with the application's own prompt and tool beside Sayso's."""

import json

import pytest

from tests.cast import AGENT
from tests.journeys import scripted_model

pytestmark = pytest.mark.heavy

PROMPT, QUESTION = "Be nautical.", "I sail."
HISTORY = [{"role": "system", "content": PROMPT}, {"role": "user", "content": QUESTION}]
NO_ARGUMENTS = {"type": "object", "properties": {}}


def weather():
    """The weather."""
    return "Windy."


def run(turn, name, arguments):
    return weather() if name == "weather" else turn.dispatch(name, arguments)


def chat_completions(turn, url):
    from openai import OpenAI

    own = [{"type": "function", "function": {"name": "weather", "parameters": NO_ARGUMENTS}}]
    messages, tools = turn.apply(HISTORY), turn.openai_tools + turn.filter_tools(own)
    with OpenAI(base_url=url, api_key="unused") as client:
        while True:
            said = client.chat.completions.create(model="scripted", messages=messages, tools=tools)
            messages.append(said := said.choices[0].message)
            if not said.tool_calls:
                return said.content
            for call in said.tool_calls:
                result = run(turn, call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def responses(turn, url):
    from openai import OpenAI

    own = [{"type": "function", "name": "weather", "parameters": NO_ARGUMENTS}, {"type": "web_search"}]
    items, tools = turn.apply(HISTORY), turn.responses_tools + turn.filter_tools(own)
    with OpenAI(base_url=url, api_key="unused") as client:
        while True:
            said = client.responses.create(model="scripted", input=items, tools=tools)
            if said.output_text:
                return said.output_text
            for call in said.output:
                result = run(turn, call.name, call.arguments)
                items += [call, {"type": "function_call_output", "call_id": call.call_id, "output": result}]


def anthropic(turn, url):
    from anthropic import Anthropic

    system, *messages = turn.apply(HISTORY)
    tools = turn.anthropic_tools + turn.filter_tools([{"name": "weather", "input_schema": NO_ARGUMENTS}])
    with Anthropic(base_url=url, api_key="unused") as client:
        while True:
            said = client.messages.create(
                model="scripted", max_tokens=99, system=system["content"], messages=messages, tools=tools
            ).content
            if said[0].type == "text":
                return said[0].text
            results = [
                {"type": "tool_result", "tool_use_id": call.id, "content": run(turn, call.name, call.input)}
                for call in said
            ]
            messages += [{"role": "assistant", "content": said}, {"role": "user", "content": results}]


def gemini(turn, url):
    from google.genai import Client, types

    history = [types.Content(role=one["role"], parts=[types.Part(text=one["content"])]) for one in HISTORY]
    own = [types.Tool(function_declarations=[types.FunctionDeclaration(name="weather")])]
    tools = turn.gemini_tools + turn.filter_tools(own)
    with Client(api_key="unused", http_options={"base_url": url}) as client:
        while True:
            system, *contents = turn.apply(history)
            config = {"system_instruction": system, "tools": tools}
            said = client.models.generate_content(model="scripted", contents=contents, config=config)
            if not said.function_calls:
                return said.text
            results = [
                types.Part.from_function_response(
                    name=one.name, response={"output": run(turn, one.name, one.args)}
                )
                for one in said.function_calls
            ]
            history += [said.candidates[0].content, types.Content(role="user", parts=results)]


def langchain(turn, url):
    from langchain.agents import create_agent
    from langchain_core.messages import HumanMessage, SystemMessage
    from langchain_openai import ChatOpenAI

    from examples.with_langgraph import tools_of

    model = ChatOpenAI(model="scripted", base_url=url, api_key="unused")
    graph = create_agent(model, tools_of(turn) + turn.filter_tools([weather]))
    messages = turn.apply([SystemMessage(PROMPT), HumanMessage(QUESTION)])
    return graph.invoke({"messages": messages})["messages"][-1].text


def pydantic_ai(turn, url):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    from examples.with_pydantic_ai import toolset_of

    model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=url, api_key="unused"))
    system, asked = turn.apply(HISTORY)
    agent = Agent(model, instructions=system["content"], tools=turn.filter_tools([weather]))
    return agent.run_sync(asked["content"], toolsets=[toolset_of(turn)]).output


@pytest.mark.parametrize("sdk", [chat_completions, responses, anthropic, gemini, langchain, pydantic_ai])
def test_an_sdk_completes_a_turn_with_both_prompts_and_both_kinds_of_tool(sdk, sayso):
    sayso.put_agent(AGENT, memories=True)
    session = sayso.open_session("ann", AGENT)["id"]
    sayso.put_prompt("tides", "Mind the tides.")
    sayso.put_role(session, "dev", prompt="tides")
    turn = sayso.open_round(session, query=QUESTION)

    with scripted_model.serving() as model:
        assert sdk(turn, model.url) == scripted_model.ANSWER

    first, second = map(json.dumps, model.requests)
    data = json.dumps(turn.messages[1]["content"])[1:-1]
    for sent in (PROMPT, "Mind the tides.", data, QUESTION, '"name": "weather"', '"name": "memory_propose"'):
        assert (first.count(sent), sent in second) == (1, True), sent
    (proposal,) = sayso.list_confirmations("ann")
    assert proposal["confirm_url"] in second
    assert weather() in second
