"""The materials' share of opening a round."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from core.database import statements
from core.database.statements import Later
from core.database.tenancy import Overtaken
from core.principal import Principal
from materials.models import Authorisation
from materials.reading import checks, fragments, sources, spans
from materials.reading.choosing import Choice
from materials.reading.fragments import Fragment, Pick
from materials.reading.selecting import Selection
from materials.reading.sources import Source


class MaterialDelivery(NamedTuple):
    fragments: list[Fragment]
    checks: list[checks.Check]
    # What the round authorises as a whole, for its record.
    scope: Mapping[str, Any] = {}
    # Also for its record, if a search chose: each fragment's score, and the next best that did not fit.
    scores: Sequence[float | None] = ()
    passed_over: Sequence[Mapping[str, Any]] = ()

    @property
    def characters(self) -> int:
        return sum(len(fragment["text"]) + len(fragment["context"]) for fragment in self.fragments)


def authorise(agent: Principal, selection: Selection, choice: Choice) -> Later[MaterialDelivery]:
    """Authorise the selection for the agent's round, and deliver what was chosen of it."""
    if not selection:
        return statements.ready(MaterialDelivery([], []))
    if sources.bind_round_materials(agent, [*selection.named, *selection.of_sets]):
        raise Overtaken  # deleted, or taken by another round: the next attempt selects afresh
    share = ask_for_share(selection, choice)
    delivering = [pick.source for pick in choice.picks]
    sources.note_exposure(agent, delivering)
    listed = [*selection.named, *(selection.of_sets if selection.lists_its_sets else ()), *delivering]
    statements.insert_many(
        [authorisation(agent, one, place) for place, one in enumerate(dict.fromkeys(listed))]
    )
    return share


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


def ask_for_share(selection: Selection, choice: Choice) -> Later[MaterialDelivery]:
    """The chosen text, and checks for what it lacks. Sources note what they deliver; nothing is stored."""
    picks, of_search, all_fitted, scored = choice
    delivered = fragments.ask_for(picks)
    statements.flush()
    for source, start, end, _ in picks:
        source.delivered.append((start, end))
    shown = list(dict.fromkeys([*selection.named, *(pick.source for pick in picks)]))
    silent = [one for one in selection.of_sets if not one.delivered]

    def share() -> MaterialDelivery:
        found = delivered()
        problems = [*checks.on_parsing([*shown, *silent]), *checks.on_encoding(shown, found), *of_search]
        problems = checks.bounded(problems, {one.material.id for one in shown})
        problems += [checks.check("budget_exceeded")] * (not all_fitted)
        problems += [
            checks.check("partial_read", one.material.id)
            for one in shown
            if spans.size(one.delivered) < one.characters
        ]
        if count := selection.with_text - sum(bool(one.characters) for one in shown):
            problems.append(checks.check("not_delivered", count=count))
        return MaterialDelivery(found, problems, selection.scope(), *_scores_of(found, scored))

    return share


def _scores_of(
    found: list[Fragment], scored: Mapping[Pick, float]
) -> tuple[list[float | None], list[dict[str, Any]]]:
    """A fragment has the score of its best passage. Also gives the passages that are in none."""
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
        {"material": pick.source.material.id, "start": pick.start, "end": pick.end, "score": score}
        for pick, score in left.items()
    ]


def deliver_again(agent: Principal, ranges: Iterable[dict[str, Any]]) -> list[Fragment]:
    """The ranges that opening the round delivered, as far as the round may still read them."""
    usable = {str(source.material.id): source for source in sources.of_round(agent)}
    picks = [
        Pick(usable[one["material"]], one["start"], one["end"], one.get("context", 0))
        for one in ranges
        if one["material"] in usable
    ]
    sources.note_exposure(agent, (pick.source for pick in picks))
    return fragments.fetch(picks)
