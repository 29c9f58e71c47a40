"""A line through a PDF's text strikes it out, and no other line does."""

import pytest

from benchmarks.sample_pdf import pdf_of
from tests.materials.parsing.files import read

pytestmark = pytest.mark.usefixtures("without_extras")

# In Helvetica of 10 points, the 900 reaches from 70 to 86.7.
PRICE = b"BT /F1 10 Tf 50 700 Td (Fee 900750 net) Tj ET "
IN_PARTS = b"BT /F1 10 Tf 50 700 Td (Fee ) Tj (9) Tj (00) Tj (750 net) Tj ET "
STROKE = b"0.5 w 70 703 m 86.7 703 l S "


@pytest.mark.parametrize("text", [PRICE, IN_PARTS])
@pytest.mark.parametrize("turn", [b"", b"0 1 -1 0 800 0 cm "])
@pytest.mark.parametrize(
    "line", [STROKE, b"70 702.5 16.7 0.6 re f ", b"70 702 16.7 0.4 re f 70 703.4 16.7 0.4 re f "]
)
def test_a_struck_price_stands_apart_from_the_new_one(text, turn, line):
    assert read(pdf_of(turn + text + line)).text == "Fee ~~900~~750 net"


def test_several_words_are_struck_as_one():
    assert read(pdf_of(PRICE + b"50 702.5 53.4 0.6 re f ")).text == "~~Fee 900750~~ net"


def test_a_reviewers_strike_out_is_read():
    mark = b"/Subtype /StrikeOut /Rect [70 698 87 709] /QuadPoints [70 709 86.7 709 70 698 86.7 698]"
    assert read(pdf_of(PRICE, page_entries=b"/Annots [<< %b >>] " % mark)).text == "Fee ~~900~~750 net"


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(b"70 698.5 16.7 0.6 re f ", id="underline"),
        pytest.param(b"70 708 16.7 0.6 re f ", id="overline"),
        pytest.param(b"/Over gs 1 1 0 rg 70 698 16.7 10 re f ", id="highlight"),
        pytest.param(b"48 698 75 10 re S ", id="frame"),
        pytest.param(b"20 703 m 500 703 l S ", id="grid line"),
        pytest.param(b"200 703 m 220 703 l S ", id="beside the text"),
    ],
)
def test_other_lines_strike_nothing(line):
    assert read(pdf_of(PRICE + line)).text == "Fee 900750 net"
