"""Finds how each part was doing at any moment of a recording. The engine's snapshots do not hold that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from realact.messages.inputs import Input, Reconfigure, Status
from realact.recording import seek_marks
from realact.recording.entries import STEP, RecordedStep
from realact.recording.mcap_reader import DamageError, McapReader
from realact.recording.reader import Recording
from realact.site.loading import Site
from realact.site.statuses import Statuses


class StatusHistory:
    """Reads a recording's statuses and edits once, and only as far as it is asked to."""

    def __init__(self, recording: Recording) -> None:
        self._first = Statuses().under(recording.site.config)
        self._unread = _steps_with_status(recording.path)
        self._read: list[RecordedStep] = []

    def before(self, t: float) -> Statuses:
        """Give each part's last status before `t`, unless an edit has removed the part since."""
        while (not self._read or self._read[-1].t < t) and (step := next(self._unread, None)):
            self._read.append(step)
        statuses = self._first
        for step in takewhile(lambda step: step.t < t, self._read):
            statuses = statuses_after(statuses, step.inputs)
        return statuses


def statuses_after(statuses: Statuses, inputs: Iterable[Input]) -> Statuses:
    """Apply one step's statuses and edits, in their order."""
    for message in inputs:
        if isinstance(message, Reconfigure):
            statuses = statuses.under(Site.from_input(message).config)
        elif isinstance(message, Status):
            statuses = statuses.after(message)
    return statuses


def _steps_with_status(path: Path) -> Iterator[RecordedStep]:
    """Yield those steps and the edits, and a step after each snapshot to show how far the reading has got."""
    with path.open("rb") as file:
        reader = McapReader(file)
        messages, resumed_at, after_snapshot = reader.messages(), 0, False
        while True:
            with suppress(DamageError, ValueError):
                for topic, _, _, data in messages:
                    # Parsing every frame would take many times as long.
                    if topic == "/step" and (after_snapshot or b'"status"' in data or b'"reconfigure"' in data):
                        yield STEP.validate_json(data)
                    after_snapshot = topic == "/snapshot"
                return
            if not (resume_mark := seek_marks.first_between(file, max(reader.offset, resumed_at) + 1, reader.size)):
                return
            messages, resumed_at = reader.messages(resume_mark.offset), resume_mark.offset
