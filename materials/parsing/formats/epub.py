from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.formats.html import read_links
from materials.parsing.html_text import decode_page
from materials.parsing.outcomes import GapCode
from materials.parsing.package import Package, attribute, resolve
from materials.parsing.pictures import read_picture
from materials.parsing.registry import BuiltIn

ENCRYPTION = "META-INF/encryption.xml"
PAGE_TYPES = {"application/xhtml+xml", "text/html", "application/x-dtbook+xml", "text/x-oeb1-document"}


def read(source: BinaryIO, draft: Draft) -> None:
    package = Package(source, draft.job)
    index_name = attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    index = package.xml(index_name, lenient=True)
    for field in ("title", "creator", "description"):
        for element in index.iterfind(f".//{{*}}{field}"):
            draft.write_heading(element.text or "", "title")

    items = {attribute(item, "id"): item for item in index.iterfind(".//{*}item")}
    spine = [attribute(reference, "idref") for reference in index.iterfind(".//{*}itemref")]
    # Notes and appendices are sometimes left out of the reading order.
    extras = [key for key, item in items.items() if attribute(item, "media-type") in PAGE_TYPES]
    locked = _encrypted_parts(package)
    seen: set[str] = set()
    for number, key in enumerate(dict.fromkeys(spine + extras), 1):
        where = f"chapter {number}"
        with draft.part(where):
            name = resolve(index_name, attribute(items[key], "href"))
            if name in locked:
                draft.gap(GapCode.ENCRYPTED, where)
            elif attribute(items[key], "media-type") in {"image/jpeg", "image/png", "image/gif"}:
                read_picture(package.read(name), draft, where)
            else:
                _read_chapter(package, name, draft, where, seen)


def _encrypted_parts(package: Package) -> set[str]:
    """Often only fonts, which leaves the book readable."""
    references = package.xml(ENCRYPTION).iterfind(".//{*}CipherReference") if ENCRYPTION in package else ()
    return {resolve("", attribute(reference, "URI")) for reference in references}


def _read_chapter(package: Package, name: str, draft: Draft, where: str, seen: set[str]) -> None:
    page = decode_page(package.read(name), draft, where)
    draft.write(page.text, where)
    outside = []
    for number, link in enumerate(page.links, 1):
        target = resolve(name, link.target)
        if target not in package:
            outside.append(link)
        elif target not in seen:
            seen.add(target)
            read_picture(package.read(target), draft, f"{where}, picture {number}", link.size)
    read_links(outside, draft, f"{where}, inline ")


PARSER = BuiltIn(
    "epub", "3", read, [FileType("application/epub+zip", zip_members=(rb"meta-inf/container\.xml",))]
)
