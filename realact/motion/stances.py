"""The body's standing poses: the one for its resting Style, and the postures that it can hold."""

from functools import cache
from math import degrees
from typing import Literal

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import ease
from realact.motion.arm_keys import pose_arm
from realact.motion.arms import swing_between
from realact.motion.body_shape import BodyShape
from realact.motion.definitions import ArmKey
from realact.motion.idle import liveliness
from realact.motion.laban.held_shape import shaped_arm, shaped_body
from realact.motion.pose import Floats
from realact.motion.torso import body_pose

PosturePart = Literal["torso", "arms", "legs", "stance"]

_TENSE_LIFT = 0.0105
"""Metres by which full tension lifts the shoulders."""

BODY_POSTURES: dict[str, tuple[PosturePart, Floats]] = {
    "UPRIGHT": ("torso", body_pose()),
    "LEAN_FORWARD": ("torso", body_pose(lean=9, hips_forward=-0.01)),
    "LEAN_BACK": ("torso", body_pose(lean=-7, hips_forward=-0.015, head_down=2)),
    "LEGS_STRAIGHT": ("legs", body_pose()),
    "WEIGHT_LEFT": ("legs", body_pose(hips_side=-0.04, hips_tilt=4, side_bend=-6.5)),
    "WEIGHT_RIGHT": ("legs", body_pose(hips_side=0.04, hips_tilt=-4, side_bend=6.5)),
    "STANDING": ("stance", body_pose()),
    "CROUCHING": ("stance", body_pose(hips_up=-0.27, hips_forward=-0.15, lean=30)),
    "SITTING": ("stance", body_pose(hips_up=-0.38, hips_forward=-0.34, lean=8)),
}
ARM_POSTURES = {
    "ARMS_CROSSED": "FOLD_ARMS",
    "ARMS_AKIMBO": "HANDS_ON_HIPS",
    "HAND_ON_HIP": "HANDS_ON_HIPS",
    "ARMS_OPEN": "OFFER",
    "HANDS_CLASPED": "CLASP_HANDS",
    "HANDS_BEHIND": "HANDS_BEHIND_BACK",
}
"""Each holds the stroke of a gesture."""
LEFT_ARM_ONLY = ("HAND_ON_HIP",)
POSTURES: dict[str, PosturePart] = {
    **{lexeme: part for lexeme, (part, _) in BODY_POSTURES.items()},
    **dict.fromkeys(("ARMS_DOWN", *ARM_POSTURES), "arms"),
}

_HANGING = {"touch": "side", "using": "wrist", "palm": "in in in back", "elbow": 12, "bend": 4}
_OPEN = _HANGING | {"palm": "in in in in in back", "elbow": 14, "bend": 8}
_FOLDED = {"touch": "belly", "palm": "back", "fingers": (-1, -0.8, 0.25), "elbow": 20}
_EXTREMES = (
    (
        _FOLDED | {"offset": (0.012, -0.07, 0.036), "hand": (0.0, 0.15, 0.2, 0.22, 0.25)},
        _HANGING,
        _OPEN | {"offset": (-0.006, 0.0, 0.005)},
    ),
    (
        _FOLDED | {"offset": (0.012, -0.056, 0.07), "hand": "cup"},
        _HANGING,
        _OPEN | {"offset": (-0.006, 0.004, 0.015)},
    ),
)
"""Each arm closed, neutral and open. The two differ a little, because a symmetric body looks like a doll."""
_FULLY = 0.8
"""The openness at which the arms are all the way open or closed."""


@cache
def _arm_extremes(body: BodyShape, side: int) -> Floats:
    return pose_arm(body, [ArmKey.model_validate(key) for key in _EXTREMES[side]], Style())


def resting_arm(body: BodyShape, side: int, style: Style) -> Floats:
    """Return a resting arm's channels: by openness, folded low in front or hanging."""
    closed, hanging, opened = _arm_extremes(body, side)
    share = ease(abs(style.openness) / _FULLY)
    arm = swing_between(hanging, opened if style.openness > 0 else closed, share)
    return np.asarray(arm + shaped_arm(style.shape, free=1.0 if style.openness > 0 else 1.0 - share))


def resting_body(body: BodyShape, style: Style) -> Floats:
    openness, tension = style.openness, style.tension
    closed = max(0.0, -openness)
    # As an angle, it would take broad shoulders half as high again.
    shrug = degrees(_TENSE_LIFT * tension / body.collarbone[0]) + 2 * openness
    return shaped_body(style.shape) + body_pose(
        slump=-5 * openness + 2 * closed,
        head_down=-3 * openness + 4 * closed,
        hunch=-4 * openness + 2 * tension,
        shrug_left=shrug,
        shrug_right=shrug,
        liveliness=liveliness(style),
        tension=tension,
    )
