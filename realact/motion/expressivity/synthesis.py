"""Gives any humanoid clip an expressivity.

Hartmann's formulas alone fall short wherever an arm runs out of reach, and each parameter disturbs the others'
measures. So they are first tried on the wrists alone, and their two gains corrected until the clip has become as
much larger and quicker as was asked. Only then is the body posed.
"""

import math
from dataclasses import dataclass

import numpy as np

from realact.character.expressivity_scales import ARM, TEMPO_BASE, Expressivity
from realact.motion.algebra import add, inverse, multiply, scale
from realact.motion.expressivity.phrases import Phrase, extents_of, find_phrases
from realact.motion.expressivity.retiming import Retimer, Timing
from realact.motion.expressivity.space import SpatialScaler
from realact.motion.expressivity.wrists import RATE, Wrists, wrists_in, wrists_of
from realact.motion.mocap.figure import Figure
from realact.motion.mocap.posing import PosedFigure
from realact.motion.mocap.roles import SIDES
from realact.motion.pose import Floats

_CLOSE_ENOUGH = 0.01
_MOST_GAIN, _SPARE_GAIN = 2.0, 0.15
_MOST_SLOWER, _MOST_FASTER = 0.9, 0.55
_ELBOW_OUT, _ELBOW_IN = math.radians(15), math.radians(5)


@dataclass(frozen=True, slots=True)
class ExpressivityPlan:
    """The retiming and the spatial gain that give a clip an expressivity."""

    timing: Timing
    space: SpatialScaler
    gain: float

    def applied_to(self, wrists: Wrists) -> Wrists:
        times = np.arange(int(self.timing.duration * RATE + 0.01) + 1) / RATE
        return Wrists(self.space.spread(wrists.at(self.timing.of_arms(times)), self.gain), wrists.shoulder)


def express(figure: Figure, wanted: Expressivity, corrections: int = 6) -> Figure:
    """Return the clip with this expressivity, at its own frame rate and so with more or fewer frames."""
    if not any(wanted) or figure.duration * RATE < 2:
        return figure
    plan = plan_for(wrists_of(figure), wanted, corrections)
    times = np.arange(int(plan.timing.duration / figure.frame_time + 0.01) + 1, dtype=np.float64) * figure.frame_time
    arm_times = plan.timing.of_arms(times)
    swivel = wanted.spatial_extent * (_ELBOW_OUT if wanted.spatial_extent > 0 else _ELBOW_IN)

    def edit(pose: PosedFigure, part: slice) -> None:
        source = figure.pose(arm_times[part]) if wanted.repetition else pose
        paths = wrists_in(source)
        if source is not pose:
            _copy_arms(source, pose, figure)
        if plan.gain:
            _reach(pose, plan.space.spread(paths, plan.gain), swivel * plan.space.raised(paths))

    return figure.edited(plan.timing.of_body(times), edit)


def has_strokes(figure: Figure) -> bool:
    return figure.duration * RATE >= 2 and any(not phrase.swinging for phrase in find_phrases(wrists_of(figure)))


def plan_for(wrists: Wrists, wanted: Expressivity, corrections: int = 6) -> ExpressivityPlan:
    phrases = find_phrases(wrists)
    space = SpatialScaler(wrists, swinging=bool(phrases) and phrases[0].swinging)
    clock = Retimer(wrists.paths.shape[1], phrases, wanted)

    def plan(gain: float, tempo: float) -> ExpressivityPlan:
        spans = [_span(space.spread(each.from_rest_to_rest, gain), each) if gain else each.span for each in phrases]
        return ExpressivityPlan(clock.timing(math.pow(TEMPO_BASE, tempo), spans), space, gain)

    asked = np.array(wanted[:2])
    best = plan(*asked)
    if not phrases:
        return best
    # With no spatial extent asked for, the path stays as it is.
    room = (_MOST_GAIN - 1) * abs(asked[0]) + _SPARE_GAIN * bool(asked[0])
    goal, gains, trial, least = extents_of(phrases) + asked, asked, best, math.inf
    for _ in range(corrections):
        found = find_phrases(trial.applied_to(wrists))
        if not found or found[0].swinging != phrases[0].swinging:
            break
        miss = (goal - extents_of(found)) * (room > 0, 1)
        if (error := float(np.abs(miss).sum())) < least:
            best, least = trial, error
        if error < _CLOSE_ENOUGH:
            break
        gains = np.clip(
            gains + miss * (1.3, 0.9), asked - np.array([room, _MOST_SLOWER]), asked + np.array([room, _MOST_FASTER])
        )
        trial = plan(*gains)
    return best


def _span(paths: Floats, phrase: Phrase) -> float:
    return float(np.linalg.norm(np.ptp(paths[phrase.lead], axis=0)))


def _copy_arms(source: PosedFigure, pose: PosedFigure, figure: Figure) -> None:
    onto = multiply(pose.rotation("Chest"), inverse(source.rotation("Chest")))
    for role in (side + joint for side in SIDES for joint in ("Shoulder", "Arm", "ForeArm", "Hand")):
        if role in figure.joints:
            pose.orient(role, multiply(onto, source.rotation(role)))


def _reach(pose: PosedFigure, paths: Floats, swivels: Floats) -> None:
    chest, middle = pose.chest(), pose.middle("Arm")
    for (side, out), path, swivel in zip(SIDES.items(), paths, swivels, strict=True):
        way = chest.place(tuple((path - (0.0, ARM, 0.0)).T), out)
        pose.reach(side + "Hand", add(middle, scale(way, pose.limb_length(side + "Hand") / ARM)), out * swivel)
