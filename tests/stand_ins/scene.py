"""What a stand-in device sees or hears. It goes through a file, because devices run in a child process."""

import os
import pickle
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

WIDTH, HEIGHT, FOCAL = 1920, 1080, 1060.0


@dataclass
class Scene:
    """`people` maps a track to joints in RealAct's sensor space. A camera is unplugged after `frames`."""

    people: dict = field(default_factory=dict)
    picture: np.ndarray = field(default_factory=lambda: np.zeros((HEIGHT, WIDTH, 3), np.uint8))
    up: tuple = (0.0, 1.0, 0.0)
    height: float = 0.0
    right_hand_state: int = 0
    frames: float = float("inf")
    converts_accelerometer: bool = True
    has_driver: bool = True
    sound: np.ndarray | None = None

    def show(self, folder, monkeypatch):
        (folder / "scene").write_bytes(pickle.dumps(self))
        monkeypatch.setenv("SCENE", str(folder / "scene"))


def current():
    return pickle.loads(Path(os.environ["SCENE"]).read_bytes())


def pixel(point):
    """In the picture of an ordinary camera, which is not mirrored."""
    x, y, z = point
    return WIDTH / 2 - FOCAL * x / z, HEIGHT / 2 - FOCAL * y / z
