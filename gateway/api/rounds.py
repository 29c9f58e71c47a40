from datetime import datetime
from typing import Any, NotRequired
from uuid import UUID

from django.urls import path
from typing_extensions import TypedDict

from core.api.views import HOST_OR_PERSONAL_KEY, Answer, Endpoint, operation
from core.errors import Problem
from core.models import Round
from core.monitoring import tracing
from gateway.rounds import opening, refusals, shapes, waiting
from gateway.rounds.records import close_round, record_of
from materials.reading import checks
from materials.round_part import Budget
from roles.queries import Role


class DeliveredRange(TypedDict):
    material: UUID
    extraction_version: int
    start: int
    end: int
    page: int | None
    # How many characters of context came with it.
    context: NotRequired[int]


class AuthorisedMaterial(TypedDict):
    id: UUID
    delivered: list[tuple[int, int]]


class DeliveredMemory(TypedDict):
    """It has a `score` if the query picked it."""

    id: UUID
    pinned: bool
    score: float | None


class DeliveredExcerpt(TypedDict):
    """Of this message, from the character `start`. It has a `score` if the query picked it."""

    message: UUID
    start: int
    score: float | None


class RoundRecord(TypedDict):
    """`preferences` gives sources. `fragments` is what opening delivered; `materials` adds later reads."""

    id: UUID
    session: UUID
    open: bool
    created_at: datetime
    expires_at: datetime
    closed_at: datetime | None
    role: Role
    preferences: dict[str, str]
    fragments: list[DeliveredRange]
    materials: list[AuthorisedMaterial]
    collections: list[UUID]
    memories: list[DeliveredMemory]
    memories_omitted: int
    history: list[DeliveredExcerpt]
    kept_message: UUID | None
    intention: UUID | None
    budget: Budget
    read_budget: Budget
    complete: bool
    checks: list[checks.Check]


class RoundsEndpoint(Endpoint):
    asked: shapes.RoundRequest | None = None

    @operation(
        "open_round",
        body=shapes.RoundRequest,
        callers=HOST_OR_PERSONAL_KEY,
        answers={201: shapes.Round},
        own_transactions=True,
    )
    def post(self, session_id: UUID, body: shapes.RoundRequest) -> Any:
        """Open a round: preferences, memories, role, materials and an intention, for one model turn."""
        self.asked = body
        body.check_limits()
        if body.wait and (body.materials or body.include or body.collections):
            with tracing.span("round.wait"):
                waiting.wait_for_materials(self.who, session_id, body)
            self.who = self.who.later()

        def open_round() -> Answer:
            opened = opening.open_round(self.who, session_id, body)
            return Answer(opened, 201, {"id": opened["id"]})

        return self.transact(open_round)

    def replay(self, reference: dict[str, Any]) -> object:
        assert self.asked is not None
        return opening.reopen(self.who, reference["id"], self.asked)

    def handle_exception(self, exc: Exception) -> Any:
        who = vars(self).get("who")
        if isinstance(exc, Problem) and who and who.kind in HOST_OR_PERSONAL_KEY:
            refusals.record(who, self.kwargs["session_id"], self.asked, exc)
        return super().handle_exception(exc)


class RoundEndpoint(Endpoint):
    @operation("get_round", callers=HOST_OR_PERSONAL_KEY, answers={200: RoundRecord})
    def get(self, round_id: UUID) -> Answer:
        """What a round delivered, without any text."""
        row = Round.objects.visible_to(self.who).get_or_404(pk=round_id)
        authorised, record = row.authorisations.order_by("position"), record_of(row)
        return Answer(
            {
                "id": row.pk,
                "session": row.session_id,
                "open": row.is_open(self.who.now),
                "created_at": row.created_at,
                "expires_at": row.expires_at,
                "closed_at": row.closed_at,
                "role": record["role"],
                "preferences": record["preferences"],
                "fragments": record["fragments"],
                "materials": [{"id": one.material_id, "delivered": one.delivered} for one in authorised],
                "collections": record["scope"].get("collections", []),
                "memories": record["memories"],
                "memories_omitted": record["memories_omitted"],
                "history": record.get("history", []),
                "kept_message": record.get("message"),
                "intention": record["intention"],
                "budget": record["budget"],
                "read_budget": {"limit": row.read_budget, "used": row.read_used},
                "complete": not record["checks"],
                "checks": [checks.from_record(one) for one in record["checks"]],
            }
        )

    @operation("close_round", callers=HOST_OR_PERSONAL_KEY, answers={204: None})
    def delete(self, round_id: UUID) -> Answer:
        """Close a round. Its `round` materials go with it."""
        close_round(self.who, round_id)
        return Answer(status=204)


urlpatterns = [
    path("sessions/<uuid:session_id>/rounds", RoundsEndpoint.as_view()),
    path("rounds/<uuid:round_id>", RoundEndpoint.as_view()),
]
