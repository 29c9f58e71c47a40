"""What a generated document says, and so what a right reading of it holds."""

import re
from dataclasses import dataclass, field
from random import Random

from materials.parsing.outcomes import Extracted

Table = list[list[str]]

NAMES = ("Harbour", "Meadow", "Quarry", "Orchard", "Valley", "Summit", "Bridge", "Market", "Garden", "Castle")
HEADINGS = ("Stock", "Sold", "Price", "Weight", "Hours", "Rate", "Units", "Margin", "Total", "Refund")
WORDS = ("the", "tenant", "shall", "keep", "every", "room", "in", "good", "repair", "and", "pay", "quarterly")


@dataclass(slots=True)
class Document:
    layout: str
    data: bytes = b""
    # Each is to be found on one line, cell by cell. Empty cells count where they lie between filled ones.
    rows: Table = field(default_factory=list)
    # Each is to be found with nothing but white space changed.
    passages: list[str] = field(default_factory=list)
    has_chart: bool = False

    def faults(self, outcome: Extracted, *, is_drawn: bool) -> list[str]:
        lines = [f"\t{re.sub(' {3,}', chr(9), line)}\t" for line in outcome.text.splitlines()]
        rows = ("\t".join(row).strip("\t") for row in self.rows)
        faults = [f"row {row!r}" for row in rows if not any(f"\t{row}\t" in line for line in lines)]
        flowing = " ".join(outcome.text.split())
        faults += [f"passage {passage[:60]!r}" for passage in self.passages if passage not in flowing]
        if is_drawn and self.has_chart != any("chart" in gap.where for gap in outcome.gaps):
            faults.append("a chart with no gap" if self.has_chart else "a gap with no chart")
        return faults


def table(dice: Random, rows: int, columns: int, *, blanks: float = 0.1) -> Table:
    def figure() -> str:
        whole = dice.randrange(1, 10 ** dice.randint(1, 4))
        return "" if dice.random() < blanks else dice.choice([f"{whole}", f"{whole}.{dice.randint(1, 9)}"])

    body = [[name, *(figure() for _ in range(columns - 1))] for name in dice.sample(NAMES, rows)]
    return [["Site", *dice.sample(HEADINGS, columns - 1)], *body]


def prose(dice: Random, words: int) -> str:
    chosen = (str(dice.randint(2, 999)) if n % 9 == 5 else dice.choice(WORDS) for n in range(words))
    return f"{' '.join(chosen).capitalize()}."
