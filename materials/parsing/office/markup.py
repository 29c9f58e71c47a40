"""The text of one Office Open XML part. Word, PowerPoint and Excel share most element names."""

import re
from collections.abc import Callable

from materials.parsing import marks
from materials.parsing.office import layout
from materials.parsing.office.numbering import Numbering, setting, whole_number
from materials.parsing.package import Element, attribute, tag_of
from materials.parsing.pictures import Size, size_from_lengths

EMU_PER_POINT = 12_700
MAX_SPAN = 64
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, formatting, and pronunciation guides that would split the words they stand over.
SKIPPED = {"del", "moveFrom", "pPr", "rPr", "tblPr", "trPr", "sdtPr", "lstStyle", "rPh", "rt", "ClientData"}
OPERATORS = {"den": "/", "sup": "^", "sub": "_"}
VML_LENGTH = re.compile(r"(?<![\w-])(width|height):([^;]+)")
# The Symbol font's Greek letters and commonest signs, and Wingdings' ticks and boxes.
SYMBOLS = {
    "Symbol": dict(
        zip(
            "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY£³±´¸¹»®¥°",
            "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ≤≥±×÷≠≈→∞°",
            strict=True,
        )
    ),
    "Wingdings": dict(zip("ûüýþ¨oàè", "✗✓☒☑☐☐→→", strict=True)),
}


class Markup:
    """Reads one part, and collects the pictures that its live content shows."""

    def __init__(self, numbering: Numbering | None = None, *, is_template: bool = False) -> None:
        self.pictures: dict[str, Size | None] = {}
        self.has_ink = False
        self._numbering = numbering or Numbering()
        self._is_template = is_template
        self._asides: list[str] = []
        self._readers: dict[str, Callable[[Element], str]] = {
            "p": self._paragraph,
            "r": lambda run: marks.marked(self._children(run), *_marks_of(run.find("{*}rPr"))),
            "tr": self._row,
            "sp": self._shape,
            "ser": self._series,
            "AlternateContent": self._alternatives,
            "ffData": _form_field,
            "sym": _symbol,
            "d": self._brackets,
            "rad": lambda root: f"√({self._children(root)})",
            "naryPr": lambda operator: setting(operator, "chr") or "∫",
            "contentPart": self._ink,
            "textbox": self._legacy_text_box,
            "textpath": lambda element: self._aside(attribute(element, "string")),
            "txbxContent": lambda element: self._aside(self.text_of(element)),
            **dict.fromkeys(("t", "v"), self._characters),
            **dict.fromkeys(("text", "comment", "threadedComment"), self._comment),
            **dict.fromkeys(("footnote", "endnote"), self._note),
            **dict.fromkeys(("footnoteReference", "endnoteReference"), self._reference),
            **dict.fromkeys(("docPr", "cNvPr"), self._description),
            **dict.fromkeys(("blip", "imagedata"), self._picture),
            **dict.fromkeys(("strDim", "numDim"), lambda data: layout.row(_points(data))),
            **dict.fromkeys(OPERATORS, self._operand),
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
        """In SmartArt, an element of the same name holds whole paragraphs."""
        return self._children(element) if element.find("{*}p") is not None else element.text or ""

    def _paragraph(self, paragraph: Element) -> str:
        text = self.text_of(paragraph)
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            return text  # The paragraph's end is deleted, so it runs on into the next.
        label = self._numbering.label(paragraph)
        return f"{label}{text}\n" if text.strip() else ""

    def _row(self, row: Element) -> str:
        if row.find("{*}trPr/{*}del") is not None:
            return ""
        cells = [""] * min(whole_number(setting(row, "trPr/gridBefore"), 0), MAX_SPAN)
        for cell in row:
            if next(cell.iter("{*}tc"), None) is not None:  # A cell, or a control around one.
                span = min(whole_number(setting(cell, "tcPr/gridSpan"), 1), MAX_SPAN)
                cells += [self.text_of(cell), *[""] * (span - 1)]
        # A single cell is a frame around paragraphs, not a row of data.
        return f"{cells[0]}\n" if len(cells) == 1 else layout.row(cells)

    def _shape(self, shape: Element) -> str:
        """A layout's placeholders hold prompts such as "Click to add title", which no slide shows."""
        if (placeholder := shape.find("{*}nvSpPr/{*}nvPr/{*}ph")) is not None and (
            self._is_template or attribute(placeholder, "type") == "sldNum"
        ):
            return ""
        return self._children(shape)

    def _series(self, series: Element) -> str:
        rows = [layout.row(_points(part)) or self._read(part) for part in series]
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
        text = ((comment.text or "").strip() + self.text_of(comment)).strip()
        about = " ".join(filter(None, (attribute(comment, "ref"), attribute(comment, "author"))))
        return f"{about}: {text}\n" if about and text else f"{text}\n"

    def _note(self, note: Element) -> str:
        text = self.text_of(note).strip()
        return f"[{tag_of(note)} {attribute(note, 'id')}] {text}\n" if text else ""

    def _reference(self, mark: Element) -> str:
        return self._aside(f"[{tag_of(mark).removesuffix('Reference')} {attribute(mark, 'id')}]")

    def _description(self, properties: Element) -> str:
        description = attribute(properties, "descr").strip()
        if description and not self._is_template and f"[{description}]" not in self._asides:
            self._aside(f"[{description}]")
        return ""

    def _operand(self, element: Element) -> str:
        text = self._children(element)
        return text and OPERATORS[tag_of(element)] + (text if text.isalnum() else f"({text})")

    def _brackets(self, element: Element) -> str:
        inner = ", ".join(map(self._children, element.iterfind("{*}e")))
        return (setting(element, "dPr/begChr") or "(") + inner + (setting(element, "dPr/endChr") or ")")

    def _ink(self, _: Element) -> str:
        self.has_ink = True
        return ""

    def _picture(self, picture: Element) -> str:
        link = next(filter(None, (attribute(picture, name) for name in ("embed", "link", "id", "relid"))), "")
        sizes = [_shown_size(picture), self.pictures.get(link, (0, 0))]
        if link and not self._is_template:
            self.pictures[link] = max(filter(None, sizes)) if all(sizes) else None
        return ""


def _marks_of(properties: Element | None) -> tuple[str, ...]:
    """Word and Excel say it in elements, and drawings in attributes."""
    if properties is None:
        return ()
    height = setting(properties, "vertAlign") or attribute(properties, "baseline").strip("0%")
    strikes = [attribute(one, "val", "1") for one in properties.iterchildren("{*}strike", "{*}dstrike")]
    is_struck = {"1", "true", "on", "sngStrike", "dblStrike"} & {*strikes, attribute(properties, "strike")}
    return (
        marks.RAISED if height == "superscript" or height[:1].isdigit() else "",
        marks.LOWERED if height == "subscript" or height.startswith("-") else "",
        marks.STRUCK if is_struck else "",
    )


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


def _points(data: Element) -> list[str]:
    points = [point.findtext("{*}v") or point.text or "" for point in data.iter("{*}pt")]
    return [layout.number(float(p)) if re.fullmatch(r"-?\d+\.\d{12,}(E-?\d+)?", p) else p for p in points]


def _form_field(field: Element) -> str:
    if (box := field.find("{*}checkBox")) is not None:
        state = box.find("{*}checked")
        value = setting(box, "default") if state is None else attribute(state, "val", "1")
        return "☒" if value in {"1", "true", "on"} else "☐"
    entries = [attribute(entry, "val") for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = whole_number(setting(field, "ddList/result"), 0)
    return entries[chosen] if chosen < len(entries) else ""


def _symbol(symbol: Element) -> str:
    code = attribute(symbol, "char")
    if not re.fullmatch(r"[0-9a-fA-F]{2,4}", code):
        return ""
    character = chr(int(code, 16))
    return SYMBOLS.get(attribute(symbol, "font"), {}).get(chr(ord(character) & 0xFF), character)
