"""From chosen passages to what is delivered: fragments, checks for what they lack, and authorisations."""

from collections.abc import Iterable, Mapping
from typing import NotRequired

from typing_extensions import TypedDict

from core.database import statements
from core.principal import Principal
from materials.models import Authorisation
from materials.reading import checks, fragments, sources, spans
from materials.reading.choosing import Choice
from materials.reading.fragments import Fragment, Pick
from materials.reading.selecting import Selection
from materials.reading.sources import Source


class DeliveredRange(TypedDict):
    material: str
    extraction_version: int
    start: int
    end: int
    page: int | None
    # How many characters of context came with it.
    context: NotRequired[int]


class PassedOver(TypedDict):
    material: str
    start: int
    end: int
    score: float


def authorise(agent: Principal, selection: Selection, choice: Choice) -> None:
    """Store what the agent's round may read, and what it has been given."""
    delivering = [pick.source for pick in choice.picks]
    listed = [*selection.named, *(selection.of_sets if selection.lists_its_sets else ()), *delivering]
    statements.insert_many(
        [authorisation(agent, one, place) for place, one in enumerate(dict.fromkeys(listed))]
    )
    sources.note_exposure(agent, delivering)


def authorisation(agent: Principal, source: Source, position: int) -> Authorisation:
    return Authorisation(
        tenant_id=agent.tenant_id,
        created_at=agent.now,
        round_id=agent.required_round_id,
        material_id=source.material.id,
        position=min(position, 2**15 - 1),
        extraction_id=source.pinned_extraction_id,
        delivered=sorted(source.delivered),
    )


def what_is_missing(selection: Selection, choice: Choice, found: list[Fragment]) -> list[checks.Check]:
    """The checks for a choice whose fragments these are. Its sources note what they deliver."""
    for source, start, end, _ in choice.picks:
        source.delivered.append((start, end))
    shown = list(dict.fromkeys([*selection.named, *(pick.source for pick in choice.picks)]))
    silent = [one for one in selection.of_sets if not one.delivered]
    problems = [*checks.on_parsing([*shown, *silent]), *checks.on_encoding(shown, found), *choice.checks]
    problems = checks.bounded(problems, {one.material.id for one in shown})
    problems += [checks.check("budget_exceeded")] * (not choice.all_fitted)
    problems += [
        checks.check("partial_read", one.material.id)
        for one in shown
        if spans.size(one.delivered) < one.characters
    ]
    if count := selection.with_text - sum(bool(one.characters) for one in shown):
        problems.append(checks.check("not_delivered", count=count))
    return problems


def range_of(fragment: Fragment) -> DeliveredRange:
    source = fragment["source"]
    delivered = DeliveredRange(
        material=str(source["id"]),
        extraction_version=source["extraction_version"],
        start=source["start"],
        end=source["end"],
        page=source["page"],
    )
    if fragment["context"]:
        delivered["context"] = len(fragment["context"])
    return delivered


def scores_of(
    found: list[Fragment], scored: Mapping[Pick, float]
) -> tuple[list[float | None], list[PassedOver]]:
    """Each fragment's score, which is its best passage's, and the scored passages that are in none."""
    left = dict(scored)
    scores = []
    for source in (fragment["source"] for fragment in found if scored):
        within = [
            pick
            for pick in left
            if source["start"] <= pick.start < source["end"] and pick.source.material.id == source["id"]
        ]
        scores.append(max(map(left.pop, within), default=None))
    return scores, [
        {"material": str(pick.source.material.id), "start": pick.start, "end": pick.end, "score": score}
        for pick, score in left.items()
    ]


def deliver_again(agent: Principal, ranges: Iterable[DeliveredRange]) -> list[Fragment]:
    """The ranges that opening the round delivered, as far as the round may still read them."""
    usable = {str(source.material.id): source for source in sources.of_round(agent)}
    picks = [
        Pick(usable[one["material"]], one["start"], one["end"], one.get("context", 0))
        for one in ranges
        if one["material"] in usable
    ]
    sources.note_exposure(agent, (pick.source for pick in picks))
    return fragments.fetch(picks)
