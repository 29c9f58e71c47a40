"""The text of an HTML page as a reader meets it: blocks on their own lines, and rows as rows."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from materials.parsing import marks, maths, symbols, tables
from materials.parsing.decoding import decode
from materials.parsing.draft import Draft
from materials.parsing.html_styles import Styles
from materials.parsing.office.numbering import NUMBER_STYLES, written
from materials.parsing.package import parse_xml
from materials.parsing.pictures import Size, size_from_lengths

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# XHTML may close these in their start tag. An HTML parser would take the rest of the page as their content.
SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|template)(\s[^<>]*)?/>", re.I)
# Likewise, it would take XHTML's literal sections for comments.
CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[|</script|</style).)*?)\]\]>", re.DOTALL)
# A saved web component. Unlike other templates, it is shown.
SHADOW_ROOT = re.compile(r"<template(?=\s[^<>]*\bshadowroot)", re.I)
WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
NOT_SHOWN = {"script", "style", "template", "rp"}
# The parser leaves what these hold as unparsed markup.
FALLBACKS = {"iframe", "noframes", "noembed"}
PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "table", "title", "hr", "figure"}
LINES = {
    *("address", "article", "aside", "caption", "center", "dd", "details", "dialog", "div", "dl", "dt"),
    *("fieldset", "figcaption", "footer", "form", "header", "legend", "li", "main", "nav", "ol", "option"),
    *("section", "summary", "text", "textarea", "tr", "ul"),
}
SPACED = {"button", "label", "select", "rt"}
CELLS = {"td", "th"}
PREFORMATTED = {"pre", "textarea", "xmp", "listing", "plaintext"}
LINKED_CONTENT = {"img", "image", "iframe", "frame", "embed", "object", "audio", "video", "source"}
UNSHOWN_INPUTS = {"hidden", "password", "checkbox", "radio", "image", "file"}
MAX_SPAN = 50
# Stands for a line end within a cell, until its row is complete.
CELL_BREAK = "\v"


@dataclass(frozen=True, slots=True)
class Link:
    """A picture, frame or recording that the page shows."""

    target: str
    size: Size | None


@dataclass(slots=True)
class Grid:
    """Where a table's next cell goes, given the cells that reach down from earlier rows."""

    row: int = 0
    column: int = 0
    taken_until: dict[int, int] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)

    def covered(self) -> list[str]:
        """Pass the columns that cells above reach into, and give their texts."""
        first = self.column
        while self.taken_until.get(self.column, 0) > self.row and self.column < first + MAX_SPAN:
            self.column += 1
        return [self.texts.get(column, "") for column in range(first, self.column)]

    def place(self, cell: LexborNode, text: str) -> None:
        for offset in range(_columns(cell)):
            self.taken_until[self.column] = self.row + _number(cell, "rowspan", 1)
            self.texts[self.column] = "" if offset else text
            self.column += 1


@dataclass(slots=True)
class Counter:
    next: int
    step: int
    style: str


@dataclass(slots=True)
class Page:
    links: list[Link] = field(default_factory=list)
    # Each link to elsewhere, as it is written in the text.
    addresses: dict[str, None] = field(default_factory=dict)
    _starts: list[int] = field(default_factory=list)
    _pieces: list[str] = field(default_factory=list)
    _pending: str = ""
    _captions: list[str] = field(default_factory=list)
    _numbers: list[Counter | None] = field(default_factory=list)
    _open_cells: list[bool] = field(default_factory=list)
    _grids: list[Grid] = field(default_factory=lambda: [Grid()])
    _looks: list[marks.Look] = field(default_factory=lambda: [marks.Look()])
    _preformatted: int = 0
    _at_cell_start: bool = False

    @property
    def text(self) -> str:
        lines = marks.spelled_out("".join(self._pieces)).strip("\n").split("\n")
        return "\n".join(tables.row(line.split("\t"))[:-1] if CELL_BREAK in line else line for line in lines)

    def walk(self, root: LexborNode, styles: Styles) -> None:
        # A stack, since unclosed tags can nest far deeper than Python recurses.
        stack = [(root, False)]
        while stack:
            node, leaving = stack.pop()
            tag = node.tag or ""
            if leaving:
                self._leave(node, tag)
                self._pending = self._pending or " " * styles.sets_apart(node)
                self._looks.pop()
            elif node.is_text_node:
                self._write(_text_of(node))
            elif tag in {"math", "m:math", "mml:math"}:
                is_hidden = styles.look_of(node, self._looks[-1]).is_hidden
                self._pieces.append(self._pending + marks.marked(_formula(node), marks.HIDDEN * is_hidden))
                self._pending, self._at_cell_start = "", False
            elif node.is_element_node and tag not in NOT_SHOWN:
                self._looks.append(styles.look_of(node, self._looks[-1]))
                self._pending = self._pending or " " * (styles.sets_apart(node) and not self._at_cell_start)
                self._enter(node, tag, styles)
                stack.append((node, True))
                stack += [(child, False) for child in reversed(list(node.iter(include_text=True)))]
        self._break("\n")

    def _enter(self, node: LexborNode, tag: str, styles: Styles) -> None:
        self._separate(tag)
        self._preformatted += tag in PREFORMATTED
        if tag in CELLS:
            self._open_cells.append(_is_data_cell(node))
            self._repeat_merged(is_shown=self._open_cells[-1])
            self._starts.append(len(self._pieces))
            self._at_cell_start = True
        elif tag == "table":
            self._grids.append(Grid())
        elif tag == "tr":
            self._grids[-1].row, self._grids[-1].column = self._grids[-1].row + 1, 0
        elif tag in {"ol", "ul"}:
            self._numbers.append(_counter(node, styles) if tag == "ol" else None)
        elif tag == "li" and self._numbers:
            self._write_label(node)
        elif tag in {"input", "option"}:
            self._write(_input_text(node))
        elif tag == "a":
            self._starts.append(len(self._pieces))
        elif tag in LINKED_CONTENT:
            self._link(node)

    def _leave(self, node: LexborNode, tag: str) -> None:
        self._preformatted -= tag in PREFORMATTED
        if tag in CELLS:
            self._at_cell_start = False
            start, is_data = self._starts.pop(), self._open_cells[-1]
            if is_data:
                self._write_captions()
            self._grids[-1].place(node, "".join(self._pieces[start:]).strip() if is_data else "")
            if self._open_cells.pop():
                self._pending = self._pending.replace(CELL_BREAK, "").strip(" ") + "\t" * _columns(node)
            else:
                self._break("\n")
        elif tag in {"ol", "ul"}:
            self._numbers.pop()
        elif tag == "table":
            self._grids.pop()
        elif tag == "tr":
            self._repeat_merged(is_shown=self._pending.endswith("\t"))
        elif tag == "a":
            self._add_address("".join(self._pieces[self._starts.pop() :]), node.attributes.get("href") or "")
        self._separate(tag)

    def _repeat_merged(self, *, is_shown: bool) -> None:
        for text in self._grids[-1].covered():
            if text and is_shown:
                self._pieces.append(self._pending + text)
                self._pending = ""
            self._pending += "\t" * is_shown

    def _write_label(self, item: LexborNode) -> None:
        if (counter := self._numbers[-1]) is None:
            label = symbols.BULLET if item.text().strip() and not item.css_matches("input") else ""
        else:
            number = _number(item, "value", counter.next)
            label, counter.next = f"{written(number, counter.style)}.", number + counter.step
        if label:
            self._write(f"{label} ")
            self._at_cell_start = True

    def _add_address(self, label: str, address: str) -> None:
        if (link := marks.link(label, address)) and link not in self.addresses:
            self.addresses[link] = None
            self._captions.append(link)

    def _separate(self, tag: str) -> None:
        is_block = tag in PARAGRAPHS or tag in LINES or tag == "br"
        if tag in SPACED:
            self._pending = self._pending or " "
        elif is_block and self._open_cells and self._open_cells[-1]:
            if tag == "br" or not (self._at_cell_start or self._pending.endswith(CELL_BREAK)):
                self._pending = self._pending.rstrip(" ") + CELL_BREAK
        elif is_block:
            self._break("\n\n" if tag in PARAGRAPHS else "\n")

    def _break(self, ending: str) -> None:
        self._write_captions()
        if not self._at_cell_start:
            self._pending = "\n\n" if self._pending.startswith("\n\n") else ending

    def _write_captions(self) -> None:
        """A picture's description and a link's address wait for the end of the line, to split no sentence."""
        captions, self._captions = self._captions, []
        for caption in captions:
            self._pieces.append((self._pending or " " * bool(self._pieces)) + caption)
            self._pending, self._at_cell_start = "", False

    def _write(self, text: str) -> None:
        words = text if self._preformatted else WHITE_SPACE.sub(" ", text)
        if not self._preformatted and words.startswith(" "):
            self._pending = self._pending or " "
        if core := words if self._preformatted else words.strip(" "):
            core = self._looks[-1].applied_to(core)
            if self._pending == " " and self._looks[-1].is_hidden and self._pieces:
                self._pending = marks.marked(" ", marks.HIDDEN)
            self._pieces.append((self._pending if self._pieces else self._pending.strip(" ")) + core)
            self._pending = " " if len(words.rstrip(" ")) < len(words) and not self._preformatted else ""
            self._at_cell_start = False

    def _link(self, node: LexborNode) -> None:
        given = {name: value or "" for name, value in node.attributes.items()}
        if caption := given.get("alt", "").strip():
            self._captions.append(self._looks[-1].applied_to(f"[{caption}]"))
        if inline := given.get("srcdoc"):
            self._captions.append(f"[{page_from(inline).text}]")
        if target := next(filter(None, map(given.get, ("src", "data", "href", "xlink:href"))), None):
            lengths = (given.get(name, "").removesuffix("px") + "px" for name in ("width", "height"))
            self.links.append(Link(target.strip(), size_from_lengths(*lengths)))


def _text_of(node: LexborNode) -> str:
    text = node.text_content or ""
    if node.parent is not None and node.parent.tag in FALLBACKS:
        return f" {_parsed(text).text(separator=' ')} "
    return text


def _formula(node: LexborNode) -> str:
    markup = re.sub(r"(</?)\w+:", r"\1", node.html or "<math/>").replace("&nbsp;", " ")
    return maths.from_mathml(parse_xml(markup.encode(), lenient=True))


def _is_data_cell(cell: LexborNode) -> bool:
    """As against a cell that lays out a whole page or letter, whose paragraphs must stay apart."""
    for count, node in enumerate(cell.traverse()):
        if count > 60 or node.tag in {"table", "pre"}:
            return False
    return len(cell.text()) < 500


def _number(node: LexborNode, name: str, default: int) -> int:
    value = (node.attributes.get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default


def _counter(node: LexborNode, styles: Styles) -> Counter:
    style = NUMBER_STYLES.get(styles.list_type(node), "")
    if "reversed" in node.attributes:
        return Counter(_number(node, "start", sum(child.tag == "li" for child in node.iter())), -1, style)
    return Counter(_number(node, "start", 1), 1, style)


def _columns(cell: LexborNode) -> int:
    return min(_number(cell, "colspan", 1) or 1, MAX_SPAN)


def _input_text(node: LexborNode) -> str:
    given = node.attributes
    if node.tag == "option":
        return "[x] " if "selected" in given else ""
    kind = (given.get("type") or "").lower()
    if kind in {"checkbox", "radio"}:
        return " [x] " if "checked" in given else " [ ] "
    return "" if kind in UNSHOWN_INPUTS else f" {given.get('value') or given.get('placeholder') or ''} "


def _parsed(markup: str) -> LexborHTMLParser:
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(markup)


def page_from(markup: str) -> Page:
    page = Page()
    markup = CDATA.sub(lambda section: html.escape(section[1]), SHADOW_ROOT.sub("<span", markup))
    tree = _parsed(SELF_CLOSED.sub(r"<\1\2></\1>", markup))
    if tree.root is not None:
        page.walk(tree.root, Styles(tree))
    return page


def decode_page(data: bytes, draft: Draft, where: str, declared: str | None = None) -> Page:
    return page_from(draft.cleaned(decode(data, draft, declared, where=where)))
