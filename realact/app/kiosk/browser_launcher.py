"""A small program between RealAct and its browser: `python -m realact.app.kiosk.browser_launcher BROWSER FLAG...`.

Its standard input and output are the browser's DevTools pipes. When its input ends, as it does however RealAct
ends, it kills the browser, even one that hangs, and deletes its profile. When the browser ends, so does it.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil

PROFILE_PREFIX = "realact-kiosk-"
PREFERENCES = {"translate": {"enabled": False}, "browser": {"has_seen_welcome_page": True}}
SECONDS_TO_DIE = 3
LONGEST_TMPDIR = 56


def main(command: list[str]) -> int:
    over = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: over.set())
    profile = _fresh_profile(_folder_for_profiles(command[0]))
    try:
        orders, to_browser = os.pipe()
        browser = _launch([command[0], f"--user-data-dir={profile}", *command[1:]], orders, profile)

        def relay() -> None:
            with suppress(OSError):
                while order := os.read(sys.stdin.fileno(), 65536):
                    os.write(to_browser, order)
            over.set()

        def outlive() -> None:
            browser.wait()
            over.set()

        for work in (relay, outlive):
            threading.Thread(target=work, daemon=True).start()
        over.wait()
        _kill(browser)
    finally:
        shutil.rmtree(profile, ignore_errors=True)
    return 0


def _folder_for_profiles(program: str) -> Path:
    """Return the folder for browser profiles.

    It is in memory where Linux has such a folder, so that a full disk cannot stop the browser. Ubuntu's browser, a
    snap, may not use that one.
    """
    if Path(program).parts[-3:-1] == ("snap", "bin"):
        own = Path.home() / "snap" / Path(program).name / "common"
        own.mkdir(parents=True, exist_ok=True)
        return own
    in_memory = os.environ.get("XDG_RUNTIME_DIR", "")
    return Path(in_memory if os.access(in_memory, os.W_OK) else tempfile.gettempdir())


def _fresh_profile(folder: Path) -> Path:
    """Delete stale profiles and create an empty one, which has no last session to offer."""
    for left_by_power_cut in folder.glob(f"{PROFILE_PREFIX}*-*"):
        owner = left_by_power_cut.name.removeprefix(PROFILE_PREFIX).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(left_by_power_cut, ignore_errors=True)
    profile = Path(tempfile.mkdtemp(prefix=f"{PROFILE_PREFIX}{os.getpid()}-", dir=folder))
    with suppress(OSError):
        (profile / "Default").mkdir()
        (profile / "Default" / "Preferences").write_text(json.dumps(PREFERENCES), encoding="utf-8")
    return profile


def _launch(command: list[str], orders: int, profile: Path) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(each) for each in (orders, sys.stdout.fileno())]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        pipes = f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"
        inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        return subprocess.Popen([*command, pipes], stdin=quiet, stdout=quiet, stderr=quiet, startupinfo=inherited)

    def connect() -> None:
        """Chromium reads descriptor 3 and writes to 4."""
        os.dup2(spare_orders, 3)
        os.dup2(spare_answers, 4)

    import fcntl

    # Its other litter goes with the profile, unless the socket that it makes there would get too long a path.
    temp_environment = {"TMPDIR": str(profile)} if len(bytes(profile)) <= LONGEST_TMPDIR else {}
    spare_orders, spare_answers = (fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, 5) for each in (orders, 1))
    return subprocess.Popen(
        command,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        env=os.environ | temp_environment,
        close_fds=False,
        preexec_fn=connect,
        process_group=0,
    )


def _kill(browser: subprocess.Popen[bytes]) -> None:
    family = psutil.Process().children(recursive=True)
    if sys.platform != "win32":
        with suppress(OSError):  # The helpers of a browser that crashed are no longer its children.
            os.killpg(browser.pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    with suppress(subprocess.TimeoutExpired):
        browser.wait(SECONDS_TO_DIE)
    if sys.platform == "win32":  # There, no file can be deleted until all have let go of it.
        psutil.wait_procs(family, SECONDS_TO_DIE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
