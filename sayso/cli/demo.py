"""Start the stack, play a short scripted exchange against it, and keep serving."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from config.installation import Installation, InstallationError
from sayso.cli import project
from sayso.cli.serve import AlreadyRunning, serve
from sayso.stack.address import Address
from sayso.stack.console import say

_HOST = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", type=Path, help="a file of your own to upload")
    parser.add_argument("--port", type=project.port, help="default: 8000, or any free port if that is taken")


def run(installation: Installation, options: argparse.Namespace) -> None:
    script = [sys.executable, "-P", "-m", "sayso.demo", f"--data-dir={installation.data_dir}"]
    if options.file:
        if not (file := options.file.expanduser().resolve()).is_file():
            raise InstallationError(f"There is no file at {file}.")
        script.append(f"--file={file}")

    os.environ.setdefault("SAYSO_LOG_LEVEL", "WARNING")  # a line for each request would bury the story
    os.environ.setdefault("SAYSO_PARSE_UNCONFINED", "1")  # only this machine's users can reach it

    def play() -> None:
        if status := subprocess.run(script).returncode:
            raise SystemExit(status)

    def play_and_stay() -> None:
        play()
        say(f"Still serving at {installation.public_url}. Ctrl-C stops it.")

    port = _usual_port() if options.port is None else options.port
    try:
        serve(installation, _HOST, port, when_ready=play_and_stay, advise=False)
    except AlreadyRunning:
        say(f"Using the Sayso that is already running at {installation.public_url}")
        play()


def _usual_port() -> int:
    try:
        return Address.find_free(_HOST, 8000).port
    except InstallationError:
        return 0
