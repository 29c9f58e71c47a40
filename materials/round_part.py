"""Materials in a round: what it may read, and the passages that fit its budget."""

from uuid import UUID

from pydantic import Field
from typing_extensions import TypedDict

from core.database.tenancy import Overtaken
from core.rounds import Delivery, Part, Reads
from core.schemas import Id, Name
from materials.reading import checks, choosing, delivering, fragments, selecting, sources
from materials.reading.fragments import Fragment
from search.query import SearchRequest


class MaterialFields(SearchRequest):
    materials: list[Id] = Field([], description="The materials that this round may read.")
    include: list[selecting.Include] = Field([], description="Whole sets of materials to add.")
    collections: list[Name] = Field([], description="Collections to draw on, by name.")
    relevant_only: bool = Field(False, description="True leaves out passages that do not bear on the query.")
    budget: int = Field(32_000, ge=0, description="Characters of fragments.")
    read_budget: int = Field(32_000, ge=0, description="Further characters that tools may deliver.")
    wait: float = Field(0, ge=0, description="Seconds to wait for parsing and indexing.")


class Budget(TypedDict):
    limit: int
    used: int


class MaterialsRecord(TypedDict):
    fragments: list[delivering.DeliveredRange]
    # What the round authorises as a whole, beside its rows of `Authorisation`.
    scope: selecting.Scope
    # If a search chose: each fragment's score, and the next best passages, which did not fit.
    scores: list[float | None]
    passed_over: list[delivering.PassedOver]
    budget: Budget
    checks: list[checks.RecordedCheck]


class MaterialsPart(Part[MaterialFields]):
    def gather(self) -> Reads:
        request = self.request
        self.selector = selecting.Selector(
            self.agent, request.materials, request.include, request.collections
        )
        return self.selector.reads

    def scan(self) -> Reads:
        request, self.selection = self.request, self.selector.select()
        budget = request.budget if self.opening.key_allows("material.read", "material.search") else 0
        self.chooser = choosing.Chooser(
            self.selection, request.searched, budget, relevant_only=request.relevant_only
        )
        return self.chooser.reads

    def choose(self) -> Reads:
        self.choice = self.chooser.choose()
        if sources.bind_round_materials(self.agent, [*self.selection.named, *self.selection.of_sets]):
            raise Overtaken  # deleted, or taken by another round: the next attempt selects afresh
        self.pieces = fragments.read_picks(self.choice.picks)
        return [self.pieces]

    def deliver(self) -> Delivery:
        found = fragments.from_pieces(self.choice.picks, self.pieces.result)
        missing = delivering.what_is_missing(self.selection, self.choice, found)
        if self.request.searched.was_cut and checks.check("query_cut") not in missing:
            missing.append(checks.check("query_cut"))
        delivery = self._delivery(found, missing)
        delivery.idle_tools = [] if self.selection else ["material"]
        scores, passed_over = delivering.scores_of(found, self.choice.scores)
        delivery.record = MaterialsRecord(
            fragments=list(map(delivering.range_of, found)),
            scope=self.selection.scope(),
            scores=scores,
            passed_over=passed_over,
            budget=delivery.answer["budget"],
            checks=list(map(checks.for_record, missing)),
        )
        return delivery

    def record(self) -> None:
        delivering.authorise(self.agent, self.selection, self.choice)

    def deliver_again(self, record: MaterialsRecord, *, is_open: bool) -> Delivery:
        found = delivering.deliver_again(self.agent, record["fragments"]) if is_open else []
        missing = list(map(checks.from_record, record["checks"]))
        lost = {UUID(one["material"]) for one in record["fragments"]} - {one["source"]["id"] for one in found}
        lost -= {one["material"] for one in missing if one["code"] == "partial_read"}
        return self._delivery(found, missing + [checks.check("partial_read", pk) for pk in sorted(lost)])

    def _delivery(self, found: list[Fragment], missing: list[checks.Check]) -> Delivery:
        used = sum(len(one["text"]) + len(one["context"]) for one in found)
        return Delivery(
            answer={
                "fragments": found,
                "budget": Budget(limit=self.request.budget, used=used),
                "complete": not missing,
                "checks": missing,
            },
            data={"fragments": list(map(_for_the_model, found)), "checks": checks.grouped(missing)},
        )


def _for_the_model(fragment: Fragment) -> dict[str, object]:
    source = fragment["source"]
    return {
        "material": source["id"],
        "name": source["name"],
        "page": source["page"],
        "start": source["start"],
        "trust": fragment["trust"],
        **({"context": fragment["context"]} if fragment["context"] else {}),
        "text": fragment["text"],
    }
