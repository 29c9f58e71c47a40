"""Poppler and LibreOffice. What LibreOffice gives is kept, by the content of the file, since it is slow."""

import hashlib
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from benchmarks.files import MODELS_DIR

CACHE = MODELS_DIR.with_name("second-reader")
BATCH = 25
SHEETS = {".xlsx", ".xls", ".ods"}
PAGES = {".docx", ".doc", ".odt", ".rtf", ".pptx", ".ppt", ".odp"}
# Every sheet, with tabs, in UTF-8, and as it is shown.
ALL_SHEETS = "csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1"


def are_installed() -> bool:
    return all(map(shutil.which, ("pdftotext", "soffice")))


def kept(data: bytes, suffix: str) -> Path:
    (path := CACHE / "sources" / f"{hashlib.sha256(data).hexdigest()[:16]}{suffix}").parent.mkdir(
        parents=True, exist_ok=True
    )
    path.write_bytes(data)
    return path


def exported(sources: Iterable[Path], target: str) -> dict[Path, list[Path]]:
    """The files that LibreOffice makes of each of these kept ones. None, if it cannot open it."""
    folder, sources = CACHE / target.partition(":")[0], list(sources)
    tried = {source: folder / f"tried-{source.stem}" for source in sources}
    missing = [source for source in sources if not tried[source].exists()]
    for start in range(0, len(missing), BATCH):
        batch, profile = (
            missing[start : start + BATCH],
            f"-env:UserInstallation={(CACHE / 'profile').as_uri()}",
        )
        command = ["nice", "soffice", profile, "--headless", "--convert-to", target, "--outdir", str(folder)]
        subprocess.run([*command, *batch], check=True, capture_output=True, timeout=600)
        for source in batch:
            tried[source].touch()
    return {source: sorted(folder.glob(f"{source.stem}*.{folder.name}")) for source in sources}


def texts(paths: list[Path]) -> dict[Path, str]:
    """What each file shows, for those that the two programs open."""
    copies = {path: kept(path.read_bytes(), path.suffix) for path in paths if path.suffix in SHEETS | PAGES}
    made = exported((copy for copy in copies.values() if copy.suffix in PAGES), "pdf")
    made |= exported((copy for copy in copies.values() if copy.suffix in SHEETS), ALL_SHEETS)
    shown = {
        path: made[copies[path]] if path in copies else [path] * (path.suffix == ".pdf") for path in paths
    }
    return {path: text for path, parts in shown.items() if (text := "\n".join(map(_text, parts))).strip()}


def _text(path: Path) -> str:
    if path.suffix == ".csv":
        return path.read_text()
    return subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, text=True).stdout
