"""Run only the web server. Migrate first, with `sayso manage prepare`."""

import argparse

from config.installation import Installation
from sayso.cli import project
from sayso.stack import parts
from sayso.stack.address import Address
from sayso.stack.console import say
from sayso.stack.supervisor import started, supervise

add_arguments = project.add_address_arguments


def run(installation: Installation, options: argparse.Namespace) -> None:
    address = Address.find_free(options.host, options.port)
    with project.separate_part(installation) as run_dir:
        children = [parts.web(address, run_dir)]
        installation.remember_address(address.url)
        project.preload(run_dir / "metrics")
        project.warm_up()
        project.prepare(run_dir, "--no-migrate")
        with started(children):
            say(f"Listening at {address.url}")
            supervise(children)
