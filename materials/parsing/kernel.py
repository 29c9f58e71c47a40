"""The Linux calls with which the parsing process gives up its rights: Landlock, seccomp and prctl."""

import ctypes
import errno
import os
import platform
import signal
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
READ_FILE, READ_DIR = 1 << 2, 1 << 3
# How many kinds of file access each Landlock version knows. All that it knows are denied.
FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}
NEWEST_FILE_RIGHTS = 16
TCP_BIND_AND_CONNECT = 0b11
ABSTRACT_SOCKETS_AND_SIGNALS = 0b11

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
# The audit architecture, then socket, socketpair, setsid, setpgid and io_uring_setup.
DENIED_CALLS = {
    "x86_64": (0xC000003E, (41, 53, 112, 109, 425)),
    "aarch64": (0xC00000B7, (198, 199, 157, 154, 425)),
}
LOAD, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
ALLOW, DENY = 0x7FFF0000, 0x00050000 | errno.EPERM
X32_CALLS = 0x40000000

IS_LINUX = sys.platform == "linux"


def _call(function: str, *arguments: int | bytes | None) -> int:
    widened = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result = int(getattr(ctypes.CDLL(None, use_errno=True), function)(*widened))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function} failed")
    return result


def landlock_version() -> int:
    """0 where the kernel lacks Landlock, or a container's policy hides it."""
    try:
        return _call("syscall", LANDLOCK_CREATE_RULESET, None, 0, 1) if IS_LINUX else 0
    except OSError:
        return 0


def has_seccomp() -> bool:
    if not IS_LINUX or platform.machine() not in DENIED_CALLS or sys.maxsize < 2**32:
        return False
    try:
        _call("prctl", PR_SET_SECCOMP, 2, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # It got as far as looking for the filter.
    return False


def die_with_parent() -> None:
    _call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def drop_privileges() -> None:
    """Give up every capability, which matters when the worker runs as root, and the means to gain one."""
    _call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))


def restrict_files(readable: Iterable[Path], listable: Iterable[Path]) -> None:
    """From now on nothing can be written or executed, and only these paths can be read or listed."""
    version = landlock_version()
    handled = struct.pack(
        "QQQ",
        (1 << FILE_RIGHTS.get(version, NEWEST_FILE_RIGHTS)) - 1,
        TCP_BIND_AND_CONNECT if version >= 4 else 0,
        ABSTRACT_SOCKETS_AND_SIGNALS if version >= 6 else 0,
    )
    ruleset = _call("syscall", LANDLOCK_CREATE_RULESET, handled, len(handled), 0)
    rules = [(path, READ_FILE | READ_DIR if path.is_dir() else READ_FILE) for path in readable]
    rules += [(path, READ_DIR) for path in listable if path.is_dir()]
    for path, rights in rules:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue  # Systems differ in which of the library folders they have.
        _call("syscall", LANDLOCK_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)
    _call("syscall", LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def deny_sockets() -> None:
    """Landlock alone would leave UDP, and the Unix sockets of the database and the broker."""
    architecture, calls = DENIED_CALLS[platform.machine()]
    program = [
        (LOAD, 0, 0, 4),
        (JUMP_IF_EQUAL, 1, 0, architecture),
        (RETURN, 0, 0, DENY),
        (LOAD, 0, 0, 0),
        (JUMP_IF_AT_LEAST, len(calls) + 1, 0, X32_CALLS),
        *((JUMP_IF_EQUAL, len(calls) - index, 0, call) for index, call in enumerate(calls)),
        (RETURN, 0, 0, ALLOW),
        (RETURN, 0, 0, DENY),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    _call("prctl", PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)
