"""Writes small PDFs by hand, for benchmarks and tests."""

# `/Over gs` paints as a highlighter does, and `/OC /Off BDC` begins a layer that is switched off.
RESOURCES = (
    b"<< /Font << /F1 3 0 R >> /ExtGState << /Over << /BM /Multiply >> >> /Properties << /Off 4 0 R >> >>"
)
LAYERS = b"/OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >> "


def text_page(*lines: str) -> bytes:
    shown = b" ".join(b"(%b) '" % line.encode("cp1252") for line in lines)
    return b"BT /F1 11 Tf 15 TL 50 760 Td %b ET " % shown


def text_pdf(pages: int) -> bytes:
    sentence = "The tenant shall keep the premises in good repair and pay the rent on the first day"
    return pdf_of(*(text_page(*[f"{page}. {sentence}"] * 45) for page in range(pages)))


def picture(width: int, height: int, left: int = 0, bottom: int = 0) -> bytes:
    """Draws an image of this size in points, striped so that it is not taken for a plain bar."""
    image = b"BI /W 32 /H 1 /BPC 8 /CS /G ID %b EI" % (b"\x10\xf0" * 16)
    return b"q %d 0 0 %d %d %d cm %b Q " % (width, height, left, bottom, image)


def pdf_of(*pages: bytes, page_entries: bytes = b"") -> bytes:
    """A PDF with one page for each content stream."""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * index) for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R %b>>" % (LAYERS * any(b"/Off" in page for page in pages)),
        b"<< /Type /Pages /Kids [%b] /Count %d >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        b"<< /Type /OCG /Name (Draft) >>",
    ]
    for content in pages:
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R"
            b" /Resources %b %b>>" % (len(objects) + 2, RESOURCES, page_entries)
        )
        objects.append(b"<< /Length %d >>\nstream\n%b\nendstream" % (len(content), content))
    file, table = bytearray(b"%PDF-1.7\n"), bytearray(b"0000000000 65535 f \n")
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(file))
    return bytes(file + b"xref\n0 %d\n" % size + table + trailer)
