"""Which parser takes which media type. Importing this loads no parsing library."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from typing import BinaryIO, Protocol

from materials.parsing import media_types as types
from materials.parsing.draft import Draft
from materials.parsing.job import Job
from materials.parsing.outcomes import Extracted, Failed, FailureCode, LimitExceeded, Unreadable

ENTRY_POINT_GROUP = "sayso.parsers"
EXTRAS = {"ocr": ("rapidocr",), "speech": ("onnx_asr", "miniaudio")}


class Parser(Protocol):
    """A parser of a type that Sayso cannot sniff also has `signatures`: {first bytes: media type}."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...

    @property
    def media_types(self) -> frozenset[str]: ...

    def extract(self, source: BinaryIO, job: Job) -> Extracted | Failed: ...


@dataclass(frozen=True, slots=True)
class BuiltIn:
    """The module of this name in `formats`."""

    name: str
    version: str
    media_types: frozenset[str]

    def extract(self, source: BinaryIO, job: Job) -> Extracted | Failed:
        draft = Draft(job)
        import_module(f"materials.parsing.formats.{self.name}").read(source, draft)
        return draft.finish()


BUILT_IN = (
    BuiltIn("text", "1", frozenset({types.TEXT, types.MARKDOWN, types.CSV, types.TSV})),
    BuiltIn("data", "1", frozenset({types.JSON, types.XML})),
    BuiltIn("pdf", "1", frozenset({types.PDF})),
    BuiltIn("word", "1", frozenset({types.DOCX})),
    BuiltIn("slides", "1", frozenset({types.PPTX})),
    BuiltIn("workbook", "1", frozenset({types.XLSX, types.XLSB})),
    BuiltIn("legacy_workbook", "1", frozenset({types.XLS})),
    BuiltIn("encrypted_office", "1", frozenset({types.ENCRYPTED_OFFICE})),
    BuiltIn("opendocument", "1", frozenset({types.ODT, types.ODS, types.ODP, types.ODG})),
    BuiltIn("html", "1", frozenset({types.HTML})),
    BuiltIn("epub", "1", frozenset({types.EPUB})),
    BuiltIn("rtf", "1", frozenset({types.RTF})),
    BuiltIn("mail", "1", frozenset({types.EMAIL, types.MAILBOX})),
    BuiltIn("archive", "1", frozenset({types.ZIP})),
    BuiltIn("image", "1", types.IMAGES),
)
SPEECH = BuiltIn("speech", "1", types.AUDIO)


@cache
def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in EXTRAS[extra])


@cache
def registered() -> tuple[Parser, ...]:
    """Every parser. Those of other packages come first, so that they can replace a built-in one."""
    plugins = [entry.load() for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda e: e.name)]
    return (*plugins, *BUILT_IN, *([SPEECH] if has_extra("speech") else []))


def parser_for(media_type: str) -> Parser | None:
    return next((parser for parser in registered() if media_type in parser.media_types), None)


def run(parser: Parser, source: BinaryIO, job: Job) -> Extracted | Failed:
    """Run a parser in this process. A library's own message is dropped, as it may quote the file."""
    try:
        return parser.extract(source, job)
    except (LimitExceeded, MemoryError, ImportError):
        raise
    except Unreadable as error:
        return error.failure
    except Exception as error:  # Libraries raise errors of every kind on damaged input.
        message = f"The file is damaged: the {parser.name} parser stopped at a {type(error).__name__}."
        return Failed(FailureCode.CORRUPT, message)
