"""Release 0.1.0, in an environment of its own, and an installation that it fills."""

import subprocess
import venv
from pathlib import Path

from tests.compatibility import history
from tests.journeys.stack import Stack

PASSAGES_A_USER, ORIGINALS = 100, 10
TENANT = "bench"

# The release's own benchmark code, since only that knows its tables.
_POPULATE = """
from benchmarks import population, site
from tests.journeys.stack import Stack

with Stack({data_dir!r}) as stack:
    filled = site.Site(stack)
    population.make_originals(filled, {originals})
    population.grow_to(filled, {users})
"""


def install(folder: Path) -> None:
    """Does nothing if it is there already."""
    if not (folder / ".venv/bin/sayso").exists():
        history.unpack("0.1.0", folder)
        venv.create(folder / ".venv", with_pip=True, symlinks=True)
        pip = [str(folder / ".venv/bin/pip"), "install", "--quiet", "--constraint", "constraints.txt"]
        subprocess.run([*pip, "--editable", ".", "httpx", "psutil"], cwd=folder, check=True)


def populate(folder: Path, stack: Stack, passages: int) -> None:
    users = passages // PASSAGES_A_USER
    program = _POPULATE.format(data_dir=str(stack.data_dir), originals=min(users, ORIGINALS), users=users)
    subprocess.run(
        [folder / ".venv/bin/python", "-c", program], cwd=folder, env=stack.environment, check=True
    )
