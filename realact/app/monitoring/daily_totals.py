"""Keeps each day's figures: those in the summary file, and those not yet saved to it."""

import errno
import os
import sqlite3
import threading
from datetime import date
from pathlib import Path

from realact.app.monitoring.figures import NOTHING, Days, Figures, together
from realact.app.monitoring.summary_file import SummaryFile
from realact.base.disk import lock


class DailyTotals:
    """`save` waits for the disk, so it is called from another thread. Nothing else here waits for it.

    `total` is everything since this run began. From its first save until `close`, no other run can add to the file.
    """

    def __init__(self) -> None:
        self.total = NOTHING
        self.file: SummaryFile | None = None
        self._saved: Days = {}
        self._held: tuple[Path, sqlite3.Connection] | None = None
        self._waiting: dict[date, Figures] = {}
        self._counting, self._saving = threading.Lock(), threading.Lock()

    def add(self, day: date, figures: Figures) -> None:
        self.total += figures
        with self._counting:
            self._waiting[day] = self._waiting.get(day, NOTHING) + figures

    def days(self) -> Days:
        with self._counting:
            return together(self._saved, self._waiting)

    def keep_in(self, path: Path | None, separator: str) -> None:
        if path is None:
            self.file = None
        elif self.file and self.file.named == path:
            self.file.separator = separator
        else:
            self.file = SummaryFile(path, separator)

    def save(self) -> None:
        """Raises OSError, and then the figures go on waiting. With EBUSY they are dropped: another run counts them."""
        with self._saving:
            if (file := self.file) is None:
                self._release()
                return
            with self._counting:
                batch = {day: figures.rounded() for day, figures in self._waiting.items()}
            try:
                if not self._hold(file.named):
                    self._settle(file.read(), batch)
                    raise OSError(errno.EBUSY, "another RealAct is counting there")
                file.add(batch)
            except OSError:
                self._settle(file.days, {})
                raise
            self._settle(file.days, batch)

    def close(self) -> None:
        with self._saving:
            self._release()

    def _hold(self, summary: Path) -> bool:
        """Lock the summary for this run, and return False if another run has it. Raises OSError."""
        summary.parent.mkdir(parents=True, exist_ok=True)
        real = Path(os.path.realpath(summary))
        path = real.with_name(f".{real.name}.lock")
        if not (self._held and self._held[0] == path and path.exists()):
            self._release()
            try:
                self._held = path, lock(path)
            except OSError as error:
                # A network share may have no locks. Any other trouble shows again when the summary is written.
                return error.errno != errno.EBUSY
        return True

    def _release(self) -> None:
        if self._held:
            self._held[1].close()
            self._held = None

    def _settle(self, saved: Days, added: Days) -> None:
        """Subtract what was saved from the unsaved figures. Fractions of a second stay, so rounding never adds up."""
        with self._counting:
            self._saved = saved
            for day, figures in added.items():
                self._waiting[day] -= figures
                if figures == NOTHING == self._waiting[day].rounded() and len(self._waiting) > 1:
                    del self._waiting[day]
