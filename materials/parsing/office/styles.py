"""How a run is set in Office Open XML: by its own properties, and in Word also by the styles it inherits."""

import re
from dataclasses import replace

from materials.parsing import marks
from materials.parsing.marks import Look
from materials.parsing.package import Element, attribute, setting, tag_of, whole_number

MAX_ANCESTORS = 20
# In half points.
UNREADABLE_SIZE = 4
HEIGHTS = {"superscript": marks.RAISED, "subscript": marks.LOWERED}


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val", "1") in {"1", "true", "on"}


def look_of(properties: Element | None, look: Look = Look()) -> Look:  # noqa: B008
    """Word and Excel say it in elements, and drawings in attributes."""
    if properties is None:
        return look
    if height := properties.get("baseline", "").strip("0%"):
        look = replace(look, height=marks.LOWERED if height.startswith("-") else marks.RAISED)
    if properties.get("strike") in {"sngStrike", "dblStrike"}:
        look = replace(look, is_struck=True)
    for one in properties:
        match tag_of(one):
            case "vertAlign":
                look = replace(look, height=HEIGHTS.get(attribute(one, "val"), ""))
            case "strike" | "dstrike" if tag_of(one) == "strike" or is_on(one):
                look = replace(look, is_struck=is_on(one))
            case "vanish":
                look = replace(look, is_hidden=is_on(one))
            case "rFonts" | "rFont" | "name" | "latin":
                font = attribute(one, "ascii") or attribute(one, "val") or attribute(one, "typeface")
                look = replace(look, font=font or ("" if attribute(one, "asciiTheme") else look.font))
    if shift := re.fullmatch(r"(-?\d{1,4})(pt)?", setting(properties, "position")):
        look = replace(look, height=marks.shifted(int(shift[1]) / (1 if shift[2] else 2)) or look.height)
    return look


class WordStyles:
    def __init__(self, styles: Element | None = None) -> None:
        found = () if styles is None else styles.iterfind("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in found}
        self._looks: dict[tuple[str, str], Look] = {}
        self._has_background: bool | None = None

    def lineage(self, style_id: str) -> list[Element]:
        """A style, and then those that it is based on."""
        lineage: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and len(lineage) < MAX_ANCESTORS:
            lineage.append(style)
            style_id = setting(style, "basedOn")
        return lineage

    def look_of(self, run: Element, paragraph_style: str) -> Look:
        properties = run.find("{*}rPr")
        key = paragraph_style, setting(properties, "rStyle")
        if key not in self._looks:
            self._looks[key] = Look()
            for style in [*reversed(self.lineage(key[0])), *reversed(self.lineage(key[1]))]:
                self._looks[key] = look_of(style.find("{*}rPr"), self._looks[key])
        look = look_of(properties, self._looks[key])
        if properties is not None and self._is_unreadable(properties, paragraph_style):
            return replace(look, is_hidden=True)
        return look

    def _is_unreadable(self, properties: Element, paragraph_style: str) -> bool:
        """Too small to see, or white where nothing can lie behind it."""
        if "word" not in str(properties.tag):
            return False
        if 0 < whole_number(setting(properties, "sz"), 0) <= UNREADABLE_SIZE:
            return True
        if setting(properties, "color").upper() != "FFFFFF":
            return False
        if self._has_background is None:
            self._has_background = any(map(_lies_behind_text, properties.getroottree().iter()))
        paragraph = next(properties.iterancestors("{*}p"), properties)
        shaded = [paragraph, *self.lineage(paragraph_style), *self.lineage(setting(properties, "rStyle"))]
        return not (
            self._has_background
            or next(properties.iterancestors("{*}tc", "{*}txbxContent"), None) is not None
            or any(_is_coloured(one) for holder in shaded for one in holder.iter("{*}shd", "{*}highlight"))
        )


def _lies_behind_text(element: Element) -> bool:
    is_behind = element.get("behindDoc") in {"1", "true"} or "z-index:-" in element.get("style", "")
    return is_behind or (tag_of(element) == "background" and attribute(element, "color").upper() != "FFFFFF")


def _is_coloured(shading: Element) -> bool:
    colour = attribute(shading, "fill") or attribute(shading, "val")
    return colour.lower() not in {"auto", "ffffff", "none", "white", "clear"}
