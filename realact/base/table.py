"""Reads tables of numbers and times under a line of headings, as people and spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from realact.base.durations import read_clock
from realact.base.errors import InputError

SEPARATORS = ",;\t| "
MAX_TITLE_LINES = 200
MAX_LINE_LENGTH = 100_000
MAX_COLUMNS = 3000
DAY = 86_400
MINUTE_IN_DAYS = 60 / DAY
BLANKS = {"", "na", "nan", "null", "none", "inf", "infinity"}
NUMERIC = re.compile(r"\W*\d")
REMARK = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # Not a spreadsheet's error.
GROUPED = re.compile(r"[-+]?\d{1,3}(?:([\s'.,])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def fold(name: str) -> str:
    """Return a name in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line[:MAX_LINE_LENGTH]], delimiter=separator, skipinitialspace=True), [])


def _count_on(stamp: float, before: float, period: float) -> float:
    """Add the whole periods that bring a clock's reading nearest to the one before."""
    return stamp + period * max(0, round((before - stamp) / period))


@dataclass(frozen=True)
class Table:
    """A text table with a line of headings. `start` is that line's number, counted from 1."""

    path: Path
    lines: list[str]
    start: int
    separator: str
    headings: list[str]

    @classmethod
    def readings(cls, path: Path, lines: list[str]) -> Iterator["Table"]:
        """Yield a Table for each possible heading line and separator. The caller picks the first that makes sense."""
        for number, line in enumerate(lines[:MAX_TITLE_LINES], 1):
            for separator in SEPARATORS:
                if 0 < line.count(separator) < MAX_COLUMNS and len(line) <= MAX_LINE_LENGTH:
                    yield cls(path, lines, number, separator, split(line.lstrip("#% "), separator))

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the number and cells of each line that holds data, padded to the width of the headings."""
        width = len(self.headings)
        for number, line in enumerate(islice(self.lines, self.start, None), self.start + 1):
            if len(line) > MAX_LINE_LENGTH:
                raise self.error(number, f"longer than the limit of {MAX_LINE_LENGTH:,} characters.")
            cells = split(line, self.separator)
            # Empty rows, remarks, a row of units, and the headings again where files were joined.
            if REMARK.match(line) or not any(map(NUMERIC.match, cells)):
                continue
            if len(cells) > width and "".join(cells[width:]).strip():
                raise self.error(
                    number,
                    f"{len(cells)} values under {width} headings. If the numbers have decimal commas, "
                    "separate them with semicolons.",
                )
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            yield number, cells

    def number(self, line: int, cells: list[str], column: int) -> float:
        """Return a cell as a number, or NaN if it is empty."""
        cell = cells[column]
        try:
            return float(cell)
        except ValueError:
            text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if fold(text) in BLANKS:
            return math.nan
        # A lone comma is a decimal sign.
        if (grouped := GROUPED.fullmatch(text)) and re.sub(r"[-+\d]", "", text) not in ",.":
            text = text.replace(grouped[1], "")
        try:
            return float(text.replace(",", "."))
        except ValueError as error:
            problem = f"'{cell:.40}' under {self.headings[column].strip()} is not a number"
            raise self.error(line, f"{problem}; correct it or leave it empty.") from error

    def numbers(self, line: int, cells: list[str], columns: Sequence[int]) -> list[float]:
        try:
            return [float(cells[column]) for column in columns]
        except ValueError:
            return [self.number(line, cells, column) for column in columns]

    def _stamp(self, line: int, cells: list[str], column: int, before: float) -> float:
        """Return a plain number as it is, or the seconds of a clock time or an ISO date and time.

        `before` is the previous row's stamp. A clock that starts again, as at midnight, counts on from it.
        """
        cell = cells[column].strip()
        try:
            if ":" not in cell:
                stamp = self.number(line, cells, column)
                # A spreadsheet's time of day is a fraction of one.
                if 0 <= stamp < 1 and 0 <= (later := _count_on(stamp, before, 1)) - before < MINUTE_IN_DAYS:
                    stamp = later
            elif (clock := read_clock(cell)) is not None:
                stamp = _count_on(clock, before, DAY if cell.count(":") == 2 else 3600)
            else:
                moment = datetime.fromisoformat(cell)
                stamp = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except (InputError, ValueError):
            stamp = math.nan
        if not math.isfinite(stamp):
            raise self.error(line, f"'{cell:.40}' is not a time; write seconds, as in 1.25, or 0:00:01.25.")
        return stamp

    def stamped(self, column: int | None) -> Iterator[tuple[float, int, list[str]]]:
        """Yield the time in `column`, or else a count from 0, with each record's number and cells."""
        stamp = 0.0
        for count, (line, cells) in enumerate(self.records()):
            stamp = count if column is None else self._stamp(line, cells, column, stamp)
            yield stamp, line, cells

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")
