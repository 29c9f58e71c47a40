"""Models from the Hugging Face hub: downloaded by one process at a time, and seen only when whole.

The hub's client runs as a program of its own (`hub_client`). Servers and workers are forks, and on macOS
its look-up of the system's proxies crashes a fork that has not called exec.
"""

import fcntl
import logging
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

logger = logging.getLogger(__name__)


class DownloadFailed(Exception):
    """The message names the cause."""


def download_model(
    repository: str,
    folder: Path,
    files: Callable[[], Iterable[str]],
    is_present: Callable[[], bool],
    finish: Callable[[Path], object] = lambda draft: None,
) -> None:
    """Fill `folder`, unless the model is there. An interrupted download is resumed by the next call.

    `finish` may change the downloaded files before anybody sees them.
    """
    if is_present():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if is_present():
            return
        logger.info("Downloading the model %s to %s", repository, folder)
        # Readers take no lock, so they must never find a file that is still being written.
        draft = folder.with_name(f"{folder.name}.partial")
        _ask_hub("download", repository, str(draft), *files())
        finish(draft)
        shutil.rmtree(folder, ignore_errors=True)  # an incomplete model
        draft.rename(folder)


def list_files(repository: str) -> list[str]:
    return _ask_hub("list", repository).splitlines()


def _ask_hub(*arguments: str) -> str:
    """Its progress bars go to this process's stderr."""
    program = [sys.executable, "-P", str(Path(__file__).with_name("hub_client.py"))]
    ended = subprocess.run([*program, *arguments], stdout=subprocess.PIPE, text=True, check=False)
    if ended.returncode:
        raise DownloadFailed(ended.stdout.strip() or f"exit status {ended.returncode}")
    return ended.stdout
