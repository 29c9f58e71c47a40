"""What a file keeps apart stays apart, and what Word draws from a field's code is read."""

import pytest

from tests.materials.parsing.files import docx, odf, paragraph, read

pytestmark = pytest.mark.usefixtures("without_extras")

CELLS = [["Tiles", "Grout", "Labour"], ["2", "150", "3"], ["", "450", ""]]


def cells(cell, line, between=""):
    return "".join(cell % between.join(line % text for text in lines) for lines in CELLS)


TABLES = {
    "docx": docx(f"<w:tbl><w:tr>{cells('<w:tc>%s</w:tc>', paragraph('%s'))}</w:tr></w:tbl>"),
    "odt": odf(
        "text",
        "<table:table><table:table-row>"
        + cells("<table:table-cell>%s</table:table-cell>", "<text:p>%s</text:p>")
        + "</table:table-row></table:table>",
    ),
    "html": ("<html><table><tr>" + cells("<td>%s", "%s", "<br>")).encode(),
    "rtf": (
        r"{\rtf1\trowd\cellx1\cellx2\cellx3\intbl " + cells(r"%s\cell ", "%s", r"\par ") + r"\row}"
    ).encode(),
}


@pytest.mark.parametrize("suffix", TABLES)
def test_the_lines_of_a_cell_stay_lines_and_level_with_their_neighbours(suffix):
    assert read(TABLES[suffix], f"a.{suffix}").text == "Tiles\t2\nGrout\t150\t450\nLabour\t3"


def test_a_tab_within_a_cell_joins_nothing_and_shifts_no_column():
    inner = paragraph("2", "<w:r><w:tab/><w:t>150</w:t></w:r>")
    table = f"<w:tbl><w:tr><w:tc>{inner}</w:tc><w:tc>{paragraph('3')}</w:tc></w:tr></w:tbl>"
    assert read(docx(table)).text == "2 | 150\t3"


def test_cells_that_lay_out_a_page_are_read_one_after_the_other():
    long = "word " * 120
    sides = "".join(
        f"<w:tc>{paragraph(one)}{paragraph(two)}</w:tc>" for one, two in (("A", "B"), (long, "D"))
    )
    assert read(docx(f"<w:tbl><w:tr>{sides}</w:tr></w:tbl>")).text == f"A\nB\n\t{long.strip()}\n\tD"


def in_word(code):
    mark = '<w:r><w:fldChar w:fldCharType="%s"/></w:r>'
    field = f"{mark % 'begin'}<w:r><w:instrText>{code}</w:instrText></w:r>{mark % 'end'}"
    return docx(paragraph("See ", field))


def in_simple_field(code):
    return docx(paragraph("See ", f"<w:fldSimple w:instr='{code}'/>"))


def in_rtf(code):
    return (r"{\rtf1 See {\field{\*\fldinst " + code.replace("\\", "\\\\") + "}}}").encode()


@pytest.mark.parametrize("saved", [in_word, in_simple_field, in_rtf])
@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (r'EQ \* jc2 \* "Font:MS Mincho" \* hps10 \o\ad(\s\up 9(reading),word)', "word"),
        (r"EQ \o(\s\up 9(reading);word)", "word"),
        (r"EQ \f(1,2)", "1/2"),
        (r"EQ \r(3,x)", r"[field: EQ \r(3,x)]"),
        ("MACROBUTTON NoMacro Ann Berg", "Ann Berg"),
        (r'SYMBOL 109 \f "Symbol"', "μ"),
        ("NOVEL 42", "[field: NOVEL 42]"),
        ('XE "an index entry"', ""),
    ],
)
def test_a_field_with_no_stored_result_is_kept(saved, code, shown):
    assert read(saved(code)).text.strip() == f"See {shown}".strip()
