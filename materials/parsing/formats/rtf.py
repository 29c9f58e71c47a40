"""RTF, with the footnotes, headers, comments and text boxes that the usual libraries drop."""

import re
from dataclasses import dataclass, field, replace
from typing import BinaryIO

from materials.parsing import marks, maths, symbols, tables
from materials.parsing.decoding import codec_named
from materials.parsing.draft import Draft, storable
from materials.parsing.file_types import FileType
from materials.parsing.office import fields
from materials.parsing.outcomes import GapCode
from materials.parsing.package import Element, parse_xml
from materials.parsing.pictures import read_picture
from materials.parsing.registry import BuiltIn

TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)|[\r\n]+|\\",
    re.DOTALL,
)
CHARACTERS = {
    **dict.fromkeys(("par", "line", "sect", "page", "column", "row", "nestrow", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "~": "\xa0",
    "_": "-",
    "zwj": "\u200d",
    "zwnj": "\u200c",
}
ASIDES = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), "header"),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), "footer"),
    **dict.fromkeys(("shptxt", "dptxbxtext"), "text box"),
    "sp": "shape property",
    "footnote": "footnote",
    "annotation": "comment",
}
# Groups that hold no text, or a copy of it for older readers. So do those marked \* unless named here.
SKIPPED = {
    *("colortbl", "stylesheet", "info", "listtable", "revtbl", "nonshppict", "shprslt"),
    *("nonesttables", "xe", "tc", "pntxta", "pntxtb", "objdata", "mmathPict"),
}
CONTAINERS = {"shpinst", "shpgrp", "shppict", "do", "ud", "mmath", "nesttableprops"}
DOCUMENT_CODECS = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850"}
FONT_CODECS = {
    0: "cp1252",
    77: "mac-roman",
    128: "cp932",
    129: "cp949",
    130: "johab",
    134: "gb18030",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
    254: "cp437",
    255: "cp850",
}
HEIGHTS = {"super": marks.RAISED, "sub": marks.LOWERED, "nosupersub": ""}
NOT_WESTERN = re.compile(rb"[\x80-\xff]{3}")
HYPERLINK = re.compile(r'HYPERLINK\s+"?([^"\s]+)')
# Groups whose text is put to use when they close.
COLLECTED = {"field", "fldinst", "fldrslt", "atnauthor", "listtext", "pntext"}
FLAGS = {"deleted": "is_deleted", "strike": "is_struck", "striked": "is_struck", "v": "is_hidden"}
# Office maths, with an m before each name. The words left out take a number, and open no group.
MATHS = re.compile(r"m(?!sty|scr|nor|lit|brk|aln|mathPict|argSz|[cr]Gp|[cr]Sp|count)[a-zA-Z]+")
# These stand for a line end and a tab within a cell, until its row is complete.
CELL_BREAK, CELL_TAB = "\v", "\x1f"
WITHIN_CELLS = {
    **dict.fromkeys(("par", "line", "nestrow"), CELL_BREAK),
    "tab": CELL_TAB,
    "nestcell": CELL_TAB,
}
WORD_ART = "gtextUNICODE"
UTF8_CODE_PAGE = 65001
TWIPS_PER_POINT = 20


@dataclass(slots=True)
class Picture:
    digits: list[bytes] = field(default_factory=list)
    measures: dict[str, int] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        digits = re.sub(rb"[^0-9a-fA-F]", b"", b"".join(self.digits))
        return bytes.fromhex(digits[: len(digits) // 2 * 2].decode())

    def points(self, goal: str, scale: str) -> float:
        return self.measures.get(goal, 0) * self.measures.get(scale, 100) / 100 / TWIPS_PER_POINT


@dataclass(slots=True)
class Group:
    """The settings that a closing brace undoes."""

    output: list[str] | None
    is_skipped: bool = False
    is_deleted: bool = False
    height: str = ""
    shift: str = ""
    is_struck: bool = False
    is_hidden: bool = False
    collects: str = ""
    formula: Element | None = None
    is_font_table: bool = False
    picture: Picture | None = None
    font: int | None = None
    is_double_byte: bool = False
    fallback_length: int = 1


def read(source: BinaryIO, draft: Draft) -> None:
    reader = Reader(draft)
    reader.feed(source.read())
    draft.write(_tidied(reader.body), "body")
    for label, text in dict.fromkeys((label, _tidied(pieces)) for label, pieces in reader.asides):
        if label == "shape property":
            label, text = "text box", text.partition(WORD_ART)[2].strip()
        if text:
            draft.write(f"[{label}] {text}", label)
    for number, picture in enumerate(reader.pictures, 1):
        size = picture.points("picwgoal", "picscalex"), picture.points("pichgoal", "picscaley")
        read_picture(picture.data, draft, f"picture {number}", size)
    for number in range(1, reader.objects + 1):
        draft.gap(GapCode.UNSUPPORTED, f"embedded object {number}")


def _tidied(pieces: list[str]) -> str:
    return "".join(map(_laid_out, marks.spelled_out("".join(pieces)).split("\n"))).strip()


def _laid_out(line: str) -> str:
    line = line.removesuffix("\t")
    if CELL_BREAK not in line and CELL_TAB not in line:
        return f"{line}\n"
    cells = [cell.replace(CELL_BREAK, "\n").replace(CELL_TAB, "\t") for cell in line.split("\t")]
    return tables.framed(cells[0]) if len(cells) == 1 else tables.row(cells)


class Reader:
    def __init__(self, draft: Draft) -> None:
        self.body: list[str] = []
        self.asides: list[tuple[str, list[str]]] = []
        self.pictures: list[Picture] = []
        self.objects = 0
        self._draft = draft
        self._group = Group(self.body)
        self._outer: list[Group] = []
        self._codec = "cp1252"
        self._font_codecs: dict[int | None, str] = {}
        self._font_names: dict[int | None, str] = {}
        self._collected: dict[str, str] = {}
        self._links: list[str] = []
        self._is_drop_cap = self._in_table = False
        # For the table row at hand: which columns continue a merged cell, and the column that is next.
        self._covered: list[bool] = []
        self._covers_next = False
        self._column = 0
        self._cells_above: dict[int, str] = {}
        self._default_font: int | None = None
        self._bytes = bytearray()
        self._fallback_left = 0
        self._is_optional = False
        self._at_group_start = False

    def feed(self, data: bytes) -> None:
        position = max(data.find(b"{"), 0)
        while token := TOKEN.match(data, position):
            position = token.end()
            if token["word"] == b"bin":
                end = position + max(int(token["number"] or 0), 0)
                if self._group.picture:
                    self._group.picture.digits.append(data[position:end].hex().encode())
                position = end
            elif token["brace"]:
                self._brace(token["brace"])
            elif not self._group.is_skipped:
                self._token(token)
        self._flush()
        if self._outer:
            self._draft.gap(GapCode.CORRUPT, "the end of the file")

    def _brace(self, brace: bytes) -> None:
        self._flush()
        self._fallback_left, self._is_optional = 0, False
        self._at_group_start = brace == b"{"
        if brace == b"{":
            self._outer.append(self._group)
            self._group = replace(self._group, collects="")
        elif self._outer:
            if len(self._outer) == 1:
                self._write_links()
            closed, self._group = self._group, self._outer.pop()
            if closed.formula is not None and self._group.formula is None:
                self._append(maths.from_office(closed.formula))
            elif closed.collects:
                self._use(closed.collects, "".join(closed.output or []))

    def _use(self, kind: str, text: str) -> None:
        self._collected[kind] = text = text if kind in {"field", "fldrslt"} else marks.spelled_out(text)
        if kind == "fldrslt":
            self._append(text)
        elif kind == "field":
            code, result = self._collected.pop("fldinst", ""), self._collected.pop("fldrslt", None)
            self._append(text or fields.drawn_text(code, has_result=result is not None))
            if address := HYPERLINK.search(code):
                self._links.append(marks.link(text, address[1]))
        elif kind in {"listtext", "pntext"} and (label := text.strip()):
            is_bullet = len(label) == 1 and (label == "o" or not label.isalnum())
            self._append(f"{symbols.bullet(label, '') if is_bullet else label} ")

    def _token(self, token: re.Match[bytes]) -> None:
        if token[0].isspace() and not token["text"]:
            return
        at_group_start, self._at_group_start = self._at_group_start, False
        if token["hex"]:
            self._text(bytes([int(token["hex"], 16)]))
        elif token["text"] or token["symbol"] in {b"\\", b"{", b"}"}:
            self._text(token["text"] or token["symbol"])
        elif token["symbol"] == b"*":
            self._is_optional = at_group_start  # Elsewhere it would swallow the text that follows.
        elif name := token["word"] or token["symbol"]:
            self._flush()
            word, number = name.decode("latin-1"), int(token["number"] or 1)
            is_optional, self._is_optional = self._is_optional, False
            if not self._destination(word, is_optional):
                self._control(word, number)

    def _destination(self, word: str, is_optional: bool) -> bool:
        """Whether this word decides where its group's text goes."""
        group = self._group
        if word.startswith("moMath") or (group.formula is not None and MATHS.fullmatch(word)):
            self._open_maths(word[1:])
        elif word in COLLECTED:
            group.output, group.collects = [], word
        elif word in ASIDES:
            author = self._collected.pop("atnauthor", "") if word == "annotation" else ""
            group.output = [f"{author}: "] if author else []
            self.asides.append((ASIDES[word], group.output))
        elif word == "pict" and not group.is_deleted:
            group.picture = Picture()
            self.pictures.append(group.picture)
        elif word == "object":
            self.objects += not group.is_deleted
        elif word in {"fonttbl", "upr"}:
            # These have no text of their own, but hold fonts or a Unicode version.
            group.output, group.is_font_table = None, word == "fonttbl"
        elif word == "ud":
            group.output = self._outer[-2].output if len(self._outer) > 1 else self.body
        elif word in SKIPPED or (is_optional and word not in CONTAINERS and word != "cs"):
            group.is_skipped = True
        else:
            return False
        return True

    def _open_maths(self, name: str) -> None:
        element = parse_xml(f"<{name}/>".encode())
        if self._group.formula is not None:
            self._group.formula.append(element)
        self._group.formula = element

    def _control(self, word: str, number: int) -> None:
        group = self._group
        if group.picture:
            group.picture.measures[word] = number
        elif word in CHARACTERS:
            self._write_character(word)
        elif word == "u":
            self._write(chr(number % 0x10000 if number < 0 else min(number, 0x10FFFF)))
            self._fallback_left = group.fallback_length
        elif word == "uc":
            group.fallback_length = max(number, 0)
        elif word in FLAGS:
            setattr(group, FLAGS[word], bool(number))
        elif word == "plain":
            group.font, group.height, group.shift = None, "", ""
            group.is_deleted = group.is_struck = group.is_hidden = False
        elif word in HEIGHTS:
            group.height = HEIGHTS[word] if number else ""
        elif word in {"up", "dn"}:
            group.shift = marks.shifted(number / 2 if word == "up" else -number / 2)
        else:
            self._lay_out(word, number)
            self._choose_codec(word, number)

    def _lay_out(self, word: str, number: int) -> None:
        if word in {"pard", "dropcapli"}:
            self._is_drop_cap = word == "dropcapli" and number > 0
        elif word == "trowd":
            self._covered = []
        elif word == "clvmrg":
            self._covers_next = True
        elif word == "cellx":
            self._covered.append(self._covers_next)
            self._covers_next = False
        elif word == "intbl":
            self._in_table = True
        if word == "pard":
            self._in_table = False

    def _write_character(self, word: str) -> None:
        output = self._group.output
        if word in {"par", "cell"}:
            self._write_links()
        if word == "par" and self._is_drop_cap:
            return
        if self._in_table and word in WITHIN_CELLS:
            self._append(WITHIN_CELLS[word])
            return
        if word == "cell" and output is not None:
            self._end_cell(output)
        elif word == "row":
            self._column = 0
        (self._append if word in {"cell", "row"} else self._write)(CHARACTERS[word])

    def _end_cell(self, output: list[str]) -> None:
        start = len(output)
        while start and output[start - 1] not in {"\t", "\n"}:
            start -= 1
        text = "".join(output[start:])
        if not text.strip() and self._covered[self._column : self._column + 1] == [True]:
            text = self._cells_above.get(self._column, "")
        output[start:], self._cells_above[self._column] = [text], text
        self._column += 1

    def _write_links(self) -> None:
        """A link's address waits for the end of its paragraph, so that it splits no sentence."""
        links, self._links = self._links, []
        self._append("".join(f" {link}" for link in links if link))

    def _choose_codec(self, word: str, number: int) -> None:
        if word == "f":
            self._group.font = number
        elif word in {"loch", "hich", "dbch"}:
            self._group.is_double_byte = word == "dbch"
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in FONT_CODECS:
            self._font_codecs[self._group.font] = FONT_CODECS[number]
        elif word == "ansicpg":
            self._codec = "utf-8" if number == UTF8_CODE_PAGE else codec_named(f"cp{number}") or self._codec
        elif word in DOCUMENT_CODECS:
            self._codec = DOCUMENT_CODECS[word]

    def _text(self, data: bytes) -> None:
        if self._group.picture:
            self._group.picture.digits.append(data)
            return
        # After a \u comes the same character again, for readers that know no Unicode.
        self._bytes += data[self._fallback_left :]
        self._fallback_left = max(self._fallback_left - len(data), 0)

    def _flush(self) -> None:
        """Decode the bytes together, since one character can take two."""
        data, self._bytes = self._bytes, bytearray()
        if self._group.is_font_table:
            name = data.decode("latin-1").strip("; ")
            self._font_names[self._font] = self._font_names.get(self._font, "") + name
        if not data or self._group.output is None:
            return
        is_symbol = symbols.is_symbol_font(self._font_names.get(self._font, ""))
        text = data.decode("latin-1" if is_symbol else self._codec_of(data), "replace")
        if "\ufffd" in text:
            self._draft.gap(GapCode.UNDECODABLE, "text")
        self._write(text)

    @property
    def _font(self) -> int | None:
        return self._default_font if self._group.font is None else self._group.font

    def _codec_of(self, data: bytearray) -> str:
        codec = self._font_codecs.get(self._font, self._codec)
        # Some writers call every font Western, whatever script they set in it.
        is_mislabelled = self._codec == "utf-8" or self._group.is_double_byte or NOT_WESTERN.search(data)
        return self._codec if codec == "cp1252" and is_mislabelled else codec

    def _write(self, text: str) -> None:
        group = self._group
        if group.formula is not None:
            holder = group.formula
            if holder.tag == "r":
                holder = parse_xml(b"<t/>")
                group.formula.append(holder)
            holder.text = (holder.text or "") + re.sub("[\0-\x1f\ufffe\uffff]", "", storable(text))
        elif text in {"\n", CELL_BREAK}:
            self._append(text)
        else:
            font = "" if group.collects == "fldinst" else self._font_names.get(self._font, "")
            look = marks.Look(group.height or group.shift, group.is_struck, group.is_hidden, font)
            self._append(look.applied_to(text))

    def _append(self, text: str) -> None:
        if text and self._group.output is not None and not self._group.is_deleted:
            self._group.output.append(text)


PARSER = BuiltIn("rtf", "3", read, [FileType("application/rtf", rb"(\xef\xbb\xbf)?\s*\{\\rtf")])
