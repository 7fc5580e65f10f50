"""The layers of one body, and the order in which they become a pose: feet, hips, spine, eyes, arms, face."""

from functools import partial

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import Num, cos, ease, ever, multiply, on_both_sides, sin, stack, unstack
from realact.motion.arms import FINGERS, WITH_HIPS, solve_arm, swing_between
from realact.motion.body_shape import BodyShape
from realact.motion.face import FaceRig
from realact.motion.footwork import Footwork
from realact.motion.gaze import GazeRig
from realact.motion.idle import Idle
from realact.motion.laban.gestures import EFFORT_CHANNELS
from realact.motion.legs import Legs
from realact.motion.pose import JOINTS, MORPHS, Clip, Floats
from realact.motion.stances import resting_arm, resting_body
from realact.motion.targets import Targets
from realact.motion.torso import BODY_CHANNELS, STILL, Spine
from realact.motion.tracks import Layer, SuccessionLayer, accumulate
from realact.motion.walking import Gait

_SHRUG, _HUNCH = BODY_CHANNELS.index("shrug_left"), BODY_CHANNELS.index("hunch")
_SPREADING = BODY_CHANNELS.index("spreading")
_NO_EFFORT = np.zeros(len(EFFORT_CHANNELS))
_NO_TURN = (0.0, 0.0, 0.0, 1.0)

_RIGHT_ARM = slice(JOINTS.index("RightShoulder"), JOINTS.index("RightUpLeg"))


class ArmLayers:
    """The layers of one arm, from the bottom up: rest, held posture, gestures and their Effort."""

    def __init__(self, body: BodyShape, side: int) -> None:
        self._neutral = resting_arm(body, side, Style())
        self.layers = self.rest, self.posture, self.gestures, self.effort = (
            Layer(swing_between),
            Layer(swing_between),
            SuccessionLayer(swing_between),
            Layer(accumulate),
        )

    def at_rest(self, time: Num) -> Floats:
        return self.rest.over(self._neutral, time)


class Rig:
    """All the motion layers of one body, and the solvers that turn them into poses."""

    def __init__(self, body: BodyShape, seed: int) -> None:
        self.body = body
        self.targets = Targets()
        self.gait, self.face = Gait(body.skeleton), FaceRig(seed)
        self.gaze = GazeRig(body, self.targets, self.gait)
        self.arms = ArmLayers(body, 0), ArmLayers(body, 1)
        self.rest, self.accents = Layer(), Layer(accumulate)
        self.footwork = Footwork()
        self.postures: dict[str, Layer] = {}
        self._neutral = resting_body(self.body, Style())
        self._idle, self._spine, self._legs = Idle(body, seed), Spine(body), Legs(body.skeleton)

    def forget(self, before: float) -> None:
        arm_layers = (layer for arm in self.arms for layer in arm.layers)
        layers = self.rest, self.accents, *self.postures.values(), *arm_layers, *self.gaze.layers
        for layer in (*layers, self.footwork, *self.face.layers):
            layer.forget(before)
        self.face.forget(before)
        self.gait.forget(before)
        self.targets.forget(before)

    def solve(self, time: Num, lip_delay: float = 0.0) -> Clip:
        """Return the pose at one time, or at each of an ascending array of times."""
        mixed = self.rest.over(self._neutral, time)
        spreading, rising = unstack(mixed[_SPREADING : _SPREADING + 2])
        stance = self.gait.at(time, spreading, rising)
        sine, cosine = sin(stance.heading), cos(stance.heading)
        floor = stance.x, stance.z, sine, cosine
        offsets, *idle_hands = self._idle.at(time, mixed)
        for posture in self.postures.values():
            offsets = offsets + posture.over(STILL, time)
        channels = unstack(self.accents.over(mixed + offsets, time))

        facing, look = self.gaze.torso_and_head(time, floor)
        hips_turn = self._spine.hips_turn(channels, facing)
        _, height, forward = self.body.hips
        hips = stance.sway - channels[0], height + channels[1] - stance.sink, forward + channels[2]
        hips, legs = self._legs.solve(hips, hips_turn, self.footwork.place(stance.feet, time), spreading, time)
        torso = self._spine.solve(hips, hips_turn, channels, facing, look)
        eyes, eye_yaw, eye_pitch = self.gaze.eyes(time, floor, torso)

        fingers, given = [], []
        for side, arm in enumerate(self.arms):
            shrug, hunch = channels[_SHRUG + side], channels[_HUNCH]
            frame = *floor, *torso.chest, *torso.chest_turn, shrug, hunch
            mixed = arm.gestures.over(arm.posture.over(arm.at_rest(time), time) + idle_hands[side], time, frame)
            wrist = unstack(mixed[: FINGERS.start])
            for channel, change in zip(EFFORT_CHANNELS, unstack(arm.effort.over(_NO_EFFORT, time)), strict=True):
                wrist[channel] = wrist[channel] + change
            _swing(wrist, -stance.arm_swing if side else stance.arm_swing, stance.sink)
            given.append([*wrist, shrug, hunch, *torso.hips_and_head[side].numbers()])
            fingers.append(mixed[FINGERS])

        if ever(stance.heading):
            hips_turn = multiply((0.0, sin(0.5 * stance.heading), 0.0, cos(0.5 * stance.heading)), hips_turn)
        parts = [stack([*hips_turn, *(each for joint in torso.joints[1:] for each in joint)], time)]
        for side, joints in enumerate(on_both_sides(partial(solve_arm, self.body), given[0], given[1], time)):
            parts += [stack(joints, time), fingers[side], stack([*legs[side], *_NO_TURN, *eyes[side]], time)]
        rotations = np.concatenate(parts).reshape(len(JOINTS), 4, -1)
        rotations /= np.sqrt(np.einsum("jcf,jcf->jf", rotations, rotations))[:, None]
        rotations[_RIGHT_ARM, 1:3] *= -1.0

        x, y, z = hips
        root = stack((stance.x + x * cosine + z * sine, y, stance.z + z * cosine - x * sine), time)
        morphs = self.face.morphs(time, eye_yaw, eye_pitch, lip_delay)
        return Clip(root.T.reshape(-1, 3), rotations.transpose(2, 0, 1), morphs.T.reshape(-1, len(MORPHS)))


def _swing(arm: list[Num], swing: Num, sink: Num) -> None:
    """Swing an arm with the stride if it hangs beside the body, and move a low hand clear of the thigh."""
    low, beside = arm[WITH_HIPS], ease((arm[0] - 0.19) / 0.04)
    arm[0] = arm[0] + low * beside * 1.5 * sink
    arm[2] = arm[2] + low * (beside * swing + (1.0 - beside) * 1.5 * sink)
