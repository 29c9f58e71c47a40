"""The `sayso` command. Each subcommand is a module with a docstring, `add_arguments` and `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from config.installation import Installation, InstallationError

COMMANDS = (
    "serve",
    "demo",
    "bootstrap",
    "manage",
    "web",
    "worker",
    "beat",
    "backup",
    "restore",
    "mcp",
    "sync",
)
# These talk to a server, and have no installation of their own.
CLIENTS = ("mcp", "sync")


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if sys.platform == "win32" and not set(argv[:1]) & set(CLIENTS):
        sys.exit(
            "sayso: The server does not run on Windows itself. Install it in WSL, the Windows Subsystem for "
            "Linux. Only `sayso mcp` and `sayso sync`, which talk to a server, run here."
        )
    # Importing only the command that was named spares a client the server's libraries.
    parser = _parser([name for name in argv[:1] if name in COMMANDS] or COMMANDS)
    options, rest = parser.parse_known_args(argv)
    if options.command_name == "manage":
        options.arguments = rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        if options.command_name in CLIENTS:
            options.command.run(options)
        else:
            options.command.run(_installation(options.data_dir), options)
    except InstallationError as error:
        sys.exit(f"sayso: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _installation(data_dir: str | None) -> Installation:
    installation = Installation(Path(data_dir)) if data_dir else Installation.from_environment()
    os.environ["SAYSO_DATA_DIR"] = str(installation.data_dir)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    installation.check_addresses()
    return installation


def _parser(names: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sayso", description="Run and look after a Sayso installation.")
    parser.add_argument("--version", action="version", version=f"sayso {version('sayso')}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in names:
        command = import_module(f"{__name__}.{name}")
        subparser = subcommands.add_parser(
            name,
            help=(command.__doc__ or "").partition("\n")[0],
            description=command.__doc__,
            add_help=name != "manage",  # Django answers --help for its own commands
            allow_abbrev=False,
        )
        if name not in CLIENTS:
            subparser.add_argument(
                "--data-dir",
                metavar="D",
                help="the data folder (default: SAYSO_DATA_DIR, or ~/.local/share/sayso)",
            )
        subparser.set_defaults(command=command, command_name=name)
        command.add_arguments(subparser)
    return parser
