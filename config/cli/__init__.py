"""The `sayso` command. Each subcommand is a module with a docstring, `add_arguments` and `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from config.cli import backup, beat, bootstrap, demo, manage, restore, serve, web, worker
from config.installation import Installation, InstallationError

COMMANDS = (serve, demo, bootstrap, manage, web, worker, beat, backup, restore)


def main(argv: Sequence[str] | None = None) -> None:
    parser = _parser()
    options, rest = parser.parse_known_args(argv)
    if options.command is manage:
        options.arguments = rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    installation = Installation(options.data_dir) if options.data_dir else Installation.from_environment()
    os.environ["SAYSO_DATA_DIR"] = str(installation.data_dir)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        installation.check_addresses()
        options.command.run(installation, options)
    except InstallationError as error:
        sys.exit(f"sayso: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sayso", description="Run and look after a Sayso installation.")
    parser.add_argument("--version", action="version", version=f"sayso {version('sayso')}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        subparser = subcommands.add_parser(
            command.__name__.rpartition(".")[2],
            help=(command.__doc__ or "").partition("\n")[0],
            description=command.__doc__,
            add_help=command is not manage,  # Django answers --help for its own commands
            allow_abbrev=False,
        )
        subparser.add_argument(
            "--data-dir",
            metavar="D",
            help="the data folder (default: SAYSO_DATA_DIR, or ~/.local/share/sayso)",
        )
        subparser.set_defaults(command=command)
        command.add_arguments(subparser)
    return parser
