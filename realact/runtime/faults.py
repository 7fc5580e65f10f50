"""Injects seeded sensor faults into a replay: drop-outs, jitter and noise."""

import random
from dataclasses import replace

from pydantic import Field

from realact.base.dice import Dice
from realact.base.settings import Settings
from realact.messages.inputs import Input
from realact.messages.sensing import Body, Cue, Frame, Hand, Place, Vec3


class Faults(Settings):
    """The sensor faults to inject into a replay.

    `drop` is the share of the time that each sensor is out, for `drop_seconds` at a stretch.

    `jitter` is the longest delay of a delivery, in seconds. `noise` is the standard deviation, in metres, that is
    added to each coordinate of each position.
    """

    drop: float = Field(0.0, ge=0, le=1)
    drop_seconds: float = Field(0.5, ge=0.001, le=86400)
    jitter: float = Field(0.0, ge=0, le=60)
    noise: float = Field(0.0, ge=0, le=10)
    seed: int = Field(0, ge=0)

    def __bool__(self) -> bool:
        return bool(self.drop or self.jitter or self.noise)


class FaultInjector:
    """Applies faults to sensor messages, and to no other input.

    Each fault has its own random stream. Ready-made cues and places count as one sensor.
    """

    def __init__(self, faults: Faults) -> None:
        self._faults = faults
        self._delays, self._noise = Dice(f"{faults.seed}/jitter"), random.Random(faults.seed)
        self._delivered: dict[str, float] = {}

    def spoil(self, t: float, message: Input) -> tuple[float, Input] | None:
        """Return the new arrival time and content of a message that came at `t`, or None if it is dropped.

        Its time of capture does not change.
        """
        faults = self._faults
        if not (faults and isinstance(message, Frame | Cue | Place)):
            return t, message
        sensor = message.sensor if isinstance(message, Frame) else ""
        if faults.noise and isinstance(message, Frame):
            message = replace(message, bodies=tuple(map(self._body_with_noise, message.bodies)))
        elif faults.noise and isinstance(message, Place):
            message = replace(message, position=self._with_noise(message.position))
        delay = self._delays.uniform(0, faults.jitter)
        if Dice(f"{faults.seed}/drop/{sensor}/{t // faults.drop_seconds}").chance(faults.drop):
            return None
        # A sensor's messages never overtake each other.
        self._delivered[sensor] = due = max(t, round(t + delay, 6), self._delivered.get(sensor, t))
        return due, message

    def _body_with_noise(self, body: Body) -> Body:
        left, right = (
            replace(hand, position=self._with_noise(hand.position))
            if isinstance(hand, Hand) and hand.position
            else hand
            for hand in (body.left_hand, body.right_hand)
        )
        joints = body.joints
        if isinstance(joints, dict):
            joints = {name: self._with_noise(position) for name, position in joints.items()}
        position = self._with_noise(body.position) if body.position else None
        return replace(body, position=position, joints=joints, left_hand=left, right_hand=right)

    def _with_noise(self, position: Vec3) -> Vec3:
        x, y, z = (round(self._noise.gauss(each, self._faults.noise), 4) for each in position)
        return x, y, z
