"""Wraps `realact run` for the Task Scheduler and launchd, which have no watchdog and no journal.

`python -m realact.cli.unattended SITE.toml FLAG...` ends itself if it stops working, so that it is started again. The
reason that a run ended goes to SITE.failures.txt. Ordinary output, which would grow without end, is discarded.
"""

import os
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from realact.app.autostart.windows import ESCAPED, unescape
from realact.app.watchdog import STANDARD_ERROR, TIMER_VARIABLE, restart_watchdog_timer
from realact.base.errors import InputError, RunError
from realact.cli.app import app

MAX_LOG_BYTES = 2**20


def main(arguments: list[str]) -> int:
    site, *flags = [unescape(arguments[1]), *arguments[2:]] if arguments[0] == ESCAPED else arguments
    _send_errors_to(Path(site).with_suffix(".failures.txt"))
    os.environ[TIMER_VARIABLE] = "1"
    restart_watchdog_timer()
    try:
        app(["run", site, *flags], prog_name="realact", standalone_mode=False)
    except Exception as error:
        reason = f"{error}\n" if isinstance(error, InputError | RunError) else traceback.format_exc()
        with suppress(OSError):
            os.write(STANDARD_ERROR, f"{datetime.now():%Y-%m-%d %H:%M:%S}  {reason}".encode(errors="replace"))
        return 2 if isinstance(error, InputError) else 1
    return 0


def _send_errors_to(log: Path) -> None:
    """Send errors to `log` and discard other output. If the log cannot be written, the run still goes on."""
    sys.stdout = sys.stderr = nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 (for good)
    try:
        is_full = log.exists() and log.stat().st_size > MAX_LOG_BYTES
        descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | (os.O_TRUNC if is_full else os.O_APPEND), 0o644)
    except OSError:
        descriptor = nowhere.fileno()
    os.dup2(descriptor, STANDARD_ERROR)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
