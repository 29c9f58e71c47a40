import base64

import pytest

from tests.materials.parsing.files import (
    gaps,
    png,
    read,
    zip_of,
)

pytestmark = pytest.mark.usefixtures("without_extras")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<title>T</title><style>p{}</style><p>un<b>bro</b>ken &amp;\n spaced<script>x()</script>",
            "T\n\nunbroken & spaced",
        ),
        ("<body><p>Body</p></body></html><footer>After the end</footer>", "Body\n\nAfter the end"),
        (
            "<table><tr><th>a<th>b<th>c<tr><td><td><p>e<br>f<td>g<tr><td colspan=2>h<td>i</table>",
            "a\tb\tc\n\te\tg\n\tf\nh\t\ti",
        ),
        ("<ol start=4><li><p>four</p><li>five</ol>", "4. four\n\n5. five"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<p>Name<input value=Zoë><input type=hidden value=token><textarea>Hi</textarea>", "Name Zoë\nHi"),
        ("<p>One <img alt=Chart> sentence", "One sentence [Chart]"),
        ("<p>10<sup>2</sup>", "10^2"),
        ("<p>in 2019.<sup>3</sup> 2<sup>1</sup>/<sub>2</sub>", "in 2019.^3 2 1/2"),
        ("<p>10<span style='vertical-align: super'>2</span>", "10^2"),
        ("<p>5 <font face=Symbol>m</font>g", "5 μg"),
        ("<p>A <span hidden>b <b>c</b></span> d", "A [hidden: b c] d"),
        ("<style>.x{display:none} @media print{p{display:none}}</style><p>A<p class=x>B", "A\n\n[hidden: B]"),
        ("<p>A <a href=https://example.org/x>b</a> <a href=#top>c</a>", "A b c [b](https://example.org/x)"),
        ('<title/><script src="a.js"/><p><![CDATA[a < b]]>', "a < b"),
        ("<div>" * 3000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_reads_as_a_browser_shows_it(markup, text):
    assert read(markup.encode(), "page.html").text == text


def test_the_declared_encoding_is_used_unless_the_bytes_are_utf8():
    page = "<html><meta charset=koi8-r><p>да"
    assert read(page.encode("koi8-r")).text == read(page.encode()).text == "да"


def test_a_page_cannot_choose_a_codec_that_is_not_a_character_set():
    assert read(b"<html><meta charset=unicode_escape>caf\xe9 \\x41").text == "café \\x41"


def test_a_carried_picture_is_a_gap_and_a_linked_one_is_noted():
    carried = base64.b64encode(png(600, 400))
    outcome = read(
        b'<html>Text<img src="data:image/png;base64,%b"><img src="https://example.invalid/a">' % carried
    )
    assert gaps(outcome) == [("needs_ocr", "picture 1")]
    assert "not fetched" in outcome.notes[0]


def epub(more=None):
    items = "".join(f'<item id="{n}" href="{n}%20.xhtml" media-type="application/xhtml+xml"/>' for n in "abc")
    return zip_of(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
            "book/index.opf": f'<package>{items}<itemref idref="b"/><itemref idref="a"/></package>',
            **{f"book/{name} .xhtml": f"<p>Part {name}</p>" for name in "abc"},
            **(more or {}),
        }
    )


def test_a_book_is_read_in_order_and_then_what_the_order_leaves_out():
    assert read(epub()).text == "Part b\n\nPart a\n\nPart c"


def test_a_locked_chapter_and_a_picture_are_gaps():
    more = {
        "META-INF/encryption.xml": '<e><CipherReference URI="book/b%20.xhtml"/></e>',
        "book/a .xhtml": '<p>Map<img src="../map.png"/></p>',
        "map.png": png(600, 400),
    }
    assert gaps(read(epub(more))) == [("encrypted", "chapter 1"), ("needs_ocr", "chapter 2, picture 1")]


@pytest.mark.parametrize(
    "markup",
    [
        '<x-card><template shadowrootmode="open"><p>Shown</p></template></x-card><template>Unused</template>',
        "<iframe><p>Shown</p></iframe>",
        "<frameset><noframes><body><b>Shown</b></body></noframes></frameset>",
    ],
)
def test_web_components_and_fallbacks_read_as_text(markup):
    assert read(f"<html>{markup}".encode()).text == "Shown"
