"""A real round, fitted to each chat API."""

import copy
import json

import pytest
from sayso_client import Round

HISTORY = [
    {"role": "user", "content": "Hello."},
    {"role": "assistant", "content": "Hello!"},
    {"role": "user", "content": "What is my rent?"},
]
# The fields of `Schema` in Gemini's API reference.
GEMINI_FIELDS = {
    *("type", "format", "title", "description", "nullable", "enum", "items", "properties", "required"),
    *("minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum", "pattern", "anyOf", "default"),
}


class NoAgent:
    dispatch = None


def turn_of(session, **options):
    return Round(session.round(render=True, tools=True, **options), NoAgent())


@pytest.fixture
def turn(ann):
    return turn_of(ann)


def test_roles_alternate_and_only_the_last_question_carries_the_data(turn):
    history = copy.deepcopy(HISTORY)
    system, *earlier, last = turn.apply(history)

    assert (system, earlier, history) == (turn.messages[0], HISTORY[:2], HISTORY)
    assert last == {"role": "user", "content": f"{turn.messages[1]['content']}\n\nWhat is my rent?"}


def test_all_before_the_last_question_is_the_same_whatever_the_round_holds(turn, ann):
    ann.upload("The rent is 900 a month. " * 100)
    cut_short = turn_of(ann, include=["session"], budget=10)

    assert (bool(turn.checks), bool(cut_short.checks)) == (False, True)
    assert cut_short.apply(HISTORY)[:-1] == turn.apply(HISTORY)[:-1]


def test_the_hosts_own_system_message_stays_the_only_one(turn):
    applied = turn.apply([{"role": "system", "content": "Be brief."}, *HISTORY])

    assert [message["role"] for message in applied] == ["system", "user", "assistant", "user"]
    # Without the persona that stands in where a host has no message of its own.
    assert applied[0]["content"] == turn.messages[0]["content"].replace(turn.prompt, "Be brief.")


@pytest.mark.parametrize(("picture", "text"), [("image_url", "text"), ("input_image", "input_text")])
def test_a_question_in_parts_gains_one_and_tool_results_stay_as_they_are(turn, picture, text):
    after = [object(), {"role": "user", "content": [{"type": "tool_result", "content": "900"}]}]
    _, question, *rest = turn.apply([{"role": "user", "content": [{"type": picture}]}, *after])

    assert question["content"] == [{"type": text, "text": turn.messages[1]["content"]}, {"type": picture}]
    assert rest == after


def test_without_a_question_the_data_is_the_first_user_message(turn):
    assert turn.apply([]) == turn.messages
    assert turn.apply(HISTORY[1:2]) == [*turn.messages, HISTORY[1]]


def test_no_tool_refers_to_a_definition_elsewhere(turn):
    assert "$ref" not in json.dumps(turn.openai_tools)
    assert "$defs" not in json.dumps(turn.openai_tools)


def test_geminis_tools_keep_every_argument_in_the_schema_that_it_knows(turn):
    def check(schema):
        assert set(schema) <= GEMINI_FIELDS
        assert set(schema) == {"anyOf"} or schema["type"] not in ("NULL", schema["type"].lower())
        assert schema.get("format") in (None, "date-time")
        assert schema.get("type") != "OBJECT" or schema["properties"]
        for inner in [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]:
            check(inner)
        if schema.get("type") == "ARRAY":
            check(schema["items"])

    [offered] = turn.gemini_tools
    for declared, tool in zip(offered["function_declarations"], turn.tools, strict=True):
        arguments = declared.get("parameters", {}).get("properties", {})
        assert list(arguments) == list(tool["input_schema"]["properties"])
        if arguments:
            check(declared["parameters"])


def test_the_responses_api_gets_flat_tools_that_are_not_strict_and_may_give_one_text(turn):
    assert {(tool["type"], tool["strict"]) for tool in turn.responses_tools} == {("function", False)}
    assert [tool["parameters"] for tool in turn.responses_tools] == [
        one["input_schema"] for one in turn.tools
    ]
    assert turn.apply("What is my rent?") == turn.apply(HISTORY[2:])


def test_geminis_messages_keep_their_parts_and_a_functions_result_is_no_question(turn):
    system, data = (message["content"] for message in turn.messages)
    result = {"role": "user", "parts": [{"function_response": {"name": "rent"}}]}

    assert turn.apply([{"role": "user", "parts": [{"text": "Hi"}]}, result]) == [
        {"role": "system", "parts": [{"text": system}]},
        {"role": "user", "parts": [{"text": data}, {"text": "Hi"}]},
        result,
    ]


def test_langchains_pairs_stay_in_order_and_unknown_messages_are_refused(turn):
    _, *applied = turn.apply([("human", "Hello."), ("ai", "Hello!"), ("human", "Rent?")])

    assert applied == [
        ("human", "Hello."),
        ("ai", "Hello!"),
        ("human", f"{turn.messages[1]['content']}\n\nRent?"),
    ]
    with pytest.raises(TypeError, match="no message that apply knows"):
        turn.apply(["Hello."])


def test_a_providers_own_tools_are_filtered_by_their_type(turn):
    mail, shell = {"name": "mail"}, {"name": "shell"}
    own = [{"type": "web_search"}, {"type": "code_interpreter"}, {"google_search": {}}]
    own.append({"function_declarations": [mail, shell]})
    assert turn.filter_tools(own) == own

    turn.role["tools"] = ["web_search", "mail"]

    assert turn.filter_tools(own) == [{"type": "web_search"}, {"function_declarations": [mail]}]
