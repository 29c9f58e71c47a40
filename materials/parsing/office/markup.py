"""The text of one Office Open XML part. Word, PowerPoint and Excel share most element names."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from materials.parsing import marks, maths, symbols, tables
from materials.parsing.office import chart_data, fields, slide_shapes, visual_order
from materials.parsing.office.numbering import DrawingLists, Numbering
from materials.parsing.office.slide_shapes import EMU_PER_POINT
from materials.parsing.office.styles import WordStyles, is_on
from materials.parsing.package import Element, attribute, setting, tag_of, whole_number
from materials.parsing.pictures import Size, size_from_lengths

MAX_SPAN = 64
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, formatting, and pronunciation guides that would split the words they stand over.
SKIPPED = {"del", "moveFrom", "pPr", "rPr", "tblPr", "trPr", "sdtPr", "lstStyle", "rPh", "rt", "ClientData"}
VML_LENGTH = re.compile(r"(?<![\w-])(width|height):([^;]+)")
HYPERLINK_FIELD = re.compile(r'HYPERLINK\s+(?:\\\w\s+)*"?([^"\s]+)')


@dataclass(frozen=True, slots=True)
class Context:
    """What a part's text depends on in other parts."""

    styles: WordStyles = field(default_factory=WordStyles)
    numbering: Numbering = field(default_factory=Numbering)
    # By their ids: the authors of comments, and the addresses of links.
    authors: Mapping[str, str] = field(default_factory=dict)
    addresses: Mapping[str, str] = field(default_factory=dict)
    # A slide's layout and master.
    templates: Sequence[Element] = ()
    slide_size: Size | None = None


@dataclass(slots=True)
class Field:
    code: str = ""
    shown: str = ""
    has_result: bool = False


class Markup:
    """Reads one part, and collects the pictures that its live content shows."""

    def __init__(self, context: Context | None = None, *, is_template: bool = False) -> None:
        self.pictures: dict[str, Size | None] = {}
        self.has_ink = False
        self._context = context or Context()
        self.is_template = is_template
        self._paragraph_style = ""
        self._lists = DrawingLists()
        self._merged: dict[int, str] = {}
        self._fields: list[Field] = []
        self._asides: list[str] = []
        self._readers: dict[str, Callable[[Element], str]] = {
            "p": self._paragraph,
            "r": self._run,
            "tbl": self._table,
            "txBody": self._text_body,
            "spTree": self._shapes,
            "grpSp": self._shapes,
            "hyperlink": lambda link: self._link(self._children(link), self._address(link)),
            "fldSimple": self._simple_field,
            "fldChar": self._field_mark,
            "instrText": self._field_code,
            "oMath": maths.from_office,
            "oMathPara": lambda lines: "\n".join(map(maths.from_office, lines.iterfind("{*}oMath"))),
            "tr": self._row,
            "sp": self._shape,
            "ser": self._series,
            "AlternateContent": self._alternatives,
            "ffData": _form_field,
            "sym": _symbol,
            "contentPart": self._ink,
            "textbox": self._legacy_text_box,
            "textpath": lambda element: self._aside(attribute(element, "string")),
            "txbxContent": lambda element: self._aside(self.text_of(element)),
            **dict.fromkeys(("t", "v", "text"), self._characters),
            **dict.fromkeys(("comment", "threadedComment", "cm", "reply"), self._comment),
            **dict.fromkeys(("footnote", "endnote"), self._note),
            **dict.fromkeys(("footnoteReference", "endnoteReference"), self._reference),
            **dict.fromkeys(("docPr", "cNvPr"), self._description),
            **dict.fromkeys(("blip", "imagedata"), self._picture),
            **dict.fromkeys(("strDim", "numDim"), chart_data.rows_of),
        }

    def text_of(self, element: Element) -> str:
        outer, self._asides = self._asides, []
        text = marks.spelled_out(self._children(element))
        asides, self._asides = self._asides, outer
        return "\n".join(filter(None, [text.strip("\n"), *asides]))

    def _children(self, element: Element) -> str:
        return "".join(map(self._read, element))

    def _read(self, element: Element) -> str:
        tag = tag_of(element)
        if tag in SKIPPED:
            return ""
        if tag in CHARACTERS:
            return CHARACTERS[tag]
        return self._readers.get(tag, self._children)(element)

    def _aside(self, text: str) -> str:
        """Hold text back until its paragraph has ended, so that it splits no sentence."""
        if text.strip():
            self._asides.append(text)
        return ""

    def _characters(self, element: Element) -> str:
        """In SmartArt and in comments, an element of the same name holds paragraphs or runs."""
        return self._children(element) if element.find("*") is not None else element.text or ""

    def _paragraph(self, paragraph: Element) -> str:
        outer, self._paragraph_style = self._paragraph_style, setting(paragraph, "pPr/pStyle")
        text = self.text_of(paragraph)
        self._paragraph_style = outer
        # A drop cap is a paragraph of its own, and a deleted paragraph end joins two.
        is_drop_cap = attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap", "none") != "none"
        if is_drop_cap or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            return text
        label = self._context.numbering.label(paragraph)
        if not text.strip():
            return tables.BLANK_LINE * (next(paragraph.iterancestors("{*}tc"), None) is not None)
        is_drawn = "drawingml" in str(paragraph.tag)
        return f"{self._lists.label(paragraph) if is_drawn else label}{text}\n"

    def _text_body(self, body: Element) -> str:
        self._lists = DrawingLists()
        return self._children(body)

    def _run(self, run: Element) -> str:
        text = self._children(run)
        if not text:
            return ""
        look = self._context.styles.look_of(run, self._paragraph_style)
        if run.find("{*}sym") is not None or run.find("*/{*}ffData") is not None:
            look = replace(look, font="")  # Those are mapped already.
        text = symbols.mapped(text, attribute(run.find("{*}rPr/{*}sym"), "typeface"), only_private=True)
        text = look.applied_to(text)
        if self._fields:
            self._fields[-1].shown += text
        return self._link(text, self._address(run.find("{*}rPr/{*}hlinkClick")))

    def _address(self, link: Element | None) -> str:
        address, anchor = self._context.addresses.get(attribute(link, "id"), ""), attribute(link, "anchor")
        return f"{address}#{anchor}" if address and anchor else address

    def _link(self, label: str, address: str) -> str:
        if address:
            self._aside(marks.link(label, address))
        return label

    def _simple_field(self, element: Element) -> str:
        shown = self._children(element)
        return shown + self._end_of(Field(attribute(element, "instr"), shown, has_result=len(element) > 0))

    def _end_of(self, closed: Field) -> str:
        if found := HYPERLINK_FIELD.search(closed.code):
            self._link(closed.shown, found[1])
        return "" if closed.shown else fields.drawn_text(closed.code, has_result=closed.has_result)

    def _field_code(self, code: Element) -> str:
        if self._fields:
            self._fields[-1].code += code.text or ""
        return ""

    def _field_mark(self, mark: Element) -> str:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append(Field())
        elif kind == "separate" and self._fields:
            self._fields[-1].has_result = True
        elif kind == "end" and self._fields:
            return self._end_of(self._fields.pop())
        return self._children(mark)

    def _table(self, table: Element) -> str:
        outer, self._merged = self._merged, {}
        text = self._children(table)
        self._merged = outer
        return text

    def _row(self, row: Element) -> str:
        if row.find("{*}trPr/{*}del") is not None:
            return ""
        cells = [""] * min(whole_number(setting(row, "trPr/gridBefore"), 0), MAX_SPAN)
        for holder in row:
            if (cell := next(holder.iter("{*}tc"), None)) is not None:  # A cell, or a control around one.
                text, merge = self.text_of(holder), cell.find("{*}tcPr/{*}vMerge")
                is_covered = merge is not None and attribute(merge, "val") != "restart"
                if is_covered or cell.get("vMerge") in {"1", "true"}:
                    text = text if text.strip() else self._merged.get(len(cells), "")
                self._merged[len(cells)] = text
                span = min(whole_number(setting(cell, "tcPr/gridSpan"), 1), MAX_SPAN)
                cells += [text, *[""] * (span - 1)]
        line = tables.framed(cells[0]) if len(cells) == 1 else tables.row(cells)
        return marks.hidden(line) if is_on(row.find("{*}trPr/{*}hidden")) else line

    def _shapes(self, group: Element) -> str:
        shapes = []
        for number, shape in enumerate(group):
            outer, self._asides = self._asides, []
            text = "\n".join(filter(None, [self._read(shape).strip("\n"), *self._asides]))
            self._asides = outer
            if attribute(shape.find("*/{*}cNvPr"), "hidden") in {"1", "true"}:
                text = marks.hidden(text)
            shapes.append(slide_shapes.placed(text, shape, self._context.templates, number))
        # A group's members are placed on a scale of its own.
        return visual_order.text_of(shapes, self._context.slide_size if tag_of(group) == "spTree" else None)

    def _shape(self, shape: Element) -> str:
        """A layout's placeholders hold prompts such as "Click to add title", which no slide shows."""
        if (placeholder := slide_shapes.placeholder_of(shape)) is not None and (
            self.is_template or attribute(placeholder, "type") == "sldNum"
        ):
            return ""
        return self._children(shape)

    def _series(self, series: Element) -> str:
        rows = [chart_data.rows_of(part) or self._read(part) for part in series]
        return "".join(f"{row.rstrip()}\n" for row in rows if row.strip())

    def _alternatives(self, alternatives: Element) -> str:
        """Each says the same for another version of Office, so take the first that says anything."""
        for alternative in alternatives:
            before = len(self._asides), len(self.pictures)
            text = self._children(alternative)
            if text.strip() or before != (len(self._asides), len(self.pictures)):
                return text
        return ""

    def _legacy_text_box(self, box: Element) -> str:
        if box.find("{*}div") is not None:
            return self._aside(" ".join("".join(box.itertext()).split()))
        return self._children(box)

    def _comment(self, comment: Element) -> str:
        # A slide's replies come before the comment's own text.
        parts = sorted(comment, key=lambda part: tag_of(part) == "replyLst")
        outer, self._asides = self._asides, []
        text = "\n".join([marks.spelled_out("".join(map(self._read, parts))).strip(), *self._asides]).strip()
        self._asides = outer
        key = attribute(comment, "authorId") or attribute(comment, "personId")
        author = attribute(comment, "author") or self._context.authors.get(key, "")
        # Excel starts a note with its author's name.
        text = text.removeprefix(f"{author}:").lstrip() if author else text
        about = " ".join(filter(None, (attribute(comment, "ref"), author)))
        return f"{about}: {text}\n" if about and text else f"{text}\n"

    def _note(self, note: Element) -> str:
        text = self.text_of(note).strip()
        return f"[{tag_of(note)} {attribute(note, 'id')}] {text}\n" if text else ""

    def _reference(self, mark: Element) -> str:
        return self._aside(f"[{tag_of(mark).removesuffix('Reference')} {attribute(mark, 'id')}]")

    def _description(self, properties: Element) -> str:
        description = attribute(properties, "descr").strip()
        if description and not self.is_template and f"[{description}]" not in self._asides:
            self._aside(f"[{description}]")
        self._link(description, self._address(properties.find("{*}hlinkClick")))
        return ""

    def _ink(self, _: Element) -> str:
        self.has_ink = True
        return ""

    def _picture(self, picture: Element) -> str:
        link = next(filter(None, (attribute(picture, name) for name in ("embed", "link", "id", "relid"))), "")
        sizes = [_shown_size(picture), self.pictures.get(link, (0, 0))]
        if link and not self.is_template:
            self.pictures[link] = max(filter(None, sizes)) if all(sizes) else None
        return ""


def _shown_size(picture: Element) -> Size | None:
    for holder in picture.iterancestors():
        if style := attribute(holder, "style"):
            lengths = dict(VML_LENGTH.findall(style))
            return size_from_lengths(lengths.get("width", ""), lengths.get("height", ""))
        for path in ("{*}spPr/{*}xfrm/{*}ext", "{*}extent", "{*}ext[@cx]"):
            # A group scales its members, so their own sizes say nothing.
            if (extent := holder.find(path)) is not None and next(
                holder.iterancestors("{*}grpSp"), None
            ) is None:
                across, down = (whole_number(attribute(extent, name), 0) for name in ("cx", "cy"))
                return (across / EMU_PER_POINT, down / EMU_PER_POINT) if across and down else None
    return None


def _form_field(control: Element) -> str:
    if (box := control.find("{*}checkBox")) is not None:
        state = box.find("{*}checked")
        value = setting(box, "default") if state is None else attribute(state, "val", "1")
        return "☒" if value in {"1", "true", "on"} else "☐"
    entries = [attribute(entry, "val") for entry in control.iterfind("{*}ddList/{*}listEntry")]
    chosen = whole_number(setting(control, "ddList/result"), 0)
    return entries[chosen] if chosen < len(entries) else ""


def _symbol(symbol: Element) -> str:
    code = attribute(symbol, "char")
    if not re.fullmatch(r"[0-9a-fA-F]{2,4}", code):
        return ""
    return symbols.mapped(chr(int(code, 16)), attribute(symbol, "font"))
