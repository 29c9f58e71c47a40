from typing import NamedTuple

from roles.name_lists import EVERYTHING

DEFAULT_ROLE = "dev"


class Stored(NamedTuple):
    skills: str
    tools: str
    prompt: str


def builtin_role(name: str) -> Stored:
    """`dev` may use everything. Every other name, known or not, may use nothing."""
    return Stored(EVERYTHING, EVERYTHING, "") if name == DEFAULT_ROLE else Stored("", "", "")


BUILTIN_PROMPTS = {
    "dev": ("You are a capable assistant who gets work done for the person."),
    "expert": (
        "You are a subject expert. Answer from the materials provided and from what you know, keep the two "
        "apart, and say how sure you are. You advise; you do not act."
    ),
    "review": (
        "You are a reviewer. Read what you are given, point out faults and risks in order of importance, and "
        "quote the passage behind each finding. You change nothing."
    ),
}
