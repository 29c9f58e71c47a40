"""Messages, as pages list them before a memory or a conversation is forgotten."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from core.domains import Counts, Note, Origin
from core.principal import Principal
from history import queries
from history.actions import forgetting
from history.models import Message

MOST_LIKE = 5


class MessageNotes:
    def find(self, who: Principal, origin: Origin) -> Iterator[Note]:
        own = Message.objects.visible_to(who).filter(owner_id=origin.person_id)
        alike = queries.most_like(who, origin.like, MOST_LIKE) if origin.like else []
        for message in (*alike, *own.filter(session_id__in=origin.session_ids).order_by("said_at")):
            yield Note(message.pk, _("Your message"), message.text, confirmed=True)

    def withhold(self, who: Principal, note_ids: Collection[UUID]) -> None:
        raise NotImplementedError("No agent wrote a message.")

    def delete(self, who: Principal, note_ids: Collection[UUID]) -> Counts:
        return forgetting.forget_chosen(who, note_ids).counts
