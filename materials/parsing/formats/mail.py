"""An email, a mailbox of them, or a web page saved as MHTML."""

import base64
import re
from email import errors, message_from_bytes
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from io import BytesIO
from typing import Any, BinaryIO

from materials.parsing.decoding import codec_named, decode, marked_codec
from materials.parsing.draft import Draft
from materials.parsing.file_types import TEXT, FileType
from materials.parsing.formats.html import read_links
from materials.parsing.html_text import decode_page
from materials.parsing.members import read_member
from materials.parsing.outcomes import GapCode
from materials.parsing.pictures import read_picture
from materials.parsing.registry import BuiltIn
from materials.parsing.sniffing import media_type_of

HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject")
HEADER = re.compile(r"([!-9;-~]+):.*\n?(?:[ \t].*\n)*")
TRANSPORT_HEADERS = {"message-id", "mime-version", "received", "return-path", "content-type", "delivered-to"}
LETTER_HEADERS = {"from", "to", "subject", "date"}
MAILBOX_SEPARATOR = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n(?=[!-9;-~]+:)", re.MULTILINE)
ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s+(?==\?))?)+")
ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
NOT_CONTENT = {
    *("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"),
    *("application/applefile", "text/css"),
}
DAMAGE = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.InvalidBase64LengthDefect,
)


class TolerantMessage(Message):
    def get_param(
        self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True
    ) -> Any:
        """The library raises on a malformed extended parameter, and would lose the message over a name."""
        try:
            value = super().get_param(param, failobj, header, unquote)
        except (TypeError, ValueError):
            return failobj
        if not isinstance(value, tuple):
            return value
        return value[2].encode("latin-1", "replace").decode(codec_named(value[0]) or "utf-8", "replace")


class RawHeaders(Compat32):
    """The modern policy raises on many malformed headers, and this one would blank 8-bit ones."""

    message_factory = TolerantMessage

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value.strip()


def read(source: BinaryIO, draft: Draft) -> None:
    data = source.read()
    if marked_codec(data) in {"utf-16", "utf-32"}:
        data = decode(data, draft).encode(errors="replace")
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    messages = [one for one in MAILBOX_SEPARATOR.split(data) if one] if data.startswith(b"From ") else [data]
    for number, message in enumerate(messages, 1):
        letter = Letter(draft, f"message {number}" if len(messages) > 1 else "message")
        with draft.part(letter.label):
            letter.read(message_from_bytes(message, policy=RawHeaders()))


def _raw(header: str) -> bytes:
    """The library keeps a header's 8-bit bytes as surrogates."""
    try:
        return header.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return header.encode(errors="replace")


def _charset(part: Message) -> str | None:
    """Mailers write this one by default, whatever the part holds."""
    return None if (charset := part.get_content_charset()) == "us-ascii" else charset


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _forwarded(wrapper: Message, message: Message) -> Message:
    """The standard forbids base64 for a forwarded message, so the library leaves it encoded."""
    if wrapper.get("Content-Transfer-Encoding", "").lower() != "base64" or message.keys():
        return message
    encoded = _raw(str(message.get_payload()))
    return message_from_bytes(base64.b64decode(encoded + b"=="), policy=RawHeaders())


class Letter:
    def __init__(self, draft: Draft, label: str) -> None:
        self.draft = draft
        self.label = label
        self.attachments = 0
        self.words: set[str] = set()

    def read(self, message: Message) -> None:
        lines = [f"{name}: {self._header(value)}" for name in HEADERS for value in message.get_all(name, [])]
        self.draft.write("\n".join(lines), self.label)
        self._read_part(message)

    def _read_part(self, part: Message, *, is_alternative: bool = False) -> None:
        kind = part.get_content_type()
        if kind in ENCRYPTED:
            is_only_signed = "signed-data" in part.get("Content-Type", "")
            self.draft.gap(GapCode.UNSUPPORTED if is_only_signed else GapCode.ENCRYPTED, self.label)
        elif part.is_multipart():
            self._read_children(part, is_alternative or kind == "multipart/alternative")
        elif kind not in NOT_CONTENT or part.get_content_disposition() == "attachment":
            payload = part.get_payload(decode=True)
            with self.draft.part(self.label):
                self._read_leaf(part, payload if isinstance(payload, bytes) else b"", is_alternative)
        if any(isinstance(defect, DAMAGE) for defect in part.defects):
            self.draft.gap(GapCode.CORRUPT, self.label)

    def _read_children(self, part: Message, is_alternative: bool) -> None:
        for child in part.get_payload():
            assert isinstance(child, Message)
            with self.draft.part(self.label):
                if part.get_content_maintype() == "multipart":
                    self._read_part(child, is_alternative=is_alternative)
                elif part.get_content_type() == "message/delivery-status":
                    report = "\n".join(f"{name}: {self._header(value)}" for name, value in child.items())
                    self.draft.write(report, self.label)
                else:
                    self.read(_forwarded(part, child))

    def _read_leaf(self, part: Message, data: bytes, is_alternative: bool) -> None:
        name = self._header(part.get_filename() or "")
        is_attached = part.get_content_disposition() == "attachment"
        is_text = (
            part.get_content_maintype() in {"text", "multipart"} and "rtf" not in part.get_content_subtype()
        )
        if is_text and not name and not is_attached:
            self._read_body(part, data, is_alternative)
            return
        self.attachments += 1
        where = f"attachment {self.attachments}"
        where = where if self.label == "message" else f"{self.label}, {where}"
        self.draft.job.count_members(1)
        self.draft.job.count_unpacked(len(data))
        if part.get_content_maintype() == "image" and not is_attached:
            read_picture(data, self.draft, where)
            return
        if part.get_content_type() in {"text/plain", "text/csv"} and (charset := _charset(part)):
            data = self._as_declared(data, charset, where)
        with self.draft.job.one_level_down():
            read_member(data, name, self.draft, where)

    def _as_declared(self, data: bytes, charset: str, where: str) -> bytes:
        """Only the email knows an attached text's encoding. Some mailers call any file text, though."""
        if media_type_of(BytesIO(data), "") != TEXT:
            return data
        return decode(data, self.draft, charset, where=where).encode("utf-8-sig", "replace")

    def _read_body(self, part: Message, data: bytes, is_alternative: bool) -> None:
        charset, links, addresses = _charset(part), [], []
        if part.get_content_subtype() == "html":
            page = decode_page(data, self.draft, self.label, charset)
            text, links, addresses = page.text, page.links, list(page.addresses)
        else:
            text = decode(data, self.draft, charset, where=self.label).replace("\r\n", "\n")
            if str(part.get_param("format", "")).lower() == "flowed":
                text = re.sub(
                    r"(?<!^--) \n", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M
                )
        # Alternatives should say the same, but the plain one is often just "view this in a browser".
        words = _words(re.sub(r"\]\(\S+\)", "]", text) if addresses else text)
        if not (is_alternative and words <= self.words):
            self.draft.write(text.strip("\n"), self.label)
        else:
            self.draft.write("\n".join(one for one in addresses if not _words(one) <= self.words), self.label)
        self.words = self.words | words if is_alternative else set()
        if "-----BEGIN PGP MESSAGE-----" in text:
            self.draft.gap(GapCode.ENCRYPTED, self.label)
        read_links(links, self.draft, f"{self.label}, ")

    def _header(self, value: str) -> str:
        text = (
            value
            if value.isascii() and value.isprintable()
            else decode(_raw(value), self.draft, where="headers")
        )
        return ENCODED_WORDS.sub(self._encoded_words, " ".join(text.split()))

    def _encoded_words(self, match: re.Match[str]) -> str:
        try:
            pieces = decode_header(match[0])
        except (errors.HeaderParseError, UnicodeError):
            return match[0]
        return "".join(
            piece if isinstance(piece, str) else decode(piece, self.draft, charset, where="headers")
            for piece, charset in pieces
        )


def _is_mailbox(text: str, suffix: str) -> bool:
    return text.startswith("From ") and _is_mail(text.partition("\n")[2], suffix)


def _is_mail(text: str, suffix: str) -> bool:
    text, names, position = text.lstrip(), set(), 0
    while header := HEADER.match(text, position):
        names.add(header[1].lower())
        position = header.end()
    known = names & (TRANSPORT_HEADERS | LETTER_HEADERS)
    if suffix in {".eml", ".mbox", ".mht", ".mhtml"}:
        return bool(known)
    # A memo may start with From, To and Subject too, and is better read as it stands.
    return len(known) >= 2 and bool(names & TRANSPORT_HEADERS)


PARSER = BuiltIn(
    "mail",
    "3",
    read,
    [FileType("application/mbox", recognises=_is_mailbox), FileType("message/rfc822", recognises=_is_mail)],
    holds_files=True,
)
