"""Follows one person from picture to picture, looking at each part only as often as its rate allows."""

import math
from dataclasses import dataclass

from realact.messages.sensing import Body, Face, Hand, HeadDirection, Unseen
from realact.sensors.vision.change import Thumbnail
from realact.sensors.vision.faces import FaceReader
from realact.sensors.vision.hands import HandReader, HandReading
from realact.sensors.vision.head_direction import HeadFollower, from_pose
from realact.sensors.vision.lens import Lens
from realact.sensors.vision.nets import Crop, Floats, Image
from realact.sensors.vision.playing_hands import PlayingHands
from realact.sensors.vision.poses import EAR, SIDES, PoseLandmarks, PoseReader, Side
from realact.sensors.vision.rates import STILL_RATE, Rates, WorkTimer

RAISED_LIFT, SWINGING_LIFT = 0.3, 0.5
HAND_AHEAD_METRES = 0.25
EYE_SPAN_METRES = 0.089
SMALLEST_FACE_PIXELS = 36
SCALE_SECONDS, BUILD_LOOKS = 0.25, 20
SWING_METRES, SWING_SECONDS = 0.04, 0.4
LARGEST_JUMP = 1.5
"""A pose that changes size by more than this in one look has slipped onto something else."""


@dataclass(frozen=True, slots=True)
class Readers:
    """The models, which all people share. With face input switched off, no face model is ever loaded."""

    pose: PoseReader
    hand: HandReader
    face: FaceReader | None


@dataclass(frozen=True, slots=True)
class Picture:
    """One camera image, with its thumbnail, lens and time."""

    image: Image
    thumbnail: Thumbnail
    lens: Lens
    time: float


class TrackedPerson:
    """One person whom the camera tracks, with their latest pose, hands and face."""

    def __init__(self, track: int, readers: Readers, picture: Picture, pose: PoseLandmarks) -> None:
        self.track, self.pose, self._readers = track, pose, readers
        self.lost = self._still = False
        self.seen_at = self.confirmed_at = picture.time
        self._swung_at = -math.inf
        self._thumbnail, self._pose_timer = picture.thumbnail, WorkTimer(picture.time)
        self._hands, self._face_timer = PlayingHands(readers.hand), WorkTimer()
        self._face_crop: Crop | None = None
        self._head = HeadFollower()
        self._pose_scale, self._build, self._build_looks = pose.scale, 1.0, 0

    @property
    def head(self) -> Floats:
        return self.pose.between(EAR)

    @property
    def scale(self) -> float:
        """The pixels per metre at this person. The pose model assumes an adult, so the face's size corrects it."""
        return self._pose_scale * self._build

    def take(self, picture: Picture, pose: PoseLandmarks) -> None:
        free = [side for side in SIDES if pose.may_wave(side, SWINGING_LIFT)]
        sideways = [abs(pose.palm(side)[0] - self.pose.palm(side)[0]) for side in free]
        if max(sideways, default=0.0) > SWING_METRES * pose.scale:
            self._swung_at = picture.time
        share = 1 - math.exp((self.seen_at - picture.time) / SCALE_SECONDS)
        self._pose_scale += share * (pose.scale - self._pose_scale)
        self.pose, self.lost, self.seen_at, self._thumbnail = pose, False, picture.time, picture.thumbnail

    def follow(self, picture: Picture, rates: Rates, *, partner: bool) -> bool:
        """Read the pose again if that is due, and return whether it was. Only the detector finds a lost person
        again.
        """
        if self.lost:
            return False
        # A bystander's wave asks for a turn, but nothing may slow the reading of a throw.
        may_wave = rates.swinging and self._has_hand_up()
        rate = self._pose_rate(picture.time, rates) if partner or may_wave else rates.bystander
        stirred = picture.thumbnail.stirred(self._thumbnail, self.pose.box)
        self._still = not stirred
        if stirred:
            self.confirmed_at = picture.time
        elif rate < math.inf:
            rate = STILL_RATE
        if not self._pose_timer.due(picture.time, rate):
            return False
        pose = self._readers.pose.read(picture.image, self.pose.crop)
        if pose and 1 / LARGEST_JUMP < pose.scale / self.pose.scale < LARGEST_JUMP:
            self.take(picture, pose)
        else:
            # Nobody can leave without changing a pixel.
            self.lost = stirred
        return True

    def examine(self, picture: Picture, rates: Rates | None) -> Body | None:
        """Return the Body that this picture shows, or None if out of sight. Without `rates`, skip hands and face."""
        hands = self._read_hands(picture, rates) if rates else {}
        # A hand held up to a laptop's camera can hide the body behind it.
        if self.lost and not any(isinstance(hand, Hand) for hand in hands.values()):
            return None
        face, direction = self._read_face(picture, rates.face if rates and not self.lost else 0.0)
        fresh, head = self.seen_at == picture.time, picture.lens.locate(self.head, self.scale)
        if direction is None and fresh:
            direction = from_pose(self.pose)
        return Body(
            self.track,
            head,
            picture.lens.joints(self.pose, self.scale) if fresh else Unseen.NOT_EXAMINED,
            hands.get("left", Unseen.NOT_EXAMINED),
            hands.get("right", Unseen.NOT_EXAMINED),
            face,
            direction and picture.lens.direction(direction, head),
        )

    def _has_hand_up(self) -> bool:
        return max(map(self.pose.lift, SIDES)) > RAISED_LIFT

    def _pose_rate(self, time: float, rates: Rates) -> float:
        if rates.hand and self._hands.followed(time):
            rate = rates.posing
        else:
            rate = rates.raised if self._has_hand_up() else rates.pose
        return max(rate, rates.swinging) if time - self._swung_at < SWING_SECONDS else rate

    def _read_face(self, picture: Picture, rate: float) -> tuple[Face | Unseen, HeadDirection | None]:
        reader, last = self._readers.face, self._face_crop
        if reader is None or not self._face_timer.due(picture.time, rate):
            return Unseen.NOT_EXAMINED, None
        hint, look = self.pose.face_crop(), None
        if self.pose.faces_camera() and hint.side >= SMALLEST_FACE_PIXELS:
            look = reader.read(picture.image, last if last and hint.is_near(last, 0.25) else hint)
        self._face_crop = look.crop if look else None
        if look is None:
            return Unseen.ABSENT, None
        self.confirmed_at = picture.time
        self._build_looks = min(self._build_looks + 1, BUILD_LOOKS)
        self._build += (look.eye_span / EYE_SPAN_METRES / self.pose.scale - self._build) / self._build_looks
        return Face(look.smile), self._head.see(picture.time, look.points)

    def _read_hands(self, picture: Picture, rates: Rates) -> dict[Side, Hand | Unseen]:
        pose_holds = self.seen_at == picture.time or self._still
        looks = self._hands.read(picture.image, picture.time, self.pose, rates, pose_holds=pose_holds)
        return {side: self._report(picture, side, look) if look else Unseen.ABSENT for side, look in looks.items()}

    def _report(self, picture: Picture, side: Side, look: HandReading) -> Hand:
        self.confirmed_at = picture.time
        return look.report(side, lambda pixel: picture.lens.locate(pixel, self.scale, HAND_AHEAD_METRES))
