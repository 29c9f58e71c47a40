"""A page's text layer, and whether the page shows more than that."""

import ctypes
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from materials.parsing import marks
from materials.parsing.pdf import covered, layout, shapes
from materials.parsing.pdf.geometry import Box, around
from materials.parsing.pdf.hyphens import LINE_END_HYPHEN
from materials.parsing.pdf.shapes import Kind, Shape
from materials.parsing.pdf.text_layer import TextLayer
from materials.parsing.pictures import BAR_SHAPE, Size, is_decoration, is_plain

if TYPE_CHECKING:
    from PIL.Image import Image

RENDERED_PIXELS = 2000
MAX_FORM_DEPTH = 40
# Fewer characters than this are a header, a stamp or a page number, not the page's content.
SPARSE_TEXT = 200
# Letters converted to outlines are filled shapes of many segments; rules and boxes have few.
OUTLINE_SEGMENTS = 10
TILED_SHARE = 0.1
GLYPH_STEP = 6
# In points: about 80 by 45 mm.
LARGE_LOGO_AREA = 29_000
BAR_THICKNESS = 120
MAX_ADDRESS = 8192
# Further shapes of a page, which is then a map or a plot, are not looked at, and are a gap.
MOST_SHAPES = 20_000
STRIKE_HEIGHT = 0.42
UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
UNMAPPED_WORDS = re.compile(f"{UNMAPPED.pattern}{{5}}")
DRAWN_ANNOTATIONS = {raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_WATERMARK}

COVERING_ANNOTATIONS = {
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_REDACT,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_INK,
}


@dataclass(frozen=True, slots=True)
class Page:
    """What is kept of a page once PDFium has closed it."""

    text: str
    links: str
    is_garbled: bool
    is_partly_garbled: bool
    is_searchable_scan: bool
    may_show_more: bool
    has_pictures: bool
    has_annotations: bool
    has_chart: bool
    # There was no time to find out whether all of its text is shown.
    may_hide_text: bool
    # Checksums of the pictures that are logos if another page shows them too.
    emblems: frozenset[int]


def render(page: pdfium.PdfPage, *, with_text: bool) -> "Image":
    """Without the text layer, recognition cannot repeat what has been read already."""
    for text in () if with_text else page.get_objects([raw.FPDF_PAGEOBJ_TEXT], MAX_FORM_DEPTH):
        raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    image: Image = page.render(scale=RENDERED_PIXELS / max(page.get_size())).to_pil()
    return image


class PageContent:
    def __init__(self, page: pdfium.PdfPage, *, has_layers_off: bool, has_time: bool) -> None:
        self._page = page
        self._texts: list[covered.Text] = []
        self._shapes: list[Shape] = []
        self._outline_segments = 0
        self._emblems: list[int] = []
        self.pictures: list[Size] = []
        self.has_annotations = False
        objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
        self._survey(list(objects), None, ())
        layer = TextLayer(page, self._has_background)
        self._links: list[tuple[str, Box]] = []
        self._struck_by_hand: list[Box] = []
        self._annotated: list[Box] = []
        self._covers = [one for one in self._shapes if one.fill]
        self._covers += [one._replace(box=one.painted) for one in self._shapes if one.painted]
        self._survey_annotations(layer)
        lines = [one.box for one in self._shapes if one.kind is Kind.LINE]
        layer.strike_out(lines + self._struck_by_hand[:MOST_SHAPES])
        suspects = covered.grouped(self._texts, self._covers, has_layers_off=has_layers_off)
        self.may_hide_text = bool(suspects) and not has_time
        hidden = covered.mark(page, layer, suspects) if suspects and has_time else []
        self.links = {
            marks.hidden(link) if any(map(box.holds, hidden)) else link: None for link, box in self._links
        }
        shown, self.has_chart = layout.read(layer, self._shapes, self._annotated, Box(*page.get_bbox()))
        self.has_chart |= len(self._shapes) >= MOST_SHAPES
        unseen = marks.hidden(layout.text_of(layer.unseen).replace(LINE_END_HYPHEN, "-"))
        self.text = "\n".join(filter(None, (shown, unseen)))
        unmapped = layer.unmapped(GLYPH_STEP)
        self.is_garbled = (
            max(sum(unmapped) * GLYPH_STEP, len(UNMAPPED.findall(self.text))) > len(self.text) * 0.7
        )
        # A lone unmapped glyph is a bullet or a sign. A run of them is words.
        self.is_partly_garbled = any(map(all, pairwise(unmapped))) or bool(UNMAPPED_WORDS.search(self.text))

    @property
    def is_searchable_scan(self) -> bool:
        """A scanner has already recognised the page, and laid its text invisibly over the image."""
        if not self.pictures or len(self.text) < SPARSE_TEXT:
            return False
        modes = [raw.FPDFTextObj_GetTextRenderMode(text.item) for text in self._texts]
        return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2

    @property
    def may_show_more(self) -> bool:
        if not self.text:
            return bool(self.pictures or self._shapes)
        width, height = self._page.get_size()
        return (
            sum(not is_decoration(size) for size in self.pictures) > len(self._emblems)
            # Some scanners store a page as hundreds of small tiles.
            or sum(across * down for across, down in self.pictures) > TILED_SHARE * width * height
            or self._outline_segments > max(300, 3 * len(self.text))
        )

    def summary(self) -> Page:
        return Page(
            self.text,
            "\n".join(filter(None, self.links)),
            self.is_garbled,
            self.is_partly_garbled,
            self.is_searchable_scan,
            self.may_show_more,
            bool(self.pictures),
            self.has_annotations,
            self.has_chart,
            self.may_hide_text,
            frozenset(self._emblems),
        )

    def _survey(self, objects: list[Any], matrix: pdfium.PdfMatrix | None, forms: tuple[Any, ...]) -> None:
        for item in objects:
            kind, order = raw.FPDFPageObj_GetType(item), len(self._shapes)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._texts.append(covered.Text(item, matrix, order, forms))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                box = shapes.bounds_of(item, matrix)
                self._shapes += shapes.shapes_of(item, matrix, order)
                self._survey_picture(item, (box.width, box.height))
            elif kind == raw.FPDF_PAGEOBJ_FORM and len(forms) < MAX_FORM_DEPTH:
                inner = [
                    raw.FPDFFormObj_GetObject(item, i) for i in range(raw.FPDFFormObj_CountObjects(item))
                ]
                self._survey(inner, shapes.placing(item, matrix), (*forms, item))
            else:
                self._shapes += shapes.shapes_of(item, matrix, order) if order < MOST_SHAPES else ()
                segments = raw.FPDFPath_CountSegments(item)
                if segments >= OUTLINE_SEGMENTS and shapes.is_filled(item):
                    self._outline_segments += segments

    def _survey_picture(self, image: Any, size: Size) -> None:
        if self._is_plain_bar(image, size):
            return
        self.pictures.append(size)
        if not is_decoration(size) and size[0] * size[1] <= LARGE_LOGO_AREA:
            data = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(image, None, 0))
            raw.FPDFImageObj_GetImageDataRaw(image, data, len(data))
            self._emblems.append(zlib.crc32(data.raw))

    def _is_plain_bar(self, image: Any, size: Size) -> bool:
        thickness, length = sorted(size)
        if is_decoration(size) or thickness > BAR_THICKNESS or length < BAR_SHAPE * thickness:
            return False
        bitmap = raw.FPDFImageObj_GetRenderedBitmap(self._page.pdf, self._page, image)
        return bool(bitmap) and is_plain(pdfium.PdfBitmap.from_raw(bitmap).to_pil())

    def _has_background(self, box: Box) -> bool:
        """Whether anything here could show white text, or be what invisible text transcribes."""
        return any((one.is_coloured or one.kind is Kind.OTHER) and one.box.meets(box) for one in self._shapes)

    def _survey_annotations(self, layer: TextLayer) -> None:
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation = raw.FPDFPage_GetAnnot(self._page, index)
            kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
            self.has_annotations |= kind != raw.FPDF_ANNOT_LINK
            raw.FPDFAnnot_GetRect(annotation, rect)
            box = around([(rect.left, rect.bottom), (rect.right, rect.top)])
            if kind in COVERING_ANNOTATIONS:
                self._covers.append(Shape(Kind.OTHER, box, None, False, len(self._shapes)))
            if kind == raw.FPDF_ANNOT_LINK:
                self._add_link(annotation, box, layer)
            else:
                self._annotated.append(box)
            if kind in DRAWN_ANNOTATIONS:
                self.pictures.append((box.width, box.height))
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                self._struck_by_hand += _strokes_of(annotation)
            raw.FPDFPage_CloseAnnot(annotation)

    def _add_link(self, annotation: Any, box: Box, layer: TextLayer) -> None:
        address = ctypes.create_string_buffer(MAX_ADDRESS)
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        if action and raw.FPDFAction_GetURIPath(self._page.pdf, action, address, MAX_ADDRESS):
            # Inset, since the box reaches into the lines and words around it.
            inner = Box(box.left + 1, box.bottom + box.height / 10, box.right - 1, box.top - box.height / 3)
            label = layer.text_within(inner).replace("\x02", "-")
            self._links.append((marks.link(label, address.value.decode(errors="replace")), box))


def _strokes_of(annotation: Any) -> Iterator[Box]:
    """A reviewer's strike-out gives the box of each line of text that it covers."""
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
            across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            height = min(up) + STRIKE_HEIGHT * (max(up) - min(up))
            yield Box(min(across), height, max(across), height)
