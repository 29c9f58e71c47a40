from datetime import timedelta
from typing import Annotated

from django.utils import timezone
from pydantic import AfterValidator, Field

from core.schemas import Input, Moment

# The chat of an imported message that names none.
NO_CHAT = "imported"


def _has_words(text: str) -> str:
    if not text.strip():
        raise ValueError("Give the message's text.")
    return text


def _has_passed(moment: Moment) -> Moment:
    if moment > timezone.now() + timedelta(days=1):
        raise ValueError("That is in the future. Give the time at which it was said.")
    return moment


MessageId = Annotated[str, Field(min_length=1, max_length=255, description="The host's own id for it.")]
Chat = Annotated[
    str, Field(min_length=1, max_length=300, description="A session's `external_id`, or its id.")
]


class OldMessage(Input):
    mended_fields = ("text",)

    text: Annotated[str, AfterValidator(_has_words)]
    at: Annotated[Moment, AfterValidator(_has_passed)]
    chat: Chat = NO_CHAT
    id: MessageId | None = None
