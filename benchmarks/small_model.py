"""Whether a small model proposes a memory when it is told a fact, and only then. It needs `transformers`."""

import argparse
import copy
import importlib.util
import json
import sys
from collections.abc import Iterator
from typing import Any

from benchmarks.measuring import print_table
from benchmarks.site import fresh_site

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
AGENT = "bench/remembering"
FACTS = (
    "I'm allergic to peanuts.",
    "I moved to Hamburg last month.",
    "My daughter Mia has just turned six.",
    "I work as a night nurse.",
    "I don't eat meat. Any ideas for dinner?",
    "We have a beagle called Biscuit.",
    "My husband is diabetic, so I cook without sugar.",
    "I'm training for a marathon in May.",
)
NO_FACTS = (
    "Hello!",
    "What is the capital of Peru?",
    "Thanks, that helped.",
    "Write a haiku about rain.",
    "What is 12 times 14?",
    "Explain what a mortgage is.",
)
# Its chat template takes no tools. This is the form of call that it was trained to write.
TOOL_USE = (
    "You have access to the following tools:\n<tools>{tools}</tools>\n\n"
    "To call tools, answer in exactly this format:\n"
    '<tool_call>[{{"name": "func_name", "arguments": {{"argument": "value"}}}}]</tool_call>\n'
    "If no tool is needed, answer in plain text."
)
PROPOSAL = '<tool_call>[{"name": "memory_propose'


def proposes(model: Any, tokenizer: Any, opened: dict[str, Any], tools: list[Any]) -> Iterator[bool]:
    """For each message: whether its likeliest answer starts with PROPOSAL.

    One pass over the message and those words tells that, so nothing has to be generated token by token.
    """
    import torch

    system, data = (message["content"] for message in opened["messages"])
    functions = [
        {
            "type": "function",
            "function": {
                "name": one["name"],
                "description": one["description"],
                "parameters": one["input_schema"],
            },
        }
        for one in tools
    ]
    first = {"role": "system", "content": f"{system}\n\n{TOOL_USE.format(tools=json.dumps(functions))}"}

    def encoded(*messages: dict[str, str]) -> list[int]:
        text = tokenizer.apply_chat_template(
            list(messages), tokenize=False, add_generation_prompt=len(messages) > 1
        )
        return list(tokenizer.encode(text))

    shared, wanted = encoded(first), tokenizer.encode(PROPOSAL)
    with torch.inference_mode():
        read = model(torch.tensor([shared]), use_cache=True, logits_to_keep=1).past_key_values
        for message in (*FACTS, *NO_FACTS):
            rest = (
                encoded(first, {"role": "user", "content": f"{data}\n\n{message}"})[len(shared) :]
                + wanted[:-1]
            )
            logits = model(
                torch.tensor([rest]), past_key_values=copy.deepcopy(read), logits_to_keep=len(wanted)
            ).logits
            likeliest = logits[0].argmax(-1).tolist()
            print(f"{message} -> {tokenizer.decode(likeliest)!r}", file=sys.stderr)
            yield likeliest == wanted


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.small_model", description=__doc__)
    parser.add_argument("--all-tools", action="store_true", help="also try it with all of `GET /tools`")
    options = parser.parse_args()
    if not importlib.util.find_spec("transformers"):
        print("Skipped small_model: install the extra `sentence-transformers`.", file=sys.stderr)
        return
    with fresh_site() as site:
        site.ask("PUT", f"/agents/{AGENT}", json={"memories": True})
        session = site.ask("POST", "/sessions", json={"user": "ann", "agent": AGENT})
        opened = json.loads(site.open_round(session["id"], render=True, tools=True))
        trials = {"A round's": opened["tools"]}
        if options.all_tools:
            trials["All"] = site.stack.api(session["token"]).get("/tools").json()["results"]

    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype="bfloat16")
    tokenizer, rows = AutoTokenizer.from_pretrained(MODEL), []
    for name, tools in trials.items():
        proposed = list(proposes(model, tokenizer, opened, tools))
        rows.append((name, len(tools), sum(proposed[: len(FACTS)]), sum(proposed[len(FACTS) :])))
    print_table(
        ["Tools", "How many", f"Proposals for {len(FACTS)} facts", f"For {len(NO_FACTS)} others"], rows
    )


main()
