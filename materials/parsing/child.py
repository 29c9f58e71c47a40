"""The parsing process: the file is its standard input, and the outcome, as JSON, its standard output."""

import json
import math
import os
import resource
import site
import sys
import sysconfig
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import entry_points
from pathlib import Path
from typing import BinaryIO

from materials.parsing import kernel, registry
from materials.parsing.job import Job
from materials.parsing.limits import MIB, ParseLimits
from materials.parsing.outcomes import Extracted, Failed, FailureCode, LimitExceeded

NICENESS = 10
SYSTEM_PATHS = (
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/fonts",
    "/etc/localtime",
    "/etc/mime.types",
    "/dev/null",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/self",
    "/sys/devices/system/cpu",
)


def main() -> None:
    request = json.loads(sys.argv[1])
    # Numeric libraries would start a thread and a buffer for each core, all within the memory limit.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if kernel.IS_LINUX:
        kernel.die_with_parent()
    if os.getppid() != request["parent"]:
        return  # The parent died before the kernel was asked to watch it.
    job = Job(ParseLimits(**request["limits"]), Path(request["models_dir"]), charset=request["charset"])
    # Libraries print. Keep the real standard output for the outcome alone.
    source, output = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    parser = registry.parser_for(request["media_type"])
    assert parser is not None, "The parent has checked that a parser takes this type."
    _limit_resources(job.limits)
    _confine(Path(request["models_dir"]))
    outcome = parse_here(parser, source, job)
    output.write(json.dumps(asdict(outcome), ensure_ascii=False).encode())
    output.flush()
    os._exit(0)  # Native libraries can take long, or crash, while tidying up.


def parse_here(parser: registry.Parser, source: BinaryIO, job: Job) -> Extracted | Failed:
    try:
        outcome = registry.run(parser, source, job)
        if isinstance(outcome, Extracted):
            job.check_length(len(outcome.text))
    except LimitExceeded as error:
        return Failed(FailureCode.TOO_LARGE, str(error))
    except MemoryError:
        limit = job.limits.memory_bytes // MIB
        return Failed(FailureCode.TOO_LARGE, f"Parsing needs more memory than the limit of {limit:,} MiB.")
    except ImportError as error:
        return Failed(FailureCode.CRASHED, f"The {parser.name} parser could not load {error.name}.")
    return outcome


def max_output_bytes(limits: ParseLimits) -> int:
    return 6 * limits.max_characters + 64 * MIB  # JSON spends up to six bytes on a character.


def _limit_resources(limits: ParseLimits) -> None:
    os.nice(NICENESS)
    for kind, limit in (
        # Not the address space: runtimes reserve far more of that than they ever touch.
        (resource.RLIMIT_DATA, limits.memory_bytes),
        (resource.RLIMIT_CPU, math.ceil(limits.seconds + 1) * (os.cpu_count() or 1)),
        (resource.RLIMIT_FSIZE, max_output_bytes(limits)),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # The system's own limit is already lower.
            resource.setrlimit(kind, (limit, limit))
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def _confine(models_dir: Path) -> None:
    if kernel.IS_LINUX:
        kernel.drop_privileges()
    if kernel.has_seccomp():
        kernel.deny_sockets()
    if kernel.landlock_version():
        readable = [*map(Path, SYSTEM_PATHS), *_code_paths(), models_dir]
        kernel.restrict_files(readable, listable=map(Path, sys.path))


def _code_paths() -> list[Path]:
    """Not all of `sys.path`: in a checkout, that holds the data folder and the settings too."""
    paths: list[str | Path] = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *(entry for entry in sys.path if Path(entry).name in {"site-packages", "dist-packages"}),
        Path(sys.base_prefix, "lib"),
        Path(__file__).parent,
    ]
    for entry in entry_points(group=registry.ENTRY_POINT_GROUP):
        paths += getattr(sys.modules[entry.module.partition(".")[0]], "__path__", [])
    return [Path(path) for path in paths]
