"""Measures how the time and memory of expressivity analysis and restyling grow, up to an hour of motion.

    python tools/bench_expressivity.py

Time is CPU time in this process, from a clip in memory. Memory is the peak beyond that clip.
"""

import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from fit_expressivity import GESTURES, motion

from realact.character.expressivity_scales import Expressivity
from realact.motion.bvh_reader import Bvh
from realact.motion.expressivity.estimation import estimate
from realact.motion.expressivity.known_gestures import known_gestures_for
from realact.motion.expressivity.synthesis import express
from realact.motion.expressivity.wrists import RATE, Wrists, wrists_of
from realact.motion.mocap.figure import Figure

MINUTES = (2, 10, 60)
TARGET = 1.5


def looped(figure: Figure, minutes: int) -> Figure:
    bvh = figure.bvh
    return Figure(Bvh(bvh.joints, bvh.frame_time, bvh.values[np.arange(minutes * 60 * RATE) % len(bvh.values)]), "loop")


def never_lowered(minutes: int) -> Wrists:
    """The worst case for a distance map: one gesture that lasts throughout."""
    times = np.arange(minutes * 60 * RATE) / RATE
    path = np.transpose([0.25 + 0.12 * np.sin(3.1 * times), 0.4 + 0.15 * np.sin(2 * times), 0.25 + 0.1 * np.sin(times)])
    return Wrists(np.array([path, path]), 0.17)


def growth(title: str, prepare: Callable[[int], Callable[[], object]]) -> None:
    costs = []
    prepare(1)()
    for minutes in MINUTES:
        work, began = prepare(minutes), time.process_time()
        work()
        seconds = time.process_time() - began
        tracemalloc.start()
        work()
        costs.append(np.array([seconds, tracemalloc.get_traced_memory()[1] / 2**20]) / minutes)
        tracemalloc.stop()
        print(f"{title:32}{minutes:3} min {seconds:7.2f} s {costs[-1][1] * minutes:7.1f} MB")
    in_time, in_memory = costs[-1] / costs[0]
    print(f"  per minute, longest over shortest: time {in_time:.2f}, memory {in_memory:.2f} (target: at most {TARGET})")


def main() -> None:
    corpus = motion(GESTURES, "woman", 0)

    def measuring(minutes: int) -> Callable[[], object]:
        figure = looped(corpus, minutes)
        return lambda: estimate(wrists_of(figure), known=known_gestures_for(figure))

    def measuring_one_gesture(minutes: int) -> Callable[[], object]:
        wrists = never_lowered(minutes)
        return lambda: estimate(wrists)

    def styling(minutes: int) -> Callable[[], object]:
        figure = looped(corpus, minutes)
        return lambda: express(figure, Expressivity(0.5, 0.5, 1))

    growth("measure", measuring)
    growth("measure, hands never lowered", measuring_one_gesture)
    growth("restyle", styling)


if __name__ == "__main__":
    main()
