"""Runs the example programs as their readers would."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


def example(name, *arguments):
    return [sys.executable, "-m", f"examples.{name}", *arguments]


@contextmanager
def running(command, stack, cwd=ROOT, **environment):
    """Gives the process. It is killed at the end, so that a failed test does not wait for it."""
    environment = stack.environment | {"SAYSO_URL": stack.url, **environment}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, cwd=cwd, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(command, stack, cwd=ROOT, **environment):
    with running(command, stack, cwd, **environment) as process:
        output, _ = process.communicate(timeout=300)
    assert process.returncode == 0, output
    return output


def run_readme(python, environment, folder):
    (program,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert len(program.splitlines()) <= 10
    output = subprocess.check_output(
        [python, "-c", program], env=os.environ | environment, cwd=folder, text=True
    )
    assert "The rent is 900 a month." in output
    assert "my son at nursery" in output
    assert json.loads(output.splitlines()[-1])["status"] == "pending"
