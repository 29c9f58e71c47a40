"""Types a file by its content. This runs in the web process, so it reads little and unpacks nothing."""

import re
import struct
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

from materials.parsing import media_types as types
from materials.parsing.compound_names import top_level_names
from materials.parsing.registry import parser_for, registered
from materials.parsing.unicode_forms import wide_encoding

HEAD_BYTES = 8192
MAX_ZIP_DIRECTORY_BYTES = 4 * 1024 * 1024

SIGNATURES = {
    media_type: re.compile(pattern, re.DOTALL)
    for media_type, pattern in {
        types.PDF: rb"\s*%PDF-\d",
        types.ZIP: rb"PK(\x03\x04|\x05\x06|\x07\x08)",
        types.COMPOUND: rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        types.RTF: rb"(\xef\xbb\xbf)?\s*\{\\rtf",
        types.PNG: rb"\x89PNG\r\n",
        types.JPEG: rb"\xff\xd8\xff",
        types.GIF: rb"GIF8[79]a.{0,7}[\x00-\x08\x80-\xff]",
        types.TIFF: rb"II[*+]\x00|MM\x00[*+]",
        types.BMP: rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00",
        types.WEBP: rb"RIFF....WEBP",
        types.AVIF: rb"\x00...ftypavi[fs]",
        types.WAV: rb"(RIFF|RF64)....WAVE",
        types.MP3: rb"ID3[\x02-\x04]\x00",
        types.FLAC: rb"fLaC[\x00\x80]",
        types.VORBIS: rb"OggS\x00.{23}\x01vorbis",
        "application/ogg": rb"OggS\x00",
        "image/heic": rb"\x00...ftyp(hei[cx]|mif1)",
        "audio/mp4": rb"\x00...ftypM4A",
        "video/mp4": rb"\x00...ftyp",
        "video/webm": rb"\x1a\x45\xdf\xa3",
        "video/x-msvideo": rb"RIFF....AVI ",
        "application/gzip": rb"\x1f\x8b\x08",
        "application/x-bzip2": rb"BZh\d1AY&SY",
        "application/x-xz": rb"\xfd7zXZ\x00",
        "application/zstd": rb"\x28\xb5\x2f\xfd",
        "application/x-7z-compressed": rb"7z\xbc\xaf\x27\x1c",
        "application/vnd.rar": rb"Rar!\x1a\x07",
        "application/x-tar": rb".{257}ustar(\x00|  \x00)",
        "application/vnd.sqlite3": rb"SQLite format 3\x00",
        "application/x-executable": rb"\x7fELF|MZ[^\n]{0,30}\x00\x00|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe",
        "application/postscript": rb"%!PS-Adobe",
    }.items()
}
MP3_FRAME = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")
LATE_PDF = re.compile(rb"%PDF-\d\.\d\s*[\r\n].{0,200}?\d+ \d+ obj", re.DOTALL)
CONTROL_BYTES = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])

ZIP_PARTS = {
    rb"word/document\d*\.xml": types.DOCX,
    rb"ppt/presentation\.xml": types.PPTX,
    rb"xl/workbook\.xml": types.XLSX,
    rb"xl/workbook\.bin": types.XLSB,
    rb"meta-inf/container\.xml": types.EPUB,
}
COMPOUND_STREAMS = {
    "encryptedpackage": types.ENCRYPTED_OFFICE,
    "worddocument": types.DOC,
    "powerpoint document": types.PPT,
    "workbook": types.XLS,
    "book": types.XLS,
    "__properties_version1.0": types.OUTLOOK,
}
TEXT_SUFFIXES = {
    ".md": types.MARKDOWN,
    ".markdown": types.MARKDOWN,
    ".csv": types.CSV,
    ".tsv": types.TSV,
    ".tab": types.TSV,
    ".json": types.JSON,
    ".jsonl": types.JSON,
    ".ndjson": types.JSON,
    ".ipynb": types.JSON,
    ".xml": types.XML,
    ".svg": types.XML,
}
PROLOGUE = r"(?>\s+|<\?xml[^>]*>|<!--.*?-->)*+"
HTML_PAGE = re.compile(PROLOGUE + r"<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
HTML_FRAGMENT = re.compile(
    PROLOGUE + r"<(meta|title|div|p|h[1-6]|table|ul|ol)[\s>]", re.IGNORECASE | re.DOTALL
)
MAIL_HEADER = re.compile(r"([!-9;-~]+):.*\n?(?:[ \t].*\n)*")
TRANSPORT_HEADERS = {"message-id", "mime-version", "received", "return-path", "content-type", "delivered-to"}
LETTER_HEADERS = {"from", "to", "subject", "date"}


def refuses_early(head: bytes) -> bool:
    """Whether the first bytes already show a type that no parser takes."""
    media_type = _signed_type(head[:HEAD_BYTES])
    if media_type is None:
        # A short head may be the start of a signature.
        return len(head) >= HEAD_BYTES and _binary(head[:HEAD_BYTES]) and parser_for(types.UNKNOWN) is None
    return media_type not in {types.ZIP, types.COMPOUND} and parser_for(media_type) is None


def media_type_of(source: BinaryIO, name: str) -> str:
    """The type of a seekable file, which is left at its start. The name only chooses among text types."""
    source.seek(0)
    head = source.read(HEAD_BYTES)
    try:
        match _signed_type(head):
            case types.ZIP:
                return _zip_type(source)
            case types.COMPOUND:
                names = top_level_names(source)
                return next(
                    (kind for name, kind in COMPOUND_STREAMS.items() if name in names), types.COMPOUND
                )
            case None:
                return types.UNKNOWN if _binary(head) else _text_type(head, name)
            case media_type:
                return media_type
    finally:
        source.seek(0)


def _signed_type(head: bytes) -> str | None:
    for parser in registered():
        for signature, media_type in getattr(parser, "signatures", {}).items():
            if head.startswith(signature):
                return str(media_type)
    for media_type, pattern in SIGNATURES.items():
        if pattern.match(head):
            return media_type
    if MP3_FRAME.match(head) and (_binary(head) or b"\0\0\0\0" in head):
        return types.MP3
    # Readers accept a PDF behind up to 1 KiB of rubbish, such as a web server's warning.
    if (
        LATE_PDF.search(head[:1300])
        and re.search(rb"[\x80-\xff]{3}", head)
        and b"Content-Type:" not in head[:1024]
    ):
        return types.PDF
    return None


def _binary(head: bytes) -> bool:
    if wide_encoding(head):
        return False
    body = head.rstrip(b"\0")
    controls = len(body) - len(body.translate(None, CONTROL_BYTES))
    nuls = body.count(0)
    return (bool(head) and not body) or controls > 2 + len(body) / 25 or nuls > 4 + len(body) / 4


def _text_type(head: bytes, name: str) -> str:
    text = head.decode(wide_encoding(head) or "utf-8", "replace").lstrip("\ufeff")
    suffix = PurePosixPath(name.strip().lower()).suffix
    if HTML_PAGE.match(text) and TEXT_SUFFIXES.get(suffix) != types.MARKDOWN:
        return types.HTML
    if text.startswith("From ") and _is_mail(text.partition("\n")[2], suffix):
        return types.MAILBOX
    if _is_mail(text.lstrip(), suffix):
        return types.EMAIL
    if suffix in {".html", ".htm", ".xhtml"} and re.search(r"<[a-zA-Z!]", text):
        return types.HTML
    if suffix in {"", ".xls", ".doc"} and HTML_FRAGMENT.match(text):
        return types.HTML
    return TEXT_SUFFIXES.get(suffix, types.XML if text.startswith("<?xml") else types.TEXT)


def _is_mail(text: str, suffix: str) -> bool:
    names, position = set(), 0
    while header := MAIL_HEADER.match(text, position):
        names.add(header[1].lower())
        position = header.end()
    known = names & (TRANSPORT_HEADERS | LETTER_HEADERS)
    if suffix in {".eml", ".mbox", ".mht", ".mhtml"}:
        return bool(known)
    # A memo may start with From, To and Subject too, and is better read as it stands.
    return len(known) >= 2 and bool(names & TRANSPORT_HEADERS)


def _zip_type(source: BinaryIO) -> str:
    opendocument_parts = {b"meta-inf/manifest.xml", b"content.xml"}
    for name, offset in _zip_entries(source):
        if name == b"mimetype":
            source.seek(offset)
            header = source.read(512)
            for media_type in (types.ODT, types.ODS, types.ODP, types.ODG, types.EPUB):
                if media_type.encode() in header:
                    return media_type
        opendocument_parts.discard(name)
        if name == b"index/document.iwa":
            return "application/vnd.apple.iwork"
        for pattern, media_type in ZIP_PARTS.items():
            if re.fullmatch(pattern, name):
                return media_type
    # With its mimetype compressed or absent, the kind is unknown; one parser takes them all.
    return types.ZIP if opendocument_parts else types.ODT


def _zip_entries(source: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Names and offsets. `zipfile` would build an object for each of a hostile million."""
    size = source.seek(0, 2)
    source.seek(max(0, size - 66_000))
    tail = source.read()
    end = tail.rfind(b"PK\x05\x06")
    if end < 0 or len(tail) < end + 20:
        return
    (start,) = struct.unpack_from("<I", tail, end + 16)
    if start == 0xFFFFFFFF and 0 <= (end64 := tail.rfind(b"PK\x06\x06", 0, end)) <= end - 56:
        (start,) = struct.unpack_from("<Q", tail, end64 + 48)
    source.seek(min(start, size))
    directory = source.read(MAX_ZIP_DIRECTORY_BYTES)
    position = 0
    while directory.startswith(b"PK\x01\x02", position) and position + 46 <= len(directory):
        name_size, extra_size, comment_size, offset = struct.unpack_from("<3H8xI", directory, position + 28)
        yield directory[position + 46 : position + 46 + name_size].lower().replace(b"\\", b"/"), offset
        position += 46 + name_size + extra_size + comment_size
