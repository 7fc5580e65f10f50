"""Reads an Azure Kinect, or an Orbbec Femto under Orbbec's K4A wrapper, through pykinect-azure.

Their space is millimetres with y down, and x toward the left hand of someone who faces them.
"""

import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from statistics import median
from typing import Any

from realact.base.errors import RunError
from realact.messages.sensing import Vec3
from realact.sensors.kinect.camera import FloorPlane, TrackedSkeleton
from realact.sensors.vision.nets import Image

WAIT_MILLISECONDS = 10_000
GRAVITY_SAMPLES = 200
PLAUSIBLE_GRAVITY = 8.0, 12.0  # m/s²
CHECK_CABLES = "check its power and USB 3 cables, and close other programs that use it"

_LIMBS = ("shoulder", "elbow", "wrist", "hand", "hand_tip", "thumb", "hip", "knee", "ankle", "foot")
THEIR_JOINTS = {
    "spine_base": "PELVIS",
    "spine_mid": "SPINE_NAVEL",
    "spine_shoulder": "NECK",
    "head": "HEAD",
    **{f"{side}_{limb}": f"{limb.replace('_', '')}_{side}".upper() for side in ("left", "right") for limb in _LIMBS},
}


@contextmanager
def _failing_with_remedy(remedy: str) -> Iterator[None]:
    """Raise RunError with `remedy` if the library fails. By itself, the library prints a line and exits."""
    said = io.StringIO()
    try:
        with redirect_stdout(said), redirect_stderr(io.StringIO()):
            yield
    except (SystemExit, OSError) as error:
        raise RunError(f"{remedy} ({said.getvalue().strip() or error})") from error


def _to_sensor_space(x: float, y: float, z: float) -> Vec3:
    return -x / 1000, -y / 1000, z / 1000


class AzureKinect:
    """An Azure Kinect or Orbbec Femto camera. `library` is a k4a library to use in place of Microsoft's."""

    def __init__(self, name: str, number: int, library: Path | None) -> None:
        self.floor: FloorPlane | None = None
        self._number = number
        os.environ.setdefault("K4A_ENABLE_LOG_TO_STDOUT", "0")
        try:
            import pykinect_azure
        except ImportError as error:
            raise RunError(f"{name}: install its library: pip install --no-deps pykinect-azure==0.0.4") from error
        self._k4a: Any = pykinect_azure
        with _failing_with_remedy(
            f"{name}: install the Azure Kinect Sensor SDK 1.4 and Body Tracking SDK 1.1; for a Femto, also set "
            "`library` to the k4a library of Orbbec's K4A wrapper"
        ):
            self._k4a.initialize_libraries(module_k4a_path=library and str(library), track_body=True)
        self._indices = {ours: getattr(self._k4a, f"K4ABT_JOINT_{theirs}") for ours, theirs in THEIR_JOINTS.items()}

    def start(self) -> None:
        k4a, config = self._k4a, self._k4a.default_configuration
        config.color_format = k4a.K4A_IMAGE_FORMAT_COLOR_BGRA32
        config.color_resolution = k4a.K4A_COLOR_RESOLUTION_1080P
        config.depth_mode = k4a.K4A_DEPTH_MODE_NFOV_UNBINNED
        config.synchronized_images_only = True
        with _failing_with_remedy(f"the camera cannot be opened; {CHECK_CABLES}"):
            self._device = k4a.start_device(self._number, config)
            self.floor = self._find_floor()
        with _failing_with_remedy("the body tracker cannot start; check the Body Tracking SDK and the graphics driver"):
            self._tracker = k4a.start_body_tracker()

    def skeletons(self) -> list[TrackedSkeleton]:
        with _failing_with_remedy(f"the camera sends nothing; {CHECK_CABLES}"):
            self._capture = self._device.update(WAIT_MILLISECONDS)
            frame = self._tracker.update(self._capture, WAIT_MILLISECONDS)
            return [self._skeleton(frame, index) for index in range(frame.get_num_bodies())]

    def picture(self) -> Image | None:
        picture: Image | None = self._capture.get_color_image()[1]
        return picture

    def to_pixel(self, point: Vec3) -> tuple[float, float]:
        k4a, (x, y, z) = self._k4a, point
        theirs = k4a.k4a_float3_t((-1000 * x, -1000 * y, 1000 * z))
        with _failing_with_remedy("the camera's calibration cannot be used"):
            pixel = self._device.calibration.convert_3d_to_2d(
                theirs, k4a.K4A_CALIBRATION_TYPE_DEPTH, k4a.K4A_CALIBRATION_TYPE_COLOR
            ).xy
        # The library drops the flag that says whether the point could be projected.
        return (pixel.x, pixel.y) if pixel.x or pixel.y else (math.inf, math.inf)

    def _find_floor(self) -> FloorPlane | None:
        """Take the accelerometer's reading for straight up, if it can be gravity. Orbbec's 2.0.11 gives zeros."""
        readings = [self._device.get_imu_sample(WAIT_MILLISECONDS).acc_sample.v[:] for _ in range(GRAVITY_SAMPLES)]
        reading = [median(axis) for axis in zip(*readings, strict=True)]
        # The library converts points, not directions.
        tip, origin = self._from_accelerometer(reading), self._from_accelerometer([0, 0, 0])
        up = tip.x - origin.x, tip.y - origin.y, tip.z - origin.z
        return (
            FloorPlane(_to_sensor_space(*up)) if PLAUSIBLE_GRAVITY[0] < math.hypot(*up) < PLAUSIBLE_GRAVITY[1] else None
        )

    def _from_accelerometer(self, point: list[float]) -> Any:
        k4a = self._k4a
        return self._device.calibration.convert_3d_to_3d(
            k4a.k4a_float3_t(point), k4a.K4A_CALIBRATION_TYPE_ACCEL, k4a.K4A_CALIBRATION_TYPE_DEPTH
        ).xyz

    def _skeleton(self, frame: Any, index: int) -> TrackedSkeleton:
        theirs = frame.get_body_skeleton(index).joints
        joints = {
            name: _to_sensor_space(*theirs[number].position.v)
            for name, number in self._indices.items()
            if theirs[number].confidence_level != self._k4a.K4ABT_JOINT_CONFIDENCE_NONE
        }
        return TrackedSkeleton(frame.get_body_id(index), joints)
