"""Run only the web server. Migrate first, with `sayso manage prepare`."""

import argparse
from functools import partial

from config.cli import project
from config.installation import Installation
from config.stack import parts
from config.stack.address import Address
from config.stack.console import say
from config.stack.fork import Fork
from config.stack.supervisor import run_to_end, started, supervise

add_arguments = project.add_address_arguments


def run(installation: Installation, options: argparse.Namespace) -> None:
    address = Address.find_free(options.host, options.port)
    with project.separate_part(installation) as run_dir:
        children = [parts.web(address, run_dir)]
        installation.remember_address(address.url)
        project.preload(run_dir / "metrics")
        run_to_end(Fork("prepare", run_dir, partial(project.run_django_command, "prepare", "--no-migrate")))
        with started(children):
            say(f"Listening at {address.url}")
            supervise(children)
