"""Formatting that changes what a text says: 10⁶ is not 106, and a struck-out 900 before 950 is not 900950.

A reader wraps such runs as it meets them, and `spelled_out` then sees each with its neighbours.
"""

import re

# Noncharacters, which Unicode reserves for a program's own use. Each pair opens and closes a run.
RAISED, LOWERED, STRUCK = "\ufdd0\ufdd1", "\ufdd2\ufdd3", "\ufdd4\ufdd5"

_ANY = re.compile(f"[{RAISED}{LOWERED}{STRUCK}]")
_SEAM = re.compile("|".join(pair[::-1] for pair in (RAISED, LOWERED, STRUCK)))
_EXPONENT = re.compile(rf"(?<=\d){RAISED[0]}(?=[-−–+]?\d)")
_BASE = re.compile(rf"(?<=\d){LOWERED[0]}(?=\d)")
_STRUCK_RUN = re.compile(f"{STRUCK[0]}([^{STRUCK}]*){STRUCK[1]}")


def marked(text: str, *marks: str) -> str:
    for mark in filter(None, marks if text.strip() else ()):
        text = f"{mark[0]}{text}{mark[1]}"
    return text


def spelled_out(text: str) -> str:
    if not _ANY.search(text):
        return text
    text = _BASE.sub("_", _EXPONENT.sub("^", _SEAM.sub("", text)))
    return _ANY.sub("", _STRUCK_RUN.sub(_struck_out, text))


def _struck_out(run: re.Match[str]) -> str:
    """As Markdown writes it, except inside a word, which would then be lost to search."""
    words, around = run[1].strip(), run.string[max(run.start() - 1, 0) : run.end() + 1]
    if not words or all(part.isalpha() for part in (around[0], run[1], around[-1])):
        return run[1]
    return run[1].replace(words, f"~~{words}~~", 1)
