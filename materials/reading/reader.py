"""Further reading by tools, charged to the round's read budget."""

from core.models import Round
from core.principal import Principal
from core.records import audit
from materials.activity import MaterialActivity
from materials.models import Authorisation
from materials.reading import delivering, selecting, sources, spans
from materials.reading.fragments import Pick


class Reader:
    """Holds the round's row locked, so parallel calls cannot spend the same budget twice."""

    def __init__(self, agent: Principal) -> None:
        self.agent = agent
        self.round = (
            Round.objects.visible_to(agent)
            .select_for_update(no_key=True)
            .get_or_404(pk=agent.required_round_id)
        )
        self.selection = selection = selecting.of_round(agent, self.round.record["scope"])
        # A `round` material that was still being parsed when the round opened is bound now.
        taken = sources.bind_round_materials(agent, [*selection.named, *selection.of_sets])
        selection.named = [source for source in selection.named if source not in taken]
        selection.of_sets = [source for source in selection.of_sets if source not in taken]
        self.picks: list[Pick] = []

    def take(self, wanted: Pick) -> Pick | None:
        """As much of `wanted` as the budget allows, if any. Context is paid for along with new text."""
        allowance, span = self.round.read_budget - self.round.read_used, (wanted.start, wanted.end)
        is_free = spans.affordable_end(span, wanted.source.delivered, 0) == wanted.end
        context = wanted.context if is_free or 2 * wanted.context < allowance else 0
        charge = 0 if is_free else context
        end = spans.affordable_end(span, wanted.source.delivered, allowance - charge)
        if end <= wanted.start:
            return None
        self.round.read_used += charge + wanted.source.note_delivery((wanted.start, end))
        self.picks.append(wanted._replace(end=end, context=context))
        return self.picks[-1]

    def record(self) -> None:
        self.round.save(update_fields=["read_used"])
        sources.note_exposure(self.agent, (pick.source for pick in self.picks))
        for source in dict.fromkeys(pick.source for pick in self.picks):
            authorisation = Authorisation.objects.filter(round=self.round, material_id=source.material.id)
            if not authorisation.update(
                delivered=source.delivered, extraction_id=source.pinned_extraction_id
            ):
                delivering.authorisation(self.agent, source, len(self.selection.named)).save(
                    force_insert=True
                )
            ranges = [(start, end) for picked, start, end, _ in self.picks if picked is source]
            owner_id = source.material.owner_id
            audit.entry(
                self.agent,
                MaterialActivity.READ,
                "material",
                source.material.id,
                person_id=owner_id,
                ranges=ranges,
            ).save(force_insert=True)
