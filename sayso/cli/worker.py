"""Run only the background workers. Migrate first, with `sayso manage prepare`."""

import argparse

from config.installation import Installation
from sayso.cli import project
from sayso.stack import parts
from sayso.stack.console import say
from sayso.stack.supervisor import started, supervise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        action="append",
        choices=list(parts.QUEUES),
        help="a queue to serve; repeatable (default: all). `default` includes `export` and `webhooks`",
    )


def run(installation: Installation, options: argparse.Namespace) -> None:
    named = options.queue or list(parts.QUEUES)
    # Workers for `default`, `parse` and `embed` are a whole installation.
    queues = list(dict.fromkeys([*named, "export", "webhooks"] if "default" in named else named))
    with project.separate_part(installation) as run_dir:
        children = parts.workers(queues, run_dir)
        project.preload(run_dir / "metrics")
        if "embed" in queues:
            project.warm_up()
        project.prepare(run_dir, "--no-migrate")
        with started(children):
            say(f"Working on {', '.join(queues)}")
            supervise(children)
