import zipfile
from contextlib import suppress
from pathlib import PurePosixPath
from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.file_types import ZIP, FileType
from materials.parsing.members import read_member
from materials.parsing.outcomes import GapCode
from materials.parsing.package import ENCRYPTED_FLAG
from materials.parsing.registry import BuiltIn

UTF8_NAME_FLAG = 0x800
COMPRESSIONS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA}
FILE_MANAGER_LITTER = {".DS_Store", "Thumbs.db"}


def read(source: BinaryIO, draft: Draft) -> None:
    with zipfile.ZipFile(source) as archive, draft.job.one_level_down():
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        # zipfile never returns more than an entry declares, so a bomb is refused before it is opened.
        draft.job.count_members(len(entries))
        draft.job.count_unpacked(sum(entry.file_size for entry in entries))
        for number, entry in enumerate((entry for entry in entries if not _is_litter(entry)), 1):
            where = f"member {number}"
            if entry.flag_bits & ENCRYPTED_FLAG or entry.compress_type not in COMPRESSIONS:
                draft.write_heading(f"[{where}: {_name(entry)}]", _name(entry))
                code = GapCode.ENCRYPTED if entry.flag_bits & ENCRYPTED_FLAG else GapCode.UNSUPPORTED
                draft.gap(code, where, _name(entry))
                continue
            with draft.part(where), archive.open(entry) as member:
                read_member(member.read(entry.file_size + 1), _name(entry), draft, where)


def _is_litter(entry: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(entry.filename)
    return path.name in FILE_MANAGER_LITTER or ("__MACOSX" in path.parts and path.name.startswith("._"))


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    if not entry.flag_bits & UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


PARSER = BuiltIn("archive", "3", read, [FileType(ZIP, rb"PK(\x03\x04|\x05\x06|\x07\x08)")], holds_files=True)
