import struct

import pytest

from materials.parsing.office.number_formats import formatted
from tests.materials.parsing.files import (
    compound,
    gaps,
    links,
    part,
    read,
    sections,
    xlsx,
)

pytestmark = pytest.mark.usefixtures("without_extras")

STYLES = part(
    "styleSheet",
    '<numFmts><numFmt numFmtId="164" formatCode="00000"/>'
    '<numFmt numFmtId="165" formatCode="0.00 [$€-407]"/>'
    '<numFmt numFmtId="166" formatCode="$0.00;($0.00)"/>'
    '<numFmt numFmtId="167" formatCode="0 &quot;kg&quot;"/>'
    '<numFmt numFmtId="168" formatCode="0,&quot;k&quot;"/></numFmts>'
    + "<cellXfs>"
    + "".join(f'<xf numFmtId="{code}"/>' for code in (0, 14, 22, 9, 164, 165, 46, 166, 167, 168))
    + "</cellXfs>",
)


def words(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def rows(*contents):
    return f"<sheetData>{''.join(f'<row>{content}</row>' for content in contents)}</sheetData>"


def record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def xls(*in_sheet, in_workbook=b""):
    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def workbook(offset):
        return (
            start(5)
            + in_workbook
            + record(0x85, struct.pack("<IHBB", offset, 0, 4, 0) + b"Rent")
            + record(0xA)
        )

    cell = record(0x203, struct.pack("<3Hd", 0, 0, 0, 950))
    return compound(
        "Workbook", workbook(len(workbook(0))) + start(0x10) + cell + b"".join(in_sheet) + record(0xA)
    )


def test_every_sheet_is_read_and_rows_stay_rows():
    first = rows(words("Item") + words("Two\nlines"), '<c r="B2"><v>3</v></c>')
    outcome = read(xlsx({"Costs": first, "Later": rows(words("Key"))}))
    assert sections(outcome) == [
        (None, "Costs", "[sheet 1: Costs]\n\nItem\tTwo\n\tlines\n\t3"),
        (None, "Later", "[sheet 2: Later]\n\nKey"),
    ]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('<c s="1"><v>46027</v></c>', "2026-01-05"),
        ('<c s="2"><v>46027.5</v></c>', "2026-01-05 12:00:00"),
        ('<c s="3"><v>0.07</v></c>', "7%"),
        ('<c s="4"><v>1067</v></c>', "01067"),
        ('<c s="5"><v>9.5</v></c>', "9.5 €"),
        ('<c s="6"><v>1.5</v></c>', "36:00:00"),
        ('<c s="7"><v>-20</v></c>', "-$20"),
        ('<c s="8"><v>5</v></c>', "5 kg"),
        ('<c s="9"><v>5000</v></c>', "5k"),
        ("<c><v>0.30000000000000004</v></c>", "0.3"),
        ("<c><v>4915112345678</v></c>", "4915112345678"),
        ('<c t="b"><v>1</v></c>', "TRUE"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
        ("<c><f>1+1</f><v>2</v></c>", "2"),
        ("<c><f>SUM(A2:A9)</f><v/></c>", "=SUM(A2:A9)"),
    ],
)
def test_a_cell_reads_as_what_it_means(cell, shown):
    outcome = read(xlsx({"S": rows(words("x") + cell)}, {"xl/styles.xml": STYLES}))
    assert outcome.text.splitlines()[-1] == f"x\t{shown}"


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ('"R$"\\ #,##0.00', 480.125, "R$ 480.125"),
        ("[$CA$-1009]#,##0", 480, "CA$480"),
        ('#,##0.00\\ "kr";[Red]\\-#,##0.00\\ "kr"', -5, "-5 kr"),
        ('_("CHF"* #,##0_);_("CHF"* \\(#,##0\\);_("CHF"* "-"_)', -5, "-CHF 5"),
        ('0.0 "m²"', 12.5, "12.5 m²"),
        ('General" days"', 3, "3 days"),
        ('[>=1000]0.0," k";0" units"', 12, "12 units"),
        ("(000) 000-0000", 4255550100, "(425) 555-0100"),
        ('"Yes";;"No"', 0, "No"),
        ("0.00E+00", 1200, "1200"),
        (";;;", 7, "[hidden: 7]"),
        ('0 "dollars and" .00 "cents"', 19.99, "19.99"),
        ('0"h"00"min"', 7.5, "7.5"),
        ('0"000"', 12, "12"),
        ('0.00E+00" m"', 1500, "1500 m"),
        ("[$-407]d/m/yy", 46027, None),
    ],
)
def test_a_format_adds_its_signs_and_units_and_rounds_nothing(code, value, shown):
    assert formatted(float(value), code) == shown


def test_comments_shapes_and_headers_are_read():
    sheet = (
        rows(words("x"))
        + "<headerFooter><oddHeader>&amp;C&amp;12Draft &amp;&amp; secret</oddHeader></headerFooter>"
    )
    comment = '<commentList><comment ref="A1"><text><r><t>Check this</t></r></text></comment></commentList>'
    related = links(("comments", "../c.xml"), ("drawing", "../d.xml"), ("vmlDrawing", "../never-written.vml"))
    more = {
        "xl/worksheets/_rels/sheet1.xml.rels": related,
        "xl/c.xml": part("comments", comment),
        "xl/d.xml": part("a:wsDr", "<a:sp><a:p><a:t>In a shape</a:t></a:p></a:sp>"),
    }
    outcome = read(xlsx({"S": sheet}, more))
    assert outcome.text.split("\n\n")[2:] == [
        "Draft & secret",
        "[drawing]\nIn a shape",
        "[comments]\nA1: Check this",
    ]
    assert outcome.gaps == ()


def test_sheet_names_alone_are_no_text():
    assert read(xlsx({"Sheet1": rows()})).code == "no_text"


def test_a_damaged_sheet_costs_only_itself():
    outcome = read(xlsx({"Bad": "<sheetData><row>", "Good": rows(words("Kept"))}))
    assert (outcome.text.endswith("Kept"), gaps(outcome)) == (True, [("corrupt", "sheet 1")])


def test_a_stray_cell_in_the_far_corner_costs_only_its_sheet():
    stray = (
        f'<sheetData><row>{words("x")}</row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    )
    assert gaps(read(xlsx({"Stray": stray, "Good": rows(words("Kept"))}))) == [("too_large", "sheet 1")]


def test_an_xls_gives_cells_and_comments_and_names_its_pictures():
    comment = (
        record(0x1B6, struct.pack("<10xHH4x", 9, 16))
        + record(0x3C, b"\0Too ")
        + record(0x3C, b"\1" + "hōigh".encode("utf-16-le"))
        + record(0x3C, bytes(16))
    )
    outcome = read(xls(record(0x5D, b"\x15\0\x12\0\x08\0" + bytes(20)), comment))
    assert outcome.text == "[sheet 1: Rent]\n\n950\n\n[comments, headers and drawings]\nToo hōigh"
    assert gaps(outcome) == [("unsupported", "pictures and embedded objects")]


def test_an_xls_cell_reads_as_what_it_means():
    postcode = record(0x41E, struct.pack("<HHB", 164, 5, 0) + b"00000")
    styles = b"".join(record(0xE0, struct.pack("<2xH16x", code)) for code in (0, 9, 164))
    share = record(0x203, struct.pack("<3Hd", 0, 1, 1, 0.07))
    packed = record(0xBD, struct.pack("<HHHiHiH", 0, 2, 2, 1067 << 2 | 2, 1, 15 << 2 | 3, 3))
    outcome = read(xls(share, packed, in_workbook=postcode + styles))
    assert outcome.text.splitlines()[-1] == "950\t7%\t01067\t15%"


def test_an_xls_with_a_password_is_encrypted():
    assert read(xls(in_workbook=record(0x2F, bytes(6)))).code == "encrypted"


@pytest.mark.parametrize("format_id", [5, 6, 7, 8, 42, 44])
def test_a_built_in_currency_is_written_only_if_the_file_defines_it(format_id):
    def read_with(defined):
        styles = part(
            "styleSheet", f'<numFmts>{defined}</numFmts><cellXfs><xf/><xf numFmtId="{format_id}"/></cellXfs>'
        )
        sheet = rows('<c s="1"><v>480.5</v></c><c s="1"><v>-3</v></c>')
        return read(xlsx({"S": sheet}, {"xl/styles.xml": styles}))

    undefined, defined = read_with(""), read_with(f'<numFmt numFmtId="{format_id}" formatCode="0 €"/>')
    assert undefined.text.endswith("\n480.5\t-3")
    assert "does not name" in undefined.notes[0]
    assert defined.text.endswith("480.5 €\t-3 €")
    assert defined.notes == ()
