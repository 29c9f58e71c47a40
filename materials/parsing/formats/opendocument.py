"""ODT, ODS, ODP and ODG, which share one vocabulary."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import BinaryIO

from materials.parsing import marks, maths, tables
from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.office import opendocument_charts, visual_order
from materials.parsing.office.cells import DEFAULT_FOOTER
from materials.parsing.office.objects import read_object
from materials.parsing.office.opendocument_styles import HEADINGS, Counter, Styles
from materials.parsing.outcomes import GapCode, password_protected
from materials.parsing.package import Element, Package, attribute, has_entities, resolve, tag_of, whole_number
from materials.parsing.pictures import Size, points, read_picture, size_from_lengths
from materials.parsing.registry import BuiltIn

MANIFEST = "META-INF/manifest.xml"
CHARACTERS = {"tab": "\t", "line-break": "\n"}
SKIPPED = {
    "tracked-changes",
    "note-citation",
    "ruby-text",
    "binary-data",
    "index-title-template",
    "scripts",
    "page-number",
    "page-count",
    "sheet-name",
    "label-separator",
    "number",
}
SHAPES = ("custom-shape", "rect", "ellipse", "circle", "line", "polygon", "path", "connector", "caption")
COMMENT_DETAILS = {"creator", "date", "date-string", "creator-initials", "sender-initials"}
WHITE_SPACE = re.compile(r"[ \t\r\n]+")
MAX_SPACES = 100
MAX_COLUMNS = 16_384
MAX_LEVEL = 10
UNSHOWN = {"collapse", "filter"}


def read(source: BinaryIO, draft: Draft) -> None:
    package = Package(source, draft.job)
    if MANIFEST in package and b"encryption-data" in package.read(MANIFEST):
        raise password_protected()
    document = Document(package, draft)
    if "styles.xml" in package:
        with draft.part("styles"):
            document.add_styles(package.xml("styles.xml"))
    document.read_content("content.xml")
    if "styles.xml" in package:
        with draft.part("headers and footers"):
            document.read_page_styles()


@dataclass(slots=True)
class Table:
    """By column: whether it is hidden, its cells' style, and the merged cell that reaches down into it."""

    hidden: set[int] = field(default_factory=set)
    styles: list[str] = field(default_factory=list)
    reaching_down: dict[int, tuple[str, int]] = field(default_factory=dict)
    row: int = 0


class Document:
    def __init__(self, package: Package, draft: Draft) -> None:
        self._package = package
        self._draft = draft
        self._part = ""
        self._asides: list[str] = []
        self._shown: list[Element] = []
        self._seen: set[str] = set()
        self._dates: set[str] | None = None
        self._masters: set[str] = set()
        self._page_sizes: dict[str, Size | None] = {}
        self.styles = Styles()
        self._look = marks.Look()
        self._table = Table()
        self._counters: dict[str, Counter] = {HEADINGS: Counter(HEADINGS)}
        self._open_lists: list[Counter] = []
        self._readers: dict[str, Callable[[Element], str]] = {
            "span": lambda span: self._styled(span, lambda: self._children(span, inline=True)),
            "a": self._link,
            "list": self._list,
            "table": self._whole_table,
            "table-column": self._column,
            "g": self._shapes,
            "section": lambda one: (
                self._hidden_if(attribute(one, "display") == "none", self._text_of(one)) + "\n"
            ),
            "hidden-text": lambda one: self._hidden_if(
                attribute(one, "is-hidden") == "true", one.text or attribute(one, "string-value")
            ),
            "s": lambda space: " " * min(whole_number(attribute(space, "c"), 1), MAX_SPACES),
            "table-row": self._row,
            "frame": self._frame,
            "form": self._form,
            "annotation": self._comment,
            "note": lambda note: self._aside(
                self._text_of(note), f"[{attribute(note, 'note-class', 'note')}] "
            ),
            "notes": lambda notes: self._aside(self._text_of(notes), "[notes]\n"),
            **dict.fromkeys(SHAPES, lambda shape: self._aside(self._text_of(shape))),
            **dict.fromkeys(("p", "h", "footer-decl", "header-decl"), self._paragraph),
        }

    def add_styles(self, root: Element) -> None:
        self.styles.add(root)
        layouts = {attribute(one.getparent(), "name"): one for one in root.iter("{*}page-layout-properties")}
        for master in root.iter("{*}master-page"):
            layout = layouts.get(attribute(master, "page-layout-name"))
            lengths = (attribute(layout, name) for name in ("page-width", "page-height"))
            self._page_sizes[attribute(master, "name")] = size_from_lengths(*lengths)

    def read_content(self, part: str) -> None:
        self._part = part
        root = self._package.xml(part)
        if has_entities(root):
            self._draft.gap(GapCode.EXTERNAL, "XML entities")
        self.styles.add(root)
        for body in root.iterfind("{*}body/*"):
            if tag_of(body) not in {"spreadsheet", "presentation", "drawing"}:
                self._write(self._text_of(body), "body")
                continue
            for number, sheet in enumerate(body.findall("{*}table"), 1):
                name = attribute(sheet, "name")
                self._draft.write_heading(f"[sheet {number}: {name}]", name)
                text = self._hidden_if(self.styles.hides(sheet), self._whole_table(sheet))
                self._write(text, f"sheet {number}", label=name)
                body.remove(sheet)
            for number, slide in enumerate(body.findall("{*}page"), 1):
                self._masters.add(attribute(slide, "master-page-name"))
                text = self._hidden_if(self.styles.hides(slide), self._shapes(slide, self._size_of(slide)))
                self._write(text, f"slide {number}", page=number)
                body.remove(slide)
            self._write(self._text_of(body), "body")

    def read_page_styles(self) -> None:
        self._part = "styles.xml"
        texts = []
        self.styles.add(root := self._package.xml(self._part))
        for master in root.iterfind("{*}master-styles/{*}master-page"):
            if self._masters and attribute(master, "name") not in self._masters:
                continue
            for region in master:
                is_prompt = attribute(region, "class") or tag_of(region) == "notes"
                if not is_prompt and attribute(region, "display") != "false":
                    texts.append(self._text_of(region))
        texts = [text for text in texts if text != DEFAULT_FOOTER]
        if text := "\n".join(filter(None, dict.fromkeys(texts))):
            self._draft.write(f"[headers and footers]\n{text}", "headers and footers")
        if not self._masters:
            self._read_shown("headers and footers", None)

    def _write(self, text: str, where: str, *, label: str = "", page: int | None = None) -> None:
        self._draft.write(text.strip("\n"), label or where, page=page)
        self._read_shown(where, page)

    def _text_of(self, element: Element, *, inline: bool = False) -> str:
        outer, self._asides = self._asides, []
        text = marks.spelled_out(self._children(element, inline=inline))
        asides, self._asides = self._asides, outer
        return "\n".join(filter(None, [text.strip("\n "), *asides]))

    def _children(self, element: Element, *, inline: bool) -> str:
        """Only inside a paragraph is the text between elements content, and not indentation."""
        pieces = [self._characters(element.text) if inline else ""]
        for child in element:
            pieces += [self._read(child, inline=inline), self._characters(child.tail) if inline else ""]
        return "".join(pieces)

    def _read(self, element: Element, *, inline: bool = False) -> str:
        tag = tag_of(element)
        if tag in CHARACTERS:
            return CHARACTERS[tag]
        if tag in self._readers:
            return self._readers[tag](element)
        return self._children(element, inline=inline) if tag and tag not in SKIPPED else ""

    def _characters(self, text: str | None) -> str:
        return self._look.applied_to(WHITE_SPACE.sub(" ", text)) if text else ""

    def _styled(self, element: Element, read_text: Callable[[], str], default: str = "") -> str:
        outer = self._look
        self._look = self.styles.look(attribute(element, "style-name", default), outer)
        try:
            return read_text()
        finally:
            self._look = outer

    @staticmethod
    def _hidden_if(is_hidden: bool, text: str) -> str:
        return marks.hidden(text) if is_hidden else text

    def _link(self, link: Element) -> str:
        label = self._children(link, inline="text:" in str(link.tag))
        self._aside(marks.link(label, attribute(link, "href")))
        return label

    def _list(self, element: Element) -> str:
        style = attribute(element, "style-name")
        if self._open_lists:
            counter = self._open_lists[-1]
            counter.style = style or counter.style
        else:
            style = style or self.styles.list_of(next(element.iter("{*}p", "{*}h"), None))
            continues = f"style {style}" * (attribute(element, "continue-numbering") == "true")
            counter = self._counters.get(attribute(element, "continue-list") or continues) or Counter(style)
            self._counters[f"style {style}"] = self._counters[attribute(element, "id") or " "] = counter
        self._open_lists.append(counter)
        depth, texts = len(self._open_lists), []
        for item in element:
            # An item that only holds a deeper list shows no number.
            is_counted = tag_of(item) == "list-item" and len(item) and tag_of(item[0]) != "list"
            label = (
                self.styles.next_label(counter, depth, attribute(item, "start-value")) if is_counted else ""
            )
            text = self._children(item, inline=False)
            texts.append(text and label + text)
        self._open_lists.pop()
        return "".join(texts)

    def _size_of(self, slide: Element) -> Size | None:
        return self._page_sizes.get(attribute(slide, "master-page-name"))

    def _shapes(self, group: Element, slide_size: Size | None = None) -> str:
        """A slide's shapes in visual order, and then its notes and comments."""
        shapes, rest = [], []
        for shape in group:
            outer, self._asides = self._asides, []
            text = "\n".join(filter(None, [self._read(shape).strip("\n"), *self._asides]))
            self._asides = outer
            boxes = [box for one in (shape.iter() if tag_of(shape) == "g" else [shape]) if (box := _box(one))]
            if not boxes or tag_of(shape) == "annotation":
                rest.append(text and f"{text}\n")
                continue
            left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
            right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
            text = self._hidden_if(attribute(shape, "display") == "none", text)
            shapes.append(visual_order.Shape(text, left, top, right - left, bottom - top))
        return visual_order.text_of(shapes, slide_size) + "".join(rest)

    def _aside(self, text: str, heading: str = "") -> str:
        """Hold text back until its paragraph or row has ended, so that it splits no sentence."""
        if text.strip():
            self._asides.append(heading + text)
        return ""

    def _paragraph(self, paragraph: Element) -> str:
        label = ""
        if (
            tag_of(paragraph) == "h"
            and not self._open_lists
            and attribute(paragraph, "is-list-header") != "true"
        ):
            depth = min(whole_number(attribute(paragraph, "outline-level"), 1), MAX_LEVEL)
            label = self.styles.next_label(
                self._counters[HEADINGS], depth, attribute(paragraph, "start-value")
            )
        # A list in a note or frame of this paragraph is a list of its own.
        outer, self._open_lists = self._open_lists, []
        text = self._styled(paragraph, lambda: self._text_of(paragraph, inline=True))
        self._open_lists = outer
        if not text:
            return tables.BLANK_LINE * (next(paragraph.iterancestors("{*}table-cell"), None) is not None)
        return f"{label}{text}\n"

    def _comment(self, comment: Element) -> str:
        author = comment.findtext("{*}creator")
        for detail in [child for child in comment if tag_of(child) in COMMENT_DETAILS]:
            comment.remove(detail)
        return self._aside(self._text_of(comment), f"[comment] {author}: " if author else "[comment] ")

    def _form(self, form: Element) -> str:
        for control in form.iterdescendants():
            values = (attribute(control, name) for name in ("label", "current-value", "current-state"))
            self._aside(" ".join(filter(None, values)))
        return self._children(form, inline=False)

    def _whole_table(self, table: Element) -> str:
        outer, self._table = self._table, Table()
        text = self._text_of(table)
        self._table = outer
        return text and f"{text}\n"

    def _column(self, column: Element) -> str:
        first = len(self._table.styles)
        repeats = min(whole_number(attribute(column, "number-columns-repeated"), 1), MAX_COLUMNS - first)
        self._table.styles += [attribute(column, "default-cell-style-name")] * repeats
        if attribute(column, "visibility") in UNSHOWN:
            self._table.hidden.update(range(first, first + repeats))
        return ""

    def _row(self, row: Element) -> str:
        outer, self._asides = self._asides, []
        cells: list[str] = []
        blanks = length = 0
        for cell in row:
            # A sheet ends each row with thousands of blank cells, and itself with a million blank rows.
            repeats = whole_number(attribute(cell, "number-columns-repeated"), 1)
            if text := self._placed_cell(cell, len(cells) + blanks):
                self._draft.job.check_length(length := length + blanks + repeats * len(text))
                cells += [""] * blanks + [text] * repeats
            blanks = 0 if text else blanks + repeats
        line = tables.framed(cells[0]) if len(row) == len(cells) == 1 else tables.row(cells)
        line = self._hidden_if(attribute(row, "visibility") in UNSHOWN, line)
        repeats = whole_number(attribute(row, "number-rows-repeated"), 1)
        self._draft.job.check_length((len(line) - 1) * repeats)
        self._table.row += repeats
        asides, self._asides = self._asides, outer
        return line * repeats + "".join(f"{aside}\n" for aside in asides)

    def _placed_cell(self, cell: Element, column: int) -> str:
        table = self._table
        if tag_of(cell) == "covered-table-cell":
            text, end = table.reaching_down.get(column, ("", 0))
            return text if table.row < end else ""
        style = table.styles[column] if column < len(table.styles) else ""
        text = self._hidden_if(column in table.hidden, self._styled(cell, lambda: self._cell(cell), style))
        table.reaching_down[column] = (
            text,
            table.row + whole_number(attribute(cell, "number-rows-spanned"), 1),
        )
        return text

    def _cell(self, cell: Element) -> str:
        text = self._children(cell, inline=False).strip("\n")
        if date := opendocument_charts.date_of(cell):
            return date
        if attribute(cell, "value") == "NaN":
            return ""  # how a chart keeps an empty cell
        return text if text.strip() else attribute(cell, "string-value") or attribute(cell, "value")

    def _frame(self, frame: Element) -> str:
        # A frame's first child is its content. Later pictures only stand in for that.
        content = next((child for child in frame if tag_of(child) not in {"title", "desc"}), None)
        if content is not None and (formula := self._formula(content)) is not None:
            return maths.from_mathml(formula)
        if content is not None and tag_of(content) in {
            "image",
            "object",
            "object-ole",
            "plugin",
            "floating-frame",
        }:
            self._shown.append(content)
        self._aside(self._text_of(frame))
        return self._aside(" ".join(filter(None, (frame.findtext("{*}title"), frame.findtext("{*}desc")))))

    def _formula(self, content: Element) -> Element | None:
        if tag_of(content) != "object":
            return None
        root, part = content.find("{*}math"), f"{resolve(self._part, attribute(content, 'href'))}/content.xml"
        if root is None and part in self._package:
            with self._draft.part("formula"):
                root = self._package.xml(part)
        return root if root is not None and tag_of(root) == "math" else None

    def _read_shown(self, place: str, page: int | None) -> None:
        shown, self._shown = self._shown, []
        for number, element in enumerate(shown, 1):
            where = f"{place}, {'picture' if tag_of(element) == 'image' else 'embedded object'} {number}"
            with self._draft.part(where):
                self._read_linked(element, where, page)

    def _read_linked(self, element: Element, where: str, page: int | None) -> None:
        link, frame = attribute(element, "href"), element.getparent()
        name, inline = resolve(self._part, link.removeprefix("#")), element.findtext("{*}binary-data")
        if link and name in self._seen:
            return
        self._seen.add(name)
        if link and f"{name}/content.xml" in self._package:
            if self._dates is None:
                self._dates = opendocument_charts.dates_in(element.getroottree().getroot())
            self._read_chart(f"{name}/content.xml", self._dates, where, page)
        elif not inline and name not in self._package:
            self._draft.gap(GapCode.EXTERNAL if link else GapCode.UNSUPPORTED, where)
        else:
            data = base64.b64decode(inline) if inline else self._package.read(name)
            if tag_of(element) == "image":
                size = size_from_lengths(attribute(frame, "width"), attribute(frame, "height"))
                read_picture(data, self._draft, where, size, page=page)
            else:
                read_object(data, "", self._draft, where, page=page)

    def _read_chart(self, part: str, dates: set[str], where: str, page: int | None) -> None:
        root = self._package.xml(part)
        if root.find("{*}body/{*}chart") is not None:
            opendocument_charts.restore_dates(root, dates)
        outer, self._part = self._part, part
        try:
            self._write(self._text_of(root), where, page=page)
        finally:
            self._part = outer


def _box(shape: Element) -> tuple[float, float, float, float] | None:
    """Its corner and size in points. A turned shape gives its corner in a transformation."""
    moved = re.search(r"translate ?\((\S+) (\S+)\)", attribute(shape, "transform"))
    corner = moved.groups() if moved else [attribute(shape, name) for name in "xy"]
    left, top, width, height = map(points, (*corner, attribute(shape, "width"), attribute(shape, "height")))
    return None if left is None or top is None else (left, top, width or 0, height or 0)


PARSER = BuiltIn(
    "opendocument",
    "3",
    read,
    [
        FileType(
            f"application/vnd.oasis.opendocument.{kind}",
            zip_members=(rb"content\.xml", rb"meta-inf/manifest\.xml"),
        )
        for kind in ("text", "spreadsheet", "presentation", "graphics")
    ],
)
