"""Reads a trace, and compares a run with a saved one line by line."""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from realact.base.errors import InputError
from realact.testing.events import TraceEvent
from realact.testing.rule_checker import LEAD_SECONDS, ROUNDING, Failure, History
from realact.testing.rules import TraceMatch

MAX_LINE_LENGTH = 8 * 2**20
_NUMBER = re.compile(r'(?<==")-?\d+(?:\.\d+)?(?=")')
_XML_WORD = re.compile(r'<[\w:/]+|[\w:]+="[^"]*"|[^<>\s]+')


def read_trace(path: Path) -> Generator[tuple[int, TraceEvent], None, None]:
    """Yield each event of a trace file, with its line number."""
    number, latest, is_empty = 0, 0.0, True
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), 1):
                if line.strip():
                    event = TraceEvent(line.encode())
                    if event.t < latest:
                        raise ValueError("its time is before the last line's")
                    latest = event.t
                    is_empty = False
                    yield number, event
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path}: not UTF-8 text; have --save or --trace write the file, not the shell's >."
        ) from error
    except (ValueError, RecursionError) as error:
        why = error.msg if isinstance(error, json.JSONDecodeError) else f"{error!s:.100}"
        raise InputError(
            f"{path}, line {number}: not a line of a trace ({why}). Restore the file, or delete it and use --save."
        ) from error
    if is_empty:
        raise InputError(f"{path}: this trace is empty. Restore the file, or delete it and use --save.")


class TraceComparison:
    """Compares a run with a saved trace. Call `see` with every event, then `finish`. `history` is the run's."""

    def __init__(self, trace_match: TraceMatch, path: Path, history: History) -> None:
        self._likeness, self._path, self._history = trace_match, path, history
        self._lines, self._past = read_trace(path), History()
        self._saved = self._compared_lines()
        self._compared, self._now = 0, 0.0
        self._failure: Failure | None = None
        self._pair: tuple[TraceEvent | None, TraceEvent | None] | None = None

    def see(self, event: TraceEvent) -> None:
        self._now = event.t
        if self._failure:
            # The reasons for a decision may follow the line that first differs.
            if event.t > self._failure.t + LEAD_SECONDS:
                self._explain(self._failure)
        elif self._counts(event):
            self._compare(event)

    def finish(self) -> Failure | None:
        with closing(self._lines):
            if not self._failure:
                self._compare(None)
            if self._failure:
                self._explain(self._failure)
            elif not self._compared:
                problem = "It was never put to the test: neither trace has a line of those types."
                return Failure(self._likeness.line, self._likeness.sentence, self._now, problem)
        return self._failure

    def close(self) -> None:
        self._lines.close()

    def _counts(self, event: TraceEvent) -> bool:
        only = self._likeness.only
        return event.type not in self._likeness.ignored and (not only or event.type in only)

    def _compared_lines(self) -> Iterator[tuple[int, TraceEvent]]:
        for number, event in self._lines:
            self._past.add(event)
            if self._counts(event):
                yield number, event

    def _compare(self, event: TraceEvent | None) -> None:
        number, saved = next(self._saved, (0, None))
        if saved and event:
            self._compared += 1
            if saved.line == event.line or not (differences := self._differences(saved, event)):
                return
            problem = f"It differs from line {number} of {self._path}: {'; '.join(differences[:4])}."
        elif saved:
            problem = f"The run ended, but {self._path} goes on at line {number}."
        elif event:
            problem = f"{self._path} ends, but the run goes on."
        else:
            return
        self._pair = saved, event
        t = min(each.t for each in self._pair if each)
        self._failure = Failure(self._likeness.line, self._likeness.sentence, t, problem)

    def _differences(self, saved: TraceEvent, event: TraceEvent) -> list[str]:
        if saved.type != event.type:
            return [f"a line of type {saved.type:.40} was saved, and one of type {event.type} came"]
        return [
            _difference(key, saved.fields.get(key), event.fields.get(key), self._likeness.tolerance)
            for key in saved.fields | event.fields
            if key not in self._likeness.ignored
            and not _alike(saved.fields.get(key), event.fields.get(key), self._likeness.tolerance)
        ]

    def _explain(self, failure: Failure) -> None:
        if self._pair is None:
            return
        (saved, event), self._pair = self._pair, None
        start, end = failure.t - LEAD_SECONDS, failure.t + LEAD_SECONDS
        for _, later in self._lines:
            if later.t > end:
                break
            self._past.add(later)
        then, now = self._past.around(start, end, saved), self._history.around(start, end, event)
        marked_then = [f"{' ' if line in now else '-'} {line}" for line in then]
        marked_now = [f"{' ' if line in then else '+'} {line}" for line in now]
        failure.context = ["saved:", *marked_then, "now:", *marked_now]


def _alike(saved: Any, new: Any, tolerance: float) -> bool:
    """Return whether two values match. Numbers, also within BML, may differ by the tolerance and by rounding."""
    if saved == new:
        return True
    if isinstance(saved, int | float) and isinstance(new, int | float):
        # Whole numbers are counts, such as a round's, and must be equal.
        margin = tolerance + 1.5 * ROUNDING if isinstance(new, float) else 0
        return new - margin <= saved <= new + margin
    if isinstance(saved, list) and isinstance(new, list):
        return len(saved) == len(new) and all(_alike(*pair, tolerance) for pair in zip(saved, new, strict=True))
    if isinstance(saved, str) and isinstance(new, str) and _NUMBER.sub("", saved) == _NUMBER.sub("", new):
        was, now = ([float(each) for each in _NUMBER.findall(text)] for text in (saved, new))
        return _alike(was, now, tolerance)
    return False


def _difference(key: str, saved: Any, new: Any, tolerance: float) -> str:
    if key == "xml" and isinstance(saved, str) and isinstance(new, str):
        for was, now in zip_longest(_XML_WORD.findall(saved), _XML_WORD.findall(new), fillvalue="nothing"):
            if not _alike(was, now, tolerance):
                return f"its BML had {was:.60}, and now has {now:.60}"
    return f"{key:.40} was {json.dumps(saved):.80}, and is now {json.dumps(new):.80}"
