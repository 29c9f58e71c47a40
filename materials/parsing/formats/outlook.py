"""An Outlook MSG file: a message, with attachments that may be messages themselves."""

from io import BytesIO
from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.formats import rtf
from materials.parsing.formats.html import read_links
from materials.parsing.html_text import decode_page, page_from
from materials.parsing.members import read_member
from materials.parsing.office.outlook_items import INTERNET_CODE_PAGE, KINDS, Item
from materials.parsing.outcomes import GapCode
from materials.parsing.pictures import read_picture
from materials.parsing.registry import BuiltIn

# The ids of properties, from [MS-OXPROPS].
CLASS, SUBJECT, SENT, START, END = 0x001A, 0x0037, 0x0039, 0x0060, 0x0061
BODY, RICH_BODY, HTML_BODY = 0x1000, 0x1009, 0x1013
SENDER = (0x0C1A, 0x0042), (0x5D01, 0x0C1F, 0x0065)
RECIPIENT, RECIPIENT_KIND = ((0x3001,), (0x39FE, 0x3003)), 0x0C15
FILE_DATA, FILE_NAMES, CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x3712
EMBEDDED_MESSAGE = "__substg1.0_3701000D"
# The bytes before the first property: in the file's message, in one that is attached, and in anything else.
TOP_HEADER, EMBEDDED_HEADER, PART_HEADER = 32, 24, 8
MESSAGES = ("ipm.note", "ipm.post", "ipm.sticky", "report.")


def read(source: BinaryIO, draft: Draft) -> None:
    import olefile
    from oxmsg.storage import Storage

    _read_message(Item(Storage.from_ole(olefile.OleFileIO(source)), TOP_HEADER, draft), draft, "message")


def _person(item: Item, keys: tuple[tuple[int, ...], tuple[int, ...]]) -> str:
    name, address = (item.text(*one) for one in keys)
    return f"{name} <{address}>".strip() if "@" in address and address != name else name or address


def _read_message(message: Item, draft: Draft, label: str) -> None:
    kind = message.text(CLASS).lower() or MESSAGES[0]
    with draft.part(f"{label}, headers"):
        headers = _headers(message, draft) | message.fields(kind)
        draft.write("\n".join(f"{name}: {value}" for name, value in headers.items() if value), label)
        if message.repeats and not headers.get("Repeats"):
            draft.gap(GapCode.UNSUPPORTED, f"{label}, how it repeats")
    with draft.part(label):
        _read_body(message, draft, label)
    if not kind.startswith((*MESSAGES, *KINDS)):
        draft.gap(GapCode.UNSUPPORTED, f"{label}, the fields of this kind of item")
    for number, attachment in enumerate(message.storage.iter_attachment_storages(), 1):
        where = f"attachment {number}" if label == "message" else f"{label}, attachment {number}"
        with draft.part(where):
            _read_attachment(Item(attachment, PART_HEADER, draft, message), draft, where)


def _headers(message: Item, draft: Draft) -> dict[str, str]:
    recipients = [Item(one, PART_HEADER, draft, message) for one in message.storage.iter_recipient_storages()]
    headers = {"From": _person(message, SENDER)}
    for kind, name in enumerate(("To", "Cc", "Bcc"), 1):
        chosen = (
            one for one in recipients if (one.properties.int_prop_value(RECIPIENT_KIND) or 1) & 3 == kind
        )
        headers[name] = ", ".join(_person(one, RECIPIENT) for one in chosen)
    for name, key in (("Date", SENT), ("Start", START), ("End", END)):
        headers[name] = str(message.properties.date_prop_value(key) or "")
    return headers | {"Subject": message.text(SUBJECT)}


def _read_body(message: Item, draft: Draft, label: str) -> None:
    """The richest form, since the plain one loses tables, raised digits and what is hidden."""
    from compressed_rtf import decompress

    data, markup = message.properties.binary_prop_value(HTML_BODY), message.text(HTML_BODY)
    if data or markup:
        is_declared = message.properties.int_prop_value(INTERNET_CODE_PAGE)
        codec = message.properties.body_encoding if is_declared else None
        page = decode_page(data, draft, label, codec) if data else page_from(markup)
        draft.write(page.text, label)
        read_links(page.links, draft, f"{label}, ")
        if page.text:
            return
    plain, packed = message.text(BODY), message.properties.binary_prop_value(RICH_BODY)
    rich = decompress(packed) if packed else b""
    # Outlook also wraps plain text and HTML in RTF, and then the plain form is the truer one.
    if rich and not (plain and b"\\from" in rich[:100]):
        rtf.read(BytesIO(rich), draft)
    else:
        draft.write(plain.replace("\r\n", "\n").strip("\n"), label)


def _read_attachment(attachment: Item, draft: Draft, where: str) -> None:
    name, data = attachment.text(*FILE_NAMES), attachment.properties.binary_prop_value(FILE_DATA)
    inner = next(
        (one for one in attachment.storage.storages if one.name.upper() == EMBEDDED_MESSAGE.upper()), None
    )
    draft.job.count_members(1)
    draft.job.count_unpacked(len(data or b""))
    with draft.job.one_level_down():
        if data and attachment.text(CONTENT_ID) and name.lower().endswith((".png", ".jpg", ".gif")):
            read_picture(data, draft, where)
        elif data is not None:
            read_member(data, name, draft, where)
        elif inner and any(stream.name == "__properties_version1.0" for stream in inner.streams):
            draft.write_heading(f"[{where}: {name}]", where)
            _read_message(Item(inner, EMBEDDED_HEADER, draft, attachment), draft, where)
        else:
            draft.gap(GapCode.UNSUPPORTED if inner else GapCode.EXTERNAL, where)


PARSER = BuiltIn(
    "outlook",
    "2",
    read,
    [FileType("application/vnd.ms-outlook", streams=("__properties_version1.0",))],
    holds_files=True,
)
