"""Reads a Kinect v2 through pykinect2024, which needs Windows and the Kinect for Windows Runtime 2."""

import sys
import time
from typing import Any

import numpy as np

from realact.base.errors import RunError
from realact.messages.sensing import JOINTS, Vec3
from realact.sensors.kinect.camera import FloorPlane, TrackedSkeleton
from realact.sensors.skeleton_rows import kinect_hand
from realact.sensors.vision.nets import Image

POLL_SECONDS = 0.002
FIRST_FRAME_SECONDS, NEXT_FRAME_SECONDS = 12.0, 3.0
TRACKS = 2**31  # Its own ids are past what a browser's numbers hold exactly.


class KinectV2:
    """A Kinect v2 camera."""

    def __init__(self) -> None:
        self.floor: FloorPlane | None = None
        self._patience = FIRST_FRAME_SECONDS
        # The library still uses this alias, and hides the error: without it no body ever arrives.
        np.object = object  # type: ignore[attr-defined]
        try:
            from pykinect2024 import PyKinect2024, PyKinectRuntime
        except (ImportError, SyntaxError) as error:  # Its source is in an encoding that only Windows has.
            remedy = (
                "install its library: pip install pykinect2024"
                if sys.platform == "win32"
                else "it works only on Windows; run `realact sense --sensor kinect` there, and listen here"
            )
            raise RunError(f"kinect: {remedy}.") from error
        except OSError as error:
            raise RunError("kinect: install Microsoft's Kinect for Windows Runtime 2.2.") from error
        self._names, self._runtime_class = PyKinect2024, PyKinectRuntime.PyKinectRuntime

    def start(self) -> None:
        self._runtime = self._runtime_class(self._names.FrameSourceTypes_Body | self._names.FrameSourceTypes_Color)

    def skeletons(self) -> list[TrackedSkeleton]:
        give_up = time.monotonic() + self._patience
        while not self._runtime.has_new_body_frame() or (frame := self._runtime.get_last_body_frame()) is None:
            if time.monotonic() > give_up:
                raise RunError(
                    "the Kinect sends nothing; check its power supply and that it has a USB 3 port to itself, "
                    "and allow desktop apps to use the camera and the microphone"
                )
            time.sleep(POLL_SECONDS)
        self._patience = NEXT_FRAME_SECONDS
        plane = frame.floor_clip_plane
        if plane.w > 0:  # All zeros while the floor is out of sight.
            self.floor = FloorPlane((plane.x, plane.y, plane.z), plane.w)
        return [self._skeleton(body) for body in frame.bodies if body.is_tracked]

    def picture(self) -> Image | None:
        # In dim light colour slows to 15 pictures a second, and one picture must not vote twice.
        if not self._runtime.has_new_color_frame():
            return None
        size = self._runtime.color_frame_desc
        picture: Image = self._runtime.get_last_color_frame().reshape(size.Height, size.Width, 4)
        return picture

    def to_pixel(self, point: Vec3) -> tuple[float, float]:
        joint = self._names._Joint(Position=self._names._CameraSpacePoint(*point))
        pixel = self._runtime.body_joint_to_color_space(joint)
        return pixel.x, pixel.y

    def _skeleton(self, body: Any) -> TrackedSkeleton:
        joints = {}
        for index, name in enumerate(JOINTS):
            joint = body.joints[index]  # A bare pointer: iterating over it would never stop.
            if joint.TrackingState != self._names.TrackingState_NotTracked:
                joints[name] = joint.Position.x, joint.Position.y, joint.Position.z
        high = self._names.TrackingConfidence_High
        return TrackedSkeleton(
            body.tracking_id % TRACKS,
            joints,
            kinect_hand(body.hand_left_state, body.hand_left_confidence == high),
            kinect_hand(body.hand_right_state, body.hand_right_confidence == high),
        )
