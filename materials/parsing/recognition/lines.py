"""The lines found in an image, and the order to read them in."""

from dataclasses import dataclass

# Below this, a line is mostly the model's attempt at a script that it does not know.
CONFIDENT = 0.8
# Columns of prose are read one after the other; the shorter cells of a table are read across.
PROSE_LENGTH = 25
PROSE_LINES = 4


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    confidence: float
    left: float
    top: float
    right: float
    bottom: float
    upside_down: bool = False
    has_skipped_letters: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def is_read(self) -> bool:
        """An unknown script can also come back as a few confident digits for a long line."""
        length = max(self.width, self.height) / max(min(self.width, self.height), 1)
        return self.confidence >= CONFIDENT and len(self.text.strip()) >= max(1, length / 2)

    @property
    def loses_text(self) -> bool:
        """A square that could not be read is an icon or a speck."""
        return (
            self.has_skipped_letters if self.is_read else not self.width < 1.5 * self.height < 3 * self.width
        )


def text_of(lines: list[Line]) -> str:
    """Pieces at the same height, such as the cells of a row, stay on one line."""
    text, lines = "", _by_columns(lines)
    for previous, line in zip([None, *lines], lines, strict=False):
        if previous:
            text += " " if abs(line.top - previous.top) < min(line.height, previous.height) / 2 else "\n"
        text += line.text.strip()
    return text


def _by_columns(lines: list[Line]) -> list[Line]:
    """Given top to bottom. A line across the gutter, such as a heading, ends the columns above it."""
    gutter = _gutter(lines)
    if gutter is None:
        return lines
    ordered: list[Line] = []
    left: list[Line] = []
    right: list[Line] = []
    for line in lines:
        if line.left < gutter < line.right:
            ordered += [*_by_columns(left), *_by_columns(right), line]
            left, right = [], []
        else:
            (left if line.right <= gutter else right).append(line)
    return [*ordered, *_by_columns(left), *_by_columns(right)]


def _gutter(lines: list[Line]) -> float | None:
    def is_prose(column: list[Line]) -> bool:
        return sum(len(line.text) >= PROSE_LENGTH for line in column) >= max(PROSE_LINES, len(column) / 3)

    def crossings(x: float) -> int:
        return sum(line.left < x < line.right for line in lines)

    candidates = [
        x
        for x in sorted({line.left - 1 for line in lines})
        if is_prose([line for line in lines if line.right <= x])
        and is_prose([line for line in lines if line.left >= x])
    ]
    return min(candidates, key=crossings, default=None)
