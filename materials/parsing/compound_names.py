"""Lists an OLE compound file's streams in bounded time and memory, which `olefile` does not promise."""

import struct
from typing import BinaryIO

ENTRY_BYTES = 128
MAX_SECTORS = 1024
LAST_REGULAR_SECTOR = 0xFFFFFFFA
TABLE_SECTORS_IN_HEADER = 109


def top_level_names(source: BinaryIO) -> set[str]:
    """In lower case. Names inside storages belong to embedded files, and say nothing about this one."""
    try:
        directory = _directory(source)
        pending = list(struct.unpack_from("<I", directory, 76))
    except struct.error:
        return set()
    names: dict[int, str] = {}
    while pending:
        index = pending.pop()
        entry = directory[index * ENTRY_BYTES : (index + 1) * ENTRY_BYTES]
        if index not in names and len(entry) == ENTRY_BYTES:
            names[index] = entry[:64].decode("utf-16-le", "replace").partition("\0")[0].lower()
            pending += struct.unpack_from("<II", entry, 68)
    return set(names.values())


def _directory(source: BinaryIO) -> bytes:
    source.seek(0)
    header = source.read(512)
    size = 4096 if header[30:31] == b"\x0c" else 512
    per_sector = size // 4

    def read(sector: int) -> bytes:
        source.seek((sector + 1) * size)
        return source.read(size)

    table = list(struct.unpack_from(f"<{TABLE_SECTORS_IN_HEADER}I", header, 76))
    (more,) = struct.unpack_from("<I", header, 68)
    while more <= LAST_REGULAR_SECTOR and len(table) < 64 * MAX_SECTORS and len(data := read(more)) == size:
        *sectors, more = struct.unpack(f"<{per_sector}I", data)
        table += sectors

    (sector,) = struct.unpack_from("<I", header, 48)
    chain: dict[int, bytes] = {}
    while sector // per_sector < len(table) and sector not in chain and len(chain) < MAX_SECTORS:
        chain[sector] = read(sector)
        (sector,) = struct.unpack_from("<I", read(table[sector // per_sector]), sector % per_sector * 4)
    return b"".join(chain.values())
