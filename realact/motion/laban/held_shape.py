"""The Shape that a body holds by its warmth and emotion, after Su et al. (2007), Tables 4 and 7.

The tables say which parts go with which plane. The sizes are stand-ins.
"""

from math import radians

import numpy as np

from realact.messages.style import Shape
from realact.motion.arms import ARM_CHANNELS, SWIVEL, WRIST
from realact.motion.laban.shapes import hand_spread
from realact.motion.pose import Floats
from realact.motion.torso import body_pose

_BY_PLANE = np.array(
    [
        body_pose(hunch=-3, spreading=1),
        body_pose(head_down=-8, slump=-5, shrug_left=3, shrug_right=3, rising=1),
        body_pose(lean=7, hunch=2, hips_forward=0.008),
    ]
)
_SAGGING = body_pose(hips_up=-0.004, lean=2, head_down=4)


def shaped_body(shape: Shape) -> Floats:
    return np.asarray(np.dot(shape, _BY_PLANE) + max(0.0, -shape.vertical) * _SAGGING)


def shaped_arm(shape: Shape, free: float) -> Floats:
    """Return a Shape's offsets for a resting arm. Its hand is never held out or up, and comes in if it is `free`."""
    channels = np.zeros(ARM_CHANNELS)
    inward, forward = 0.6 * hand_spread(min(0.0, shape.horizontal)), 0.02 * shape.sagittal
    channels[WRIST] = free * inward, 0.025 * min(0.0, shape.vertical), free * forward
    channels[SWIVEL] = radians(10) * shape.horizontal
    return channels
