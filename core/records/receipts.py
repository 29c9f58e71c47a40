"""What a deletion reports."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NotRequired
from uuid import UUID

from typing_extensions import TypedDict

from core.services import files


class Receipt(TypedDict):
    """`cleanup` is pending while storage still holds a file. It is unreadable, and is retried."""

    counts: dict[str, int]
    cleanup: Literal["done", "pending"]
    # For a material: its owner's unconfirmed notes from after an agent read it. They now reach no agent.
    withheld: NotRequired[list[UUID]]


@dataclass(frozen=True)
class Deleted:
    counts: Counter[str] = field(default_factory=Counter)
    removal: files.Removal = field(default_factory=files.Removal)
    withheld: list[UUID] | None = None

    def receipt(self) -> Receipt:
        """Ask after the commit, which is when the files are removed."""
        receipt = Receipt(counts=dict(self.counts), cleanup="pending" if self.removal.pending else "done")
        if self.withheld is not None:
            receipt["withheld"] = self.withheld
        return receipt
