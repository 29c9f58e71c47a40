"""Reading the admin's pages as an operator does: by their text."""

from selectolax.lexbor import LexborHTMLParser


def words(node):
    return " ".join(node.text().split())


def select(page, selector):
    assert page.status_code == 200
    return LexborHTMLParser(page.text).css(selector)


def table(page, title):
    """The rows of the panel whose title begins so, each a list of texts."""
    (panel,) = (
        one
        for one in select(page, ".panel")
        if one.css_first("h2") and words(one.css_first("h2")).startswith(title)
    )
    return [[words(cell) for cell in row.css("td")] for row in panel.css("tbody tr")]


def summary(page):
    return {words(line.css_first("dt")): words(line.css_first("dd")) for line in select(page, ".summary div")}
