"""Makes new recordings from an old one, which is only ever read."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, takewhile
from pathlib import Path
from typing import NamedTuple

from realact.base.atomic_files import when_complete
from realact.base.errors import InputError
from realact.recording.entries import Entry, RecordedStep
from realact.recording.reader import Recording
from realact.recording.recorder import RecordingFile
from realact.recording.seek import Seeker, check_span, damage_report
from realact.site.loading import Site

Progress = Callable[[float], None]


class Written(NamedTuple):
    """The path and time span of a recording that was written."""

    path: Path
    start: float
    end: float


class _NoStepError(Exception):
    pass


def trim(
    recording: Recording,
    out: Path,
    start: float | None,
    end: float | None,
    code: Site | None,
    notices: list[str],
    progress: Progress,
) -> Written:
    """Write the steps from `start` up to `end` to `out`, keeping their times.

    Nothing earlier is kept but the state at `start`.
    """
    start, end = check_span(recording, start, end)
    entries: Iterator[Entry]
    if start > recording.start:
        head = Seeker(recording, start, code, notices)
        entries = chain([head.snapshot()], head.entries)
    else:
        entries = recording.entries()
    written = _write(recording, out, takewhile(lambda entry: entry.t < end, entries), progress)
    if written is None:
        raise InputError(f"{recording.path}: it has no step from {start:g} s up to {end:g} s.")
    if report := damage_report(recording, written.end, "was kept"):
        notices.append(report)
    return written


def repair(recording: Recording, out: Path, check: Callable[[Path], object], progress: Progress) -> Iterator[Written]:
    """Write each readable stretch to its own file (OUT, OUT-2 and so on), since no run can continue across a gap.

    `check` may refuse a name. As each file is yielded, the recording's `damage` says what ended it.
    """
    names = chain([out], (out.with_name(f"{out.stem}-{number}{out.suffix}") for number in count(2)))
    name, landmark = next(names), None
    while True:
        check(name)
        if written := _write(recording, name, recording.entries(landmark), progress):
            yield written
            name = next(names)
        if (landmark := recording.resume_mark) is None:
            return


def _write(source: Recording, out: Path, entries: Iterable[Entry], progress: Progress) -> Written | None:
    """Write entries to `out` atomically. If they include no step, write nothing and return None."""
    start, end = math.inf, None
    with suppress(_NoStepError), when_complete(out) as stream:
        file = RecordingFile(stream, out.parent, source.epoch, {"made_by": source.made_by})
        for entry in entries:
            file.add(entry)
            start, end = min(start, entry.t), entry.t if isinstance(entry, RecordedStep) else end
            progress(entry.t)
        file.finish()
        if end is None:
            raise _NoStepError
    return None if end is None else Written(out, start, end)
