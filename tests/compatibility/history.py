"""The source of each earlier release, from git."""

import subprocess
from pathlib import Path

COMMITS = {"0.1.0": "faf06cf", "0.2.0": "5cfb1d7"}
_GIT = ("git", "-C", str(Path(__file__).parents[2]))


def is_available(release):
    """A shallow clone or an unpacked archive lacks it."""
    try:
        asked = subprocess.run([*_GIT, "cat-file", "-e", f"{COMMITS[release]}^{{tree}}"], capture_output=True)
    except FileNotFoundError:
        return False
    return asked.returncode == 0


def unpack(release, folder, *paths):
    """These paths of the release, or all of it."""
    command = [*_GIT, "archive", COMMITS[release], *paths]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
