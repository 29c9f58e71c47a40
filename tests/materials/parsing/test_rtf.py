import pytest

from tests.materials.parsing.files import (
    gaps,
    png,
    read,
)

pytestmark = pytest.mark.usefixtures("without_extras")


def rtf(body):
    return read(
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 A;}{\f2\fcharset128 B;}}"
        + body
        + b"}"
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rb"caf\'e9 {\f1\'e4\'e0} {\f2\'93\'8c\'95\\}", "café да 東表"),
        (rb"\u8364?5 {\uc2\u26481\'93\'8c}\u-10179?\u-8704?", "€5 東😀"),
        (rb"a\cell b\cell\row c\cell d\cell\row", "a\tb\nc\td"),
        (rb"kept{\deleted gone}{\*\unknown hidden}{\info{\author me}}", "kept"),
        (rb"before \*\unknown after", "before after"),
        (rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt shown}} \{\}", "shown {}"),
        (rb"{\upr{plain}{\*\ud{wide}}}", "wide"),
        (rb"One{\footnote Noted} sentence{\header Top}", "One sentence\n\n[footnote] Noted\n\n[header] Top"),
        (rb"x{\*\annotation Remark}", "x\n\n[comment] Remark"),
        (rb"x{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed}}{\shprslt Boxed}}", "x\n\n[text box] Boxed"),
        (rb"x{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv Draft}}}}", "x\n\n[text box] Draft"),
        (rb"x{\*\blob\bin3 }}}}y", "xy"),
    ],
)
def test_rtf_reads_as_a_word_processor_shows_it(body, text):
    outcome = rtf(body)
    assert (outcome.text, outcome.gaps) == (text, ())


@pytest.mark.parametrize(
    ("body", "gap"),
    [
        (rb"{\pict\picwgoal9000\pichgoal9000 " + png(9, 9).hex().encode() + b"}", ("needs_ocr", "picture 1")),
        (rb"{\pict 0\'93z}", ("unsupported", "picture 1")),
        (rb"{\object{\*\objdata 0102}}", ("unsupported", "embedded object 1")),
        (rb"{{\b", ("corrupt", "the end of the file")),
    ],
    ids=["picture", "picture that is not hexadecimal", "object", "cut short"],
)
def test_what_is_not_read_is_named(body, gap):
    outcome = rtf(b"Text" + body)
    assert (outcome.text, gaps(outcome)) == ("Text", [gap])


@pytest.mark.parametrize(
    ("page", "body", "text"),
    [
        (1251, rb"caf\'e9", "café"),
        (936, rb"it\'92s", "it’s"),
        (1251, rb"\'ec\'e8\'f0", "мир"),
        (932, rb"\dbch\'83\'41", "ア"),
    ],
)
def test_a_western_font_is_western_in_any_locale_unless_its_text_is_not(page, body, text):
    assert read(rb"{\rtf1\ansi\ansicpg%d{\fonttbl{\f0\fcharset0 A;}}\f0 %b}" % (page, body)).text == text
