"""Makes hand shapes that nobody photographed, by grafting the fingers of real hands onto real palms.

The photos have seven shapes that are not throws. Visitors know many more: three, four, a pistol, a little
finger. Grafting gives every combination of straight and curled fingers, with the model's own kind of noise.
Claws and C-shapes are made by bending the fingers of open hands.
"""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

from realact.sensors.vision.fingers import reaches as finger_reaches
from realact.sensors.vision.hands import SHAPES
from realact.sensors.vision.nets import Floats

THUMB, *FINGERS = (slice(first, first + 4) for first in range(1, 21, 4))
# Which of index, middle, ring and little finger are straight.
THROW_FINGERS = {(0, 0, 0, 0): "rock", (1, 1, 1, 1): "paper", (1, 1, 0, 0): "scissors"}
STRAIGHT_REACH, CURLED_REACH = 1.6, 1.15
THUMB_OUT_GAP = 0.65
JITTER = 0.01
# The least and the most degrees by which a finger's three joints bend.
CLAW, C_SHAPE = ((-10, 55, 35), (20, 90, 70)), ((15, 45, 25), (40, 65, 45))
BENT = {"claw": CLAW, "c": C_SHAPE}


def graft_hands(hands: Floats, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """`count` hands made from the parts of (N, 21, 6) real ones, and the index in SHAPES of each."""
    hands = np.array([np.hstack([_palm_up(hand[:, :3]), _palm_up(hand[:, 3:])]) for hand in hands])
    world = hands[..., :3]
    reaches = finger_reaches(world).T
    donors = [(hands[reach < CURLED_REACH], hands[reach > STRAIGHT_REACH]) for reach in reaches]
    thumb_gap = np.linalg.norm(world[:, 4, None] - world[:, [5, 6, 10]], axis=2).min(axis=1)
    thumbs_out = hands[thumb_gap > THUMB_OUT_GAP]
    fists = hands[(np.max(reaches, axis=0) < CURLED_REACH)]
    open_hands = hands[(reaches.min(axis=0) > STRAIGHT_REACH) & (thumb_gap > THUMB_OUT_GAP)]

    patterns = list(itertools.product((0, 1), repeat=4))
    made, shapes = [], []
    for pattern in itertools.islice(itertools.cycle([*patterns, *THROW_FINGERS, None, None, *BENT]), count):
        if pattern is None:
            hand = _graft(random.choice(fists).copy(), random.choice(thumbs_out), THUMB)
        elif pattern in BENT:
            hand = _bend(random.choice(open_hands).copy(), random.uniform(*BENT[pattern]), random)
        else:
            hand = random.choice(hands).copy()
            for finger, straight, pools in zip(FINGERS, pattern, donors, strict=True):
                _graft(hand, random.choice(pools[straight]), finger)
            if not any(pattern):
                continue  # Whether this is a rock hangs on the thumb, and real rocks are plenty.
        made.append(hand + random.normal(0, JITTER, hand.shape))
        shapes.append(SHAPES.index(THROW_FINGERS.get(pattern)))
    return np.array(made), np.array(shapes)


def _graft(hand: Floats, donor: Floats, finger: slice) -> Floats:
    hand[finger] = donor[finger] - donor[finger][0] + hand[finger][0]
    return hand


def _bend(hand: Floats, degrees: Floats, random: np.random.Generator) -> Floats:
    for finger in FINGERS:
        turns = Rotation.from_euler("x", np.cumsum(degrees + random.normal(0, 6, 3))[:, None], degrees=True)
        for axes in slice(0, 3), slice(3, 6):
            joints = hand[finger, axes]
            joints[1:] = joints[0] + np.cumsum(turns.apply(np.diff(joints, axis=0)), axis=0)
    return hand


def _palm_up(hand: Floats) -> Floats:
    """Wrist at the origin, middle knuckle at y = 1, index toward +x, and the palm facing +z, left or right."""
    hand = hand - hand[0]
    size = np.linalg.norm(hand[9])
    along = hand[9] / size
    normal = np.cross(hand[5] - hand[17], along)
    normal /= np.linalg.norm(normal)
    hand = hand @ np.column_stack([np.cross(along, normal), along, normal]) / size
    return hand * (1, 1, np.sign(hand[:, 2].sum()))
