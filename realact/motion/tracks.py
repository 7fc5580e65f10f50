"""Represents motion as functions of time, and mixes them in layers.

Nothing here remembers the previous frame: what a layer gives depends only on the time asked for and on the
tracks in it. A track never starts or ends with a jump, because its weight rises from nothing and falls to
nothing. One that is cut short slows to a halt and fades from there.
"""

from bisect import bisect_right, insort
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np
from numpy import ndarray

from realact.motion.algebra import Num, clamp, ease
from realact.motion.pose import Floats

Signal = Callable[[Num], Any]
"""Channels as a function of time."""
BodyFrame = Sequence[Num]
"""Where the body is, for tracks that aim at something in the room."""
Mix = Callable[[Floats, Floats, Num], Floats]

_BRAKING = 0.08
_LONGEST_FADE = 1.0
_SAME_TIME = 1e-6


@dataclass(frozen=True, slots=True)
class Span:
    """A weight envelope that fades in from `start` to `full`, and out from `release` to `end`.

    With no release it is a shift.
    """

    start: float
    full: float
    release: float = inf
    end: float = inf

    @classmethod
    def of_gesture(cls, sync: Sequence[float]) -> "Span":
        """Return the span of a gesture with these GESTURE_SYNCS times. It is full from ready to relax."""
        return cls(sync[0], sync[1], sync[-2], sync[-1])

    def at_least(self, rise: float, fall: float | None = None) -> "Span":
        """Return the span with its fades lengthened, where needed, to the least that a body can do."""
        full = max(self.full, self.start + rise)
        release = max(self.release, full)
        return Span(self.start, full, release, max(self.end, release + (fall or rise)))

    def weight(self, time: Num, lateness: float = 0.0) -> Num:
        """Return how far the span has faded in at `time`, from 0 to 1."""
        if type(time) is ndarray:
            corners = (self.start, self.full, self.release, self.end)[: 2 if self.release == inf else 4]
            share: Num = np.interp(time, corners, (0.0, 1.0, 1.0, 0.0)[: len(corners)])
        elif time < self.full:
            share = max(0.0, (time - self.start) / (self.full - self.start))
        else:
            share = 1.0 if time <= self.release else max(0.0, (self.end - time) / (self.end - self.release))
        if lateness:
            share = share + lateness * (2.0 * (time > self.release) - 1.0) * share * (1.0 - share)
        return share * share * (3.0 - 2.0 * share)


class Curve:
    """A smooth path through keys that never overshoots them, and holds the first and the last."""

    def __init__(self, times: Sequence[float], keys: Floats) -> None:
        self._times = [*times, times[-1] + 1.0]
        keys = np.concatenate([keys, keys[-1:]])
        self._knots, self._numbers = np.array(self._times[:-1]), np.arange(float(len(times)))
        knots = np.array(self._times)[:, None]
        gaps, changes = knots[1:] - knots[:-1], keys[1:] - keys[:-1]
        slopes = changes / gaps
        agreement = slopes[:-1] * slopes[1:]
        tangents = np.zeros(keys.shape)
        np.divide(2 * agreement, slopes[:-1] + slopes[1:], out=tangents[1:-1], where=agreement > 0)
        leave, arrive = tangents[:-1] * gaps, tangents[1:] * gaps
        cubic = leave + arrive - 2 * changes
        terms = np.concatenate([keys[:-1], leave, changes - leave - cubic, cubic], axis=1)
        self._coefficients = terms.reshape(len(terms), 4, -1)

    def __call__(self, time: Num) -> Any:
        if type(time) is not ndarray:
            times = self._times
            if time >= times[-2]:
                return self._coefficients[-1, 0].copy()
            index = bisect_right(times, time) - 1
            if index < 0:
                return self._coefficients[0, 0].copy()
            u = (time - times[index]) / (times[index + 1] - times[index])
            return np.array((1.0, u, u * u, u * u * u)).dot(self._coefficients[index])
        numbers = np.interp(time, self._knots, self._numbers)
        indices = numbers.astype(np.intp)
        u = numbers - indices
        powers = np.empty((len(u), 1, 4))
        powers[:, 0, 0], powers[:, 0, 1], powers[:, 0, 2], powers[:, 0, 3] = 1.0, u, u * u, u * u * u
        return (powers @ self._coefficients.take(indices, 0))[:, 0].T


def held(channels: Floats) -> Signal:
    column = channels[:, None]
    return lambda time: column if type(time) is ndarray else channels


def on_demand(prepare: Callable[[], Signal]) -> Signal:
    """Return a signal that is prepared only when a pose is first asked for while it plays."""
    prepared: list[Signal] = []

    def signal(time: Num) -> Any:
        if not prepared:
            prepared.append(prepare())
        return prepared[0](time)

    return signal


@dataclass(slots=True, eq=False)
class Track:
    """A signal with the span in which it plays. `aim` turns the signal into channels, given where the body is."""

    span: Span
    signal: Signal
    aim: Callable[[Any, BodyFrame, Num], Floats] | None = None
    lateness: float = field(default=0.0, kw_only=True)
    """Up to about 0.5. Its fades then start gently and end abruptly; below 0, the reverse."""
    detour: float = field(default=0.0, kw_only=True)
    """Metres that a hand must go round the body before it can do anything else."""
    stopped: float = inf
    halts: float = field(init=False, default=inf)
    fades: tuple[float, float] = field(init=False, default=(inf, inf))
    until: float = field(init=False, default=inf)

    def settle(self) -> None:
        """Work out how the track ends if nothing else takes over."""
        span = self.span
        fall = span.full - span.start if span.release == inf else span.end - span.release
        self.halts = self.stopped
        self.fades = self.stopped, self.stopped + min(fall, _LONGEST_FADE)
        self.until = span.end if self.stopped >= span.end else self.fades[1]

    def sample(self, time: Num, last: float, frame: BodyFrame) -> tuple[Floats, Num]:
        """Return the track's channels and their weight at `time`, which goes no further than `last`."""
        clock, weight = self.progress(time, last)
        channels = self.signal(clock)
        return self.aim(channels, frame, time) if self.aim else channels, weight

    def progress(self, time: Num, last: float) -> tuple[Num, Num]:
        """Return the time that the signal has reached, which slows to a halt if it is cut short, and its weight."""
        span, clock = self.span, time
        if last > self.halts:
            late = clamp(time - self.halts, 0.0)
            clock = time - late * late / (late + _BRAKING)
        weight = span.weight(clock, self.lateness)
        if last > self.fades[0]:
            weight = weight * ease((self.fades[1] - time) / (self.fades[1] - self.fades[0]))
        return clock, weight


def replace(under: Floats, over: Floats, weight: Num) -> Any:
    if type(weight) is float and weight == 1.0:
        return over
    return under + weight * (over - under)


def accumulate(under: Floats, over: Floats, weight: Num) -> Any:
    return under + (over if type(weight) is float and weight == 1.0 else weight * over)


def strongest(under: Floats, over: Floats, weight: Num) -> Any:
    return np.maximum(under, weight * over)


class Layer:
    """A stack of tracks on the same channels, mixed in the order in which they start. A shift ends all before it."""

    def __init__(self, mix: Mix = replace) -> None:
        self._mix = mix
        self._tracks: list[Track] = []
        self._settled = True

    @property
    def is_empty(self) -> bool:
        return not self._tracks

    def add(self, track: Track) -> "Movement":
        insort(self._tracks, track, key=lambda each: each.span.start)
        self._settled = False
        return Movement((lambda at: self._stop(track, at),))

    def forget(self, before: float) -> None:
        self._tracks = [track for track in self._current() if track.until > before]

    def weights(self, time: float) -> list[tuple[Track, float]]:
        """Return the tracks that play at `time`, each with its weight."""
        playing = (track for track in self._current() if track.span.start < time < track.until)
        return [(track, float(track.progress(time, time)[1])) for track in playing]

    def over(self, under: Floats, time: Num, frame: BodyFrame = ()) -> Floats:
        """Return the channels at `time`, which are `under` wherever no track plays."""
        if type(time) is not ndarray:
            for track in self._tracks if self._settled else self._current():
                span = track.span
                if span.start >= time:
                    break
                if time >= track.until:
                    continue
                # Most tracks on most frames are at full weight, and then nothing need be worked out.
                if span.full <= time <= span.release and time <= track.halts and time <= track.fades[0]:
                    channels = track.aim(track.signal(time), frame, time) if track.aim else track.signal(time)
                    under = channels if self._mix is replace else self._mix(under, channels, 1.0)
                else:
                    under = self._mix(under, *track.sample(time, time, frame))
            return under
        playing = list(self._playing(time))
        if under.ndim > 1 and not playing:
            return under
        mixed = np.empty((len(under), len(time)))
        mixed[:] = under.reshape(len(under), -1)
        for track, part in playing:
            place = [each[part] if type(each) is ndarray else each for each in frame]
            mixed[:, part] = self._mix(mixed[:, part], *track.sample(time[part], time[part.stop - 1], place))
        return mixed

    def _playing(self, times: Floats) -> Iterator[tuple[Track, slice]]:
        earliest, latest = float(times[0]), float(times[-1])
        for track in self._current():
            if track.span.start < latest and track.until > earliest:
                first, stop = times.searchsorted(track.span.start, "right"), times.searchsorted(track.until)
                if first < stop:
                    yield track, slice(first, stop)

    def _stop(self, track: Track, at: float) -> None:
        if at <= track.span.start:
            self._tracks = [each for each in self._tracks if each is not track]
        elif at < (track.span.full if track.span.release == inf else track.span.release):
            track.stopped = min(track.stopped, at)
        self._settled = False

    def _current(self) -> list[Track]:
        if not self._settled:
            self._settle()
            self._settled = True
        return self._tracks

    def _settle(self) -> None:
        hidden = inf
        for track in reversed(self._tracks):
            track.settle()
            track.until = min(track.until, hidden)
            if track.span.release == inf and track.stopped == inf:
                hidden = min(hidden, track.span.full)


class SuccessionLayer(Layer):
    """A layer in which each track takes over from the one before, which waits where it is until then."""

    def _settle(self) -> None:
        successor = None
        for track in reversed(self._tracks):
            track.settle()
            if successor and successor.span.start < track.until:
                arrives = successor.halts >= successor.span.full
                if track.stopped >= successor.span.start - _SAME_TIME:
                    track.halts = successor.span.start
                    track.fades = (inf, inf) if arrives else successor.fades
                    track.until = successor.until
                if arrives:
                    track.until = min(track.until, successor.span.full)
            successor = track


@dataclass(frozen=True, slots=True)
class Movement:
    """A handle on a scheduled movement, by which it can be stopped."""

    stops: tuple[Callable[[float], None], ...] = ()

    def __add__(self, other: "Movement") -> "Movement":
        return Movement(self.stops + other.stops)

    def stop(self, at: float) -> None:
        for stop in self.stops:
            stop(at)
