"""Text that a page holds and does not show: under a shape, on its own colour, or on a layer that is off.

Clipping, blending and layers all decide that, so the page is drawn with and without the text in question.
"""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops

from materials.parsing.pdf.geometry import Box, around
from materials.parsing.pdf.shapes import Colour, Shape, bounds_of, fill_of
from materials.parsing.pdf.text_layer import TextLayer

PIXELS = 1400
# Of 255: a smaller difference between two colours is not seen.
FAINT = 12
MOST_FILLS = 500
MOST_LAYERS = 16


class Text(NamedTuple):
    item: Any
    matrix: pdfium.PdfMatrix | None
    # How many shapes are painted before it, and the forms that it lies in.
    order: int
    forms: tuple[Any, ...]

    @property
    def address(self) -> int:
        return ctypes.addressof(self.item.contents)


def grouped(texts: list[Text], fills: list[Shape], *, has_layers_off: bool) -> list[list[Text]]:
    """The text that may not be shown. Each layer by itself, since one often lies just on another."""
    layers: defaultdict[bytes, list[Text]] = defaultdict(list)
    for text in texts if has_layers_off else ():
        if name := _layer_of(text):
            layers[name if name in layers or len(layers) < MOST_LAYERS else b"others"].append(text)
    return list(filter(None, [list(_near_fills(texts, fills)), *layers.values()]))


def mark(page: pdfium.PdfPage, layer: TextLayer, groups: list[list[Text]]) -> list[Box]:
    """Mark the characters that leave no trace on the page as hidden, and give their boxes."""
    proof = _Proof(page)
    boxes = [
        box for texts in groups for box in layer.hide({one.address for one in texts}, proof.shows(texts))
    ]
    layer.set_aside_overwritten()
    return boxes


def _near_fills(texts: list[Text], fills: list[Shape]) -> Iterator[Text]:
    """The text objects that a fill is painted over, or that have the colour of one that they stand on."""
    fills = fills[-MOST_FILLS:]
    last, colours = max((one.order for one in fills), default=-1), {one.fill for one in fills}
    for text in texts if fills else ():
        colour = fill_of(text.item)
        if text.order > last and not any(_are_alike(one, colour) for one in colours):
            continue
        core = _core(bounds_of(text.item, text.matrix))
        for one in (one for one in reversed(fills) if one.box.meets(core)):
            if one.order >= text.order or _are_alike(one.fill, colour):
                yield text
                break
            if one.box.encloses(core):
                break


def _core(box: Box) -> Box:
    """The middle of a line of text, whichever way it runs, which a neighbour's shading does not reach."""
    inset = min(box.width, box.height) / 3
    return Box(box.left + inset, box.bottom + inset, box.right - inset, box.top - inset)


@lru_cache(maxsize=1024)
def _are_alike(background: Colour | None, ink: Colour) -> bool:
    return background is not None and all(
        abs(one - other) < FAINT for one, other in zip(background, ink, strict=True)
    )


def _layer_of(text: Text) -> bytes:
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


class _Proof:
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
