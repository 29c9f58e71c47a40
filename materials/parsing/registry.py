"""Which parser takes which media type. Listing the parsers loads no parsing library."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from typing import BinaryIO, Protocol

from materials.parsing.draft import Draft
from materials.parsing.file_types import FileType
from materials.parsing.job import Job
from materials.parsing.outcomes import Extracted, Failed, FailureCode, LimitExceeded, Unreadable

FORMATS_PACKAGE = "materials.parsing.formats"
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
    """What each module in `formats` declares as its `PARSER`."""

    name: str
    version: str
    read: Callable[[BinaryIO, Draft], None]
    file_types: Sequence[FileType]
    extra: str = ""
    holds_files: bool = False

    @property
    def media_types(self) -> frozenset[str]:
        return frozenset(file_type.media_type for file_type in self.file_types)

    def extract(self, source: BinaryIO, job: Job) -> Extracted | Failed:
        draft = Draft(job)
        self.read(source, draft)
        return draft.finish()


@cache
def built_in() -> tuple[BuiltIn, ...]:
    """Each module in `formats`. They are found, not imported by name, as they read members through here."""
    formats = import_module(FORMATS_PACKAGE)
    modules = pkgutil.iter_modules(formats.__path__, f"{FORMATS_PACKAGE}.")
    return tuple(import_module(module.name).PARSER for module in modules)


@cache
def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in EXTRAS[extra])


@cache
def registered() -> tuple[Parser, ...]:
    """Every parser. Those of other packages come first, so that they can replace a built-in one."""
    plugins = [entry.load() for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda e: e.name)]
    return (*plugins, *(parser for parser in built_in() if not parser.extra or has_extra(parser.extra)))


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
