"""Synthetic bodies and skeleton files for the tests of perception."""

import math

from realact.engine.perception.perceiver import Perceiver, PerceptionState
from realact.engine.perception.settings import PerceptionSettings
from realact.engine.scenarios.focus import FOCUSES
from realact.messages.sensing import JOINTS, Body, Frame, Unseen

HANGING = (0.03, -0.6, 0.0)
AT_THE_WAIST = (0.0, -0.25, 0.3)


def person(x=0.0, z=2.0, *, track=1, size=1.0, right=HANGING, left=HANGING, tip=0.0, **parts):
    """A hand is (outward, up, forward) from its shoulder, for an adult. `tip` leans the fingers outward."""
    head = (x, 1.65 * size, z)
    joints = {"head": head}
    for side, sign, (out, up, forward) in ("left", -1, left), ("right", 1, right):
        hand = 0.18 + out, 1.4 + up, forward
        places = {
            "shoulder": (0.18, 1.4, 0.0),
            "elbow": (0.2 + max(out, 0) / 3, 1.4 + max(up - 0.3, -0.28), forward / 3),
            "hand": hand,
            "hand_tip": (hand[0] + tip, hand[1] + 0.08, forward),
        }
        joints |= {
            f"{side}_{name}": (x + sign * size * a, size * b, z - size * c) for name, (a, b, c) in places.items()
        }
    return Body(track, head, joints, **parts)


def dot(x=0.0, z=2.0, *, track=1, **parts):
    """Only a position, as from an overhead camera."""
    return Body(track, (x, 1.7, z), Unseen.NOT_EXAMINED, **parts)


def sway(t, hertz, amplitude):
    return amplitude * math.sin(math.tau * hertz * t)


def skeleton_csv(bodies, rate=20, scale=(1, 1, 1)):
    """One body to a frame."""
    rows = [["t", *(f"{joint}_{axis}" for joint in bodies[0].joints for axis in "xyz")]]
    for frame, body in enumerate(bodies):
        values = (value * by for point in body.joints.values() for value, by in zip(point, scale, strict=True))
        rows.append([f"{value:.3f}" if scale[2] == 1 else f"{value:.2f}" for value in (frame / rate, *values)])
    return "".join(",".join(row) + "\n" for row in rows)


def ntu_text(frames):
    """Each frame is a list of bodies, whose left hand is doubtfully open and whose right is surely closed."""
    lines = [len(frames)]
    for bodies in frames:
        lines.append(len(bodies))
        for body in bodies:
            lines += f"7205759403793{body.track} 0 0 2 1 3 0 0.02 0.05 2", len(JOINTS)
            for joint in JOINTS:
                x, y, z = body.joints.get(joint, (0, 0, 1))
                lines.append(f"{x} {y} {z} 277 191 1036 519 -0.2 0.05 0.96 -0.1 {2 * (joint in body.joints)}")
    return "".join(f"{line}\n" for line in lines)


class PerceptionHarness:
    """Feeds a Perceiver as the engine does, and keeps its cues."""

    def __init__(self, focus="standing", **settings):
        self.state, self.settings = PerceptionState(), PerceptionSettings(**settings)
        self.perceiver = Perceiver(self.settings, self.state)
        self.now, self.focus, self.held, self.cues = 0.0, focus, False, []

    @property
    def names(self):
        return [cue.hand or cue.cue for cue in self.cues]

    @property
    def partner(self):
        return self.perceiver.partner

    def wait(self, seconds):
        self.now += seconds
        while (due := self.perceiver.next_due()) <= self.now:
            self.cues += self.perceiver.advance(due)
            assert self.perceiver.next_due() > due

    def give(self, message):
        self.cues += self.perceiver.perceive(self.now, message, FOCUSES[self.focus], held=self.held)

    def film(self, seconds, rate=30, **sensors):
        """Each sensor sees a body, a list of them, or a function from the seconds so far to either."""
        for frame in range(round(seconds * rate)):
            for sensor, seen in sensors.items():
                bodies = seen(frame / rate) if callable(seen) else seen
                self.give(Frame(sensor, self.now, (bodies,) if isinstance(bodies, Body) else tuple(bodies)))
            self.wait(1 / rate)
        return self
