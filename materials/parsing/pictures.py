"""A picture is recognised, or passed over as a logo or a plain bar, or named as a gap."""

import base64
import re
from collections.abc import Callable
from functools import partial
from io import BytesIO
from itertools import count
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import unquote_to_bytes

from materials.parsing.draft import Draft
from materials.parsing.file_types import IMAGE_FORMATS
from materials.parsing.outcomes import GapCode
from materials.parsing.registry import has_extra, parser_for
from materials.parsing.sniffing import media_type_of

if TYPE_CHECKING:
    from PIL.Image import Image

Size = tuple[float, float]

# In points, as shown: a logo of 35 by 35 mm passes, and so does one of 70 by 18 mm.
LOGO_AREA = 10_500
LOGO_LENGTH = 200
RULE_THICKNESS = 6
POINTS_PER_PIXEL = 0.75
POINTS_PER_UNIT = {"pt": 1, "px": POINTS_PER_PIXEL, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12}
LENGTH = re.compile(r"(-?\d{1,6}(?:\.\d+)?|\.\d+)(pt|px|in|cm|mm|pc)")
DATA_ADDRESS = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/]{200,}=*")
# A bar behind a heading is at least this many times as long as it is thick.
BAR_SHAPE = 4
# Letters cross a line of pixels with many sharp edges. A bar's ends and border make no more than this.
BAR_EDGES = 6
EDGE_CONTRAST = 32
PLAIN_BYTES = 200_000
PLAIN_AREA = 2_000_000
SURVEYED_PIXELS = 1200
LOGO_NOTE = "Small pictures, such as logos and icons, were not read."


def is_decoration(size: Size) -> bool:
    return min(size) < RULE_THICKNESS or (size[0] * size[1] <= LOGO_AREA and max(size) <= LOGO_LENGTH)


def points(length: str) -> float | None:
    """From a CSS length such as `2.5cm`."""
    found = LENGTH.fullmatch(length.strip())
    return float(found[1]) * POINTS_PER_UNIT[found[2]] if found else None


def size_from_lengths(width: str, height: str) -> Size | None:
    across, down = points(width), points(height)
    return None if across is None or down is None else (across, down)


def read_picture(
    data: bytes, draft: Draft, where: str, shown: Size | None = None, *, page: int | None = None
) -> None:
    """A picture within a document, `shown` at this size if the document says."""
    if (shown and all(shown) and is_decoration(shown)) or _is_small_or_plain(
        data, bool(shown and all(shown))
    ):
        draft.note(LOGO_NOTE)
    elif not (kind := media_type_of(BytesIO(data), "")).startswith("image/") or not parser_for(kind):
        draft.gap(GapCode.UNSUPPORTED, where)
    else:
        with draft.part(where):
            recognise_file(BytesIO(data), draft, where, page=page)


def read_data_address(address: str, draft: Draft, where: str, shown: Size | None = None) -> None:
    """A picture that a `data:` address carries within itself."""
    with draft.part(where):
        header, _, payload = address.partition(",")
        data = unquote_to_bytes(payload)
        read_picture(base64.b64decode(data + b"==") if "base64" in header else data, draft, where, shown)


def without_data_addresses(text: str, draft: Draft, prefix: str = "") -> str:
    """Markdown, JSON and SVG carry pictures as base64, which is no text and would fill a round."""
    numbers = count(1)

    def replaced(address: re.Match[str]) -> str:
        read_data_address(address[0], draft, where := f"{prefix}picture {next(numbers)}")
        return where

    return DATA_ADDRESS.sub(replaced, text)


def recognise_file(source: BinaryIO, draft: Draft, where: str = "", *, page: int | None = None) -> None:
    """An image file, or one `where` in a document. A TIFF can have many pages."""
    if not has_extra("ocr"):
        draft.gap(GapCode.NEEDS_OCR, where or "page 1")
        return
    from materials.parsing.recognition import ocr

    image = ocr.open_image(source)
    for number, frame in enumerate(ocr.pages_of(image), 1):
        recognise(
            partial(ocr.upright, frame), draft, where or f"page {number}", page=page if where else number
        )
    if ocr.is_animation(image):
        draft.gap(GapCode.UNSUPPORTED, f"{where or 'page 1'}, later frames")


def recognise(render: Callable[[], "Image"], draft: Draft, where: str, *, page: int | None = None) -> None:
    """Write the text of the image that `render` makes, or name the gap."""
    if not has_extra("ocr"):
        draft.gap(GapCode.NEEDS_OCR, where)
    elif not draft.job.has_time_to_recognise:
        draft.gap(GapCode.TIMEOUT, where)
    else:
        from materials.parsing.recognition import ocr

        with draft.part(where):
            text, whole = ocr.recognise(render())
            if text:
                draft.write_recognised(text, where, page=page)
            if not whole:
                draft.gap(GapCode.UNRECOGNISED, where)


def is_plain(image: "Image") -> bool:
    """A flat or shaded background, or a bar with an outline: nothing in it could be a letter."""
    from PIL import Image, ImageChops

    image = image.convert("RGBA")
    image.thumbnail((SURVEYED_PIXELS, SURVEYED_PIXELS))
    if image.height > image.width:
        image = image.transpose(Image.Transpose.TRANSPOSE)
    width, height = image.size
    if width < 3:
        return False  # Too few pixels to judge by.
    # On two backgrounds, since transparent pictures have dark letters or light ones.
    for colour in ("white", "black"):
        shown = Image.alpha_composite(Image.new("RGBA", image.size, colour), image).convert("RGB")
        steps = ImageChops.difference(
            shown.crop((2, 0, width, height)), shown.crop((0, 0, width - 2, height))
        )
        edges = steps.point(lambda step: 255 * (step > EDGE_CONTRAST)).convert("L").point(bool).tobytes()
        rows = (edges[start : start + width - 2] for start in range(0, len(edges), width - 2))
        if max((b"\0" + row).count(b"\0\1") for row in rows) > BAR_EDGES * (width >= BAR_SHAPE * height):
            return False
    return True


def _is_small_or_plain(data: bytes, is_shown_large: bool) -> bool:
    from PIL import Image

    try:
        with Image.open(BytesIO(data), formats=IMAGE_FORMATS) as image:
            size = image.width * POINTS_PER_PIXEL, image.height * POINTS_PER_PIXEL
            if not is_shown_large and is_decoration(size):
                return True
            # Decoding every photograph and scan would cost far more than it could save.
            return len(data) < PLAIN_BYTES and size[0] * size[1] < PLAIN_AREA and is_plain(image)
    except MemoryError:
        raise
    except Exception:  # Pillow raises errors of every kind on damaged input, which is then named as a gap.
        return False
