"""Turns a depth camera's skeletons into Frames, with the partner's hands and face. It runs in the child process."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

from realact.messages.sensing import Body, Face, Frame, Hand, Interest, Unseen, Vec3
from realact.sensors.child import Channel
from realact.sensors.kinect.camera import USUAL_HEIGHT, DepthCamera, TrackedSkeleton
from realact.sensors.kinect.colour import ColourReader
from realact.sensors.placement import ToStage
from realact.sensors.settings import SensorSettings
from realact.sensors.vision.nets import Image
from realact.sensors.vision.rates import EVERY_FRAME, WorkTimer, rates_for

STARTING_SECONDS = 90.0  # The first start of Azure's body tracker compiles its network.
WAITING_SECONDS = 25.0  # Longer than any camera waits before it says what is wrong.
NO_COLOUR_SECONDS = 0.25
PARTS = "left", "right", "face"
HANGING_FOREARM = 0.8  # The sine of its slope. A hand that hangs shows no throw, whatever its shape.
NO_FLOOR = "it cannot tell its own tilt; unless it stands level, run `realact calibrate`"

Picture = Callable[[], Image | None]


def watch(channel: Channel, settings: SensorSettings, camera: DepthCamera, face: bool) -> None:
    reader = SkeletonReader(settings, camera, face)
    channel.ready()
    channel.alive(STARTING_SECONDS)
    camera.start()
    channel.alive(STARTING_SECONDS)
    skeletons = camera.skeletons()
    reported = None
    while True:
        detail = NO_FLOOR if camera.floor is None and settings.height is None else ""
        if detail != reported:
            channel.report(True, reported := detail)
        if frame := reader.frame(skeletons, channel.now(), channel.interest):
            channel.send(frame)
            channel.alive(WAITING_SECONDS)
        skeletons = camera.skeletons()


@dataclass(frozen=True, slots=True)
class _Examined:
    """What is kept between looks at one person's hands and face."""

    colour: ColourReader
    timers: dict[str, WorkTimer] = field(default_factory=lambda: {part: WorkTimer() for part in PARTS})


class SkeletonReader:
    """Turns skeletons into Frames in stage space, and examines the partner's hands and face.

    While an answer is looked for, it examines everybody's.
    """

    def __init__(self, settings: SensorSettings, camera: DepthCamera, face: bool) -> None:
        self._settings, self._name, self._camera, self._face = settings, settings.name, camera, face
        ColourReader(camera.to_pixel).load(face)
        self._examined: dict[int, _Examined] = {}
        self._empty_room_timer = WorkTimer()
        self._anybody, self._pictured = False, -math.inf

    def frame(self, skeletons: list[TrackedSkeleton], time: float, interest: Interest) -> Frame | None:
        """Return the Frame for these skeletons. An empty room gives one Frame a second, and otherwise None."""
        skeletons = [each for each in map(_finite, skeletons) if "head" in each.joints]
        had_anybody, self._anybody = self._anybody, bool(skeletons)
        if not skeletons:
            return Frame(self._name, time, ()) if self._empty_room_timer.due(time, 1) or had_anybody else None
        floor = self._camera.floor
        to_stage = (floor.fill_in(self._settings) if floor else self._settings).to_stage(USUAL_HEIGHT)
        chosen = dict(interest.partner).get(self._name)
        partner = min(skeletons, key=lambda each: (each.track != chosen, math.hypot(*each.joints["head"])))
        self._examined = {
            each.track: self._examined.get(each.track) or _Examined(ColourReader(self._camera.to_pixel))
            for each in skeletons
            if each is partner or interest.sensing.asks
        }
        bodies, picture = [], cache(self._camera.picture)
        for skeleton in skeletons:
            joints = {name: to_stage(point) for name, point in skeleton.joints.items()}
            body = Body(skeleton.track, joints["head"], joints)
            if skeleton.track in self._examined:
                body = self._examine(body, skeleton, to_stage, picture, time, interest)
            bodies.append(body)
        return Frame(self._name, time, tuple(bodies))

    def _examine(
        self,
        body: Body,
        skeleton: TrackedSkeleton,
        to_stage: ToStage,
        picture: Picture,
        time: float,
        interest: Interest,
    ) -> Body:
        rates = EVERY_FRAME if self._settings.every_frame else rates_for(interest.sensing)
        own = self._examined[skeleton.track]
        raised = {side: palm for side in ("left", "right") if (palm := _raised_palm(skeleton, side, to_stage))}
        rate = rates.each_hand(len(raised))
        hands: dict[str, Hand | Unseen] = dict.fromkeys(("left", "right"), Unseen.ABSENT)
        for side, palm in raised.items():
            due = own.timers[side].due(time, rate)
            hand = self._hand(picture, time, skeleton, side, palm) if due else Unseen.NOT_EXAMINED
            hands[side] = replace(hand, position=to_stage(palm)) if isinstance(hand, Hand) else hand
        face: Face | Unseen = Unseen.NOT_EXAMINED
        direction = None
        if self._face and own.timers["face"].due(time, rates.face) and (image := picture()) is not None:
            face, seen = own.colour.face(image, time, skeleton.joints["head"])
            direction = seen and to_stage.direction(seen, to_stage(skeleton.joints["head"]))
        return replace(body, left_hand=hands["left"], right_hand=hands["right"], face=face, head_direction=direction)

    def _hand(self, picture: Picture, time: float, skeleton: TrackedSkeleton, side: str, palm: Vec3) -> Hand | Unseen:
        """Read a hand in the picture. Use the camera's own hand state only if none shows there, as in the dark."""
        state, image = skeleton.left_hand if side == "left" else skeleton.right_hand, picture()
        if image is None:
            return state if time - self._pictured > NO_COLOUR_SECONDS else Unseen.NOT_EXAMINED
        self._pictured = time
        colour = self._examined[skeleton.track].colour
        return colour.hand(image, time, side, palm, skeleton.joints.get(f"{side}_elbow")) or state


def _finite(skeleton: TrackedSkeleton) -> TrackedSkeleton:
    return replace(skeleton, joints={name: at for name, at in skeleton.joints.items() if math.isfinite(sum(at))})


def _raised_palm(skeleton: TrackedSkeleton, side: str, to_stage: ToStage) -> Vec3 | None:
    """Return the palm's position, or None if the forearm hangs down.

    Azure Kinect gives no hand joints beyond about two metres, so there the wrist is used.
    """
    joints = skeleton.joints
    palm, elbow = joints.get(f"{side}_hand") or joints.get(f"{side}_wrist"), joints.get(f"{side}_elbow")
    if palm and elbow and to_stage(elbow)[1] - to_stage(palm)[1] > HANGING_FOREARM * math.dist(elbow, palm):
        return None
    return palm
