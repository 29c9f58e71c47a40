"""Parses a file in a child process that can hurt nobody: limited, without credentials, and confined."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from materials.parsing import kernel, registry
from materials.parsing.draft import storable
from materials.parsing.limits import MIB, ParseLimits
from materials.parsing.outcomes import Extracted, Failed, FailureCode, Gap, Guess, Section
from materials.parsing.recognition import speech_model

PROJECT_ROOT = Path(__file__).resolve().parents[2]
START = "import sys; sys.path[:] = sys.argv[2:]; from materials.parsing.child import main; main()"


def is_confined() -> bool:
    return bool(kernel.landlock_version()) and kernel.has_seccomp()


def confinement() -> str:
    """What holds the parsing process on this system, in a sentence for the operator."""
    files = (
        "Landlock confines its files" if kernel.landlock_version() else "no Landlock: files are NOT confined"
    )
    sockets = "seccomp denies it sockets" if kernel.has_seccomp() else "no seccomp: sockets are NOT denied"
    return f"A child process with limits and an empty environment; {files}; {sockets}."


def parse_in_child(
    path: Path, media_type: str, limits: ParseLimits, *, models_dir: Path, charset: str = ""
) -> Extracted | Failed:
    if (parser := registry.parser_for(media_type)) is None:
        return Failed(FailureCode.NO_TEXT, f"No installed parser takes {media_type}.")
    if isinstance(parser, registry.BuiltIn) and registry.has_extra("speech"):
        if parser.extra == "speech":
            speech_model.fetch(models_dir)
        elif parser.holds_files:
            speech_model.fetch_once(models_dir)
    request = {
        "media_type": media_type,
        "charset": charset,
        "limits": asdict(limits),
        "models_dir": str(models_dir.resolve()),
        "parent": os.getpid(),
    }
    with path.open("rb") as source, tempfile.TemporaryFile() as output:
        source.seek(0)  # on macOS, a path under /dev/fd keeps the position of an earlier reader
        status = _run_child(request, source, output, limits.seconds)
        if status is None:
            return Failed(FailureCode.TIMEOUT, f"Parsing took longer than the limit of {limits.seconds:g} s.")
        output.seek(0)
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return _outcome_from(output.read())
    how = f"signal {-status}" if status < 0 else f"exit status {status}"
    memory = f"{limits.memory_bytes // MIB:,} MiB"
    return Failed(FailureCode.CRASHED, f"The parser died ({how}), perhaps at the memory limit of {memory}.")


def _run_child(request: dict[str, Any], source: IO[bytes], output: IO[bytes], seconds: float) -> int | None:
    """The exit status of a new interpreter, or None when time ran out."""
    import_paths = [*(str(Path(entry).resolve()) for entry in sys.path), str(PROJECT_ROOT)]
    with subprocess.Popen(
        [sys.executable, "-I", "-X", "utf8", "-c", START, json.dumps(request), *import_paths],
        stdin=source,
        stdout=output,
        stderr=subprocess.DEVNULL,  # It may quote the file.
        env={},
        cwd="/",
        start_new_session=True,
    ) as child:
        try:
            return child.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            # The child leads a group that none of its descendants can leave.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)


def _outcome_from(output: bytes) -> Extracted | Failed:
    """The child has read a stranger's file, so its answer is checked like any other input."""
    fields = json.loads(output)
    gaps = tuple(Gap(*(storable(gap[key]) for key in ("code", "where", "member"))) for gap in fields["gaps"])
    if "code" in fields:
        return Failed(FailureCode(fields["code"]), storable(fields["message"]), gaps)
    sections = tuple(
        Section(int(one["start"]), int(one["end"]), int(one["page"] or 0) or None, storable(one["label"]))
        for one in fields["sections"]
    )
    notes = tuple(map(storable, fields["notes"]))
    guess = fields["guess"] and Guess(
        storable(fields["guess"]["encoding"])[:40], bool(fields["guess"]["is_doubtful"])
    )
    return Extracted(fields["text"], sections, gaps, notes, bool(fields["recognised"]), guess or None)
