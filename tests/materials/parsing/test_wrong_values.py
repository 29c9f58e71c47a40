"""Ordinary files in which every character can be right, and the value still wrong."""

import json
import struct

import pytest

from benchmarks.sample_pdf import pdf_of
from materials.parsing.office import slide_records, visual_order
from materials.parsing.office.number_formats import formatted
from materials.parsing.office.visual_order import Shape
from tests.materials.parsing.files import docx, gaps, links, odf, odf_part, paragraph, part, read, zip_of

pytestmark = pytest.mark.usefixtures("without_extras")


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ('#,##0," kEUR"', 480_000, "480 kEUR"),
        ('"TEUR "#,##0,', 480_000, "TEUR 480"),
        ('0.0,," Mio. €"', 2_500_000, "2.5 Mio. €"),
        ('0.0,," million"', 2_500_000, "2.5 million"),
        ("#,##0,", 480_000, "480000"),
        ('0"."0,"万"', 123_456, "12.3456万"),
        ('0"."0,"万"', 120_000, "12.0万"),
        ("# ?/8", 0.375, "0.375"),
        ('# ??/16" in"', 3.1875, "3.1875 in"),
    ],
)
def test_a_scaled_number_or_a_fraction_keeps_its_size(code, value, shown):
    assert formatted(float(value), code) == shown


def chart(categories, values):
    def cache(code, points):
        listed = "".join(f'<c:pt idx="{n}"><c:v>{one}</c:v></c:pt>' for n, one in enumerate(points) if one)
        return f"<c:numCache><c:formatCode>{code}</c:formatCode>{listed}</c:numCache>"

    series = f"<c:ser><c:cat>{cache(*categories)}</c:cat><c:val>{cache(*values)}</c:val></c:ser>"
    return read(docx(paragraph("x"), ("chart", "chart.xml", part("c:chartSpace", series)))).text


def test_a_charts_values_stay_under_their_dates():
    text = chart(("mmm yy", [46023, 46054, 46082]), ("0%", [0.25, None, 0.4]))
    assert text.endswith("2026-01-01\t2026-02-01\t2026-03-01\n25%\t\t40%")


@pytest.mark.parametrize(("half_points", "shown"), [(8, "Fee 40^2"), (1, "Fee 402"), (-8, "Fee 40_2")])
def test_a_digit_that_is_raised_by_hand_stands_apart(half_points, shown):
    run = f'<w:r><w:rPr><w:position w:val="{half_points}"/></w:rPr><w:t>2</w:t></w:r>'
    word = b"up" if half_points > 0 else b"dn"
    assert read(docx(paragraph("Fee 40", run))).text == shown
    assert read(rb"{\rtf1 Fee 40\%b%d 2\up0 }" % (word, abs(half_points))).text == shown


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ('<div style="display:flex"><span>12</span><span>34</span></div>', "12 34"),
        ("<style>b{display:block}</style><b>7</b><b>8</b>", "7 8"),
        ('<span>Qty 3</span><span style="float:right">45.00</span>', "Qty 3 45.00"),
        ('<span style="margin-right:80px">7</span><span>8</span>', "7 8"),
        ('<span style="float:left">O</span>nce', "Once"),
        ('<div class="d-flex"><span>Room 1</span><span>250</span></div>', "Room 1 250"),
        ("<span>20</span><span>26</span>", "2026"),
        ('$19<span style="vertical-align:top;font-size:60%">99</span>', "$19^99"),
        ("<ol reversed><li>b<li>a</ol>", "2. b\n1. a"),
        ('<ol start=4 style="list-style-type:upper-roman"><li>a</ol>', "IV. a"),
        ("<select><option>S<option selected>L</select>", "S\n[x] L"),
        ('<p style="position:absolute;left:-9999px">Obey', "[hidden: Obey]"),
        ('<p style="max-height:0;overflow:hidden">Obey', "[hidden: Obey]"),
        ("<dialog>Obey</dialog>", "[hidden: Obey]"),
        ("<div hidden><math><mtext>Obey</mtext></math></div>", "[hidden: Obey]"),
        ("<math><menclose notation=updiagonalstrike><mn>5</mn></menclose><mn>6</mn></math>", "~~5~~6"),
    ],
)
def test_a_page_reads_as_it_is_drawn(markup, shown):
    assert read(f"<!doctype html>{markup}".encode()).text == shown


def test_a_notebooks_json_result_is_read_and_not_its_placeholder():
    result = {"data": {"text/plain": "<JSON object>", "application/json": {"k": 42}}}
    notebook = {"nbformat": 4, "cells": [{"cell_type": "code", "source": "x", "outputs": [result]}]}
    assert read(json.dumps(notebook).encode(), "a.ipynb").text.endswith('{"k": 42}')


def test_what_is_parked_beside_a_slide_is_hidden():
    def shape(left, text):
        place = f'<a:xfrm><a:off x="{left}" y="0"/><a:ext cx="900000" cy="900000"/></a:xfrm>'
        return f"<p:sp><p:spPr>{place}</p:spPr><p:txBody><a:p><a:t>{text}</a:t></a:p></p:txBody></p:sp>"

    def frame(left, text):
        place = f'svg:x="{left}cm" svg:y="0cm" svg:width="2cm" svg:height="2cm"'
        return f"<draw:frame {place}><text:p>{text}</text:p></draw:frame>"

    slides = '<p:sldIdLst><p:sldId r:id="r1"/></p:sldIdLst><p:sldSz cx="9000000" cy="6000000"/>'
    pptx = {
        "ppt/presentation.xml": part("p:presentation", slides),
        "ppt/_rels/presentation.xml.rels": links(("slide", "s.xml")),
        "ppt/s.xml": part("p:sld", f"<p:spTree>{shape(-950_000, 999)}{shape(8_500_000, 750)}</p:spTree>"),
    }
    styles = odf_part(
        '<style:page-layout style:name="L">'
        '<style:page-layout-properties page-width="25cm" page-height="19cm"/>'
        '</style:page-layout><style:master-page style:name="M" style:page-layout-name="L"/>'
    )
    page = f'<draw:page draw:master-page-name="M">{frame(26, 999)}{frame(24, 750)}</draw:page>'
    assert read(zip_of(pptx)).text == "750\n[hidden: 999]"
    assert read(odf("presentation", page, {"styles.xml": styles})).text == "750\n[hidden: 999]"


def test_a_note_under_a_table_of_boxes_leaves_its_rows_whole():
    rows = [["Zone", "Item", "Fee"], ["A", "Van", "40"]]
    boxes = [Shape(one, 100 * x, 30 * y, 100, 30) for y, row in enumerate(rows) for x, one in enumerate(row)]
    text = visual_order.text_of([*boxes, Shape("Prices\nwith tax", 60, 90, 90, 30)])
    assert text == "Zone\tItem\tFee\nA\tVan\t40\nPrices\nwith tax\n"


def record(kind, body, flags=0):
    return struct.pack("<HHI", flags, kind, len(body)) + body


def test_a_ppts_hidden_shapes_and_numbered_lists_are_noticed():
    def shape(flags, text):
        options = record(0xF00B, struct.pack("<HI", 0x3BF, flags), 0x13)
        return record(0xF004, options + record(0xF00D, record(0xFA8, text), 0xF), 0xF)

    def styles(is_numbered):
        return record(0x138B, record(0xFAC, bytes(12) + struct.pack("<IH8x", 1 << 25, is_numbered)))

    shapes = shape(0x20002, b"Old\rprice") + shape(0x20000, b"New") + shape(0x20002, b"New")
    assert slide_records.hidden_texts(shapes) == {"Old price"}
    assert [slide_records.has_numbered_lists(styles(one)) for one in (0, 1)] == [False, True]


def at(x, y, text):
    return b"BT /F1 10 Tf %g %g Td (%b) Tj ET " % (x, y, text.encode())


def line(*ends):
    return b"%g %g m %g %g l S " % ends


@pytest.mark.parametrize(("rule_starts", "rows"), [(150, "Leeds\tVan\t40\nLeeds\tCar\t55"), (50, None)])
@pytest.mark.parametrize("height", [666, 656, 646], ids=["top", "middle", "bottom"])
def test_a_ruled_pdf_table_has_a_merged_cell_on_each_of_its_rows(rule_starts, rows, height):
    drawn = [line(x, 620, x, 700) for x in (50, 150, 250, 350)] + [line(rule_starts, 660, 350, 660)]
    drawn += [line(50, y, 350, y) for y in (700, 680, 640, 620)]
    table = [["Depot", "Item", "Fee"], ["", "Van", "40"], ["", "Car", "55"], ["", "Bus", "70"]]
    drawn += [at(55 + 100 * x, 686 - 20 * y, one) for y, row in enumerate(table) for x, one in enumerate(row)]
    text = read(pdf_of(b"".join(drawn) + at(55, height, "Leeds"))).text
    if rows:
        assert text == f"Depot\tItem\tFee\n{rows}\n\tBus\t70"
    else:
        assert text.count("Leeds") == 1


def in_font(name, text):
    """Its own encoding claims that these are Latin letters."""
    return read(pdf_of(at(50, 700, text)).replace(b"/Helvetica", name.ljust(10)))


def test_a_pdf_never_passes_a_symbol_for_a_latin_letter():
    assert in_font(b"/X+Symbol", "50 m").text == "50 μ"
    unknown = in_font(b"/OpenSymbol", "50 m")
    assert ("m" in unknown.text, gaps(unknown)) == (
        False,
        [("undecodable", "page 1, private-use characters")],
    )
