"""What a session's agent has proposed and the person has not decided, of every kind."""

from functools import reduce
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Concat

from core import domains, handles
from core.actions import sessions
from core.actions.sessions import LiveSession
from core.database import prepared
from core.domains import ConfirmationKind, Pending
from core.models import ConfirmationStatus
from core.models.confirmations import ASKED_BY_OTHERS
from core.principal import Principal
from core.rounds import Delivery, Part, Reads
from memories.models import FEATURE as MEMORIES
from memories.round_part import MemoryFields


class LockedSession(NamedTuple):
    session: LiveSession
    waiting_kinds: frozenset[str]
    waiting_elsewhere: int


def _locked(elsewhere: int, *columns: Any) -> LockedSession:
    width = len(LiveSession._fields)
    kinds = zip(domains.confirmation_kinds(), columns[width:], strict=True)
    return LockedSession(
        LiveSession._make(columns[:width]),
        frozenset(kind.model.kind for kind, waits in kinds if waits),
        elsewhere,
    )


@prepared.rows(_locked)
def lock_session(who: Principal, session_id: UUID) -> QuerySet[Any, Any]:
    """Lock a live session. It also says which kinds have anything waiting, so most rounds ask no more."""
    waiting = {"session_id": session_id, "status": ConfirmationStatus.PENDING}
    has_any = [Exists(kind.model._default_manager.filter(**waiting)) for kind in domains.confirmation_kinds()]
    elsewhere = reduce(
        add, (_count_elsewhere(who, session_id, kind) for kind in domains.confirmation_kinds())
    )
    return sessions.locking_live(who, session_id).values_list(elsewhere, *LiveSession._fields, *has_any)


def _count_elsewhere(who: Principal, session_id: UUID, kind: ConfirmationKind[Any]) -> Subquery:
    waiting = kind.model._default_manager.filter(
        ASKED_BY_OTHERS,
        Q(session_id=None) | ~Q(session_id=session_id),
        owner_id=OuterRef("owner_id"),
        status=ConfirmationStatus.PENDING,
        expires_at__gt=who.now,
    )
    if kind.in_every_session:
        agent_name = Concat(OuterRef("agent__namespace"), Value("/"), OuterRef("agent__name"))
        waiting = waiting.exclude(kind.in_every_session, agent_name=agent_name)
    return Subquery(
        waiting.order_by().values(count=Func("pk", function="count", output_field=IntegerField()))
    )


class PendingPart(Part[MemoryFields]):
    def gather(self) -> Reads:
        self.reads = [
            kind.pending(self.agent)
            for kind in domains.confirmation_kinds()
            if kind.model.kind in self.opening.waiting_kinds
            and (not kind.tools or any(map(self.opening.allows, kind.tools)))
        ]
        return self.reads

    def deliver(self) -> Delivery:
        return self._delivery([one for read in self.reads for one in read.result])

    def deliver_again(self, record: Any, *, is_open: bool) -> Delivery:
        """Ids sort by time, so this leaves out what was asked since."""
        waiting = [one for read in self.gather() for one in read.run()]
        return self._delivery([one for one in waiting if one["id"] < self.agent.required_round_id])

    def _delivery(self, found: list[Pending]) -> Delivery:
        found.sort(key=lambda one: one["id"], reverse=True)
        data = {"unconfirmed": self._unconfirmed(found)} if MEMORIES in self.agent.features else {}
        return Delivery(answer={"pending": found, "waiting": self.opening.waiting_elsewhere}, data=data)

    def _unconfirmed(self, newest_first: list[Pending]) -> list[dict[str, Any]]:
        """The proposed memories that the model is reminded of, within a second `memory_budget`."""
        if self.agent.mixes_chats:
            return []
        proposed = [one for one in newest_first if one["kind"] == "memory" and one["text"]]
        spent = accumulate(len(one["text"]) + len(one["confirm_url"]) for one in proposed)
        return [
            {"id": handles.of(one["id"]), "text": one["text"], "confirm_url": one["confirm_url"]}
            | ({"replaces": handles.of(one["memory"])} if one["memory"] else {})
            for one, used in zip(proposed, spent, strict=True)
            if used <= self.request.memory_budget
        ]
