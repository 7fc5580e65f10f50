"""Plays a table of facial EMG as a sensor: a column for each electrode, and perhaps one for time."""

import math
import re
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from realact.base.errors import InputError
from realact.base.settings import read_text
from realact.base.table import MAX_TITLE_LINES, Table, fold
from realact.messages.inputs import Input, Status
from realact.messages.sensing import Frame
from realact.runtime.ports import Source
from realact.sensors.emg.smiles import SmileMeter, smiling
from realact.sensors.settings import EmgSignal, SensorSettings
from realact.sensors.skeleton_columns import read_headings

MAX_BYTES = 512 * 2**20
HEAD_BYTES = 2**14
TIMED_ROWS = 1000
RATES = 1, 20_000
MAX_SECONDS = 31 * 86_400
LARGEST_READING = 1e12
NO_READINGS = "there are hardly any readings of the smiling muscle; check the export."

SMILING = "zygomaticus|zygo|zyg|cheek"
OTHERS = "corrugator|frontalis|levator|masseter|brow|forehead|jaw|aboveeye|beloweye|besidenose|besidemouth"
ELECTRODE = re.compile(f"(?:emg)?(?:({SMILING})|{OTHERS})(?:major|supercilii)?(?:emg)?(?:[muμ]?v)?")
ASSUMED: dict[bool, tuple[float, EmgSignal]] = {False: (100, "envelope"), True: (4, "power")}
"""Rate and signal of an untimed table, by whether it names a place (cheek) or a muscle. These are the two public
sets that it was tried on."""


@dataclass(frozen=True, slots=True)
class _Layout:
    table: Table
    smiling: list[int]
    others: list[int]

    @property
    def plausibility(self) -> tuple[int, int]:
        """A score for these headings. A title may name a muscle too, but real headings are right above numbers."""
        try:
            line, cells = next(self.table.records())
            self.table.number(line, cells, self.smiling[0])
        except (InputError, StopIteration):
            return -MAX_TITLE_LINES, 0
        return self.table.start - line, len(self.others)


def _folded(columns: Mapping[str, str]) -> dict[str, str]:
    return {fold(theirs): fold(ours) for theirs, ours in columns.items()}


def _find_layout(path: Path, lines: list[str], columns: Mapping[str, str]) -> _Layout | None:
    renamed = _folded(columns)
    top = enumerate(lines[:MAX_TITLE_LINES], 1)
    one_column = (Table(path, lines, number, ";", [line]) for number, line in top)
    layouts = []
    for table in (*Table.readings(path, lines), *one_column):
        names = (renamed.get(name, name) for name in map(fold, table.headings))
        found = {column: match for column, name in enumerate(names) if (match := ELECTRODE.fullmatch(name))}
        if smiling := [column for column, match in found.items() if match[1]]:
            layouts.append(_Layout(table, smiling, [column for column in found if column not in smiling]))
    return max(layouts, key=lambda layout: layout.plausibility, default=None)


def is_emg_table(path: Path, settings: SensorSettings) -> bool:
    """Return whether the file's first lines look like an EMG table. Errors are left for its reader to report."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return _find_layout(path, file.read(HEAD_BYTES).splitlines(), settings.columns) is not None
    except OSError:
        return False


class EmgFile(Source):
    """A sensor that plays an EMG table. It reads the whole file first, so a bad line never stops a run half way."""

    finite = True

    def __init__(self, path: Path, settings: SensorSettings) -> None:
        layout = _find_layout(path, read_text(path, MAX_BYTES).splitlines(), settings.columns)
        if layout is None:
            raise InputError(f"{path}: no column is named zygomaticus; rename one, or map it with `columns`.")
        table = layout.table
        if len(layout.smiling) > 1:
            raise table.error(table.start, "several columns are the smiling muscle's; keep one.")
        clock = _Clock(table, settings)
        rate, signal = ASSUMED["cheek" in fold(table.headings[layout.smiling[0]])]
        self._name, self._next = path.name, 0
        self._notes: list[Input] = []
        if clock.rate:
            meter = SmileMeter(clock.rate, 1 + len(layout.others), settings.emg, settings.sensitivity)
        else:
            meter = SmileMeter(rate, 1 + len(layout.others), settings.emg or signal, settings.sensitivity)
            note = f"it has no time column, so {rate:g} rows a second are assumed; set `rate` if that is wrong"
            self._notes.append(Status(path.name, True, 0.0, note))
        self._times, self._levels = array("d"), array("d")
        for time, sample in _samples(layout, clock, meter.rate):
            if (level := meter.add(sample)) is not None:
                self._times.append(round(time, 6))
                self._levels.append(level)
        if not self._times:
            raise InputError(f"{path}: {NO_READINGS}")

    def next_due(self) -> float:
        return self._times[self._next] if self._next < len(self._times) else math.inf

    def take(self, now: float) -> list[Input]:
        due, self._notes = self._notes, []
        while self.next_due() <= now:
            due.append(Frame(self._name, self.next_due(), smiling(self._levels[self._next])))
            self._next += 1
        return due


class _Clock:
    """The timing of an EMG table's rows.

    `rate` is the user's, or else the time column's, or None. `column` is None unless it gave the rate.
    """

    def __init__(self, table: Table, settings: SensorSettings) -> None:
        headings = read_headings(table.headings, _folded(settings.columns))
        self.rate = settings.rate
        self.column = None if settings.rate else headings.roles.get("time")
        if self.column is None:
            return
        stamps = [stamp for stamp, _, _ in islice(table.stamped(self.column), TIMED_ROWS)]
        if len(stamps) < 2:
            raise InputError(f"{table.path}: {NO_READINGS}")
        step = (stamps[-1] - stamps[0]) / (len(stamps) - 1)
        # EMG is never as slow as two rows a second, so such steps are milliseconds.
        self.tick = headings.tick or (1.0 if step < 0.5 else 1e-3)
        if not 1 / RATES[1] <= step * self.tick <= 1 / RATES[0]:
            raise table.error(table.start + 1, f"time goes in steps of {step:g}; give it in seconds, or set `rate`.")
        self.first, self.rate = stamps[0], 1 / (step * self.tick)


def _samples(layout: _Layout, clock: _Clock, rate: float) -> Iterator[tuple[float, list[float]]]:
    """Yield each row's time and readings.

    An empty cell counts as a loose lead. If it is the smiling muscle's, the row is skipped.
    """
    table, columns, time = layout.table, layout.smiling + layout.others, 0.0
    for stamp, line, cells in table.stamped(clock.column):
        if clock.column is None:
            time = stamp / rate
        else:
            before, time = time, (stamp - clock.first) * clock.tick
            if not before <= time <= MAX_SECONDS:
                raise table.error(line, "time runs backward or leaps a month; sort the rows by time.")
        sample = table.numbers(line, cells, columns)
        if abs(sample[0]) <= LARGEST_READING:
            yield time, [reading if abs(reading) <= LARGEST_READING else 0.0 for reading in sample]
