"""Text that a page holds and does not show: under a shape, on its own colour, or on a layer that is off.

Clipping, blending and layers all decide that, so the page is drawn with and without the text in question.
"""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops

from materials.parsing.pdf.geometry import Box, around
from materials.parsing.pdf.shapes import Shape, bounds_of, fill_of

PIXELS = 1400
# Of 255: a smaller difference between two colours is not seen.
FAINT = 12
MOST_FILLS = 500


class Text(NamedTuple):
    item: Any
    matrix: pdfium.PdfMatrix | None
    # How many shapes are painted before it, and the forms that it lies in.
    order: int
    forms: tuple[Any, ...]

    @property
    def address(self) -> int:
        return ctypes.addressof(self.item.contents)


def suspects(texts: list[Text], fills: list[Shape]) -> Iterator[Text]:
    """The text objects that a fill is painted over, or that have the colour of the last one beneath."""
    fills = fills[-MOST_FILLS:]
    for text in texts if fills else ():
        left, bottom, right, top = bounds_of(text.item, text.matrix)
        middle = (bottom + top) / 2
        met = [
            one
            for one in fills
            if one.box.bottom < middle < one.box.top and one.box.left < right - 1 and left + 1 < one.box.right
        ]
        if not met:
            continue
        ground = met[-1].fill
        if met[-1].order >= text.order or (
            ground and all(abs(a - b) < FAINT for a, b in zip(ground, fill_of(text.item), strict=True))
        ):
            yield text


def layer_of(text: Text) -> bytes:
    """What tells its layer from others, if it may be on one. PDFium does not say which layer a form is on."""
    key = b"%d" % ctypes.addressof(text.forms[-1].contents) if text.forms else b""
    for index in range(raw.FPDFPageObj_CountMarks(text.item)):
        mark, name = raw.FPDFPageObj_GetMark(text.item, index), (ctypes.c_ushort * 128)()
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if bytes(name).decode("utf-16-le", "replace").rstrip("\0") == "OC":
            raw.FPDFPageObjMark_GetParamStringValue(
                mark, b"Name", name, ctypes.sizeof(name), ctypes.c_ulong()
            )
            key += bytes(name)
    return key


class Proof:
    """A page as it is shown, to compare with."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._shown, self._to_pixels = self._drawn()

    def shows(self, texts: list[Text]) -> Callable[[Box], bool]:
        """A test of whether these text objects leave any trace in the middle of a character's box."""
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text.item, False)
        trace = ImageChops.difference(self._shown, self._drawn()[0]).point(lambda step: 255 * (step >= FAINT))
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text.item, True)

        def has_trace(box: Box) -> bool:
            left, top, right, bottom = around((self._to_pixels(*box[:2]), self._to_pixels(*box[2:])))
            across, down = (right - left) // 4, (bottom - top) // 8
            return (
                trace.crop((left + across, top + down, right - across + 1, bottom - down + 1)).getbbox()
                is not None
            )

        return has_trace

    def _drawn(self) -> tuple[Image.Image, Callable[[float, float], tuple[int, int]]]:
        bitmap = self._page.render(scale=PIXELS / max(self._page.get_size()))
        return bitmap.to_pil().convert("RGB"), bitmap.get_posconv(self._page).to_bitmap
