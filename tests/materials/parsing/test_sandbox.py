import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

import psutil
import pytest

from benchmarks.sample_pdf import pdf_of, picture, text_page
from materials.parsing import kernel, registry
from materials.parsing.limits import MIB, ParseLimits
from materials.parsing.sandbox import confinement, parse_in_child
from materials.parsing.sniffing import media_type_of
from tests.materials.parsing.files import read, zip_of

PROBE = "application/x-probe"
needs_landlock = pytest.mark.skipif(not kernel.landlock_version(), reason="This kernel has no Landlock.")


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Installs the probe as another package would be."""
    folder = tmp_path / "plugin"
    (record := folder / "probe-7.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: probe\nVersion: 7\n")
    (record / "entry_points.txt").write_text("[sayso.parsers]\nprobe = probe_parser:parser\n")
    shutil.copy(Path(__file__).with_name("probe_parser.py"), folder)
    monkeypatch.syspath_prepend(folder)
    registry.registered.cache_clear()
    yield folder
    registry.registered.cache_clear()


@pytest.fixture
def attempt(plugin, tmp_path):
    def run(order, **limits):
        (path := tmp_path / "upload").write_text(order)
        return parse_in_child(path, PROBE, ParseLimits(**limits), models_dir=tmp_path / "models")

    return run


def test_the_child_gives_what_the_parser_gave(tmp_path):
    data = pdf_of(text_page("Größe") + picture(20, 20), b"", text_page("Three"))
    (path := tmp_path / "upload").write_bytes(data)
    outcome = parse_in_child(path, "application/pdf", ParseLimits(), models_dir=tmp_path)
    assert outcome == read(data)
    assert all((outcome.sections, outcome.gaps, outcome.notes))


def test_another_package_adds_a_parser_and_its_signature(plugin):
    assert ("probe", "7") in [(parser.name, parser.version) for parser in registry.registered()]
    assert media_type_of(BytesIO(b"\0\1PROBE"), "") == PROBE


def test_the_child_has_no_credentials_and_a_low_priority(attempt, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://secret")
    assert "secret" not in attempt("environment").text
    assert "django" not in attempt("modules").text
    assert int(attempt("niceness").text) == min(os.nice(0) + 10, 19)


@needs_landlock
def test_the_child_can_neither_read_nor_change_other_files(attempt, plugin):
    (secret := plugin / ".env").write_text("secret")  # Even beside code on the import path.
    assert attempt(f"read {secret}").text == "denied"
    assert attempt(f"write {secret}").text == "denied"
    assert "Landlock confines" in confinement()


@pytest.mark.skipif(not kernel.has_seccomp(), reason="This system has no seccomp filters.")
def test_the_child_cannot_reach_a_server_on_a_unix_socket(attempt):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/s")
        server.listen()
        assert attempt(f"connect {folder}/s").text == "denied"


def test_a_parser_that_hangs_times_out(attempt):
    outcome = attempt("sleep", seconds=0.5)
    assert (outcome.code, "0.5 s" in outcome.message) == ("timeout", True)


def test_memory_is_granted_below_the_limit_and_refused_above(attempt):
    assert attempt("allocate 64", memory_bytes=128 * MIB).text == str(64 * MIB)
    outcome = attempt("allocate 129", memory_bytes=128 * MIB)
    assert (outcome.code, "128 MiB" in outcome.message) == ("too_large", True)


def test_a_parser_that_dies_is_reported_as_crashed(attempt):
    assert attempt("die").code == "crashed"


def test_neither_an_error_nor_a_print_lets_the_file_out(attempt, capfd):
    failure = attempt("raise marker")
    assert (failure.code, "marker" in failure.message) == ("corrupt", False)
    assert attempt("print marker").text == "None"
    assert "marker" not in "".join(capfd.readouterr())


@pytest.mark.heavy
@pytest.mark.usefixtures("without_extras")
def test_the_default_unpacked_limit_holds_within_the_default_memory(tmp_path):
    def parsed(size):
        (path := tmp_path / "upload").write_bytes(zip_of({"a": "x", "b": b"\x7fELF".ljust(size - 1, b"\0")}))
        return parse_in_child(path, "application/zip", ParseLimits(), models_dir=tmp_path)

    assert parsed(200 * MIB).text.startswith("[member 1: a]\n\nx")
    assert parsed(200 * MIB + 1).code == "too_large"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(not kernel.IS_LINUX, reason="Only Linux signals a parent's death.")
def test_the_child_dies_with_its_parent(plugin, tmp_path):
    (path := tmp_path / "upload").write_text("sleep")
    script = (
        "from materials.parsing.sandbox import *;"
        f"parse_in_child(Path({str(path)!r}), {PROBE!r}, ParseLimits(), models_dir=Path({str(plugin)!r}))"
    )
    with subprocess.Popen([sys.executable, "-c", script], env={"PYTHONPATH": str(plugin)}) as worker:
        descendants = partial(psutil.Process(worker.pid).children, recursive=True)
        assert eventually(lambda: len(descendants()) == 1)
        started = descendants()
        assert eventually(lambda: started[-1].nice() == min(os.nice(0) + 10, 19))
        worker.kill()
    assert eventually(lambda: all(map(has_ended, started)))


def test_a_file_leaves_nothing_for_the_next(attempt):
    assert [attempt(f"remember {word}").text for word in ("one", "two")] == ["['one']", "['two']"]
    assert attempt("descriptors").text == "-cc-"  # the file, /dev/null twice, and the outcome
    left = int(attempt("leave").text)
    with suppress(psutil.NoSuchProcess):
        assert eventually(partial(has_ended, psutil.Process(left)))


@pytest.mark.skipif(kernel.landlock_version() < 6, reason="This kernel's Landlock lets signals pass.")
def test_the_child_can_neither_signal_nor_read_its_parent(attempt):
    parent = attempt("parent").text
    assert attempt("signal").text == attempt(f"read /proc/{parent}/maps").text == "denied"
