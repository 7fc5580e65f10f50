"""Throws the same ball at three personalities, from each side, and measures what the two characters' bodies do.

    python tools/measure_reflexes.py [--sheet reflexes.png] [--throws N]

Distances are taken from the joints of the finished motion. The tests use the same measures.
"""

import argparse
import math
import random
from itertools import combinations, product
from pathlib import Path

import numpy as np

from realact.messages.reflex import BALL_RADIUS, Reflex
from realact.motion.pose import JOINTS, Clip
from realact.motion.skeleton import load_skeleton
from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Observer
from realact.runtime.virtual_time import run_virtual
from realact.sensors.visitor import ScriptedVisitor, VisitorScript
from realact.site.loading import load_site

FPS = 30
SKELETONS = "woman", "man"
SIDES = "left", "right", "above", "front"
WHO = {"intercept": "HEHS", "avoid": "LEHS", "protect": "LELS"}
AFTERWARD_SECONDS = 3.5


class ReflexTrial(Observer):
    """A whole character that meets a scripted visitor's `actions`. The measures are of the last ball."""

    def __init__(self, personality, *actions, skeleton="woman", scenario="encounter"):
        site = load_site(personality=personality, scenario=scenario, simulated=True)
        stage, clips, self.outputs = StageRealizer({}, skeleton), [], []
        stage.film(FPS, clips.append)
        script = VisitorScript.from_table({"actions": [*actions, {"after": 100, "do": "leave"}]}, "script")
        seconds = sum(action["after"] for action in actions) + AFTERWARD_SECONDS
        run_virtual(site.engine(), [ScriptedVisitor(script), stage, self], seconds)
        parts = ([getattr(clip, name) for clip in clips] for name in ("root", "rotations", "morphs"))
        self.clip = Clip(*map(np.concatenate, parts))
        self._positions = load_skeleton(skeleton).positions(self.clip)
        self.reflex = [each for each in self.outputs if isinstance(each, Reflex)][-1]

    def observe(self, step):
        self.outputs += step.outputs

    def __getitem__(self, joint):
        return self._positions[:, JOINTS.index(joint)]

    @property
    def arrival(self):
        """The first frame on which the ball is within reach."""
        return math.ceil(self.reflex.ball.meets * FPS)

    def ball(self):
        return np.array([self.reflex.ball.position(frame / FPS) or [np.nan] * 3 for frame in range(len(self.clip))])

    def palm_to_ball(self):
        """Metres from the nearer palm's bone to the ball's centre, as it arrives."""
        ball, gaps = self.ball()[self.arrival], []
        for side in "Left", "Right":
            wrist, knuckle = self[f"{side}Hand"][self.arrival], self[f"{side}HandMiddle1"][self.arrival]
            gaps.append(np.linalg.norm(np.linspace(wrist, knuckle, 20) - ball, axis=1).min())
        return min(gaps)

    def head_to_ball(self):
        """The least that the ball's centre ever is from the middle of the skull."""
        return np.nanmin(
            np.linalg.norm(0.3 * (self["LeftEye"] + self["RightEye"]) + 0.4 * self["Head"] - self.ball(), axis=1)
        )

    def differs_from(self, other):
        """Metres between the two, as the ball arrives, for the head or hand that differs most."""
        joints = "Head", "LeftHand", "RightHand"
        return max(math.dist(self[joint][self.arrival], other[joint][other.arrival]) for joint in joints)


def ball_from(side, after=1.5):
    return {"after": after, "do": "ball", "side": side}


def catch_at_random(seed):
    """Any personality that intercepts, at any moment of a visit or a game, wherever the visitor stands."""
    dice = random.Random(seed)
    traits = [dice.uniform(*limits) for limits in ((-1, 1), (-0.15, 1), (0.05, 1), (-1, 1), (-1, 0.15))]
    arrive = {"after": 0.5, "do": "arrive", "position": (dice.uniform(-1.5, 1.5), 1.6, dice.uniform(0.5, 4.5))}
    ball = ball_from(dice.choice(SIDES), dice.uniform(0.5, 12))
    skeleton, scenario = dice.choice(SKELETONS), dice.choice(("encounter", "rps"))
    return ReflexTrial(",".join(f"{each:.2f}" for each in traits), arrive, ball, skeleton=skeleton, scenario=scenario)


def draw(path, runs):
    from realact.web.render import Studio
    from realact.web.render.output import write_sheet

    tiles = []
    with Studio() as studio:
        for (_, skeleton, _), run in runs.items():
            studio.load(skeleton, "medium")
            frame = run.arrival + 3
            tiles.append(studio.draw(run.clip, frame, "full", (220, 300), ball=run.reflex.ball.position(frame / FPS)))
    write_sheet(path, tiles, [f"{WHO[reaction]}, {side}" for reaction, _, side in runs], len(SKELETONS) * len(SIDES))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sheet", type=Path, metavar="FILE.png", help="also draw a contact sheet")
    parser.add_argument("--throws", type=int, default=200, metavar="N", help="how many catches to try at random")
    arguments = parser.parse_args()
    runs = {
        (reaction, skeleton, side): ReflexTrial(WHO[reaction], ball_from(side), skeleton=skeleton)
        for reaction, skeleton, side in product(WHO, SKELETONS, SIDES)
    }
    print(f"Centimetres. The ball's radius is {100 * BALL_RADIUS:g}.")
    print("               palm to centre  dodged by  least difference")
    for skeleton, side in product(SKELETONS, SIDES):
        three = [runs[reaction, skeleton, side] for reaction in WHO]
        least = min(one.differs_from(other) for one, other in combinations(three, 2))
        figures = three[0].palm_to_ball(), three[1].head_to_ball(), least
        print(f"{skeleton:6} {side:6}", *(f"{100 * each:13.1f}" for each in figures))
    if gaps := [100 * catch_at_random(seed).palm_to_ball() for seed in range(arguments.throws)]:
        print(f"{sum(gap <= 5 for gap in gaps)} of {len(gaps)} random catches within 5; the worst is {max(gaps):.1f}.")
    if arguments.sheet:
        draw(arguments.sheet, runs)


if __name__ == "__main__":
    main()
