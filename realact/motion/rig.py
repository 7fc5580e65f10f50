"""The layers of one body, and the order in which they become a pose: feet, hips, spine, eyes, arms, face."""

from functools import partial

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import Num, cos, ease, ever, multiply, on_both_sides, sin, sin_cos, stack, unstack
from realact.motion.arms import FINGERS, TILT, WITH_HIPS, solve_arm, swing_between
from realact.motion.body_shape import BodyShape
from realact.motion.face import FaceRig
from realact.motion.footwork import Footwork
from realact.motion.gaze import GazeRig
from realact.motion.idle import Idle
from realact.motion.laban.gestures import EFFORT_CHANNELS
from realact.motion.legs import Legs
from realact.motion.pose import JOINTS, MORPHS, Clip, Floats
from realact.motion.stances import resting_arm, resting_body
from realact.motion.standing import Standing
from realact.motion.targets import Targets
from realact.motion.torso import BODY_CHANNELS, STILL, Spine
from realact.motion.tracks import Layer, SuccessionLayer, accumulate
from realact.motion.walking import Gait

_SHRUG, _HUNCH = BODY_CHANNELS.index("shrug_left"), BODY_CHANNELS.index("hunch")
_SPREADING, _REFLEX = BODY_CHANNELS.index("spreading"), BODY_CHANNELS.index("reflex")
_SWING, _LIFT = BODY_CHANNELS.index("swing_left"), BODY_CHANNELS.index("lift_left")
ADDED_CHANNELS = (*EFFORT_CHANNELS, TILT)
"""Those of an arm that Effort and synergy add to. One more follows them: how far the fingers are still at rest."""
_NOTHING_ADDED = np.zeros(len(ADDED_CHANNELS) + 1)
_NO_TURN = (0.0, 0.0, 0.0, 1.0)

_MIRRORING = np.ones((len(JOINTS), 4, 1))
"""The signs that turn the right arm, which is solved as a left one, to its own side."""
_MIRRORING[JOINTS.index("RightShoulder") : JOINTS.index("RightUpLeg"), 1:3] = -1.0
_IS_FINGER = np.repeat(["Hand" in joint and not joint.endswith("Hand") for joint in JOINTS], 4)
_JOINT_ORDER = np.argsort(np.argsort(_IS_FINGER, kind="stable"))
"""The indices that put rotations in the order of JOINTS, from a row in which the fingers' come last."""


class ArmLayers:
    """The layers of one arm, from the bottom up: rest, held posture, gestures, and what is added to them."""

    def __init__(self, body: BodyShape, side: int) -> None:
        self._neutral = resting_arm(body, side, Style())
        self.layers = self.rest, self.posture, self.gestures, self.added = (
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
        self.rest, self.accents, self.added = Layer(), Layer(accumulate), Layer(accumulate)
        self.footwork, self.standing = Footwork(), Standing(body.skeleton, self.gait, self.targets, seed)
        self.postures: dict[str, Layer] = {}
        self._neutral = resting_body(self.body, Style())
        self._idle, self._spine, self._legs = Idle(body, seed), Spine(body), Legs(body.skeleton)

    def forget(self, before: float) -> None:
        self.standing.forget(before)
        arm_layers = (layer for arm in self.arms for layer in arm.layers)
        layers = self.rest, self.accents, self.added, *self.postures.values(), *arm_layers, *self.gaze.layers
        for layer in (*layers, *self.face.layers):
            layer.forget(before)
        self.footwork.forget(before)
        self.face.forget(before)
        self.gait.forget(before)
        self.targets.forget(before)

    def solve(self, time: Num, lip_delay: float = 0.0) -> Clip:
        """Return the pose at one time, or at each of an ascending array of times."""
        mixed = self.rest.over(self._neutral, time)
        manner = unstack(mixed)
        spreading, rising = manner[_SPREADING : _SPREADING + 2]
        stance = self.gait.at(time, spreading, rising)
        sine, cosine = sin_cos(stance.heading)
        floor = stance.x, stance.z, sine, cosine
        offsets, *idle_hands = self._idle.at(time, manner)
        weight_shift, feet = self.standing.at(time, stance.feet)
        offsets = offsets + weight_shift
        for posture in self.postures.values():
            offsets = offsets + posture.over(STILL, time)
        standing = mixed + offsets
        if (added := self.added.over(STILL, time)) is not STILL:
            standing = _joined_in(standing, added)
        channels = unstack(self.accents.over(standing, time))

        facing, look = self.gaze.torso_and_head(time, floor)
        hips_turn = self._spine.hips_turn(channels, facing)
        _, height, forward = self.body.hips
        hips = stance.sway - channels[0], height + channels[1] - stance.sink, forward + channels[2]
        hips, legs = self._legs.solve(hips, hips_turn, self.footwork.place(feet, time), spreading, time)
        torso = self._spine.solve(hips, hips_turn, channels, facing, look)
        eyes, eye_yaw, eye_pitch = self.gaze.eyes(time, floor, torso)

        fingers, given = [], []
        for side, arm in enumerate(self.arms):
            shrug, hunch = channels[_SHRUG + side], channels[_HUNCH]
            frame = *floor, *torso.chest, *torso.chest_turn, shrug, hunch
            resting = arm.posture.over(arm.at_rest(time), time) + idle_hands[side]
            mixed = arm.gestures.over(resting, time, frame)
            wrist, hand = unstack(mixed[: FINGERS.start]), mixed[FINGERS]
            if not arm.added.is_empty and (added := arm.added.over(_NOTHING_ADDED, time)) is not _NOTHING_ADDED:
                *changes, slack = unstack(added)
                for channel, change in zip(ADDED_CHANNELS, changes, strict=True):
                    wrist[channel] = wrist[channel] + change
                if ever(slack != 0.0):
                    hand = hand + slack * (resting[FINGERS] - hand)
            if ever(stance.sink != 0.0) or ever(stance.arm_swing != 0.0):
                _swing(wrist, -stance.arm_swing if side else stance.arm_swing, stance.sink)
            _answer(self.body, wrist, channels[_SWING + side], channels[_LIFT + side])
            given.append([*wrist, shrug, hunch, *torso.hips_and_head[side]])
            fingers.append(hand)

        if ever(stance.heading != 0.0):
            hips_turn = multiply((0.0, sin(0.5 * stance.heading), 0.0, cos(0.5 * stance.heading)), hips_turn)
        _, waist, _, ribs, neck, head = torso.joints
        left, right = on_both_sides(partial(solve_arm, self.body), given[0], given[1], time)
        solved = [*hips_turn, *waist, *waist, *ribs, *neck, *head]
        solved += *left, *legs[0], *_NO_TURN, *eyes[0], *right, *legs[1], *_NO_TURN, *eyes[1]
        rotations = np.concatenate([stack(solved, time), *fingers]).take(_JOINT_ORDER, 0).reshape(len(JOINTS), 4, -1)
        rotations *= _MIRRORING / np.sqrt(np.einsum("jcf,jcf->jf", rotations, rotations))[:, None]

        x, y, z = hips
        root = stack((stance.x + x * cosine + z * sine, y, stance.z + z * cosine - x * sine), time)
        morphs = self.face.morphs(time, eye_yaw, eye_pitch, lip_delay)
        return Clip(root.T.reshape(-1, 3), rotations.transpose(2, 0, 1), morphs.T.reshape(-1, len(MORPHS)))


def _joined_in(standing: Floats, added: Floats) -> Floats:
    """Add what a gesture does to the body. One that has its weight on that leg already goes forward instead."""
    # A body that shifted with a gesture would miss the ball that it reaches for.
    body = unstack(standing)
    if ever(body[_REFLEX] != 0.0):
        added = added * (1.0 - standing[_REFLEX])
    already, aside = body[0], unstack(added)[0]
    refused = 0.6 * aside * ease((already * aside / (abs(aside) + 1e-4) - 0.005) / 0.04)
    joined: Floats = standing + added
    if ever(refused != 0.0):
        joined[0] -= refused
        joined[2] += abs(refused)
    return joined


def _answer(body: BodyShape, arm: list[Num], forward: Num, out: Num) -> None:
    """Swing an arm in answer to the other's gesture, if it hangs. A hand that rests on something stays there."""
    if ever(forward != 0.0):
        beside, lowest, _ = body.spots["side"]
        hangs = ease((lowest + 0.13 - arm[1]) / 0.06) * ease((arm[0] - beside + 0.06) / 0.04)
        arm[:3] = arm[0] + hangs * out, arm[1] + hangs * (0.3 * forward + 0.3 * out), arm[2] + hangs * forward


def _swing(arm: list[Num], swing: Num, sink: Num) -> None:
    """Swing an arm with the stride if it hangs beside the body, and move a low hand clear of the thigh."""
    low, beside = arm[WITH_HIPS], ease((arm[0] - 0.19) / 0.04)
    arm[0] = arm[0] + low * beside * 1.5 * sink
    arm[2] = arm[2] + low * (beside * swing + (1.0 - beside) * 1.5 * sink)
