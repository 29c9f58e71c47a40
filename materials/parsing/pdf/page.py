"""A page's text layer, and whether the page shows more than that."""

import ctypes
import re
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from materials.parsing.pictures import Size, is_decoration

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
LINE_END_HYPHEN = re.compile(r"(?<!\w)(\w*)[\x02\ufffe](?=(\w*))")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
UNMAPPED_WORDS = re.compile(f"{UNMAPPED.pattern}{{5}}")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
DRAWN_ANNOTATIONS = {raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_WATERMARK}


class PageContent:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._text_objects: list[Any] = []
        self._outline_segments = 0
        self._has_drawing = False
        self.pictures: list[Size] = []
        self.has_annotations = False
        layer = page.get_textpage()
        self.text = _text_of(layer)
        unmapped = _unmapped_glyphs(layer)
        self.is_garbled = (
            max(sum(unmapped) * GLYPH_STEP, len(UNMAPPED.findall(self.text))) > len(self.text) * 0.7
        )
        # A lone unmapped glyph is a bullet or a sign. A run of them is words.
        self.is_partly_garbled = any(map(all, pairwise(unmapped))) or bool(UNMAPPED_WORDS.search(self.text))
        objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
        self._survey(list(objects), pdfium.PdfMatrix(), 0)
        self._survey_annotations()

    @property
    def is_searchable_scan(self) -> bool:
        """A scanner has already recognised the page, and laid its text invisibly over the image."""
        if not self.pictures or len(self.text) < SPARSE_TEXT:
            return False
        modes = [raw.FPDFTextObj_GetTextRenderMode(text) for text in self._text_objects]
        return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2

    @property
    def may_show_more(self) -> bool:
        if not self.text:
            return bool(self.pictures or self._has_drawing)
        width, height = self._page.get_size()
        return (
            not all(map(is_decoration, self.pictures))
            # Some scanners store a page as hundreds of small tiles.
            or sum(across * down for across, down in self.pictures) > TILED_SHARE * width * height
            or self._outline_segments > max(300, 3 * len(self.text))
        )

    def render(self, *, with_text: bool) -> "Image":
        """Without the text layer, recognition cannot repeat what has been read already."""
        if not with_text:
            for text in self._text_objects:
                raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        image: Image = self._page.render(scale=RENDERED_PIXELS / max(self._page.get_size())).to_pil()
        return image

    def _survey(self, objects: list[Any], matrix: pdfium.PdfMatrix, depth: int) -> None:
        for item in objects:
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._text_objects.append(item)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                left, bottom, right, top = _matrix_of(item).multiply(matrix).on_rect(0, 0, 1, 1)
                self.pictures.append((right - left, top - bottom))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
                inner = [
                    raw.FPDFFormObj_GetObject(item, i) for i in range(raw.FPDFFormObj_CountObjects(item))
                ]
                self._survey(inner, _matrix_of(item).multiply(matrix), depth + 1)
            else:
                self._has_drawing = True
                segments = raw.FPDFPath_CountSegments(item)
                if segments >= OUTLINE_SEGMENTS and _is_filled(item):
                    self._outline_segments += segments

    def _survey_annotations(self) -> None:
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation = raw.FPDFPage_GetAnnot(self._page, index)
            kind, box = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
            self.has_annotations |= kind != raw.FPDF_ANNOT_LINK
            if kind in DRAWN_ANNOTATIONS and raw.FPDFAnnot_GetRect(annotation, box):
                self.pictures.append((abs(box.right - box.left), abs(box.top - box.bottom)))
            raw.FPDFPage_CloseAnnot(annotation)


def _matrix_of(item: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _is_filled(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return bool(raw.FPDFPath_GetDrawMode(path, fill, stroke) and fill.value)


def _text_of(layer: pdfium.PdfTextPage) -> str:
    text: str = layer.get_text_range(errors="replace")
    if RIGHT_TO_LEFT.search(text):
        text = _with_ligatures_in_order(layer)
    if "\ufffe" in text or "\x02" in text:
        text = _rejoined(text)
    return text.replace("\r\n", "\n").translate(LIGATURES).strip()


def _rejoined(text: str) -> str:
    """Join the words broken at a line's end, keeping the hyphen where it seems to belong to the word."""

    def join(broken: re.Match[str]) -> str:
        before, after = broken[1], broken[2]
        is_own = not (before[-1:].isalpha() and after[:1].islower()) or f"{before}-{after}" in text
        return f"{before}-" if is_own else before

    return LINE_END_HYPHEN.sub(join, text)


def _with_ligatures_in_order(layer: pdfium.PdfTextPage) -> str:
    """PDFium reverses right-to-left text letter by letter, even the letters that share one glyph."""
    pieces = []
    for _, indices in groupby(range(layer.count_chars()), layer.get_charbox):
        glyph = "".join(chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF)) for index in indices)
        pieces.append(glyph[::-1] if glyph.isalpha() and RIGHT_TO_LEFT.match(glyph) else glyph)
    return "".join(pieces)


def _unmapped_glyphs(layer: pdfium.PdfTextPage) -> list[bool]:
    """A font without a Unicode map yields glyph numbers, which pass for text until someone reads them."""
    sample = range(GLYPH_STEP // 2, layer.count_chars(), GLYPH_STEP)
    return [raw.FPDFText_HasUnicodeMapError(layer.raw, index) == 1 for index in sample]
