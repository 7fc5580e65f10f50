"""Places the targets that BML names, given who is in the room."""

import math

from realact.messages.sensing import Vec3
from realact.messages.world import EMPTY_ROOM, Partner, World

_, EYE_HEIGHT, VIEWING_DISTANCE = EMPTY_ROOM.targets["visitor"]
# A hand is looked at where one usually is, below the face and to the side, and this far at most.
HAND_REACH = 0.5
BYSTANDER_ASIDE = 0.9
PASSER_ASIDE = 1.5


def bearing(position: Vec3) -> float:
    """Return a position's direction, in degrees to the character's left of straight ahead."""
    return math.degrees(math.atan2(position[0], max(position[2], 0.5)))


def locate(
    partner: Partner | None, others: tuple[Vec3, ...], bystander: Vec3 | None, eye_follow: float, before: World
) -> World:
    """Place the named targets for the people who are there.

    `eye_follow` is the share of the visitor's true angle that the eyes take: the Mona Lisa effect's remedy.
    Whoever is absent stays where they were last seen, so that a farewell goes the right way.
    """
    targets = before.targets.copy()
    if partner is not None:
        x, y, z = partner.position
        scale = eye_follow * VIEWING_DISTANCE / max(z, 0.5)
        face_x, face_y = x * scale, EYE_HEIGHT + (y - EYE_HEIGHT) * scale
        aside = max(-HAND_REACH, min(HAND_REACH, partner.hand[0] - x)) if partner.hand else 0.2
        targets["visitor"] = face_x, face_y, VIEWING_DISTANCE
        targets["visitor_body"] = x, EYE_HEIGHT, max(z, 0.5)
        targets["visitor_hand"] = face_x + aside, face_y - 0.45, VIEWING_DISTANCE - 0.3
    if bystander and partner is None:
        # With nobody's eyes to meet, the look follows a passer-by, as far as the head turns with ease.
        aside = VIEWING_DISTANCE * bystander[0] / max(bystander[2], 0.5)
        targets["bystander"] = max(-PASSER_ASIDE, min(PASSER_ASIDE, aside)), EYE_HEIGHT, VIEWING_DISTANCE
    elif bystander:
        side = bystander[0] - targets["visitor_body"][0]
        targets["bystander"] = math.copysign(BYSTANDER_ASIDE, side), EYE_HEIGHT, VIEWING_DISTANCE
    return World(targets, partner, others)
