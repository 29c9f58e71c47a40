"""Rectangles on a page. Distances are in points, and heights grow upwards."""

from collections.abc import Iterable
from typing import NamedTuple

# A rule is no thicker than this, and lines as near as this meet.
NEAR = 3


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return self.width * self.height

    def holds(self, other: "Box") -> bool:
        """Whether the other's middle lies within."""
        x, y = (other.left + other.right) / 2, (other.bottom + other.top) / 2
        return self.left < x < self.right and self.bottom < y < self.top

    def encloses(self, other: "Box", margin: float = 0) -> bool:
        return (
            self.left - margin <= other.left
            and other.right <= self.right + margin
            and self.bottom - margin <= other.bottom
            and other.top <= self.top + margin
        )

    def meets(self, other: "Box", margin: float = 0) -> bool:
        return (
            self.left - margin < other.right
            and other.left < self.right + margin
            and self.bottom - margin < other.top
            and other.bottom < self.top + margin
        )

    def turned(self, cos: float, sin: float) -> "Box":
        """As text in this direction lies: along it, and across it."""
        if cos == 1:
            return self
        return around((x * cos + y * sin, y * cos - x * sin) for x in self[::2] for y in self[1::2])


def around(points: Iterable[tuple[float, float]]) -> Box:
    across, up = zip(*points, strict=True)
    return Box(min(across), min(up), max(across), max(up))


def union(boxes: Iterable[Box]) -> Box:
    left, bottom, right, top = zip(*boxes, strict=True)
    return Box(min(left), min(bottom), max(right), max(top))


def clusters(boxes: Iterable[Box], margin: float) -> list[Box]:
    """The outline of each group of boxes that meet."""
    found: list[Box] = []
    for box in boxes:
        while met := {one for one in found if one.meets(box, margin)}:
            found, box = [one for one in found if one not in met], union([box, *met])
        found.append(box)
    return found
