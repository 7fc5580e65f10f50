"""Measures the built-in realizer's cost per frame, and how soon a reaction shows.

Costs are CPU time in yardsticks: one NumPy product of 54 quaternion pairs, measured in the same run. SmartBody's
C++ core costs 3.6 a frame with an idle posture, a gesture, a gaze, a nod and a face unit. The scene here has
all of those going on at every moment, in a personality's style. Scheduling the blocks,
their feedback and the gestures' preparation are all counted.
"""

import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

import numpy as np

from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.character.affect import Affect
from realact.character.personality import Personality
from realact.character.style import style_of
from realact.messages.outputs import Output
from realact.messages.sensing import Cue
from realact.motion.catalogue import build_catalogue
from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Step
from realact.runtime.stepping import Stepper
from realact.site.loading import load_site

FPS = 60
SECONDS = 60
RUNS = 5
CLIP_TARGET, LIVE_TARGET = 1.8, 6.0
PERSONALITIES = ("HEHS", "LELS")


def product(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    x, y, z, w = p.T
    a, b, c, d = q.T
    parts = [w * a + x * d + y * c - z * b, w * b - x * c + y * d + z * a]
    parts += [w * c + x * b - y * a + z * d, w * d - x * a - y * b - z * c]
    return np.stack(parts, 1)


def yardstick() -> float:
    p, q = np.random.default_rng(0).random((2, 54, 4))
    return min(timeit.repeat(lambda: product(p, q), number=2000, repeat=3, timer=time.process_time)) / 2000


def scene(personality: str) -> list[list[Output]]:
    """What the realizer is sent before each frame. Every arm gesture takes its turn, with no pause between."""
    style = style_of(Personality.parse(personality), Affect(0.2, 0.2))
    gestures = cycle(each for each in build_catalogue({}).values() if "right_arm" in each.parts)
    frames: list[list[Output]] = [[] for _ in range(SECONDS * FPS)]
    resting = bml.Posture(id="rest", poses=(bml.PostureElement("WHOLEBODY", "LEAN_FORWARD"),), shift=True, style=style)
    frames[0].append(sent("rest", resting))
    frame = 0
    while frame < len(frames):
        gesture = next(gestures)
        length = gesture.sync["end"] / style.speed
        whole: dict[str, bml.Time] = {"start": 0.0, "end": length}
        block = sent(
            f"b{frame}",
            bml.Gesture(id="gesture", lexeme=gesture.lexeme, style=style, sync={"start": 0.0}),
            bml.Gaze(id="gaze", target="bystander", influence="SHOULDER", sync=whole),
            bml.Head(id="nod", lexeme="NOD", repetition=2, sync=whole),
            bml.FaceFacs(id="face", au=12, sync=whole),
        )
        frames[frame].append(block)
        frame += round(length * FPS)
    return frames


def sent(name: str, *behaviours: bml.Behaviour) -> SentBlock:
    return SentBlock("character", bml.Block(name, behaviours), "", "high", "benchmark", 0.0)


def perform(stage: StageRealizer, frames: list[list[Output]]) -> Iterator[float]:
    for frame, outputs in enumerate(frames):
        now = frame / FPS
        if outputs:
            stage.take(now)
            stage.observe(Step(now, (), outputs))
        yield now


def whole_clip(stage: StageRealizer, frames: list[list[Output]]) -> None:
    lengths: list[int] = []
    stage.film(FPS, lambda clip: lengths.append(len(clip)))
    stage.close(max(perform(stage, frames)))
    assert sum(lengths) == len(frames)


def live(stage: StageRealizer, frames: list[list[Output]]) -> None:
    for now in perform(stage, frames):
        stage.pose(now)


def cost(play: Callable[[StageRealizer], None]) -> float:
    """The best of several runs, each on a new realizer, over the best yardstick among them."""
    units, runs = [], []
    for _ in range(RUNS):
        units.append(yardstick())
        runs.append(timeit.timeit(partial(play, StageRealizer({})), number=1, timer=time.process_time))
    return min(runs) / (SECONDS * FPS) / min(units)


def frames_to_react(personality: str, cue: str) -> int:
    """From a cue to the first frame in which the body differs from that of a twin who did not get it."""
    cued_at = 8.0
    twins = []
    for cues in [Cue(cue, cued_at)], []:
        stage = StageRealizer({})
        rig = Stepper(load_site(scenario="encounter", personality=personality).engine(), [stage])
        poses = []
        for frame in range(round((cued_at + 2) * FPS)):
            now = frame / FPS
            while rig.next_due() < now:
                rig.turn(max(rig.now, rig.next_due()), [])
            rig.turn(now, [Cue("arrive", now)] if frame == 0 else list(cues) if now == cued_at else [])
            if now >= cued_at:
                poses.append(stage.pose(now).rotations)
        twins.append(poses)
    return next(frame for frame, pair in enumerate(zip(*twins, strict=True)) if not np.array_equal(*pair))


def main() -> None:
    print(f"yardstick: {yardstick() * 1e6:.1f} us (SmartBody: 3.6 a frame, and 18 frames to react)")
    for personality in PERSONALITIES:
        frames = scene(personality)
        for name, play, target in ("whole clip", whole_clip, CLIP_TARGET), ("live", live, LIVE_TARGET):
            measured = cost(partial(play, frames=frames))
            print(f"{personality} {name:<16}{measured:6.2f} yardsticks a frame (target: at most {target:g})")
        for cue in "wave", "too_close":
            waited = frames_to_react(personality, cue)
            print(f"{personality} {cue:<16}{waited:6d} frame(s) from cue to motion (target: 1)")


if __name__ == "__main__":
    main()
