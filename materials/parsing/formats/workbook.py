"""XLSX and XLSB. calamine reads the values; a second pass finds what it passes over."""

import re
from dataclasses import dataclass
from typing import BinaryIO

from materials.parsing import marks
from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.office import cells, number_formats
from materials.parsing.office.markup import Markup
from materials.parsing.office.parts import Parts, Place
from materials.parsing.office.styles import look_of
from materials.parsing.outcomes import FailureCode, GapCode, Unreadable
from materials.parsing.package import Element, attribute, tag_of, whole_number
from materials.parsing.registry import BuiltIn

BYTES_PER_CELL = 64
SHARED_STRINGS = "xl/sharedStrings.xml"
MAX_COLUMNS = 16_384
REFERENCE = re.compile(r"([A-Z]{1,3})(\d{0,7})")
LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]')
REMARKS = ("headerFooter", "dataValidation")
ON = {"1", "true"}
NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][+-]?\d+)?")


@dataclass(frozen=True, slots=True)
class Formatting:
    """By a style's number, and for `strings` by that of a shared string. Only what changes the meaning."""

    codes: dict[int, str]
    looks: dict[int, marks.Look]
    strings: dict[str, str]


def read(source: BinaryIO, draft: Draft) -> None:
    parts = Parts(source, draft, "xl/workbook.xml")
    with cells.opened(source) as workbook:
        if parts.main.endswith(".bin"):
            for index in range(len(workbook.sheet_names)):
                with draft.part(f"sheet {index + 1}"):
                    cells.write_sheet(workbook, index, draft, cells.Overlay())
            draft.gap(GapCode.UNSUPPORTED, "number formats, hidden rows, comments, headers and drawings")
            return
        formatting = _formatting(parts)
        for index, (name, part) in enumerate(parts.listed("sheet")):
            with draft.part(where := f"sheet {index + 1}"):
                overlay, remarks = _survey(parts, part, formatting)
                cells.write_sheet(workbook, index, draft, overlay)
                place = Place(f"{where}, ", is_hidden=cells.is_hidden(workbook, index))
                draft.write(marks.hidden(remarks) if place.is_hidden else remarks, name)
                parts.read_related(part, place, {})
    if "xl/richData/richValueRel.xml" in parts.package:
        draft.gap(GapCode.UNSUPPORTED, "pictures in cells")


def _formatting(parts: Parts) -> Formatting:
    if not (part := parts.target_of(parts.main, "styles")):
        return Formatting({}, {}, _marked_strings(parts))
    root = parts.package.xml(part)

    def number(element: Element, name: str) -> int:
        return whole_number(attribute(element, name), 0)

    styles = root.findall("{*}cellXfs/{*}xf")
    defined = {number(one, "numFmtId"): attribute(one, "formatCode") for one in root.iterfind("{*}numFmts/*")}
    fonts = dict(enumerate(map(look_of, root.iterfind("{*}fonts/{*}font"))))
    looks = (fonts.get(number(style, "fontId"), marks.Look()) for style in styles)
    return Formatting(
        number_formats.by_style(defined, [number(style, "numFmtId") for style in styles], parts.draft),
        {style: look for style, look in enumerate(looks) if look.matters},
        _marked_strings(parts),
    )


def _marked_strings(parts: Parts) -> dict[str, str]:
    if SHARED_STRINGS not in parts.package:
        return {}
    strings = enumerate(parts.package.stream(SHARED_STRINGS, "si"))
    return {str(number): text for number, string in strings if (text := _marked(string))}


def _marked(string: Element | None) -> str | None:
    """The text, if any run of it is raised, lowered, struck out or in a symbol font."""
    if string is not None and any(look_of(run).matters for run in string.iter("{*}rPr")):
        return Markup().text_of(string)
    return None


def _survey(parts: Parts, part: str, formatting: Formatting) -> tuple[cells.Overlay, str]:
    overlay, addresses = cells.Overlay(), parts.addresses(part)
    remarks, row = [], -1
    height = width = 0
    for element in parts.package.stream(part, "row", "col", "mergeCell", "hyperlink", *REMARKS):
        if tag_of(element) in REMARKS:
            remarks += [attribute(element, "prompt")]
            remarks += [cells.header_text(one.text or "") for one in element if "formula" not in tag_of(one)]
        elif tag_of(element) != "row":
            _survey_ranges(element, overlay, addresses)
        else:
            row = whole_number(element.get("r", ""), row + 2) - 1
            if columns := _survey_row(element, row, overlay, formatting, parts.draft):
                height, width = max(height, row + 1), max(width, columns)
    if height * width * BYTES_PER_CELL > parts.draft.job.limits.memory_bytes:
        # calamine lays out the whole rectangle, so one stray far cell would end the process.
        raise Unreadable(FailureCode.TOO_LARGE, "The sheet spans too many cells.")
    return overlay, "\n".join(filter(None, dict.fromkeys(remarks)))


def _survey_ranges(element: Element, overlay: cells.Overlay, addresses: dict[str, str]) -> None:
    corners = [(int(row or 1) - 1, _column(name)) for name, row in REFERENCE.findall(element.get("ref", ""))]
    if tag_of(element) == "col" and (element.get("hidden") in ON or element.get("width") == "0"):
        first, last = (whole_number(element.get(end, ""), 1) for end in ("min", "max"))
        overlay.hidden_columns.update(range(first - 1, min(last, MAX_COLUMNS)))
    elif tag_of(element) == "mergeCell" and corners:
        overlay.merged[corners[0][0]][corners[0][1]] = corners[-1][0]
    elif corners and (address := addresses.get(attribute(element, "id"))):
        overlay.addresses[corners[0][0]][corners[0][1]] = address


def _survey_row(
    element: Element, row: int, overlay: cells.Overlay, formatting: Formatting, draft: Draft
) -> int:
    """Gives the number of columns up to its last filled cell."""
    if element.get("hidden") in ON or element.get("ht") == "0":
        overlay.hidden_rows.add(row)
    column, width = -1, 0
    for cell in element:
        reference = REFERENCE.match(cell.get("r", ""))
        column = _column(reference[1]) if reference else column + 1
        if not len(cell):
            continue
        width, style = max(width, column + 1), whole_number(cell.get("s", ""), 0)
        formula = cell.findtext("{*}f") or ""
        if text := _correction(cell, formula, formatting.codes.get(style), formatting.strings):
            overlay.texts[row][column] = text
            if formula and text == f"={formula}":
                draft.note("Some formulas have no saved result, and are given as formulas.")
        if style in formatting.looks and not (text and cell.get("t") in {"s", "inlineStr"}):
            overlay.looks[row][column] = formatting.looks[style]
        if link := formula and LINK_FORMULA.match(formula):
            overlay.addresses[row][column] = link[1]
    return width


def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _correction(cell: Element, formula: str, code: str | None, strings: dict[str, str]) -> str | None:
    kind, value = cell.get("t", "n"), cell.findtext("{*}v")
    if kind == "s":
        return strings.get(value or "")
    if kind == "inlineStr":
        return _marked(cell.find("{*}is"))
    if kind == "e":
        return value
    if not value and (kind == "n" or value is None) and formula:
        return f"={formula}"
    if kind == "n" and value and code and NUMBER.fullmatch(value):
        return number_formats.formatted(float(value), code)
    return None


PARSER = BuiltIn(
    "workbook",
    "3",
    read,
    [
        FileType(
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            zip_members=(rb"xl/workbook\.xml",),
        ),
        FileType(
            "application/vnd.ms-excel.sheet.binary.macroenabled.12", zip_members=(rb"xl/workbook\.bin",)
        ),
    ],
)
