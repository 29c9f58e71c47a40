"""PDFs that are drawn by hand, in the many ways that programs draw the same thing."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

from benchmarks.sample_pdf import pdf_of
from benchmarks.second_reader.content import NAMES, Document, Table, prose, table

SIZE, LINE = 9, 14
# In ems, in Helvetica.
DIGIT, POINT = 0.556, 0.278


def text(x: float, y: float, words: str) -> str:
    return f"BT /F1 {SIZE} Tf {x:.2f} {y:.2f} Td ({words}) Tj ET " if words else ""


def width(figure: str) -> float:
    return SIZE * sum(POINT if character == "." else DIGIT for character in figure)


def rules(dice: Random, lines: list[tuple[float, float, float, float]]) -> str:
    """As strokes, as one path, or as thin rectangles."""
    strokes = [f"{x} {y} m {x + across} {y + up} l " for x, y, across, up in lines]
    thin = "".join(f"{x} {y} {across or 0.4} {up or 0.4} re f " for x, y, across, up in lines)
    return "0.4 w " + dice.choice(["S ".join(strokes) + "S ", "".join(strokes) + "S ", thin])


def grid(dice: Random, rows: Table, left: float, top: float, step: float, ruling: str) -> str:
    """Figures stand to the left or right of their cells, so with upright rules two can all but touch."""
    padding = dice.choice([1, 2, 4]) if "|" in ruling else 6
    to_right = [False, *(dice.random() < 0.6 for _ in rows[0][1:])]
    drawn = []
    for number, row in enumerate(rows):
        y, cells = top - LINE * number - 10, []
        for column, cell in enumerate(row):
            inset = step - padding - width(cell) if to_right[column] and number else padding
            cells.append((left + step * column + inset, cell))
        figures = [(x, cell) for x, cell in cells[1:] if cell]
        if number and len(figures) > 1 and (way := dice.choice(["cells", "row", "spacing"])) != "cells":
            gaps = [after - x - width(cell) for (x, cell), (after, _) in pairwise(figures)]
            shown = (
                f"[({cell}) {-1000 * gap / SIZE:.0f}] TJ "
                if way == "row"
                else f"({cell[:-1]}) Tj {gap:.2f} Tc ({cell[-1]}) Tj 0 Tc "
                for (_, cell), gap in zip(figures, [*gaps, 0], strict=True)
            )
            drawn += [
                text(cells[0][0], y, row[0]),
                f"BT /F1 {SIZE} Tf {figures[0][0]:.2f} {y} Td {''.join(shown)} ET ",
            ]
        else:
            drawn += [text(x, y, cell) for x, cell in cells]
    if dice.random() < 0.3:
        dice.shuffle(drawn)
    wide, tall = step * len(rows[0]), LINE * len(rows)
    levels = range(len(rows) + 1) if "-" in ruling else [0, 1, len(rows)] if ruling else []
    lines: list[tuple[float, float, float, float]] = [(left, top - LINE * n, wide, 0) for n in levels]
    lines += [(left + step * n, top - tall, 0, tall) for n in range(len(rows[0]) + 1) if "|" in ruling]
    stripes = "".join(f"{left} {top - LINE * n} {wide} {LINE} re f " for n in range(1, len(rows), 2))
    return (
        f"q 0.9 g {stripes * (dice.random() < 0.3)} Q "
        + "".join(drawn)
        + (rules(dice, lines) if lines else "")
    )


def one_table(dice: Random, document: Document) -> str:
    document.rows = table(dice, dice.randint(3, 10), dice.randint(3, 9))
    return grid(dice, document.rows, 40, 700, 58, dice.choice(["|-", "|", "-", ""]))


def tables_side_by_side(dice: Random, document: Document) -> str:
    left, right = (table(dice, dice.randint(3, 8), 3, blanks=0) for _ in range(2))
    document.passages = [" ".join(cell for row in rows for cell in row) for rows in (left, right)]
    ruling, x = dice.choice(["|-", "|"]), dice.choice([232, 260, 320])
    return grid(dice, left, 40, 700, 60, ruling) + grid(
        dice, right, x, dice.choice([700, 686, 695]), 60, ruling
    )


def chart_beside_table(dice: Random, document: Document) -> str:
    document.rows, document.has_chart = table(dice, 9, 4), True
    values = [dice.randint(15, 120) for _ in range(6)]
    points = [(350 + 30 * n, 570 + value) for n, value in enumerate(values)]
    rim = [(430 + 60 * math.cos(n / 8), 630 + 60 * math.sin(n / 8)) for n in range(51)]
    plots = [
        "".join(f"{x} 570 18 {y - 570} re f " for x, y in points),
        "".join(f"340 {575 + 20 * n} {value} 12 re f " for n, value in enumerate(values)),
        "340 580 m " + "".join(f"{x} {y} l " for x, y in points) + "S ",
        "".join(f"{x + dice.randint(0, 20)} {y + n - 9} 5 5 re f " for n, (x, y) in enumerate(points * 2)),
        "".join(
            f"{n / 60} 0.4 0.6 rg 430 630 m {''.join(f'{x:.1f} {y:.1f} l ' for x, y in rim[n : n + 11])} f "
            for n in range(0, 50, 10)
        ),
    ]
    axes = rules(dice, [(340, 570, 190, 0), (340, 570, 0, 125)])
    labels = "".join(text(318, 567 + 24 * n, f"{n}50") for n in range(6))
    document.passages = [" ".join(cell for row in document.rows for cell in row if cell)]
    frame = "305 550 240 160 re S " * dice.randint(0, 1)
    beside = grid(dice, document.rows, 40, 700, 58, dice.choice(["|-", ""]))
    return f"{beside} q 0 0.4 0.8 rg {dice.choice(plots)} Q {axes}{labels}{frame}"


def form(dice: Random, document: Document) -> str:
    marks = ["0 0 m 9 9 l 0 9 m 9 0 l S", "2 5 m 4 2 l 9 10 l S", "2 2 5 5 re f"]
    sides = "0 0 m 9 0 l S 9 0 m 9 9 l S 9 9 m 0 9 l S 0 9 m 0 0 l S"
    box, mark, drawn = dice.choice(["0 0 9 9 re S", sides]), dice.choice(marks), ""
    for number, name in enumerate(dice.sample(NAMES, 4)):
        y, chosen = 700 - 20 * number, dice.choice(["Yes", "No"])
        document.rows.append([name, *(f"{'☑' if word == chosen else '☐'} {word}" for word in ("Yes", "No"))])
        drawn += text(50, y, name)
        for x, word in ((200, "Yes"), (270, "No")):
            drawn += (
                f"q 1 0 0 1 {x} {y - 1} cm 0.6 w {box} {mark * (word == chosen)} Q {text(x + 14, y, word)}"
            )
    return drawn


def blacked_out(dice: Random, document: Document) -> str:
    figure, rest = str(dice.randint(1000, 99999)), prose(dice, 8)
    document.passages = [f"77 [hidden: {figure}] {rest}"]
    cover = f"{50 + width('77.') - 0.5} 697 {width(figure) + 1} 11 re f "
    line = text(50, 700, f"77 {figure} {rest}")
    return dice.choice([line + cover, cover + line, f"{line} 1 g {cover}"])


LAYOUTS: list[Callable[[Random, Document], str]] = [
    one_table,
    one_table,
    tables_side_by_side,
    chart_beside_table,
    form,
    blacked_out,
]


def document(seed: int) -> Document:
    dice, layout = Random(seed), LAYOUTS[seed % len(LAYOUTS)]
    made = Document(layout.__name__)
    content = text(40, 750, prose(dice, 14)) + layout(dice, made)
    made.data = pdf_of(content.encode())
    return made
