"""Everything that keeps an answer from being the whole truth. Messages are ours, and quote no file."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal, NotRequired
from uuid import UUID

from typing_extensions import TypedDict

from materials.models import ParseStatus
from materials.presenting import Gap
from materials.reading.fragments import Fragment
from materials.reading.sources import Source
from search.embeddings import get_embedder

Code = Literal[
    "budget_exceeded",
    "partial_read",
    "parse_pending",
    "parse_partial",
    "parse_failed",
    "index_pending",
    "encoding_guessed",
    "not_delivered",
    "search_cut",
    "query_cut",
]
# Of a set's materials that gave nothing, a check names this many. More are counted.
MOST_NAMED = 10
MOST_NAMED_IN_A_GROUP = 20

_MESSAGES: dict[Code, str] = {
    "budget_exceeded": "Not everything fitted in the budget.",
    "partial_read": "Only part of this material is here.",
    "parse_pending": "This material is still being parsed, so none of it is here.",
    "parse_partial": "Parts of this material could not be read.",
    "parse_failed": "This material could not be read at all.",
    "index_pending": "This material was searched by keyword only, so a better passage may have been missed.",
    "encoding_guessed": "This material's encoding is a guess, so its letters outside ASCII may be wrong. "
    "To be sure, upload it again and pass `charset`.",
    "not_delivered": "This many further materials gave nothing here. A search may find more in them.",
    "search_cut": "This many materials were not searched, because there is too much text.",
    "query_cut": "The query is long, so only its beginning, its end and its questions were searched for.",
}
_BY_STATUS: dict[ParseStatus, Code] = {
    ParseStatus.PENDING: "parse_pending",
    ParseStatus.PARTIAL: "parse_partial",
    ParseStatus.FAILED: "parse_failed",
}


class Check(TypedDict):
    code: Code
    material: UUID | None
    message: str
    gaps: NotRequired[list[Gap]]
    failure: NotRequired[str]
    # In place of `material`, for a check that stands for so many.
    count: NotRequired[int]


def check(code: Code, material_id: UUID | None = None, *, count: int = 0) -> Check:
    found: Check = {"code": code, "material": material_id, "message": _MESSAGES[code]}
    if count:
        found["count"] = count
    return found


class RecordedCheck(TypedDict):
    code: Code
    material: str | None
    count: NotRequired[int]


def for_record(found: Check) -> RecordedCheck:
    recorded = RecordedCheck(
        code=found["code"], material=str(found["material"]) if found["material"] else None
    )
    if "count" in found:
        recorded["count"] = found["count"]
    return recorded


def from_record(recorded: RecordedCheck) -> Check:
    material_id = UUID(recorded["material"]) if recorded["material"] else None
    return check(recorded["code"], material_id, count=recorded.get("count", 0))


def grouped(found: list[Check]) -> list[object]:
    """For the model: checks of one code become one entry, with what tells them apart under `materials`."""
    by_code: dict[str, list[Check]] = {}
    for one in found:
        by_code.setdefault(one["code"], []).append(one)
    return [
        {
            "code": code,
            "message": same[0]["message"],
            "count": sum(one.get("count", 1) for one in same),
            "materials": [_particulars(one) for one in same if one["material"]][:MOST_NAMED_IN_A_GROUP],
        }
        if len(same) > 1
        else same[0]
        for code, same in by_code.items()
    ]


def _particulars(found: Check) -> object:
    more = {name: value for name, value in found.items() if name in ("gaps", "failure")}
    return {"material": found["material"], **more} if more else found["material"]


def bounded(found: list[Check], always_named: Collection[UUID]) -> list[Check]:
    """The same checks, in a number that does not grow with a set."""
    others = [one for one in found if one["material"] and one["material"] not in always_named]
    counts = Counter(one["code"] for one in others)
    many = {code: count for code, count in counts.items() if count > MOST_NAMED}
    counted = {id(one) for one in others if one["code"] in many}
    kept = [one for one in found if id(one) not in counted]
    return kept + [check(code, count=count) for code, count in many.items()]


def on_parsing(sources: Iterable[Source]) -> list[Check]:
    checks = []
    for source in sources:
        if code := _BY_STATUS.get(source.status):
            checks.append(check(code, source.material.id))
            if source.extraction and source.extraction.gaps:
                checks[-1]["gaps"] = source.extraction.gaps
            if source.status is ParseStatus.FAILED:
                checks[-1]["failure"] = source.parsed.failure_code
    return checks


def on_encoding(sources: Iterable[Source], delivered: Iterable[Fragment]) -> list[Check]:
    beyond_ascii = {one["source"]["id"] for one in delivered if not one["text"].isascii()}
    return [
        check("encoding_guessed", source.material.id)
        for source in sources
        if source.material.id in beyond_ascii and source.parsed.guess_is_doubtful
    ]


def is_indexed(source: Source) -> bool:
    return not source.characters or source.parsed.embedded_with == get_embedder().model


def on_indexing(sources: Iterable[Source], *, query_embedded: bool = True) -> list[Check]:
    return [
        check("index_pending", source.material.id)
        for source in sources
        if source.characters and not (query_embedded and is_indexed(source))
    ]
