"""Helpers that the tests of every part share."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
REALACT = [sys.executable, "-P", "-m", "realact"]


def need(present, what):
    """A newcomer's run skips what it lacks. CI must have everything."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    need(found, f"the program {name}")
    return found


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def realact(*arguments, status=0, **options):
    """Run the command line as a user does, and check its exit status."""
    done = subprocess.run(
        [*REALACT, *map(str, arguments)], capture_output=True, text=True, timeout=240, check=False, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done
