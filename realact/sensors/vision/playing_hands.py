"""Follows one person's raised hands. Where a hand just was is a better guess than the pose's, so it is tried first."""

import math
from dataclasses import dataclass, field

from realact.sensors.vision.hands import HandReader, HandReading
from realact.sensors.vision.nets import Crop, Image, length
from realact.sensors.vision.poses import OUT_OF_SIGHT, SHOULDER, SIDES, PoseLandmarks, Side
from realact.sensors.vision.rates import OTHER_HAND_RATE, Rates, WorkTimer

PLAYING_LIFT = 0.15
"""From 0 at the hips to 1 at the shoulders. A hand that hangs lower is never taken for a throw."""
ROCKING_LIFT = 0.7
SMALLEST_HAND_PIXELS = 32
REACH_METRES = 0.6
CROP_KEEPS_SECONDS = 0.25
NEW_THROW_SECONDS = 0.42

Looks = dict[Side, HandReading | None]
"""The hands that were looked for. None is one that was not found."""


@dataclass(slots=True)
class _Hand:
    pace: WorkTimer = field(default_factory=WorkTimer)
    shaped_at: float = -math.inf
    last: HandReading | None = None

    def note(self, look: HandReading | None, time: float) -> None:
        if look and look.shape and not (self.last and self.last.shape == look.shape):
            self.shaped_at = time
        self.last, self.pace.last = look, time

    def recent_crop(self, time: float) -> Crop | None:
        return self.last.crop if self.last and time - self.pace.last < CROP_KEEPS_SECONDS else None

    def has_new_throw(self, time: float) -> bool:
        # A fist has to be held so long that the usual rate gives it looks enough.
        return bool(self.last and self.last.shape not in (None, "rock")) and time - self.shaped_at < NEW_THROW_SECONDS


class PlayingHands:
    """Tracks one person's raised hands, and reads their shapes."""

    def __init__(self, reader: HandReader) -> None:
        self._reader, self._hands, self._search_timer = reader, {side: _Hand() for side in SIDES}, WorkTimer()

    def followed(self, time: float) -> bool:
        return any(hand.recent_crop(time) for hand in self._hands.values())

    def read(self, image: Image, time: float, pose: PoseLandmarks, rates: Rates, *, pose_holds: bool) -> Looks:
        """Read the hands that are due, and return them by side.

        Unless `pose_holds`, the pose is old and may point to where a quick hand no longer is.
        """
        recent = {side: hand.recent_crop(time) for side, hand in self._hands.items()}
        raised = [side for side in SIDES if recent[side] or pose.lift(side) > PLAYING_LIFT]
        shared_rate = rates.each_hand(len(raised))
        palms = [side for side, hand in self._hands.items() if hand.last and hand.last.fingers(side) == "palm"]
        high = [side for side in SIDES if pose.may_wave(side, ROCKING_LIFT)]
        looks: Looks = {}
        for side, hand in self._hands.items():
            rate = max(shared_rate, rates.new_throw) if hand.has_new_throw(time) else shared_rate
            if side in high and pose.hand_crop(side).side >= SMALLEST_HAND_PIXELS:
                other_rate = min(rates.rocking, OTHER_HAND_RATE / len(high))
                rate = max(rate, rates.rocking / len(palms) if side in palms else other_rate)
            if (recent[side] or pose_holds) and hand.pace.due(time, rate):
                looks[side] = self._look(image, pose, recent[side] or pose.hand_crop(side)) if side in raised else None
                hand.note(looks[side], time)
        # The pose misplaces a hand that points at the camera, or whose arm is out of the picture.
        hopeful = pose.faces_camera() and (raised or OUT_OF_SIGHT in map(pose.lift, SIDES))
        if hopeful and not self.followed(time) and self._search_timer.due(time, rates.palm):
            looks |= self._search(image, time, pose)
        self._drop_duplicate_hand(time, pose, looks)
        return looks

    def _look(self, image: Image, pose: PoseLandmarks, crop: Crop) -> HandReading | None:
        look = self._reader.read(image, crop) if crop.side >= SMALLEST_HAND_PIXELS else None
        return look if look and pose.height_of(look.palm) > PLAYING_LIFT else None

    def _search(self, image: Image, time: float, pose: PoseLandmarks) -> Looks:
        chest, reach = pose.between(SHOULDER), REACH_METRES * pose.scale
        within = min(Crop.around(chest, 2.2 * reach), Crop.whole(image), key=lambda crop: crop.side)
        for crop in self._reader.find(image, within)[:1]:
            if (look := self._look(image, pose, crop)) and abs(look.palm[0] - chest[0]) < reach:
                side = _nearer_side(pose, look)
                self._hands[side].note(look, time)
                return {side: look}
        return {}

    def _drop_duplicate_hand(self, time: float, pose: PoseLandmarks, looks: Looks) -> None:
        """Drop one hand if both crops have settled on the same one, as can happen when hands cross."""
        left, right = (hand.recent_crop(time) for hand in self._hands.values())
        look = next(filter(None, looks.values()), None)
        if look and left and right and left.is_near(right, 0.12):
            twin: Side = "right" if _nearer_side(pose, look) == "left" else "left"
            self._hands[twin].note(None, time)
            looks.pop(twin, None)


def _nearer_side(pose: PoseLandmarks, look: HandReading) -> Side:
    return min(SIDES, key=lambda side: length(pose.palm(side) - look.palm))
