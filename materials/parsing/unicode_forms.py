"""Spots UTF-16 and UTF-32, whose zero bytes would otherwise make text look binary."""

import codecs
import unicodedata

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
SAMPLE_BYTES = 4096
NOT_TEXT = {"Cc", "Cn", "Co"}


def marked_encoding(data: bytes) -> str | None:
    return next((name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that these first bytes are in, with or without a byte order mark."""
    if marked := marked_encoding(data):
        return marked
    sample = data[:SAMPLE_BYTES]
    scores = {name: _likeness(sample, name) for name in BYTE_ORDER_MARKS.values()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _likeness(sample: bytes, encoding: str) -> float:
    """Almost any bytes decode as UTF-16, to a scatter of ideographs, so ask for signs of real text."""
    text = codecs.getincrementaldecoder(encoding)("replace").decode(sample).rstrip("\0")
    if len(text) < 2:
        return 0
    everyday = sum(" " <= c <= "~" or c in "\r\n\t，。" or "ぁ" <= c <= "ん" for c in text)
    if everyday < len(text) / 50:
        return 0
    strange = sum(c == "\ufffd" or (unicodedata.category(c) in NOT_TEXT and not c.isspace()) for c in text)
    if strange > len(text) / 50 + (len(text) > 8):
        return 0
    # Narrow text with a stray NUL has no other control bytes and few NULs; wide text has one or the other.
    body = sample.rstrip(b"\0")
    controls = sum(0 < byte < 9 or 13 < byte < 27 for byte in body)
    # Nor do stray NULs keep to one side of each pair of bytes.
    fewer, more = sorted((body[::2].count(0), body[1::2].count(0)))
    is_lopsided = more >= max(4 * fewer + 4, len(text) / 10) and not _is_utf8_prose(body)
    if is_lopsided or (everyday > len(text) * 0.6 and b"\0" in sample):
        return everyday / len(text)
    return everyday / len(text) if controls > len(body) / 100 and not _is_utf8_prose(body) else 0


def _is_utf8_prose(sample: bytes) -> bool:
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    return "\ufffd" not in text and sum(c < " " and not c.isspace() for c in text) < len(text) / 5
