"""The little of CSS that changes what a page says: hidden, raised and struck-out text, and symbol fonts."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from materials.parsing import marks
from materials.parsing.marks import Look

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

COMMENT = re.compile(r"/\*.*?(\*/|$)|<!--|-->|@(import|charset)[^;]*;", re.DOTALL)
DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|opacity|font-size|vertical-align|text-decoration|font-family|list-style"
    r"|left|top|text-indent|max-height|overflow|float|position|(?:margin|padding)-(?:left|right))"
    r"(?:-line|-type)?\s*:\s*([^;!]+)"
)
NOTHING = re.compile(r"0*\.?0+[a-z%]*")
FAR_OFF = re.compile(r"-(999|\d{4,})(px|pt|r?em)")
# Wider than a space between words.
WIDE = re.compile(r"([89]|[1-9]\d+)(\.\d+)?(px|pt)|([1-9]\d*(\.\d+)?|0?\.[5-9]\d*)r?em")
SIDES = ("margin-left", "margin-right", "padding-left", "padding-right")
BOXES = {"block", "flex", "grid", "list-item", "table", "table-row", "table-cell"}
ROWS_OF_BOXES = {"flex", "grid", "inline-flex", "inline-grid"}
# Bootstrap's and Tailwind's, whose style sheets are linked and so are not in the file.
ROW_CLASSES = {"d-flex", "d-inline-flex", "d-grid", "row", *ROWS_OF_BOXES}
LIST_TYPES = {
    **dict.fromkeys(("lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "A"),
    "lower-roman": "i",
    "upper-roman": "I",
    "decimal": "1",
}
HEIGHTS = {"super": marks.RAISED, "sub": marks.LOWERED}
TAGS = {
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    **{tag: {"text-decoration": "line-through"} for tag in ("del", "s", "strike")},
}
MAX_RULES = 2000


class Styles:
    """Rules apply in the order written, whatever their specificity. Those for other media are passed over."""

    def __init__(self, tree: "LexborHTMLParser") -> None:
        from selectolax.lexbor import SelectolaxError

        self._declared: defaultdict[int, dict[str, str]] = defaultdict(dict)
        sheets = (one.text() for one in tree.css("style") if one.attributes.get("media") != "print")
        rules = [rule for sheet in sheets for rule in _rules(sheet) if rule[1]]
        for selector, declarations in rules[:MAX_RULES]:
            try:
                found = tree.css(selector) if not re.search("::|:(before|after)", selector) else []
            except SelectolaxError:
                continue  # A browser drops such a rule too.
            for node in found:
                self._declared[node.mem_id] |= declarations

    def look_of(self, node: "LexborNode", look: Look) -> Look:
        """The look of the surrounding text, as this element changes it."""
        given = node.attributes
        is_closed = "hidden" in given or (node.tag == "dialog" and "open" not in given)
        style = TAGS.get(node.tag or "", {}) | ({"display": "none"} if is_closed else {}) | self._of(node)
        font = style.get("font-family") or given.get("face")
        if not style and not font:
            return look
        is_hidden = (
            style.get("display") == "none"
            or style.get("visibility") in {"hidden", "collapse"}
            or NOTHING.fullmatch(style.get("opacity", ""))
            or any(FAR_OFF.fullmatch(style.get(side, "")) for side in ("left", "top", "text-indent"))
            or (NOTHING.fullmatch(style.get("max-height", "")) and style.get("overflow") == "hidden")
            # Layouts also shrink the gaps between boxes this way, and then set a size within.
            or (NOTHING.fullmatch(style.get("font-size", "")) and next(node.iter(), None) is None)
        )
        align = style.get("vertical-align", "")
        # The cents of a price are often small type at the top of the line.
        is_cents = align in {"top", "text-top"} and node.tag in {"span", "small"} and node.text().isdecimal()
        return replace(
            look,
            height=marks.RAISED if is_cents and "font-size" in style else HEIGHTS.get(align, look.height),
            is_struck=look.is_struck or "line-through" in style.get("text-decoration", ""),
            # A page that hides all of itself shows it again once it has loaded.
            is_hidden=look.is_hidden or (bool(is_hidden) and node.tag not in {"html", "body"}),
            font=font or look.font,
        )

    def sets_apart(self, node: "LexborNode") -> bool:
        """Whether it is drawn as a box of its own, though its tag may be an inline one."""
        in_row = node.parent is not None and self._is_row(node.parent)
        style = self._of(node)
        is_moved = style.get("float") in {"left", "right"} or style.get("position") in {"absolute", "fixed"}
        is_spaced = any(WIDE.fullmatch(style.get(side, "")) for side in SIDES)
        # A large first letter floats, and is still a part of its word.
        return in_row or style.get("display") in BOXES or ((is_moved or is_spaced) and not _is_letter(node))

    def _is_row(self, node: "LexborNode") -> bool:
        classes = (node.attributes.get("class") or "").split() if node.is_element_node else []
        return self._of(node).get("display") in ROWS_OF_BOXES or not ROW_CLASSES.isdisjoint(classes)

    def list_type(self, node: "LexborNode") -> str:
        """As the attribute `type` would say it."""
        named = (LIST_TYPES.get(word) for word in self._of(node).get("list-style", "").split())
        return next(filter(None, named), node.attributes.get("type") or "")

    def _of(self, node: "LexborNode") -> dict[str, str]:
        inline = node.attributes.get("style") if node.is_element_node else None
        return self._declared.get(node.mem_id, {}) | (_declarations(inline) if inline else {})


def _is_letter(node: "LexborNode") -> bool:
    return len(text := node.text().strip(' "“„«')) == 1 and text.isalpha()


def _declarations(text: str) -> dict[str, str]:
    return {name: value.strip() for name, value in DECLARATION.findall(text.lower())}


def _rules(sheet: str) -> list[tuple[str, dict[str, str]]]:
    rules, depth, selector = [], 0, ""
    pieces = re.split("([{}])", COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{" and depth == 0:
            selector = text.strip()
        elif brace == "}" and depth == 1 and selector and not selector.startswith("@"):
            rules.append((selector, _declarations(text)))
        depth = max(depth + (1 if brace == "{" else -1), 0)
    return rules
