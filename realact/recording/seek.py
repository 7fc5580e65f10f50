"""Finds a moment in a recording, and brings the engine to it."""

import math
from collections.abc import Iterator
from itertools import chain

from realact.base.errors import InputError, RunError
from realact.engine.core import Engine
from realact.messages.inputs import Reconfigure
from realact.messages.outputs import Output
from realact.recording.entries import Entry, RecordedStep, Snapshot, site_json
from realact.recording.reader import Recording
from realact.site.loading import Site


class Seeker:
    """A position in a recording: the engine at `t`, before any step of that time, and the `entries` that follow.

    It is restored from the snapshot before `t`, so getting there takes at most a minute's steps.
    """

    def __init__(self, recording: Recording, t: float, code: Site | None, notices: list[str]) -> None:
        self.t = max(t, recording.start)
        self.recording, self._code = recording, code
        for landmark in dict.fromkeys([recording.seek_mark_before(t) if t > recording.start else None, None]):
            entries = recording.entries(landmark)
            if not isinstance(snapshot := next(entries, None), Snapshot):
                raise InputError(f"{recording.path}: {recording.damage}, and the recording ends before its first step.")
            self.site, reached = self._with_code(recording.site_at(snapshot)), snapshot.t
            if restored := self._engine(snapshot.state):
                break
        else:
            notices.append("this version cannot read its saved state, so the character starts afresh.")
        self.engine = restored or self.site.engine()
        self.entries: Iterator[Entry] = entries
        self._fast_forward(reached)
        self.standing = self.engine.standing()

    @property
    def steps(self) -> Iterator[RecordedStep]:
        return (entry for entry in self.entries if isinstance(entry, RecordedStep))

    def snapshot(self) -> Snapshot:
        return Snapshot(self.t, self.engine.snapshot(), site_json(self.site))

    def _with_code(self, site: Site) -> Site:
        return site.with_code_of(self._code) if self._code else site

    def _engine(self, state: bytes) -> Engine | None:
        try:
            engine = self.site.engine(snapshot=state)
            engine.standing()
        except InputError as error:
            raise InputError(f"{self.recording.path}: {error}") from error
        except (ValueError, LookupError, ArithmeticError):
            return None
        return engine

    def _fast_forward(self, reached: float) -> None:
        for step in self.steps:
            if step.t >= self.t:
                self.entries = chain([step], self.entries)
                return
            take_step(self.engine, step, self.recording)
            reached = step.t
            for message in step.inputs:
                if isinstance(message, Reconfigure):
                    self.site = self._with_code(Site.from_input(message))
        if self.t > self.recording.start:
            why = damage_report(self.recording, reached, "can be read") or f"it ends at {reached:.2f} s."
            raise InputError(f"{self.recording.path}: there is nothing at {self.t:g} s: {why}")


def check_span(recording: Recording, start: float | None, end: float | None) -> tuple[float, float]:
    if end is not None and end <= recording.start:
        raise InputError(
            f"{recording.path}: there is nothing before {end:g} s. Its times are those of the whole run, and "
            f"begin at {recording.start:.2f} s."
        )
    if start is not None and end is not None and end <= start:
        raise InputError(f"--to {end:g} must be later than --from {start:g}.")
    return max(start or 0.0, recording.start), math.inf if end is None else end


def damage_report(recording: Recording, reached: float, fate: str) -> str | None:
    if not recording.damage:
        return None
    report = f"{recording.damage}; everything up to {reached:.2f} s {fate}."
    if (resume_mark := recording.resume_mark) and reached < resume_mark.t < math.inf:
        report += f" It goes on at {math.floor(resume_mark.t) + 1} s: use --from, or `realact recording repair`."
    return report


def take_step(engine: Engine, step: RecordedStep, recording: Recording) -> list[Output]:
    """Step the engine with a recorded step, and report any failure with the file's name and the time.

    No schema can rule out every state or input that a run would never have recorded.
    """
    try:
        return engine.step(step.t, step.inputs)
    except (InputError, RunError) as error:
        raise type(error)(f"{recording.path}: at {step.t:.2f} s: {error!s:.500}") from error
    except Exception as error:
        raise InputError(
            f"{recording.path}: at {step.t:.2f} s the engine could not go on ({type(error).__name__}: {error!s:.200}). "
            "Either the file was altered, or this is a fault in RealAct or in the site's scenario."
        ) from error
