"""Text from images, with the models that rapidocr ships."""

from collections.abc import Iterator
from functools import cache
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps, ImageSequence
from rapidocr import RapidOCR

from materials.parsing.outcomes import FailureCode, Unreadable
from materials.parsing.recognition.lines import CONFIDENT, Line, text_of

LONGEST_SIDE = 2000
THREADS = 2


def open_image(source: BinaryIO) -> Image.Image:
    try:
        return Image.open(source, formats=["PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "AVIF"])
    except Image.DecompressionBombError as error:
        raise Unreadable(FailureCode.TOO_LARGE, "The image has too many pixels to read.") from error


def pages_of(image: Image.Image) -> Iterator[Image.Image]:
    return ImageSequence.Iterator(image) if image.format == "TIFF" else iter([image])


def is_animation(image: Image.Image) -> bool:
    # The further images in a camera's MPO are previews and depth maps of the first.
    return image.format not in {"TIFF", "MPO"} and getattr(image, "is_animated", False)


def upright(image: Image.Image) -> Image.Image:
    return ImageOps.exif_transpose(image)


def recognise(image: Image.Image) -> tuple[str, bool]:
    """The text, and whether that is all of it. No text is never all: the script may be unknown."""
    texts, whole = [], True
    for strip in _strips(_on_plain_ground(image)):
        lines = _upright_lines(strip)
        texts.append(text_of([line for line in lines if line.is_read]))
        whole &= all(line.is_read or line.width < 1.5 * line.height < 3 * line.width for line in lines)
    text = "\n".join(filter(None, texts))
    return text, whole and bool(text)


def _on_plain_ground(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, dtype=np.float32)
        image = Image.fromarray((levels * 255 / max(levels.max(), 1)).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    visible = np.asarray(image.convert("L"))[np.asarray(image.getchannel("A")) > 127]
    ground = Image.new("RGBA", image.size, "black" if visible.size and visible.min() > 200 else "white")
    return Image.alpha_composite(ground, image).convert("RGB")


def _strips(image: Image.Image) -> Iterator[Image.Image]:
    """A long screenshot or receipt is cut between lines, since shrinking it whole would blur them."""
    top, step = 0, max(2 * image.width, LONGEST_SIDE)
    while image.height - top > step * 1.25:
        band = np.asarray(image.crop((0, top + step - 200, image.width, top + step)).convert("L"))
        cut = top + step - 200 + int(band.std(axis=1).argmin())
        yield image.crop((0, top, image.width, cut))
        top = cut
    yield image.crop((0, top, image.width, image.height))


def _upright_lines(image: Image.Image) -> list[Line]:
    """Lines come back top to bottom, so a turned page must be turned back to read in order."""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    # The detector enlarges the shorter side, which for a thin banner would take gigabytes.
    side = max(image.size) // 3
    padded = Image.new(
        "RGB", (max(image.width, side) + 32, max(image.height, side) + 32), image.getpixel((0, 0))
    )
    padded.paste(image, (16, 16))
    lines = _lines(padded)
    if sum(line.height > 1.5 * line.width for line in lines) > len(lines) / 2:
        padded = padded.transpose(Image.Transpose.ROTATE_90)
        lines = _lines(padded)
    if sum(line.upside_down for line in lines) > len(lines) / 2:
        lines = _lines(padded.transpose(Image.Transpose.ROTATE_180))
    return lines


def _lines(image: Image.Image) -> list[Line]:
    # Step by step, because the one-call interface drops the lines that it found and could not read.
    engine = _engine()
    pixels, record = engine.preprocess_img(engine.load_img(image))
    found, _, _, crops = engine.run_ocr_steps(pixels, record)
    if not crops:
        return []
    read = engine.recognize_txt(crops)
    lines = []
    for box, crop, text, score in zip(found.boxes, crops, read.txts, read.scores, strict=True):
        turned = engine.recognize_txt([np.rot90(crop, 2).copy()]) if score < 0.95 else None
        upside_down = turned is not None and bool(turned.scores[0] > max(score, CONFIDENT))
        if turned is not None and upside_down:
            text, score = turned.txts[0], turned.scores[0]
        (left, top), (right, bottom) = box.min(axis=0), box.max(axis=0)
        lines.append(Line(text, score, left, top, right, bottom, upside_down))
    return lines


@cache
def _engine() -> Any:
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.max_side_len": LONGEST_SIDE + 32,
            "Det.max_candidates": 10_000,
            "EngineConfig.onnxruntime.intra_op_num_threads": THREADS,
        }
    )
