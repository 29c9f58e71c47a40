"""XLS. calamine reads the cells; xlrd says how they are shown."""

from io import StringIO
from itertools import pairwise
from typing import Any, BinaryIO

from materials.parsing import marks
from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.office import cells, number_formats, records
from materials.parsing.outcomes import GapCode, password_protected
from materials.parsing.registry import BuiltIn

REMARKS = "comments, headers and drawings"
HEIGHTS = {1: marks.RAISED, 2: marks.LOWERED}


def read(source: BinaryIO, draft: Draft) -> None:
    import olefile
    import xlrd

    container = olefile.OleFileIO(source)
    is_current = container.exists("Workbook")
    stream = container.openstream("Workbook" if is_current else "Book").read()
    if records.is_encrypted(stream):
        raise password_protected()
    overlays: dict[str, cells.Overlay] = {}
    notes: dict[str, str] = {}
    with draft.part("number formats and hidden rows"):
        book = xlrd.open_workbook(
            file_contents=stream, formatting_info=True, ragged_rows=True, logfile=StringIO()
        )
        for sheet in book.sheets():
            overlays[sheet.name] = _overlay(book, sheet, draft)
            for (row, column), note in sheet.cell_note_map.items():
                about = f"{sheet.name}!{xlrd.cellname(row, column)} {note.author}".strip()
                notes[note.text] = notes.get(note.text, "") + f"{about}: {note.text}\n"
    with cells.opened(source) as workbook:
        for index, name in enumerate(workbook.sheet_names):
            with draft.part(f"sheet {index + 1}"):
                cells.write_sheet(workbook, index, draft, overlays.get(name, cells.Overlay()))
    if not is_current:
        draft.gap(GapCode.UNSUPPORTED, REMARKS)
        return
    found = (notes.get(remark, remark).strip() for remark in records.remarks_in(stream))
    if remarks := "\n".join(filter(None, dict.fromkeys(found))):
        draft.write(f"[{REMARKS}]\n{remarks}", REMARKS)
    if records.has_pictures(stream):
        draft.gap(GapCode.UNSUPPORTED, "pictures and embedded objects")


def _overlay(book: Any, sheet: Any, draft: Draft) -> cells.Overlay:
    import xlrd

    defined = {key: one.format_str or "" for key, one in book.format_map.items()}
    # xlrd adds the built-in formats to those that the file defines.
    listed = {one.format_key for one in book.format_list}
    defined = {key: code for key, code in defined.items() if key in listed}
    codes = number_formats.by_style(defined, [style.format_key for style in book.xf_list], draft)
    looks = {
        n: look for n, style in enumerate(book.xf_list) if (look := _look(book, style.font_index)).matters
    }
    overlay = cells.Overlay(
        hidden_rows={row for row, info in sheet.rowinfo_map.items() if info.hidden},
        hidden_columns={column for column, info in sheet.colinfo_map.items() if info.hidden},
    )
    for first_row, end_row, column, _ in sheet.merged_cells:
        overlay.merged[first_row][column] = end_row - 1
    for link in (link for link in sheet.hyperlink_list if link.type == "url"):
        overlay.addresses[link.frowx][link.fcolx] = link.url_or_path
    for row, row_cells in enumerate(sheet.get_rows()):
        for column, cell in enumerate(row_cells):
            text = None
            if runs := sheet.rich_text_runlist_map.get((row, column)):
                text = _rich_text(book, cell.value, [(0, book.xf_list[cell.xf_index].font_index), *runs])
            elif cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in codes:
                text = number_formats.formatted(cell.value, codes[cell.xf_index])
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                text = xlrd.error_text_from_code.get(cell.value)
            if text:
                overlay.texts[row][column] = text
            if cell.xf_index in looks and not runs:
                overlay.looks[row][column] = looks[cell.xf_index]
    return overlay


def _look(book: Any, font_index: int) -> marks.Look:
    if font_index >= len(book.font_list):
        return marks.Look()
    font = book.font_list[font_index]
    return marks.Look(HEIGHTS.get(font.escapement, ""), bool(font.struck_out), font=font.name)


def _rich_text(book: Any, text: str, runs: list[tuple[int, int]]) -> str:
    spans = pairwise([*runs, (len(text), 0)])
    pieces = (_look(book, font).applied_to(text[start:end]) for (start, font), (end, _) in spans)
    return marks.spelled_out("".join(pieces))


PARSER = BuiltIn(
    "legacy_workbook", "3", read, [FileType("application/vnd.ms-excel", streams=("workbook", "book"))]
)
