import re
from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.html_text import Link, decode_page
from materials.parsing.pictures import read_data_address
from materials.parsing.registry import BuiltIn

PROLOGUE = r"(?>\s+|<\?xml[^>]*>|<!--.*?-->)*+"
PAGE = re.compile(PROLOGUE + r"<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
FRAGMENT = re.compile(PROLOGUE + r"<(meta|title|div|p|h[1-6]|table|ul|ol)[\s>]", re.IGNORECASE | re.DOTALL)


def read(source: BinaryIO, draft: Draft) -> None:
    page = decode_page(source.read(), draft, "text")
    draft.write(page.text)
    read_links(page.links, draft)


def read_links(links: list[Link], draft: Draft, prefix: str = "") -> None:
    """Read the pictures that a page carries within itself. Nothing is fetched."""
    for number, link in enumerate(dict.fromkeys(links), 1):
        scheme = link.target.partition(":")[0].lower()
        if scheme == "data":
            read_data_address(link.target, draft, f"{prefix}picture {number}", link.size)
        elif scheme != "cid":  # That one is a part of the same email, and is read as such.
            draft.note("Pictures, frames or media that the page only links to were not fetched.")


def _is_page(text: str, suffix: str) -> bool:
    if suffix in {".html", ".htm", ".xhtml"}:
        return bool(re.search(r"<[a-zA-Z!]", text)) and not re.match(r"(From|MIME-Version): ", text)
    # Programs export tables as HTML under Excel's and Word's suffixes.
    if suffix in {"", ".xls", ".doc"} and FRAGMENT.match(text):
        return True
    return suffix not in {".md", ".markdown"} and bool(PAGE.match(text))


PARSER = BuiltIn("html", "3", read, [FileType("text/html", recognises=_is_page)])
