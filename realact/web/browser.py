"""Finds the user's own Chromium, Chrome or Edge and runs it without a window. Nothing is downloaded."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from realact.base.errors import InputError, RunError

BROWSER_VARIABLE = "REALACT_BROWSER"

OWN_BROWSER_FLAGS = (
    # WebGL on the GPU where there is one, and in software where there is none.
    *("--enable-gpu", "--enable-unsafe-swiftshader"),
    *("--no-first-run", "--no-default-browser-check", "--no-proxy-server"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    *("--disable-extensions", "--disable-background-timer-throttling"),
    # Or a fresh profile asks for the password of the user's keyring.
    *("--password-store=basic", "--use-mock-keychain"),
    # Or on Windows it may hand over to a copy of itself, which has none of our pipes and which nothing ends.
    *("--edge-skip-compat-layer-relaunch", "--do-not-de-elevate"),
    # Chromium does not start as root with its sandbox on.
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
)
HEADLESS_FLAGS = (*OWN_BROWSER_FLAGS, "--mute-audio", "--disable-dev-shm-usage")

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_WINDOWS_FOLDERS = ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_MAC_FOLDERS = ("/Applications", "~/Applications")
_MAC_PROGRAMS = ("Google Chrome", "Chromium", "Microsoft Edge")
_SECONDS_TO_QUIT = 10


def find_browser() -> str:
    """Return the program that REALACT_BROWSER names, or else the first browser found in a usual place."""
    if named := os.environ.get(BROWSER_VARIABLE):
        if found := shutil.which(named):
            return found
        raise InputError(f"{BROWSER_VARIABLE}: '{named}' is not a program; name Chrome, Chromium or Edge.")
    for place in _usual_places():
        if found := shutil.which(place):
            return found
    raise RunError(
        "drawing needs Chrome, Chromium or Edge, and none was found; "
        f"install one, or set {BROWSER_VARIABLE} to its path."
    )


def _usual_places() -> Iterator[str]:
    yield from _PROGRAMS
    for folder in filter(None, map(os.environ.get, _WINDOWS_FOLDERS)):
        yield from (str(Path(folder, program)) for program in _WINDOWS_PROGRAMS)
    for folder in map(os.path.expanduser, _MAC_FOLDERS):
        yield from (f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _MAC_PROGRAMS)


@contextmanager
def headless(url: str) -> Iterator[subprocess.Popen[bytes]]:
    """Run a headless browser on `url`, with a temporary profile that is deleted afterwards."""
    command = [find_browser(), "--headless=new", *HEADLESS_FLAGS]
    with tempfile.TemporaryDirectory(prefix="realact-", ignore_cleanup_errors=True) as profile:
        quiet = subprocess.DEVNULL
        try:
            process = subprocess.Popen(
                [*command, f"--user-data-dir={profile}", url], stdin=quiet, stdout=quiet, stderr=quiet
            )
        except OSError as error:
            raise RunError(f"{command[0]}: {error.strerror}; set {BROWSER_VARIABLE} to another.") from error
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_SECONDS_TO_QUIT)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
