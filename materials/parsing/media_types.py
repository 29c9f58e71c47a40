"""The media types that sniffing gives and the built-in parsers take."""

UNKNOWN = "application/octet-stream"

TEXT = "text/plain"
MARKDOWN = "text/markdown"
CSV = "text/csv"
TSV = "text/tab-separated-values"
JSON = "application/json"
XML = "application/xml"
HTML = "text/html"
RTF = "application/rtf"
EMAIL = "message/rfc822"
MAILBOX = "application/mbox"
PDF = "application/pdf"
ZIP = "application/zip"
EPUB = "application/epub+zip"

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLSB = "application/vnd.ms-excel.sheet.binary.macroenabled.12"
XLS = "application/vnd.ms-excel"
ENCRYPTED_OFFICE = "application/x-ooxml-encrypted"
ODT = "application/vnd.oasis.opendocument.text"
ODS = "application/vnd.oasis.opendocument.spreadsheet"
ODP = "application/vnd.oasis.opendocument.presentation"
ODG = "application/vnd.oasis.opendocument.graphics"

PNG = "image/png"
JPEG = "image/jpeg"
GIF = "image/gif"
TIFF = "image/tiff"
BMP = "image/bmp"
WEBP = "image/webp"
AVIF = "image/avif"
IMAGES = frozenset({PNG, JPEG, GIF, TIFF, BMP, WEBP, AVIF})

WAV = "audio/wav"
MP3 = "audio/mpeg"
FLAC = "audio/flac"
VORBIS = "audio/ogg"
AUDIO = frozenset({WAV, MP3, FLAC, VORBIS})

# Known by sight, so that a refusal can name them, and so that a plug-in can take them.
DOC = "application/msword"
PPT = "application/vnd.ms-powerpoint"
OUTLOOK = "application/vnd.ms-outlook"
COMPOUND = "application/x-ole-storage"
