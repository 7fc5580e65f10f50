"""The example bridge's messages, from made-up results in the shape that MediaPipe Holistic gives."""

import json
import runpy
from types import SimpleNamespace

import pytest
from sensor_harness import CollectingPort
from support import ROOT

from realact.messages.sensing import Frame, Hand, Unseen
from realact.sensors.network.receiving import Receiver, read_json
from realact.site.loading import load_site


def landmarks(points):
    return SimpleNamespace(landmark=[SimpleNamespace(x=x, y=y, visibility=1.0) for x, y in points])


async def test_its_frames_arrive_in_stage_space():
    world = [(0.0, -0.2)] * 11 + [(0.2, 0.0), (-0.2, 0.0)] * 11
    fingers = [(0.5, 0.5 - 0.01 * ((n - 1) % 4 + 1 if 0 < n <= 12 else -n % 4)) for n in range(21)]
    result = SimpleNamespace(
        pose_world_landmarks=landmarks(world),
        pose_landmarks=landmarks((0.5 + x * 300 / 640, 0.5 + y * 300 / 480) for x, y in world),
        right_hand_landmarks=landmarks(fingers),
        left_hand_landmarks=None,
        face_landmarks=None,
    )
    message = runpy.run_path(ROOT / "sensors/mediapipe_bridge.py")["frame"](result, 640, 480, age=0.1)
    (settings,) = load_site(ROOT / "sensors/mediapipe_bridge.toml").config.sensors
    heard = CollectingPort()
    Receiver(settings, True, heard).receive(json.dumps(message).encode(), read_json)
    ((body,),) = (frame.bodies for frame in heard.all(Frame))
    assert body.position == pytest.approx((0, 1.6, 2.09), abs=0.01) and body.joints["right_shoulder"][0] == 0.2
    assert (body.right_hand, body.left_hand, body.face) == (Hand("scissors", 0.8), Unseen.ABSENT, Unseen.ABSENT)
