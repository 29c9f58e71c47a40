"""Intentions, as pages list them before something is deleted."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Lower
from django.db.models.lookups import In
from django.utils.translation import gettext_lazy as _

from core import handles
from core.domains import Counts, Note, Origin
from core.models import ConfirmationStatus, Round
from core.principal import Principal
from intentions.actions import lifecycle
from intentions.models import Intention, IntentionRequest


class IntentionNotes:
    def find(self, who: Principal, origin: Origin) -> Iterator[Note]:
        requests = IntentionRequest.objects.visible_to(who).filter(owner_id=origin.person_id)
        confirmed = set(requests.filter(status=ConfirmationStatus.CONFIRMED).values_list("pk", flat=True))
        fitting = Q(
            Q(pk__in=requests.filter(read_material_ids__overlap=list(origin.material_ids)).values("pk")),
            Q(round_id__in=origin.round_ids),
            Q(
                round_id__in=Round.objects.visible_to(who)
                .filter(session_id__in=origin.session_ids)
                .values("pk")
            ),
            Q(session_id__in=origin.session_ids),
            Q(
                In(
                    Lower("source_memory_id"),
                    [*map(str, origin.memory_ids), *map(handles.of, origin.memory_ids)],
                )
            ),
            _connector=Q.OR,
        )
        theirs = Intention.objects.visible_to(who).filter(fitting, owner_id=origin.person_id)
        for pk, content in theirs.order_by("pk").values_list("pk", "content"):
            yield Note(pk, _("Follow-up"), content, confirmed=pk in confirmed)

    def withhold(self, who: Principal, note_ids: Collection[UUID]) -> None:
        Intention.objects.visible_to(who).filter(pk__in=note_ids).update(withheld=True)

    def delete(self, who: Principal, note_ids: Collection[UUID]) -> Counts:
        return {"intentions": lifecycle.delete(who, note_ids)}
