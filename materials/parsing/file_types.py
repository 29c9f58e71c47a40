"""How a type of file is known by sight. Each parser declares its own; those that none reads are here."""

from collections.abc import Callable
from dataclasses import dataclass

UNKNOWN = "application/octet-stream"
TEXT = "text/plain"
XML = "application/xml"
# Containers, whose members or streams decide what a file is.
ZIP = "application/zip"
COMPOUND = "application/x-ole-storage"
# The only ones that Pillow is allowed to open.
IMAGE_FORMATS = ["PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "AVIF"]


@dataclass(frozen=True, slots=True)
class FileType:
    media_type: str
    # A pattern for the first bytes, or a test of them.
    signature: bytes | Callable[[bytes], bool] | None = None
    # Patterns for the names, in lower case, of the members that together mark this kind of ZIP file.
    zip_members: tuple[bytes, ...] = ()
    # The names, in lower case, of the streams that mark this kind of OLE compound file.
    streams: tuple[str, ...] = ()
    # For text: a test of its beginning and the name's suffix, and else the suffixes alone.
    recognises: Callable[[str, str], bool] | None = None
    suffixes: tuple[str, ...] = ()
    # What a refusal tells the sender to do.
    advice: str = ""


# Named so that a refusal can say what it refuses, and so that a plug-in can take them.
WITHOUT_PARSER = (
    FileType(COMPOUND, rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    FileType(
        "application/vnd.apple.iwork",
        zip_members=(rb"index/document\.iwa|index\.apxl|(metadata/)?buildversionhistory\.plist",),
        advice="In Pages, Numbers or Keynote, choose File > Export To, then Word, Excel, PowerPoint or PDF.",
    ),
    FileType("application/ogg", rb"OggS\x00"),
    FileType("image/heic", rb"\x00...ftyp(hei[cx]|mif1)"),
    FileType("audio/mp4", rb"\x00...ftypM4A"),
    FileType("video/mp4", rb"\x00...ftyp"),
    FileType("video/webm", rb"\x1a\x45\xdf\xa3"),
    FileType("video/x-msvideo", rb"RIFF....AVI "),
    FileType("application/gzip", rb"\x1f\x8b\x08"),
    FileType("application/x-bzip2", rb"BZh\d1AY&SY"),
    FileType("application/x-xz", rb"\xfd7zXZ\x00"),
    FileType("application/zstd", rb"\x28\xb5\x2f\xfd"),
    FileType("application/x-7z-compressed", rb"7z\xbc\xaf\x27\x1c"),
    FileType("application/vnd.rar", rb"Rar!\x1a\x07"),
    FileType("application/x-tar", rb".{257}ustar(\x00|  \x00)"),
    FileType("application/vnd.sqlite3", rb"SQLite format 3\x00"),
    FileType("application/x-executable", rb"\x7fELF|MZ[^\n]{0,30}\x00\x00|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe"),
    FileType("application/postscript", rb"%!PS-Adobe"),
)
