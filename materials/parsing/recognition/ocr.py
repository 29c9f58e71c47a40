"""Text from images, with the models that rapidocr ships."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence
from rapidocr import RapidOCR

from materials.parsing.file_types import IMAGE_FORMATS
from materials.parsing.outcomes import FailureCode, Unreadable
from materials.parsing.recognition.lines import CONFIDENT, Line, text_of

LONGEST_SIDE = 2000
THREADS = 2
# In line heights: about the width of one letter.
SKIPPED_INK = 0.35


def open_image(source: BinaryIO) -> Image.Image:
    try:
        return Image.open(source, formats=IMAGE_FORMATS)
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
        whole &= not any(line.loses_text for line in lines)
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
    background = Image.new("RGBA", image.size, "black" if visible.size and visible.min() > 200 else "white")
    return Image.alpha_composite(background, image).convert("RGB")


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
    for box, crop, text, score, words in zip(
        found.boxes, crops, read.txts, read.scores, read.word_results, strict=True
    ):
        turned = engine.recognize_txt([np.rot90(crop, 2).copy()]) if score < 0.95 else None
        upside_down = turned is not None and bool(turned.scores[0] > max(score, CONFIDENT))
        if turned is not None and upside_down:
            crop, text, score, words = (
                turned.imgs[0],
                turned.txts[0],
                turned.scores[0],
                turned.word_results[0],
            )
        (left, top), (right, bottom) = box.min(axis=0), box.max(axis=0)
        lines.append(Line(text, score, left, top, right, bottom, upside_down, _skips_letters(crop, words)))
    return lines


def _skips_letters(crop: NDArray[np.uint8], words: Any) -> bool:
    """The model passes over unknown letters without losing confidence, so look for their ink."""
    height, width = crop.shape[:2]
    is_unread = np.ones(width, dtype=bool)
    for column in chain.from_iterable(words.word_cols):
        middle = (column + 0.5) * width / words.line_txt_len
        is_unread[max(0, round(middle - height / 2)) : round(middle + height / 2) + 1] = False
    grey = crop.mean(axis=2)
    contrast = np.abs(grey - np.median(grey))
    # Rules and dotted leaders are thinner than this.
    is_inked = (contrast > contrast.max() / 2).mean(axis=0) > 0.15
    return bool((is_inked & is_unread).sum() > SKIPPED_INK * height)


@cache
def _engine() -> Any:
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.return_word_box": True,
            "Global.max_side_len": LONGEST_SIDE + 32,
            "Det.max_candidates": 10_000,
            "EngineConfig.onnxruntime.intra_op_num_threads": THREADS,
        }
    )
