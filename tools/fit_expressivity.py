"""Calibrates the expressivity estimators on a synthesised corpus, and scores them on gestures that it left out.

    python tools/fit_expressivity.py

It prints the two constants for realact/character/expressivity_scales.py, and then scores the present ones.
Run it again after changing the built-in gestures. A motion is nine gestures in a row, as in the thesis.
"""

import io
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from realact.character.expressivity_scales import Expressivity
from realact.messages.style import Style
from realact.motion.bvh_reader import parse_bvh
from realact.motion.bvh_writer import BvhWriter
from realact.motion.expressivity.estimation import estimate, raw_measures
from realact.motion.expressivity.known_gestures import known_gestures_for, perform_in_turn
from realact.motion.expressivity.phrases import extents_of, find_phrases
from realact.motion.expressivity.synthesis import express
from realact.motion.expressivity.wrists import RATE, ROLES, Wrists, sensed_wrists, wrists_of
from realact.motion.mocap.figure import Figure
from realact.motion.performer import Performer

# The emblems, beats and deictics, dealt out in turn in alphabetical order.
GESTURES = (
    *("BEAT", "BEAT_BOTH", "BECKON", "BOW", "CHEER", "CHOP", "CLAP", "CLENCHED_FIST", "FIST_PUMP", "OFFER", "POINT"),
    *("POINT_SELF", "POINT_YOU", "REFUSE", "RUB_HANDS", "SHRUG", "STOP", "THUMBS_UP", "TINY", "WAVE", "WIDE"),
)
CALIBRATION, HELD_OUT = GESTURES[::2], GESTURES[1::2]
LEVELS = np.linspace(-1, 1, 9).tolist()
# Stand-in for a Kinect at 2 to 3 m: jitter on every joint, most in depth, and now and then a joint that jumps.
JITTER_METRES, JUMP_METRES, JUMP_SHARE, JITTER_SECONDS = (0.005, 0.005, 0.008), 0.03, 0.01, 0.002


def motion(lexemes: Sequence[str], skeleton: str, seed: int) -> Figure:
    """Return a clip of these gestures, by way of the BVH text that `bml play --bvh` would write."""
    file = io.BytesIO()
    writer = BvhWriter(file, skeleton, RATE)
    writer.write(perform_in_turn(Performer(skeleton=skeleton, seed=seed), lexemes, Style())[0])
    writer.finish()
    return Figure(parse_bvh(file.getvalue().decode(), "corpus"), "corpus")


def through_a_kinect(figure: Figure, rate: float, random: np.random.Generator) -> Wrists:
    times = np.arange(0, figure.duration, 1 / rate)
    taken = times + random.normal(0, JITTER_SECONDS, len(times))
    joints = figure.trace(taken, lambda pose: [axis for role in ROLES for axis in pose.position(role)])
    joints = joints.reshape(len(ROLES), 3, -1).transpose(0, 2, 1)
    jumps = random.normal(0, JUMP_METRES, joints.shape) * (random.random((len(ROLES), len(times), 1)) < JUMP_SHARE)
    noisy = joints + random.normal(0, JITTER_METRES, joints.shape) + jumps
    return sensed_wrists(times, dict(zip(ROLES, noisy, strict=True)))


def measured(figure: Figure) -> Expressivity:
    measures = raw_measures(wrists_of(figure))
    assert measures
    return measures


def calibrate() -> None:
    figure = motion(CALIBRATION, "woman", 0)
    neutral = np.round(measured(figure), 3).tolist()
    slopes = []
    for name in "power", "fluidity", "activation":
        measures = [getattr(measured(express(figure, Expressivity(**{name: level}))), name) for level in LEVELS]
        slopes.append(round(float(np.polyfit(LEVELS, measures, 1)[0]), 3))
    print(f"NEUTRAL_MEASURES = Expressivity{tuple(neutral)}")
    print(f"MEASURES_PER_UNIT = Expressivity{(1.0, 1.0, 1.0, *slopes)}")


def score_grid(title: str, motions: list[Figure], *, corrections: int = 6, noise: bool = False) -> None:
    """Each of the 81 cells takes the next motion, and 0, 1 or 2 extra strokes."""
    random, errors = np.random.default_rng(0), defaultdict(list)
    references = [measured(figure) for figure in motions]
    for cell, (spatial, temporal) in enumerate(product(LEVELS, LEVELS)):
        wanted = Expressivity(spatial, temporal, (cell + cell // 9) % 3)
        styled = express(motions[cell % len(motions)], wanted, corrections)
        views = {"clean": wrists_of(styled)}
        views |= {f"Kinect {rate} Hz": through_a_kinect(styled, rate, random) for rate in (30, 15) if noise}
        for view, wrists in views.items():
            found = {"reference": estimate(wrists, references[cell % len(motions)]), "no reference": estimate(wrists)}
            if view == "clean":
                found["recognised"] = estimate(wrists, known=known_gestures_for(styled))
            for mode, each in found.items():
                errors[mode, view].append(np.abs(np.subtract(each.expressivity, wanted))[:3])
    print(f"\n{title:44}spatial  temporal  repetition right   (targets: 0.07, 0.07, 95%)")
    for (mode, view), rows in sorted(errors.items()):
        (spatial, temporal, _), right = np.mean(rows, axis=0), np.mean(np.array(rows)[:, 2] == 0)
        print(f"  {mode + ', ' + view:42}{spatial:7.3f}{temporal:10.3f}{right:12.0%}")


def score_the_others(motions: list[Figure]) -> None:
    print("\nMean absolute error of the other three, each varied alone: with a reference, and with none")
    for name in "power", "fluidity", "activation":
        errors = []
        for cell, level in enumerate(LEVELS):
            figure = motions[cell % len(motions)]
            wrists = wrists_of(express(figure, Expressivity(**{name: level})))
            found = estimate(wrists, measured(figure)), estimate(wrists)
            errors.append([abs(getattr(each.expressivity, name) - level) for each in found])
        print("  {:12}{:7.3f}{:7.3f}".format(name, *np.mean(errors, axis=0)))


def score_other_splits() -> None:
    """With no reference, the error is mostly how far nine gestures happen to differ from the corpus."""
    random, errors = np.random.default_rng(2), []
    phrases = find_phrases(wrists_of(motion(GESTURES, "woman", 0)))
    for _ in range(500):
        dealt = [phrases[index] for index in random.permutation(len(phrases))]
        errors.append(np.abs(extents_of(dealt[:9]) - extents_of(dealt[-len(CALIBRATION) :])))
    print("\nNo reference, over 500 other splits of the gestures:{:7.3f}{:7.3f}".format(*np.mean(errors, axis=0)))


def main() -> None:
    calibrate()
    random = np.random.default_rng(1)
    drawn = [random.permutation(HELD_OUT)[:9].tolist() for _ in range(4)]
    motions = [motion(lexemes, ("man", "woman")[seed % 2], seed + 1) for seed, lexemes in enumerate(drawn)]
    score_grid("Nine held-out gestures in a row", motions, noise=True)
    score_grid("The same, synthesised with no correction", motions, corrections=0)
    score_grid("One held-out gesture alone", [motion([lexeme], "man", 5) for lexeme in HELD_OUT], noise=True)
    score_other_splits()
    score_the_others(motions)


if __name__ == "__main__":
    main()
