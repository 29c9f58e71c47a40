"""DOC. A library rewrites it as DOCX, so that it reads just as the same document saved anew would."""

from contextlib import nullcontext
from io import BytesIO
from types import SimpleNamespace
from typing import TYPE_CHECKING, BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.formats import word
from materials.parsing.outcomes import FailureCode, GapCode, Unreadable, password_protected
from materials.parsing.registry import BuiltIn

if TYPE_CHECKING:
    from doc2docx.diagnostics import Diagnostic

# What the library reports that it left out, by a word in the report's code.
LOSSES = {
    "PICTURE": "pictures",
    "OLE_OBJECT": "embedded objects",
    "OBJECT_ANCHOR": "pictures and drawings",
    "OFFICEART": "pictures and drawings",
    "TEXTBOX": "text boxes",
    "BINARY_DATA": "form fields",
    "NOTE_REFERENCE": "footnotes",
    "COMMENT_MARKER": "comments",
    "HEADER_FOOTER": "headers and footers",
    "NUMBERING": "list numbers",
    "STYLE_TABLE": "styles",
}
LOST = ("DEFERRED", "MALFORMED", "MISSING", "OMITTED", "SKIPPED", "INVALID", "UNANCHORED")
# The library keeps only the result of some fields, and these have none.
DRAWN_FIELDS = {
    "EQ",
    "SYMBOL",
    "MACROBUTTON",
    "GOTOBUTTON",
    "AUTONUM",
    "AUTONUMLGL",
    "AUTONUMOUT",
    "LISTNUM",
    "UNTERMINATED",
}


def read(source: BinaryIO, draft: Draft) -> None:
    from doc2docx.errors import Doc2DocxError, EncryptedDocumentError

    try:
        converted, reports = _as_docx(source.read())
    except EncryptedDocumentError as error:
        raise password_protected() from error
    except Doc2DocxError as error:
        message = "The file is damaged, or older than Word 97. Save it as DOCX, and upload that."
        raise Unreadable(FailureCode.CORRUPT, message) from error
    word.read(converted, draft)
    for report in reports:
        code = report.code
        if code.endswith("FIELDS_FLATTENED") and DRAWN_FIELDS.intersection(
            report.details.get("field_types", ())
        ):
            draft.gap(GapCode.UNSUPPORTED, "fields")
        for key, what in LOSSES.items():
            if key in code and code.endswith(LOST):
                draft.gap(GapCode.UNSUPPORTED, what)


def _as_docx(data: bytes) -> tuple[BytesIO, list["Diagnostic"]]:
    """The library takes only paths, and a parser may write no file, so its file calls are led to memory.

    Nothing else in this process uses the library, whose version is pinned.
    """
    from doc2docx import converter
    from doc2docx.cfb import CompoundFile
    from doc2docx.ooxml import package

    vars(converter).update(
        CompoundFile=SimpleNamespace(from_path=lambda _, limits: CompoundFile(data, limits=limits)),
        tempfile=SimpleNamespace(NamedTemporaryFile=lambda **_: nullcontext(SimpleNamespace(name=""))),
        os=SimpleNamespace(chmod=_nothing, replace=_nothing),
        write_docx=_nothing,
        validate_docx=_nothing,
    )
    result, converted = converter.convert("/unused.doc"), BytesIO()
    vars(package).update(Path=lambda _: converted)
    package.write_docx(result.document, "")
    return converted, list(result.report.diagnostics)


def _nothing(*_: object) -> None:
    pass


PARSER = BuiltIn("legacy_word", "2", read, [FileType("application/msword", streams=("worddocument",))])
