"""Bytes to text: a byte order mark, then UTF-8 over the whole file, then what it declares, then a guess."""

import codecs
import re
from contextlib import suppress

from materials.parsing.draft import Draft
from materials.parsing.legacy_encodings import guess_encoding
from materials.parsing.outcomes import GapCode
from materials.parsing.unicode_forms import marked_encoding, wide_encoding

# Files that declare the first are in practice written in the second, as browsers assume too.
SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "sjis": "cp932", "iso-8859-8-i": "iso8859-8"}
# Python's codecs include transforms such as base64 and unicode_escape, which a file must not pick.
CHARACTER_SETS = re.compile(r"cp\d|iso|koi8|mac|euc|gb|big5|shift|johab|hz|tis|utf-7")
SEVEN_BIT = ("iso2022", "hz", "utf-7")
ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19]")
JAPANESE_ESCAPE = re.compile(rb"\x1b\$[@B]")


def codec_named(label: str | None) -> str | None:
    """The legacy codec that a charset label stands for, if any."""
    label = (label or "").strip().lower().removeprefix("x-")
    try:
        name = codecs.lookup(ALIASES.get(label, label)).name
    except (LookupError, ValueError):
        return None
    return SUPERSETS.get(name, name) if CHARACTER_SETS.match(name) else None


def decode(data: bytes, draft: Draft, declared: str | None = None, *, where: str = "text") -> str:
    """The text, with its line ends as they are. A guess is noted, and lost characters are a gap."""
    if wide := wide_encoding(data):
        if not marked_encoding(data):
            draft.note(f"The encoding was guessed: {wide}.")
        return _decode_as(data, wide, draft, where).removeprefix("\ufeff")
    data = data.removeprefix(codecs.BOM_UTF8)
    codec = codec_named(declared)
    if data.isascii():
        if codec and codec.startswith(SEVEN_BIT):
            return _decode_as(data, codec, draft, where)
        return _decode_as(data, "iso2022_jp_ext" if JAPANESE_ESCAPE.search(data) else "ascii", draft, where)
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8", "surrogatepass")
    if codec:
        with suppress(UnicodeDecodeError):
            return data.decode(codec)
    if (mended := _mostly_utf8(data)) is not None:
        draft.note("The file is UTF-8 with some invalid bytes, for which cp1252 was guessed.")
        if "\ufffd" in mended:
            draft.gap(GapCode.UNDECODABLE, where)
        return mended
    guess = guess_encoding(data)
    if len(CONTROL_BYTE.findall(data)) > 1 + len(data) / 25:
        draft.gap(GapCode.UNDECODABLE, where)  # No legacy text looks like this.
    draft.note(f"The encoding was guessed: {guess}.")
    return _decode_as(data, guess, draft, where)


def _decode_as(data: bytes, codec: str, draft: Draft, where: str) -> str:
    try:
        return data.decode(codec, "surrogatepass")
    except UnicodeDecodeError:
        draft.gap(GapCode.UNDECODABLE, where)
        return data.decode(codec, "replace")


def _mostly_utf8(data: bytes) -> str | None:
    """Mend a UTF-8 file that was cut short, or that had legacy text pasted into it."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    text = decoder.decode(data)
    cut = decoder.getstate()[0]
    if len(cut) == 1 and cut >= b"\xe0" and data[-2:-1].isalpha():
        text, cut = text + cut.decode("ascii", "surrogateescape"), b""  # An accent that ends a Latin word.
    valid = ESCAPED_BYTE.sub("", text)
    invalid_count = len(text) - len(valid)
    # Legacy double-byte text forms valid UTF-8 by chance, but far less often than invalid.
    if len(valid) - len(valid.encode("ascii", "ignore")) < max(invalid_count, 1):
        return None
    as_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
    return text.translate(as_1252) + ("\ufffd" if cut else "")
