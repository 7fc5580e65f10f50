"""A stand-in that follows the source of pykinect-azure 0.0.4: it prints a line and exits on any failure."""

import sys
import time
from types import SimpleNamespace

import cv2
from stand_ins import scene

JOINTS = """PELVIS SPINE_NAVEL SPINE_CHEST NECK CLAVICLE_LEFT SHOULDER_LEFT ELBOW_LEFT WRIST_LEFT HAND_LEFT HANDTIP_LEFT
THUMB_LEFT CLAVICLE_RIGHT SHOULDER_RIGHT ELBOW_RIGHT WRIST_RIGHT HAND_RIGHT HANDTIP_RIGHT THUMB_RIGHT HIP_LEFT KNEE_LEFT
ANKLE_LEFT FOOT_LEFT HIP_RIGHT KNEE_RIGHT ANKLE_RIGHT FOOT_RIGHT HEAD NOSE EYE_LEFT EAR_LEFT EYE_RIGHT EAR_RIGHT"""
globals().update({f"K4ABT_JOINT_{name}": index for index, name in enumerate(JOINTS.split())})
K4ABT_JOINT_CONFIDENCE_NONE, K4ABT_JOINT_CONFIDENCE_MEDIUM = 0, 2
K4A_CALIBRATION_TYPE_DEPTH, K4A_CALIBRATION_TYPE_COLOR, K4A_CALIBRATION_TYPE_ACCEL = 0, 1, 3
K4A_IMAGE_FORMAT_COLOR_BGRA32, K4A_COLOR_RESOLUTION_1080P, K4A_DEPTH_MODE_NFOV_UNBINNED = 3, 2, 2

default_configuration = SimpleNamespace()


def _verify(succeeded, error):
    if not succeeded:
        print(error)
        sys.exit(1)


def k4a_float3_t(v):
    return SimpleNamespace(v=list(v), xyz=SimpleNamespace(x=v[0], y=v[1], z=v[2]))


def initialize_libraries(module_k4a_path=None, module_k4abt_path=None, track_body=False):
    _verify(scene.current().has_driver and track_body, f"Failed to load library {module_k4a_path}")


class Calibration:
    def convert_3d_to_2d(self, source_point3d, source_camera, target_camera):
        assert (source_camera, target_camera) == (K4A_CALIBRATION_TYPE_DEPTH, K4A_CALIBRATION_TYPE_COLOR)
        x, y, z = source_point3d.v
        u, v = scene.pixel((-x, -y, z)) if z > 0 else (0, 0)
        return SimpleNamespace(xy=SimpleNamespace(x=u, y=v))

    def convert_3d_to_3d(self, source_point3d, source_camera, target_camera):
        """The accelerometer's x points backward, its y to the left and its z down. It sits 5 cm aside."""
        assert (source_camera, target_camera) == (K4A_CALIBRATION_TYPE_ACCEL, K4A_CALIBRATION_TYPE_DEPTH)
        x, y, z = source_point3d.v
        return k4a_float3_t((-y - 51, z + 3, -x + 1) if scene.current().converts_accelerometer else (0.0, 0.0, 0.0))


class Device:
    calibration = Calibration()

    def __init__(self):
        self.scene = scene.current()
        _verify(self.scene.frames > 0, "Open K4A Device failed!")

    def get_imu_sample(self, timeout_in_ms=-1):
        x, y, z = (9.81 * axis for axis in self.scene.up)
        return SimpleNamespace(acc_sample=k4a_float3_t((-z, x, -y)))

    def update(self, timeout_in_ms=-1):
        _verify(self.scene.frames > 0, "Get capture failed!")
        self.scene.frames -= 1
        time.sleep(1 / 30)
        return SimpleNamespace(
            people=list(self.scene.people.items()),
            get_color_image=lambda: (True, cv2.cvtColor(self.scene.picture, cv2.COLOR_BGR2BGRA)),
        )


def _skeleton(points):
    joints = []
    for name in JOINTS.lower().split():
        point = points.get("_".join(reversed(name.split("_"))))
        x, y, z = point or (0, 0, 0)
        confidence = K4ABT_JOINT_CONFIDENCE_MEDIUM if point else K4ABT_JOINT_CONFIDENCE_NONE
        joints.append(
            SimpleNamespace(position=k4a_float3_t((-1e3 * x, -1e3 * y, 1e3 * z)), confidence_level=confidence)
        )
    return SimpleNamespace(joints=joints)


class Tracker:
    def update(self, capture=None, timeout_in_ms=-1):
        return SimpleNamespace(
            get_num_bodies=lambda: len(capture.people),
            get_body_id=lambda index: capture.people[index][0],
            get_body_skeleton=lambda index: _skeleton(capture.people[index][1]),
        )


def start_device(device_index=0, config=default_configuration, record=False, record_filepath="output.mkv"):
    return Device()


def start_body_tracker(model_type=0, calibration=None):
    return Tracker()
