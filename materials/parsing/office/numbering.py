"""Word stores no list numbers, only the rules for counting them. "Clause 4.2" needs them counted."""

import re
from collections import defaultdict

from materials.parsing.package import Element, attribute

LEVELS = 9
ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def setting(parent: Element | None, path: str) -> str:
    """The `val` of the element at this path of local names."""
    steps = "/".join(f"{{*}}{step}" for step in path.split("/"))
    return "" if parent is None else attribute(parent.find(steps), "val")


def whole_number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default


class Numbering:
    def __init__(self, definitions: Element | None = None, styles: Element | None = None) -> None:
        self._lists = _by_id(definitions, "num", "numId")
        self._schemes = _by_id(definitions, "abstractNum", "abstractNumId")
        self._styles = _by_id(styles, "style", "styleId")
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        """The number before this paragraph, such as "4.2 ". Ask once for each, in order."""
        list_id, depth = self._membership(paragraph) if self._lists else ("", 0)
        if (instance := self._lists.get(list_id)) is None:
            return ""
        scheme_id = setting(instance, "abstractNumId")
        scheme = self._schemes.get(scheme_id)
        if linked := setting(scheme, "numStyleLink"):
            scheme_id = setting(
                self._lists.get(setting(self._styles.get(linked), "pPr/numPr/numId")), "abstractNumId"
            )
            scheme = self._schemes.get(scheme_id)
        levels = _by_id(scheme, "lvl", "ilvl") | _by_id(instance, "lvlOverride/{*}lvl", "ilvl")

        def start(level: int) -> int:
            return whole_number(setting(levels.get(str(level)), "start"), 1)

        counts = self._counts[scheme_id]
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        restart = setting(_by_id(instance, "lvlOverride", "ilvl").get(str(depth)), "startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = whole_number(restart, 1)
        for deeper in range(depth + 1, LEVELS):
            counts.pop(deeper, None)

        def counted(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            return _written(counts.get(level, start(level)), setting(levels.get(str(level)), "numFmt"))

        own = levels.get(str(depth))
        if setting(own, "numFmt") in {"bullet", "none", ""}:
            return ""
        return re.sub(r"%([1-9])", counted, setting(own, "lvlText")[:100]) + " "

    def _membership(self, paragraph: Element) -> tuple[str, int]:
        lineage: list[Element | None] = [paragraph, self._styles.get(setting(paragraph, "pPr/pStyle"))]
        while lineage[-1] is not None and len(lineage) < LEVELS:
            lineage.append(self._styles.get(setting(lineage[-1], "basedOn")))
        list_id, depth = (
            next(filter(None, (setting(one, f"pPr/numPr/{name}") for one in lineage)), "")
            for name in ("numId", "ilvl")
        )
        return list_id, whole_number(depth, 0)


def _by_id(parent: Element | None, tag: str, key: str) -> dict[str, Element]:
    return (
        {} if parent is None else {attribute(child, key): child for child in parent.iterfind(f"{{*}}{tag}")}
    )


def _written(number: int, style: str) -> str:
    if not 0 < number < 4000:
        return str(number)
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman"):
        text = ""
        for value, numeral in ROMAN:
            count, number = divmod(number, value)
            text += numeral * count
    else:
        text = f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text
