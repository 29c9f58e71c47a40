"""What hosts, agents and imports give."""

from pydantic import Field

from core.days import Day, LocalMoment
from core.schemas import Input


class NewMemory(Input):
    text: str = Field(min_length=1)
    as_of: Day | None = Field(
        None, description="The day on which it was true or was said. By default, today."
    )
    valid_until: LocalMoment | None = Field(None, description="Its last day, or a time.")
    pinned: bool = False
