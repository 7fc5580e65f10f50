"""Drives SmartBody's gaze controllers, which are also used for leaning.

A gaze there never ends, and holds each of its joints until a later gaze takes that joint. So three are kept in
force, for the back, for the neck and eyes, and for the eyes alone, and a gaze ends by being replaced. Handles are
never used: a reused one keeps its old joints and speed, and a faded one stays dead.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from realact.bml.aim import Aim, aim_of
from realact.bml.document import Gaze
from realact.bml.writer import element
from realact.messages.world import World
from realact.realizers.dialects.dialect import UntranslatableError

# Measured: the skull turns three quarters of the way, at a fifth of `sbm:joint-speed` in degrees a second.
SKULL_SHARE = 0.75
SKULL_SPEED_RATIO = 0.2
# A stand-in, worked out from how its source shares the speed among the joints.
BACK_SPEED_RATIO = 0.07
# The speed also holds afterwards, so even a gaze that has nowhere to go must be able to keep up with its target.
SLOWEST_DEGREES_A_SECOND = 15.0
SHORTEST_TURN_SECONDS = 0.1
LEAN_SECONDS = 1.0

_SCENE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,99}(:[A-Za-z0-9_]{1,50})?")
_AHEAD = Gaze(id="rest", target="room", influence="HEAD", shift=True)


class Gazes:
    """Tracks the three gazes in force in SmartBody, and writes the XML that replaces them.

    `names` gives SmartBody's name for each of our targets. Times are seconds from the block's start.
    """

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._back = self._neck = self._eyes = _AHEAD
        self._neck_aims = [Aim()]
        self._pitch = 0.0

    def shift(self, gaze: Gaze, start: float, end: float, world: World) -> str:
        if gaze.influence == "EYES":
            xml = self._element(gaze, start, "eyes")
        else:
            aim = aim_of(gaze, world)
            degrees = SKULL_SHARE * max([math.dist(aim, earlier) for earlier in self._neck_aims])
            xml = self._element(gaze, start, "neck", _speed(degrees, end - start) / SKULL_SPEED_RATIO)
            if gaze.influence in (None, "HEAD"):
                self._neck_aims = [aim]
            else:
                xml = self._turn_back(gaze, start, end, world) + xml
                # The head often gets a target of its own straight afterwards, before it has left its last one.
                self._neck_aims = [self._neck_aims[-1], aim]
            self._neck = gaze
        self._eyes = gaze
        return xml

    def glance(self, gaze: Gaze, start: float, ready: float, relax: float, end: float, world: World) -> str:
        """Write a gaze at the target, and then return each joint that it turned to its previous target."""
        back, neck, eyes = self._back, self._neck, self._eyes
        xml = self.shift(gaze, start, ready, world)
        if self._back is not back:
            xml += self._turn_back(back, relax, end, world)
        if self._neck is not neck:
            xml += self.shift(replace(neck, influence="HEAD"), relax, end, world)
        if gaze.influence == "EYES" or eyes is not neck:
            xml += self.shift(replace(eyes, influence="EYES"), relax, end, world)
        return xml

    def lean(self, degrees: float, start: float) -> str:
        """Write a lean of `degrees`, positive forward. The back keeps following its target."""
        speed = _speed(abs(degrees - self._pitch), LEAN_SECONDS) / BACK_SPEED_RATIO
        self._pitch = degrees
        return self._element(self._back, start, "back", speed)

    def _turn_back(self, gaze: Gaze, start: float, end: float, world: World) -> str:
        speed = _speed(math.dist(aim_of(gaze, world), aim_of(self._back, world)), end - start) / BACK_SPEED_RATIO
        self._back = gaze
        return self._element(gaze, start, "back", speed)

    def _element(self, gaze: Gaze, start: float, joint: str, speed: float | None = None) -> str:
        if gaze.target not in self._names and not _SCENE_NAME.fullmatch(gaze.target):
            raise UntranslatableError(f"'{gaze.target:.60}' cannot be the name of anything in SmartBody's scene.")
        attributes = {
            "target": self._names.get(gaze.target, gaze.target),
            "direction": gaze.offset_direction,
            "angle": gaze.offset_angle if gaze.offset_direction else None,
            "sbm:joint-range": "EYES NECK" if joint == "neck" else joint.upper(),
            "sbm:joint-speed": speed and round(speed),
            "start": start or None,
        }
        # Without a child for one of its joints, a gaze keeps limits that do not let it look up.
        return element("gaze", attributes, element(f"sbm:{joint}", {"pitch": self._pitch if joint == "back" else 0}))


def _speed(degrees: float, seconds: float) -> float:
    return max(SLOWEST_DEGREES_A_SECOND, degrees / max(seconds, SHORTEST_TURN_SECONDS))
