"""Retimes a clip, which is how tempo, power, fluidity, activation and extra strokes are all applied."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from realact.character.expressivity_scales import (
    ACTIVATION_BASE,
    TEMPO_BASE,
    Expressivity,
    fitts_seconds,
    repeat_seconds,
)
from realact.motion.algebra import ease
from realact.motion.expressivity.phrases import Phrase
from realact.motion.expressivity.wrists import RATE
from realact.motion.pose import Floats

# Stand-ins: the factors by which full power and full fluidity change how long a moment lasts.
_POWER_BASE, _FLUIDITY_BASE = 1.7, 2.5
_STROKE_SHARE, _STROKE_METRES = 0.35, (0.13, 0.24)
_SHORTEST_STROKE, _PAUSED = 0.1, 0.15
_SLOWEST_REPEAT = 2.5
_BODY_EASES = RATE // 2


@dataclass(frozen=True, slots=True)
class Stroke:
    """The part of a phrase that is repeated: its times in the source, and the share of its way done at each.

    `unhurried` is how long back and forth takes at the phrase's own top speed, which a repeat must not pass.
    """

    times: Floats
    progress: Floats
    unhurried: float


class Retimer:
    """Maps each time of the result to a time of the source. The arms go back for a repeat; the body only slows."""

    def __init__(self, frames: int, phrases: list[Phrase], wanted: Expressivity) -> None:
        self._phrases, self._source = phrases, np.arange(frames) / RATE
        self._stretch = _stretch(frames, phrases, wanted)
        self._count = round(wanted.repetition)
        self._usual_repeat = repeat_seconds(math.pow(TEMPO_BASE, wanted.temporal_extent))
        self._strokes = [_stroke(phrase) for phrase in phrases if self._count and not phrase.swinging]

    def timing(self, speed: float, spans: list[float]) -> "Timing":
        """Return the timing at this speed, with the phrases grown to `spans` and lengthened as Fitts's law says."""
        growth = np.ones(len(self._source))
        for phrase, span in zip(self._phrases, spans, strict=True):
            growth[phrase.first : phrase.stop] = fitts_seconds(span) / fitts_seconds(phrase.span)
        lasts = self._stretch * gaussian_filter1d(growth, 0.1 * RATE, mode="nearest") / (speed * RATE)
        shown = np.cumsum(lasts) - lasts[0]
        slowed = np.zeros(len(shown))
        cycle = np.linspace(0, self._count, 16 * self._count + 1)[1:]
        arms: list[tuple[Floats, Floats]] = []
        done, added = 0, 0.0
        for stroke in self._strokes:
            repeat = min(max(self._usual_repeat, stroke.unhurried / speed), _SLOWEST_REPEAT)
            end, extra = round(stroke.times[-1] * RATE) + 1, self._count * repeat
            arms.append((shown[done:end] + added, self._source[done:end]))
            back = np.interp(0.5 + 0.5 * np.cos(2 * np.pi * cycle), stroke.progress, stroke.times)
            arms.append((shown[end - 1] + added + cycle * repeat, back))
            near = np.arange(max(1, end - _BODY_EASES), min(len(shown), end + _BODY_EASES))
            bell = np.cos(np.pi / 2 * (near - end + 0.5) / _BODY_EASES) ** 2
            slowed[near] += extra * bell / bell.sum()
            done, added = end, added + extra
        arms.append((shown[done:] + added, self._source[done:]))
        return Timing((shown + np.cumsum(slowed), self._source), np.hstack(arms))


@dataclass(frozen=True, slots=True)
class Timing:
    """The time maps of body and arms. Each has times in the result, and then the source's times at those."""

    body: tuple[Floats, Floats]
    arms: Floats

    @property
    def duration(self) -> float:
        return float(self.body[0][-1])

    def of_body(self, times: Floats) -> Floats:
        return np.asarray(np.interp(times, *self.body))

    def of_arms(self, times: Floats) -> Floats:
        return np.asarray(np.interp(times, *self.arms))


def _stretch(frames: int, phrases: list[Phrase], wanted: Expressivity) -> Floats:
    """Return the factor by which each frame is lengthened.

    Power draws out each start and cuts each stop short. Fluidity shortens holds, and activation the rests.
    """
    logarithm = np.full(frames, -wanted.activation * np.log(ACTIVATION_BASE))
    for phrase in phrases:
        speeding = np.tanh(2 * phrase.accelerations / (np.abs(phrase.accelerations).max() + 1e-9))
        still = ease(1.2 - 2.5 * phrase.speeds / phrase.top_speed)
        by_power, by_fluidity = wanted.power * np.log(_POWER_BASE), wanted.fluidity * np.log(_FLUIDITY_BASE)
        logarithm[phrase.first : phrase.stop] = by_power * speeding - by_fluidity * still
        for edge, step in (phrase.first - 1, -1), (phrase.stop, 1):
            # The hand is still on its way for a moment on either side.
            near = np.clip(edge + step * np.arange(RATE // 5), 0, frames - 1)
            logarithm[near] *= np.linspace(0, 1, len(near))
    return np.asarray(np.exp(gaussian_filter1d(logarithm, 1.0, mode="nearest")))


def _stroke(phrase: Phrase) -> Stroke:
    """Choose the stroke to repeat: one that is repeated already, or else the last stretch to the furthest point."""
    path, times, passes = phrase.joint_path, phrase.times, phrase.repeats().passes
    longest = float(np.clip(_STROKE_SHARE * phrase.span, *_STROKE_METRES))
    if passes:
        middle = int(times.searchsorted(passes[len(passes) // 2]).clip(0, len(times) - 1))
        first, last = middle - _going_away(path[middle::-1]), middle + _going_away(path[middle:])
    else:
        distances = np.linalg.norm(path - path[0], axis=1)
        last = int(np.argmax(distances > 0.93 * distances.max()))
        last += int(np.argmax(np.diff(distances[last:], append=-1.0) < 0.002))
        behind = np.linalg.norm(path[last::-1] - path[last], axis=1)
        paused = (np.diff(behind, append=np.inf) < _PAUSED * phrase.top_speed / RATE) & (behind > _SHORTEST_STROKE)
        first = last - (int(np.argmax(paused | (behind > longest))) or int(behind.argmax()))
    way = np.cumsum(np.linalg.norm(np.diff(path[first : last + 1], axis=0, prepend=path[None, first]), axis=1) + 4e-3)
    unhurried = 3.5 * np.linalg.norm(np.ptp(phrase.paths[phrase.lead, first : last + 1], axis=0)) / phrase.top_speed
    return Stroke(times[first : last + 1], (way - way[0]) / (way[-1] - way[0] + 1e-9), float(unhurried))


def _going_away(path: Floats) -> int:
    """Count the frames for which a path keeps getting further from where it starts."""
    return int(np.argmax(np.diff(np.linalg.norm(path - path[0], axis=1), append=-1.0) < 0.001))
