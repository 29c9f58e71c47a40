"""Cuts a message into excerpts: runs of whole sentences, which are what is ranked and recalled.

A thing said in passing is one sentence of a message that is about something else. As a part of the whole
message it would hardly be found.
"""

import re
from collections.abc import Iterator

# Sentences share an excerpt up to this many characters. One sentence alone is cut only past the second.
RUN, LONGEST = 160, 400

_CLOSERS = r"""["'”’“»)\]」』）]*"""
# Not after an initial, a title or an ordinal: "J.", "Dr.", "3. Mai".
_SENTENCE_END = re.compile(
    rf"[.!?…](?<!\b\w\.)(?<!\b[A-Z\d][a-z\d]\.){_CLOSERS}\s+|[。！？।॥؟۔።။។]+{_CLOSERS}\s*|\n\s*"
)
_QUESTION_END = re.compile(rf"[?？؟]{_CLOSERS}\s*$")


def excerpts(text: str) -> Iterator[tuple[int, int]]:
    """The (start, end) of excerpts that tile the text. A question shares none with a statement."""
    first = last = 0
    for start, end in _sentences(text):
        if last > first and (
            end - first > RUN or is_question(text[start:end]) != is_question(text[first:last])
        ):
            yield first, last
            first = start
        last = end
    if last > first:
        yield first, last


def is_question(text: str) -> bool:
    return bool(_QUESTION_END.search(text))


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in (*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)):
        while end - start > LONGEST:
            cut = text.rfind(" ", start + LONGEST // 2, start + LONGEST) + 1 or start + LONGEST
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end
