"""Reads and writes the daily summary, a CSV file with a row for each day.

Staff open it in spreadsheets, and may save it with notes of their own or with the dates respelled. So a file is
replaced only if it is just what we would write for its rows. Any other is left alone, and the figures go on in
daily.continued-2.csv, then -3 and so on. Each write replaces the file at once, so a crash never tears it.
"""

import csv
import io
import os
import re
from contextlib import suppress
from datetime import date
from pathlib import Path

from realact.app.monitoring.figures import NAMES, NOTHING, Days, Figures, together
from realact.base.disk import replace_whole

FORMAT = "realact-daily-2"
# Each format that is read, with the figures that it lacks. A file in an older one is carried on in the newest.
FORMATS = {FORMAT: (), "realact-daily-1": ("passers_by",)}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t"}
CONTINUED = ".continued-"
# Several centuries of days.
MAX_BYTES = 8 * 2**20


class SummaryFile:
    """The daily summary's CSV file.

    `days` are those last read or written. `path` is the file that holds them, which is `named` unless another program
    has changed that one.
    """

    def __init__(self, named: Path, separator: str = "comma") -> None:
        self.named = self.path = named
        self.separator = separator
        self.days: Days = {}
        self._written: bytes | None = None

    def add(self, more: Days) -> None:
        """Add figures to the file. Raises OSError, and then nothing was added."""
        self.named.parent.mkdir(parents=True, exist_ok=True)
        days, path = self._find()
        self.days = days
        days = together(days, more)
        content = as_csv(days, self.separator)
        replace_whole(path, content)
        self.days, self.path, self._written = days, path, content

    def read(self) -> Days:
        """Take up the days that another run has written. Raises OSError."""
        self.days, self._written = self._find()[0], None
        return self.days

    def _find(self) -> tuple[Days, Path]:
        """Return the days so far, and the file that may be written."""
        stem, suffix = re.escape(self.named.stem + CONTINUED), re.escape(self.named.suffix)
        numbered = re.compile(rf"{stem}([1-9]\d*){suffix}")
        names = (numbered.fullmatch(each.name) for each in self.named.parent.iterdir())
        last = max([1, *(int(found[1]) for found in names if found)])
        path = self._numbered(last)
        if not os.path.lexists(path):
            return {}, path
        content = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_BYTES else b""
        if content == self._written:
            return self.days, path
        days = read_days(content)
        if any(
            _lines(content) == _lines(as_csv(days, separator, each)) for separator in SEPARATORS for each in FORMATS
        ):
            return days, path
        while os.path.lexists(path := self._numbered(last)):
            last += 1
        # What this run knows is newer than what a spreadsheet saved.
        return {**days, **self.days}, path

    def _numbered(self, number: int) -> Path:
        return self.named if number == 1 else self.named.with_stem(f"{self.named.stem}{CONTINUED}{number}")


def as_csv(days: Days, separator: str = "comma", version: str = FORMAT) -> bytes:
    columns = [name for name in NOTHING.row() if name not in FORMATS[version]]
    text = io.StringIO()
    table = csv.writer(text, delimiter=SEPARATORS[separator])
    table.writerow(("date", *columns, "format"))
    table.writerows((day.isoformat(), *map(days[day].row().get, columns), version) for day in sorted(days))
    return text.getvalue().encode()


def read_days(content: bytes) -> dict[date, Figures]:
    """Parse every row that has a known format and is unambiguous. A date such as 04/01/2027 is ambiguous."""
    lines = _lines(content)
    start = next((number for number, line in enumerate(lines) if "dwell_seconds" in line.lower()), None)
    if start is None:
        return {}
    rows = csv.reader(lines[start:], delimiter=max(SEPARATORS.values(), key=lines[start].count), skipinitialspace=True)
    days = {}
    with suppress(csv.Error):
        header = [name.strip().lower() for name in next(rows)]
        for cells in rows:
            row = dict(zip(header, map(str.strip, cells), strict=False))
            with suppress(KeyError, ValueError):
                lacking = FORMATS[row["format"].lower()]
                days[_day(row["date"])] = Figures(*(0 if name in lacking else _count(row[name]) for name in NAMES))
    return days


def _day(cell: str) -> date:
    found = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]0?0:00(?::00)?)?", cell)
    if not found:
        raise ValueError(cell)
    return date(*map(int, found.groups()))


def _count(cell: str) -> int:
    if not re.fullmatch(r"\d{1,12}", cell):
        raise ValueError(cell)
    return int(cell)


def _lines(content: bytes) -> list[str]:
    return content.decode("utf-8-sig", errors="replace").splitlines()
