"""Measures the webcam's CPU per frame beside MediaPipe Holistic's, and checks that the cues survive the saving.

Both are timed in process CPU time on the same videos, without decoding and model loading. Holistic runs in an
environment of its own, which is made on first use (it needs Python 3.12 or older), or named with --holistic.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
import venv
from collections import Counter
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

import cv2

from realact.engine.perception.settings import PerceptionSettings
from realact.messages.sensing import Cue, Frame, Interest
from realact.offline.perceive import CueCollector
from realact.runtime.ports import Observer, Step
from realact.runtime.stepping import Steppable
from realact.runtime.virtual_time import run_virtual
from realact.sensors.vision import nets
from realact.sensors.vision.cameras import open_video
from realact.sensors.vision.files import Video
from realact.sensors.vision.nets import Image
from realact.sensors.vision.settings import CameraSettings
from realact.sensors.vision.tracker import Tracker
from realact.site.loading import load_site

VIDEOS = Path(__file__).resolve().parents[2] / "shared" / "data" / "video"
SIGNERS = [VIDEOS / f"sign_{word}.mkv" for word in ("book", "again", "yes", "no", "please", "walk")]
EMPTY_ROOM, WAVER, VISITS = (VIDEOS / f"{name}.mp4" for name in ("room_empty", "wave_close", "room_visits_a"))
VISIT_SHARES = {"greeting": 0.2, "standing": 0.5, "throw": 0.3}
VISIT_FRAMES = 360
LATEST_CUE = 0.3


class Meter(Tracker, Observer):
    """A Tracker that adds up its own cost under each focus, and notes the cues that come of it."""

    def __init__(self, name: str, every_frame: bool) -> None:
        super().__init__(name, CameraSettings(every_frame=every_frame), face=True)
        self.load()
        self.seconds: Counter[str] = Counter()
        self.frames: Counter[str] = Counter()
        self.cues: list[tuple[str, float]] = []

    def look(self, image: Image, taken: float, interest: Interest) -> Frame | None:
        start = time.process_time()
        frame = super().look(image, taken, interest)
        self.seconds.update({interest.focus: time.process_time() - start})
        self.frames[interest.focus] += 1
        return frame

    def observe(self, step: Step) -> None:
        self.cues += [(cue.hand or cue.cue, step.t) for cue in step.outputs if isinstance(cue, Cue)]

    def count(self, name: str) -> int:
        return sum(cue == name for cue, _ in self.cues)


def play(path: Path, engine: Steppable, every_frame: bool = False) -> Meter:
    meter = Meter(path.name, every_frame)
    run_virtual(engine, [open_video(path, CameraSettings(), live=False, face=True, tracker=lambda: meter), meter])
    return meter


def perceive(path: Path, every_frame: bool = False) -> Meter:
    return play(path, CueCollector(PerceptionSettings()), every_frame)


def simulate(path: Path, every_frame: bool = False) -> Meter:
    return play(path, load_site(simulated=True).engine(), every_frame)


def per_frame(meters: Iterable[Meter], focus: str) -> float:
    seconds, frames = zip(*((meter.seconds[focus], meter.frames[focus]) for meter in meters), strict=True)
    return sum(seconds) / sum(frames)


def lengthen(clip: Path, folder: Path) -> Path:
    """A visit long enough for a game: the clip played forth and back. The signing hands are the worst case."""
    images = [image for _, image in Video(clip)]
    path = folder / f"{clip.stem}.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, images[0].shape[1::-1])
    for image in islice(cycle(images + images[-2:0:-1]), VISIT_FRAMES):
        writer.write(image)
    writer.release()
    return path


def holistic_python() -> Path:
    folder = Path.home() / ".cache" / "realact" / "holistic"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    # Without its dependencies, which bring JAX and need a display's libraries.
    needs = ["numpy<2", "protobuf<5", "opencv-python-headless<4.12", "absl-py", "attrs", "flatbuffers", "matplotlib"]
    for packages in needs, ["--no-deps", "mediapipe==0.10.18"]:
        subprocess.run([python, "-m", "pip", "install", "-q", "--no-warn-conflicts", *packages], check=True)
    return python


def measure_holistic(python: Path) -> tuple[float, float]:
    """Seconds a frame with a person in view, and in the empty room."""
    command = [python, Path(__file__).with_name("bench_vision_holistic.py"), *SIGNERS, EMPTY_ROOM]
    *people, empty = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return sum(seconds for seconds, _ in people) / sum(frames for _, frames in people), empty[0] / empty[1]


def report_cost(title: str, ours: float, theirs: float, target: int) -> bool:
    print(f"{title}: {ours * 1e3:.2f} ms beside {theirs * 1e3:.1f} ms = 1/{theirs / ours:.1f} (target 1/{target})")
    return theirs / ours >= target


def report_videos(results: dict[Path, Meter]) -> bool:
    """A visit that lasts to the end of its clip has no leave yet."""
    wrong = [
        path.name
        for path, meter in results.items()
        if (meter.count("arrive"), meter.count("leave")) != {VISITS: (3, 3), EMPTY_ROOM: (0, 0)}.get(path, (1, 0))
        or (meter.count("wave") > 0) != (path == WAVER)
        or (path == WAVER and not meter.count("smile"))
    ]
    print(f"Visits, waves and the smile are right in {len(results) - len(wrong)} of {len(results)} videos", *wrong)
    return not wrong


def report_delays(title: str, pairs: Iterable[tuple[Path, Meter, Meter]]) -> bool:
    """Each cue of the second Meter, which skipped nothing, against the nearest like it in the first."""
    delays = [
        (min((abs(t - due) for cue, t in saving.cues if cue == name), default=math.inf), f"{name} in {path.name}")
        for path, saving, thorough in pairs
        for name, due in thorough.cues
    ]
    late = [
        f"; {what} {'missed' if delay == math.inf else f'{delay:.2f} s off'}"
        for delay, what in delays
        if delay > LATEST_CUE + 1e-6
    ]
    print(
        f"{title}: {len(delays) - len(late)} of {len(delays)} cues within {LATEST_CUE} s of every-frame processing",
        *late,
        sep="",
    )
    return not late


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--holistic", type=Path, metavar="PYTHON", help="a Python that has mediapipe 0.10.18")
    parser.add_argument("--thorough", action="store_true", help="check the cues of every video, in five minutes")
    parser.add_argument("--full-precision", action="store_true", help="as on a CPU without 16-bit arithmetic")
    arguments = parser.parse_args()
    nets.HALF_PRECISION = not arguments.full_precision
    person, empty = measure_holistic(arguments.holistic or holistic_python())

    clips = sorted(VIDEOS.glob("*.m[pk][4v]")) if arguments.thorough else [*SIGNERS, EMPTY_ROOM, WAVER, VISITS]
    compared = clips if arguments.thorough else [*SIGNERS[2:4], WAVER]
    results = {path: perceive(path) for path in clips}
    with tempfile.TemporaryDirectory() as folder:
        games = [simulate(lengthen(clip, Path(folder))) for clip in SIGNERS[::2]]
    by_focus = {focus: per_frame(games, focus) for focus in VISIT_SHARES}
    print("In a game:", ", ".join(f"{focus} {seconds * 1e3:.1f} ms" for focus, seconds in by_focus.items()))
    passed = [
        report_cost("Every cue on", per_frame((results[path] for path in SIGNERS), "everything"), person, 12),
        report_cost("A game visit", sum(by_focus[focus] * share for focus, share in VISIT_SHARES.items()), person, 25),
        report_cost("An empty room", per_frame([simulate(EMPTY_ROOM)], "room"), empty, 50),
        report_videos(results),
        report_delays("perceive", ((path, results[path], perceive(path, True)) for path in compared)),
        report_delays("simulate", ((path, simulate(path), simulate(path, True)) for path in compared)),
    ]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
