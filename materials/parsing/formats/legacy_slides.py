"""PPT, from the model of a presentation that ppt2pptx reads."""

from typing import TYPE_CHECKING, BinaryIO

from materials.parsing import marks, symbols, tables
from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.office import slide_records, visual_order
from materials.parsing.office.objects import read_object
from materials.parsing.outcomes import FailureCode, GapCode, Unreadable, password_protected
from materials.parsing.pictures import read_picture
from materials.parsing.registry import BuiltIn

if TYPE_CHECKING:
    from ppt2pptx.ppt import Slide, Table, TableCell, TextBox

UNITS_PER_POINT = 8
ENCRYPTED_MARK = b"\xdf\xc4\xd1\xf3"
WORDLESS_LOSSES = {"ANIMATION_OMITTED", "COMPLEX_FREEFORM_OMITTED"}


def read(source: BinaryIO, draft: Draft) -> None:
    from ppt2pptx.cfb import CompoundFile
    from ppt2pptx.errors import Ppt2PptxError
    from ppt2pptx.ppt import detect_lossy_features, extract_presentation

    try:
        container = CompoundFile(source.read())
        user, stream = container.open_stream("Current User"), container.open_stream("PowerPoint Document")
        if user[12:16] == ENCRYPTED_MARK:
            raise password_protected()
        pictures = container.open_stream("Pictures") if "pictures" in container.by_name else None
        deck = extract_presentation(stream, pictures, user)
    except Ppt2PptxError as error:
        message = "The file is damaged, or older than PowerPoint 97. Save it as PPTX, and upload that."
        raise Unreadable(FailureCode.CORRUPT, message) from error
    hidden, size = slide_records.hidden_texts(stream), (deck.width, deck.height)
    for number, slide in enumerate(deck.slides, 1):
        with draft.part(f"slide {number}"):
            _read_slide(slide, number, draft, _shown(slide, hidden, size))
    if slide_records.has_numbered_lists(stream):
        draft.gap(GapCode.UNSUPPORTED, "list numbers")
    for loss in detect_lossy_features(stream, set(deck.excluded_offsets), deck.preserved_external_object_ids):
        if loss.code not in WORDLESS_LOSSES:
            what = loss.code.removesuffix("_OMITTED").replace("_", " ").lower()
            for index in [place.slide_index for place in loss.locations] or [None]:
                draft.gap(GapCode.UNSUPPORTED, f"slide {index}, {what}" if index else what)


def _shown(slide: "Slide", hidden: set[str], size: tuple[int, int]) -> str:
    shapes = [_placed(_table_text(table), table) for table in slide.tables]
    for box in (box for box in slide.text_boxes if box.field_type != "slidenum"):
        text = _lines(_box_text(box))
        shapes.append(_placed(marks.hidden(text) if " ".join(box.text.split()) in hidden else text, box))
    return visual_order.text_of(shapes, (size[0] / UNITS_PER_POINT, size[1] / UNITS_PER_POINT))


def _read_slide(slide: "Slide", number: int, draft: Draft, shown: str) -> None:
    where, margins = f"slide {number}", slide.header_footer
    texts = {
        "": shown,
        "footer": "\n".join(filter(None, (margins.header_text, margins.footer_text))) if margins else "",
        "notes": "\n".join(slide.notes),
        "comments": "\n".join(f"{comment.author}: {comment.text}" for comment in slide.comments),
    }
    for name, text in texts.items():
        if text := _lines(text).strip("\n"):
            text = marks.hidden(text) if slide.hidden else text
            label = f"{where}, {name}" if name else where
            draft.write(f"[{name}]\n{text}" if name else text, label, page=number)
    for count, picture in enumerate(slide.pictures, 1):
        if picture.embedded_object_data:
            read_object(
                picture.embedded_object_data, "", draft, f"{where}, embedded object {count}", page=number
            )
        else:
            size = picture.width / UNITS_PER_POINT, picture.height / UNITS_PER_POINT
            read_picture(picture.data, draft, f"{where}, picture {count}", size, page=number)
    if slide.background_image and not shown:
        read_picture(slide.background_image[0], draft, f"{where}, background", page=number)


def _placed(text: str, box: "TextBox | Table") -> visual_order.Shape:
    lengths = box.left, box.top, box.width, box.height
    return visual_order.Shape(_lines(text), *(length / UNITS_PER_POINT for length in lengths))


def _lines(text: str) -> str:
    return text.replace("\r", "\n").replace("\v", "\n")


def _box_text(box: "TextBox") -> str:
    text, links = _runs(box)
    paragraphs = text.replace("\r", "\n").split("\n")
    bullets = zip(
        box.paragraph_bullets, box.paragraph_bullet_chars, box.paragraph_bullet_typefaces, strict=False
    )
    for index, (has_bullet, character, font) in zip(range(len(paragraphs)), bullets, strict=False):
        if has_bullet and paragraphs[index].strip():
            paragraphs[index] = (
                f"{symbols.bullet(character or symbols.BULLET, font or '')} {paragraphs[index]}"
            )
    return "\n".join([*paragraphs, *links])


def _table_text(table: "Table") -> str:
    rows: dict[int, list[str]] = {}
    for cell in table.cells:
        text, links = _runs(cell)
        rows.setdefault(cell.row, []).append(_lines(" ".join([text, *links])))
    return "".join(map(tables.row, rows.values()))


def _runs(box: "TextBox | TableCell") -> tuple[str, list[str]]:
    """The text, and its links."""
    pieces = []
    for run in box.runs:
        height = "" if not run.baseline else marks.RAISED if run.baseline > 0 else marks.LOWERED
        pieces.append(marks.Look(height, font=run.typeface or "").applied_to(run.text))
    links = (marks.link(run.text, run.hyperlink) for run in box.runs if run.hyperlink)
    return marks.spelled_out("".join(pieces)) or box.text, list(filter(None, links))


PARSER = BuiltIn(
    "legacy_slides", "2", read, [FileType("application/vnd.ms-powerpoint", streams=("powerpoint document",))]
)
