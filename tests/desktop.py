"""Runs a virtual X screen with a window manager, and inspects what a kiosk does on it."""

import os
import re
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import psutil
from support import need_program


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def desktop(width, height):
    """Gives the environment of a program on it, which can reach no desktop or service manager of the user's."""
    with ExitStack() as running:
        command = [need_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        command += ["-screen", "0", f"{width}x{height}x24"]
        screen = running.enter_context(started(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        own = {name: value for name, value in os.environ.items() if not name.startswith(("WAYLAND", "NOTIFY"))}
        own["DISPLAY"] = f":{int(screen.stdout.readline())}"
        own["DBUS_SESSION_BUS_ADDRESS"] = own["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={os.devnull}"
        manager = [need_program("openbox"), "--startup", "echo ready"]
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        running.enter_context(started(manager, env=own, **quiet)).stdout.readline()
        yield own


def on_desktop(environment, program, *words):
    command = [need_program(program), *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout


def shown_windows(environment):
    """The size of each browser window that is to be seen, by its id."""
    found = on_desktop(environment, "xdotool", "search", "--onlyvisible", "--name", "Chromium").split()
    places = {each: on_desktop(environment, "xdotool", "getwindowgeometry", each) for each in found}
    sizes = {each: re.search(r"(\d+)x(\d+)", place) for each, place in places.items()}
    return {each: (int(size[1]), int(size[2])) for each, size in sizes.items() if size}


def meddle(environment, deed, window):
    commands = {
        "minimise": ["xdotool", "windowminimize", window],
        "shrink": ["wmctrl", "-i", "-r", window, "-b", "remove,fullscreen"],
        "close": ["wmctrl", "-i", "-c", window],
    }
    on_desktop(environment, *commands[deed])


def descendants(pid, kind):
    """Of one kind: sensor, browser, or a Chromium helper's type such as renderer."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            line = " ".join(process.cmdline())
            helper = re.search(r"--type=(\S+)", line)
            its = helper[1] if helper else "browser" if "--user-data-dir" in line else None
            if kind == ("sensor" if "--multiprocessing-fork" in line else its):
                found.append(process)
    return found


def living(processes):
    left = []
    for process in processes:
        with suppress(psutil.Error):
            left += [process] * (process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return left
