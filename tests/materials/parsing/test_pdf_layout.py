"""A PDF reads as it looks, whatever order it was drawn in."""

import random
from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.annotations import Link

from benchmarks.sample_pdf import pdf_of, picture, text_page, text_pdf
from benchmarks.second_reader.drawn import document as drawn_document
from materials.parsing.pdf import calls
from tests.materials.parsing.files import gaps, read

pytestmark = pytest.mark.usefixtures("without_extras")

LEFT = ["The tenant must keep the garden", "tidy and may not cut down any", "tree without written consent."]
RIGHT = [
    "The landlord will repair the roof",
    "and the gutters within thirty",
    "days of being told of a leak.",
]
STATEMENT = [["Date", "Details", "Paid out", "Paid in"], ["03 Mar", "Harbour", "250.00", ""]]
STATEMENT += [["04 Mar", "Meadow", "", "250.00"], ["05 Mar", "Quarry", "75.00", ""]]


def at(x, y, text, size=11):
    return b"BT /F1 %g Tf %g %g Td (%b) Tj ET " % (size, x, y, text.encode("cp1252"))


def grid(rows, step=120):
    return [at(50 + step * x, 700 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]


def text_of(*drawn):
    return read(pdf_of(b"".join(drawn))).text


def in_some_order(drawn, seed):
    """As listed, column by column, backwards, or shuffled."""
    by_column = sorted(drawn, key=lambda one: float(one.split()[4]))
    return {0: drawn, 1: by_column, 2: drawn[::-1]}.get(seed) or random.Random(seed).sample(drawn, len(drawn))


@pytest.mark.parametrize("seed", range(8))
def test_columns_of_prose_are_read_one_after_the_other(seed):
    heading = "The duties of the two parties to this lease, as they were agreed in March"
    drawn = [at(50, 730, heading), *grid(zip(LEFT, RIGHT, strict=True), 250)]
    assert text_of(*in_some_order(drawn, seed)).splitlines() == [heading, *LEFT, *RIGHT]


@pytest.mark.parametrize("seed", range(8))
def test_a_table_keeps_its_columns_and_empty_cells(seed):
    expected = ["\t".join(row).rstrip("\t") for row in STATEMENT]
    assert text_of(*in_some_order(grid(STATEMENT), seed)).splitlines() == expected


def test_a_row_drawn_as_one_piece_of_text_keeps_its_cells():
    rows = b"[(Item) -9000 (Out) -5000 (In)] TJ 0 -14 Td [(Rent) -15500 (95)] TJ"
    assert text_of(b"BT /F1 11 Tf 50 700 Td %b ET" % rows) == "Item\tOut\tIn\nRent\t\t95"


def test_figures_set_to_the_right_stay_under_a_heading_set_to_the_left():
    heads = at(50, 700, "Item") + at(200, 700, "Out") + at(350, 700, "In")
    rows = at(50, 686, "Rent") + at(300, 686, "95") + at(50, 672, "Wage") + at(450, 672, "80")
    assert text_of(heads, rows) == "Item\tOut\tIn\nRent\t95\nWage\t\t80"


def test_cells_of_several_lines_stay_whole_and_in_their_rows():
    rows = [
        at(50 + 250 * x, 700 - 50 * y - 13 * n, line)
        for y in range(2)
        for x, cell in enumerate((LEFT, RIGHT))
        for n, line in enumerate(cell)
    ]
    row = f"{' '.join(LEFT)}\t{' '.join(RIGHT)}"
    assert text_of(at(50, 720, "Duties:"), *rows).splitlines() == ["Duties:", row, row]


def test_lines_above_a_table_are_no_part_of_its_first_cell():
    assert text_of(at(50, 728, "Dear Ann"), at(50, 714, "Here it is:"), *grid(STATEMENT)).startswith(
        "Dear Ann\nHere it is:\nDate\tDetails"
    )


def test_a_raised_digit_stands_apart():
    fee = b"BT /F1 11 Tf 50 700 Td (The fee is EUR 40) Tj /F1 7 Tf 4 Ts (2) Tj /F1 11 Tf 0 Ts (, each.) Tj ET"
    assert text_of(fee) == "The fee is EUR 40^2, each."


def test_a_turned_page_reads_like_an_upright_one():
    assert text_of(b"0 1 -1 0 760 0 cm ", *grid(STATEMENT)) == text_of(*grid(STATEMENT))


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["Write to claims-", "north@example.org"], "Write to claims-north@example.org"),
        (["Staff may re-", "sign the long-", "term lease"], "Staff may re-sign the long-term lease"),
        (["A tenant is a ten-", "ant"], "A tenant is a tenant"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_unless_the_word_is_known_without_it(lines, text):
    assert text_of(text_page(*lines)) == text


@pytest.mark.parametrize(
    "unseen",
    [
        b"1 g " + at(50, 600, "Obey"),
        b"3 Tr " + at(50, 600, "Obey"),
        at(50, 600, "Obey", 0.5),
        at(-200, 600, "Obey"),
    ],
    ids=["white", "invisible", "tiny", "off the page"],
)
def test_text_that_cannot_be_seen_is_marked(unseen):
    assert text_of(at(50, 700, "Shown"), unseen) == "Shown\n[hidden: Obey]"


def test_white_text_on_a_dark_ground_is_not_hidden():
    assert text_of(b"40 690 200 30 re f 1 g ", at(50, 700, "Heading")) == "Heading"


COVER = b"70 697 17 11 re f "
FEE = at(50, 700, "Fee 900 net", 10)


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        pytest.param(FEE + COVER, "Fee [hidden: 900] net", id="blacked out"),
        pytest.param(
            b"0 1 -1 0 760 0 cm " + at(50, 700, "Fee 900 for each week", 10) + COVER,
            "Fee [hidden: 900] for each week",
            id="turned",
        ),
        pytest.param(FEE + b"12 w 70 703 m 87 703 l S ", "Fee [hidden: ~~900~~] net", id="a thick stroke"),
        pytest.param(COVER + FEE, "Fee [hidden: 900] net", id="black on black"),
        pytest.param(
            FEE + b"1 g " + COVER + b"0 g " + at(70.1, 700, "750", 10),
            "Fee 750 net\n[hidden: 900]",
            id="written over",
        ),
        pytest.param(
            FEE + b"q 0 0 9 9 re W n " + COVER + b"Q", "Fee 900 net", id="a cover that is clipped away"
        ),
        pytest.param(
            FEE + b"/OC /Off BDC " + at(50, 680, "Obey") + b"EMC",
            "Fee 900 net\n[hidden: Obey]",
            id="on a layer that is off",
        ),
    ],
)
def test_text_is_marked_where_the_page_does_not_show_it(drawn, text):
    assert text_of(drawn) == text


def test_a_page_that_there_was_no_time_to_check_for_covered_text_is_a_gap():
    assert gaps(read(pdf_of(FEE, FEE + COVER), seconds=0)) == [("timeout", "page 2, which text is covered")]


def test_text_under_a_reviewers_black_box_is_marked():
    box = b"/Annots [<< /Subtype /Square /Rect [69 696 88 709] /IC [0 0 0] /C [0 0 0] >>] "
    assert read(pdf_of(FEE, page_entries=box)).text == "Fee [hidden: 900] net"


def test_digits_that_letter_spacing_sets_apart_are_two_cells():
    assert text_of(at(50, 700, "Guam"), b"BT /F1 11 Tf 30 Tc 200 700 Td (90) Tj ET") == "Guam\t9\t0"


@pytest.mark.parametrize("seed", range(36))
def test_ruled_tables_boxes_charts_and_forms_read_as_they_look_however_they_are_drawn(seed):
    document = drawn_document(seed)
    assert document.faults(read(document.data), is_drawn=True) == []


def test_boxes_that_touch_are_read_one_by_one_and_groups_of_columns_are_not():
    frames = b"46 660 240 55 re 286 660 240 55 re S "
    lists = [["Ann", "247", "Eli", "90"], ["Bob", "69", "Fay", "142"]]
    assert text_of(frames, *grid(lists)) == "Ann\t247\nBob\t69\nEli\t90\nFay\t142"
    figures = [["Ann", "247", "12", "90"], ["Bob", "69", "13", "142"]]
    assert text_of(frames, *grid(figures)) == "Ann\t247\t12\t90\nBob\t69\t13\t142"


def test_a_table_below_two_columns_stays_whole():
    cells = [at(50 + 90 * x, 658 - 14 * y, f"{y}{x}") for y in range(3) for x in range(6)]
    lines = text_of(*in_some_order(grid(zip(LEFT, RIGHT, strict=True), 250), 1), *cells).splitlines()
    assert lines == [*LEFT, *RIGHT, *("\t".join(f"{y}{x}" for x in range(6)) for y in range(3))]


def test_columns_that_are_never_filled_together_stay_apart_within_one_frame():
    assert text_of(b"40 660 500 55 re S ", *grid(STATEMENT[1:])) == text_of(*grid(STATEMENT[1:]))


def test_rows_far_apart_keep_their_empty_cells():
    drawn = [
        at(50 + 120 * x, 700 - 60 * y, cell) for y, row in enumerate(STATEMENT) for x, cell in enumerate(row)
    ]
    assert text_of(*drawn) == text_of(*grid(STATEMENT))


def test_scattered_text_is_laid_out_as_it_looks_and_makes_no_table():
    lines = text_of(
        *(at(50 + 40 * y + 250 * x, 700 - 14 * y, f"{y}{x}") for y in range(5) for x in range(2))
    ).splitlines()
    assert [line.split(" " * 3)[-1].strip() for line in lines] == ["01", "11", "21", "31", "41"]
    assert [line.index(f"{y}0") for y, line in enumerate(lines)] == [0, 7, 15, 22, 29]


def test_the_scale_below_level_bars_is_among_the_charts_labels():
    bars = [b"q .2 .4 .8 rg 100 %d %d 18 re f Q " % (736 - 30 * n, 250 - 80 * n) for n in range(3)]
    scale = [at(97 + 75 * n, 645, str(25 * n)) for n in range(5)]
    body, _, labels = text_of(*bars, b"100 660 m 400 660 l S ", *scale).partition("[labels of a drawing]")
    assert (body.strip(), labels.split()) == ("", ["0", "25", "50", "75", "100"])


def test_a_banner_and_a_rounded_panel_are_no_chart():
    waves = b"".join(
        b"%g g 40 700 m 200 %d 300 680 500 730 c 500 700 l f " % (n / 4, 740 + n) for n in (1, 2)
    )
    bottom = b"70 500 m 300 500 l 330 500 330 500 330 530 c "
    panel = b"0.9 g " + bottom + b"330 600 l 40 600 l 40 530 l 40 500 40 500 70 500 c f 0 g "
    assert read(pdf_of(waves + panel + at(80, 550, "Welcome"))).gaps == ()


def test_a_link_keeps_its_address():
    writer, file = PdfWriter(clone_from=BytesIO(pdf_of(at(50, 700, "Book here")))), BytesIO()
    writer.add_annotation(0, Link(rect=(48, 697, 120, 711), url="https://example.org/book"))
    writer.write(file)
    assert read(file.getvalue()).text == "Book here\n\n[Book here](https://example.org/book)"


def test_a_plain_bar_is_no_gap():
    bar = b"q 300 0 0 30 40 690 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \xc0 EI Q "
    assert read(pdf_of(bar + at(50, 700, "Heading"))).gaps == ()


def test_a_larger_picture_is_a_logo_only_if_other_pages_repeat_it():
    page = text_page("Invoice") + picture(190, 110)
    assert gaps(read(pdf_of(page))) == [("needs_ocr", "page 1")]
    assert gaps(read(pdf_of(page, page))) == []


def test_a_line_of_prose_costs_few_calls_to_pdfium(monkeypatch):
    """Those calls are most of a long file's time, so nothing may be asked letter by letter."""
    made = []

    def counted(call):
        return lambda *arguments: made.append(call) or call(*arguments)

    for name, call in list(vars(calls).items()):
        if hasattr(call, "restype"):
            monkeypatch.setattr(calls, name, counted(call))
    text = read(text_pdf(1)).text

    assert text.count("\n") == 44
    assert 45 < len(made) < len(text) / 3
