"""Documents in flat OpenDocument XML, which LibreOffice then saves in each of its formats."""

from collections.abc import Callable
from random import Random

from benchmarks.second_reader.content import NAMES, Document, Table, prose, table

ODF = "urn:oasis:names:tc:opendocument:xmlns"
PREFIXES = {name: name for name in ("office", "text", "table", "style", "chart")}
PREFIXES |= {"draw": "drawing", "svg": "svg-compatible", "fo": "xsl-fo-compatible"}
NAMESPACES = " ".join(f'xmlns:{prefix}="{ODF}:{name}:1.0"' for prefix, name in PREFIXES.items())
SCALE_STYLE = (
    '<style:style style:name="scale" style:family="chart">'
    '<style:chart-properties chart:display-label="true"/></style:style>'
)
EXPORTS = {
    "text": ("pdf", "docx", "doc", "odt", "rtf", "html"),
    "spreadsheet": ("pdf", "xlsx", "xls", "ods"),
    "presentation": ("pdf", "pptx", "ppt", "odp"),
}


def flat(kind: str, body: str, styles: str = "") -> str:
    return (
        f'<office:document {NAMESPACES} office:version="1.3"'
        f' office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def styles(dice: Random) -> str:
    border = dice.choice(['fo:border="0.5pt solid #000000"', 'fo:border-bottom="0.5pt solid #000000"', ""])
    padding = dice.choice([1, 3]) if "border=" in border else 6
    cell = f'{border} fo:padding="{padding}pt" style:vertical-align="{dice.choice(["top", "middle"])}"'
    size = f'<style:text-properties fo:font-size="{dice.randint(8, 11)}pt"/>'
    gutters = f'<style:columns fo:column-count="{dice.randint(2, 3)}" fo:column-gap="0.7cm"/>'
    named = {
        ("cell", "table-cell"): f"<style:table-cell-properties {cell}/>",
        **{
            (side, "paragraph"): f'<style:paragraph-properties fo:text-align="{side}"/>{size}'
            for side in ("start", "end", "center", "justify")
        },
        ("flow", "section"): f"<style:section-properties>{gutters}</style:section-properties>",
        ("box", "graphic"): '<style:graphic-properties fo:border="0.5pt solid #000000" fo:padding="4pt"/>',
    }
    return "".join(
        f'<style:style style:name="{name}" style:family="{family}">{inner}</style:style>'
        for (name, family), inner in named.items()
    )


def paragraphs(text: str, side: str = "start") -> str:
    return "".join(f'<text:p text:style-name="{side}">{line}</text:p>' for line in text.split("\n"))


def grid(dice: Random, rows: Table) -> str:
    sides = ["start", *(dice.choice(["start", "end", "end", "center"]) for _ in rows[0][1:])]

    def cell(text: str, side: str) -> str:
        value = f'office:value-type="float" office:value="{text}"' * text.replace(".", "").isdecimal()
        return (
            f'<table:table-cell table:style-name="cell" {value}>{paragraphs(text, side)}</table:table-cell>'
        )

    body = "".join(f"<table:table-row>{''.join(map(cell, row, sides))}</table:table-row>" for row in rows)
    widths = f'<table:table-column table:number-columns-repeated="{len(sides)}"/>'
    return f'<table:table table:name="Sites">{widths}{body}</table:table>'


def frame(content: str, width: float, more: str = "") -> str:
    placing = f'text:anchor-type="as-char" svg:width="{width}cm" {more}'
    return f'<draw:frame draw:style-name="box" {placing}>{content}</draw:frame>'


def one_table(dice: Random, document: Document) -> str:
    document.rows, document.passages = table(dice, dice.randint(3, 10), dice.randint(3, 8)), [prose(dice, 50)]
    return paragraphs(document.passages[0], "justify") + grid(dice, document.rows)


def lines_in_cells(dice: Random, document: Document) -> str:
    document.rows = heading, *body = table(dice, 6, 4, blanks=0)
    stacked = [
        ["\n".join(cells) for cells in zip(*part, strict=True)] for part in (body[:2], body[2:5], body[5:])
    ]
    return grid(dice, [heading, *stacked])


def wrapped_cells(dice: Random, document: Document) -> str:
    heading, *body = table(dice, 4, 4, blanks=0)
    document.rows = [[name, prose(dice, dice.choice([2, 5, 14])), *figures] for name, _, *figures in body]
    return grid(dice, [heading, *document.rows])


def columns(dice: Random, document: Document) -> str:
    document.passages = [" ".join(texts := [prose(dice, dice.randint(30, 70)) for _ in range(4)])]
    body = paragraphs("\n".join(texts), dice.choice(["start", "justify"]))
    document.rows = table(dice, 4, 6)
    section = f'<text:section text:style-name="flow" text:name="s">{body}</text:section>'
    return section + grid(dice, document.rows)


def boxes(dice: Random, document: Document) -> str:
    lists = [
        [f"{name} Road {dice.randint(1, 99)}" for name in dice.sample(NAMES, 4)]
        for _ in range(dice.randint(2, 3))
    ]
    document.passages = list(map(" ".join, lists))
    drawn = (frame(f"<draw:text-box>{paragraphs(chr(10).join(lines))}</draw:text-box>", 5) for lines in lists)
    return paragraphs('<text:s text:c="4"/>'.join(drawn))


def chart(dice: Random, document: Document) -> str:
    """Beside the cells that it shows."""
    kind, document.has_chart = dice.choice(["bar", "line", "circle", "area", "ring"]), True
    document.rows = table(dice, 5, 2, blanks=0)
    scale = '<chart:axis chart:dimension="y" chart:style-name="scale"><chart:grid/></chart:axis>'
    axes = f'<chart:axis chart:dimension="x"/>{scale}'
    series = '<chart:series chart:values-cell-range-address="Sites.B2:Sites.B6"/>'
    size = 'svg:width="9cm" svg:height="6cm"'
    plot = f'<chart:plot-area table:cell-range-address="Sites.B2:Sites.B6">{axes}{series}</chart:plot-area>'
    inner = flat("chart", f'<chart:chart chart:class="chart:{kind}" {size}>{plot}</chart:chart>', SCALE_STYLE)
    content = f'<draw:object draw:notify-on-update-of-ranges="Sites.B2:Sites.B6">{inner}</draw:object>'
    shapes = f'<table:shapes><draw:frame svg:x="5cm" svg:y="0cm" {size}>{content}</draw:frame></table:shapes>'
    return grid(dice, document.rows).replace("<table:table-column", f"{shapes}<table:table-column")


def sheet(dice: Random, document: Document) -> str:
    if dice.random() < 0.3:
        return lines_in_cells(dice, document)
    document.rows = table(dice, dice.randint(3, 8), dice.randint(3, 6))
    return grid(dice, document.rows)


def slide(dice: Random, document: Document) -> str:
    place = 'svg:x="2cm" svg:y="3cm" svg:height="8cm"'
    return f"<draw:page>{frame(sheet(dice, document), 22, place)}</draw:page>"


LAYOUTS: list[tuple[str, Callable[[Random, Document], str]]] = [
    *(("text", layout) for layout in (one_table, lines_in_cells, wrapped_cells, columns, boxes)),
    ("spreadsheet", sheet),
    ("spreadsheet", chart),
    ("presentation", slide),
]


def document(seed: int) -> tuple[str, Document]:
    """Its kind, and the document."""
    dice, (kind, layout) = Random(seed), LAYOUTS[seed % len(LAYOUTS)]
    made = Document(layout.__name__)
    made.data = ('<?xml version="1.0"?>' + flat(kind, layout(dice, made), styles(dice))).encode()
    return kind, made
