"""Fits the classifier of whole-arm waves, and says how well all wave detection does on people it has not seen.

    python tools/fit_waves.py [--write]

The clips are MSR Action3D (Li, Zhang and Liu, 2010) and UTKinect-Action3D (Xia, Chen and Aggarwal, 2012),
labelled by their authors, and Intel's sign-language videos as further clips without a wave. Only whole clips are
labelled, so a clip counts as a wave if any one swing in it does. Each is also used in altered copies: at another
speed, frame rate, size and camera angle, and with noise. --write saves the weights into the package.
"""

import argparse
import csv
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation
from scipy.special import expit

from realact.engine.perception import swing_weights
from realact.engine.perception.room import CONFIRM_SECONDS
from realact.engine.perception.swings import Swing
from realact.engine.perception.waves import Waves
from realact.messages.sensing import Frame
from realact.sensors.registry import open_sensor
from realact.sensors.settings import SensorSettings

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
JOINTS = [f"{side}_{joint}" for side in ("left", "right") for joint in ("shoulder", "elbow", "hand")]
COPIES = {True: 60, False: 30}
INVENTED, INVENTED_WAVES = "invented", 1200
HIDDEN_UNITS = 6
PENALTY = 2e-3
# A little below even odds, because ignoring a wave is worse than waving back at something like one.
THRESHOLD = -0.8


@dataclass
class Clip:
    source: str
    person: str
    name: str
    is_wave: bool
    altered: bool
    swings: np.ndarray
    found_by_rule: bool


def movements(data: Path) -> Iterator[tuple[Path, bool, np.ndarray, np.ndarray]]:
    """Each clip's file, label, times and (frames, joints, 3) positions."""
    for folder in data / "skeleton", data / "video":
        for row in csv.DictReader((folder / "labels.csv").read_text().splitlines()):
            path = folder / row["file"]
            if folder.name == "skeleton" or path.name.startswith("sign_"):
                poses = [(frame.time, body.joints) for frame in frames_of(path) for body in frame.bodies[:1]]
                poses = [(time, pose) for time, pose in poses if isinstance(pose, dict) and pose.keys() >= set(JOINTS)]
                if len(poses) > 2:
                    points = [[pose[joint] for joint in JOINTS] for _, pose in poses]
                    yield path, row["label"] == "wave", np.array([time for time, _ in poses]), np.array(points)


def frames_of(path: Path) -> Iterator[Frame]:
    sensor = open_sensor(SensorSettings(address=str(path)), live=False, face=False)
    while (due := sensor.next_due()) < math.inf:
        yield from (each for each in sensor.take(due) if isinstance(each, Frame))


def alter(times, points, is_wave, dice):
    times = times * math.exp(dice.uniform(-0.35, 0.35))
    rate = dice.choice([10, 15, 15, 30])
    resampled = np.cumsum(dice.uniform(0.7, 1.3, int(times[-1] * rate) + 2)) / rate
    resampled = resampled[resampled <= times[-1]]
    points = np.apply_along_axis(lambda track: np.interp(resampled, times, track), 0, points)
    stretch = np.exp(dice.uniform([-0.35, -0.2, -0.3], [0.25, 0.25, 0.4]))
    for shoulder in 0, 3:
        origin, arm = points[:, shoulder, None], points[:, shoulder + 1 : shoulder + 3]
        arm[:] = origin + (arm - origin) * stretch
    if is_wave and dice.random() < 0.3:
        points[:, 1:3] = points[:, :1] + np.array([[-0.03, -0.28, 0], [-0.04, -0.6, -0.05]])  # The left arm hangs.
    camera = Rotation.from_euler("yx", dice.normal(0, [0.2, 0.1])).as_matrix()
    return resampled, points @ camera.T + dice.normal(0, dice.uniform(0, 0.01), points.shape)


def invent_wave(dice):
    """Forty recorded waves are few, so more are made up: a raised arm swings about the shoulder and the elbow."""
    strokes, stroke_seconds, raising = dice.integers(2, 6), dice.uniform(0.15, 0.65), dice.uniform(0.3, 0.7)
    waving = strokes * stroke_seconds
    times = np.arange(0, 0.6 + 2 * raising + waving, 1 / 30)
    edges = np.cumsum([0.3, raising, waving, raising])
    raised = np.sin(np.interp(times, edges, [0, 1, 1, 0]) * np.pi / 2) ** 2
    sway = np.cos(np.clip(times - edges[1], 0, waving) / stroke_seconds * np.pi)  # It begins on the outside.
    size, forward = dice.uniform(0.15, 1.0), dice.uniform(0, 1.25)
    aside = dice.uniform(-0.15, 0.2 + size / 2)
    leans = aside + dice.uniform(0, 1.1) + dice.uniform(0.2, 1) * size * sway, aside + size * sway
    points = np.tile([[-0.17, 1.4, 2.5]] * 3 + [[0.17, 1.4, 2.5]] * 3, (len(times), 1, 1))
    both = dice.random() < 0.35
    for bone, (length, lean) in enumerate(zip((0.28, 0.33), leans, strict=True), 1):
        pitch = forward * dice.uniform(0.6, 1.1) + dice.normal(0, 0.1) * sway
        up = np.stack([np.sin(lean), np.cos(lean) * np.cos(pitch), -np.cos(lean) * np.sin(pitch)], axis=1)
        route = np.outer(np.sin(raised * np.pi), [dice.uniform(0, 0.8), 0, -dice.uniform(0.2, 0.8)])
        direction = raised[:, None] * up + np.outer(1 - raised, [0.05, -1, 0]) + route
        direction *= length / np.linalg.norm(direction, axis=1, keepdims=True)
        points[:, 3 + bone] = points[:, 2 + bone] + direction
        points[:, bone] = points[:, bone - 1] + (direction * [-1, 1, 1] if both else [0, -length, 0])
    return times, points + np.outer(raised * sway, dice.normal(0, [0.02, 0.005, 0.01]))[:, None]


def examine(times, points) -> tuple[np.ndarray, bool]:
    """The swings that perception would weigh, and whether one of its other rules finds a wave."""
    waves, swings, found_by_rule = Waves(), [], False
    for time, pose in zip(times.tolist(), points.tolist(), strict=True):
        for hand in waves.follow(time, dict(zip(JOINTS, pose, strict=True))) if time >= CONFIRM_SECONDS else ():
            found_by_rule = found_by_rule or hand.is_wagging() or hand.is_hailing()
            swings += [swing] if (swing := hand.swing()) else []
    return np.array(swings, float).reshape(-1, len(Swing._fields)), found_by_rule


def gather(data: Path) -> list[Clip]:
    dice, clips = np.random.default_rng(0), []
    for path, is_wave, times, points in movements(data):
        about = path.parent.name, path.name.split("_")[0], path.stem, is_wave
        clips.append(Clip(*about, False, *examine(times, points)))
        for _ in range(COPIES[is_wave]):
            clips.append(Clip(*about, True, *examine(*alter(times, points, is_wave, dice))))
    for _ in range(INVENTED_WAVES):
        clips.append(Clip(INVENTED, INVENTED, "", True, True, *examine(*alter(*invent_wave(dice), True, dice))))
    return clips


def fit(clips: list[Clip]) -> tuple[np.ndarray, np.ndarray]:
    """HIDDEN and OUTPUT as `wave_odds` reads them."""
    clips = [clip for clip in clips if len(clip.swings)]
    swings, labels = np.vstack([clip.swings for clip in clips]), np.array([clip.is_wave for clip in clips], float)
    counts = [len(clip.swings) for clip in clips]
    starts, owner = np.cumsum([0, *counts[:-1]]), np.repeat(np.arange(len(clips)), counts)
    mean, spread = swings.mean(axis=0), swings.std(axis=0)
    terms = _with_one((swings - mean) / spread)
    width = terms.shape[1]
    penalty = PENALTY * np.array(([0] + [1] * (width - 1)) * (HIDDEN_UNITS + 1) + [1] * HIDDEN_UNITS)

    def unpack(weights):
        return weights[: HIDDEN_UNITS * width].reshape(HIDDEN_UNITS, width), weights[HIDDEN_UNITS * width :]

    def loss(weights):
        hidden, output = unpack(weights)
        units = np.tanh(terms @ hidden.T)
        odds = terms @ output[:width] + units @ output[width:]
        clip_odds = np.logaddexp.reduceat(odds, starts)  # A soft maximum.
        slope = ((expit(clip_odds) - labels) / len(clips))[owner] * np.exp(odds - clip_odds[owner])
        hidden_slope = (np.outer(slope, output[width:]) * (1 - units**2)).T @ terms
        gradient = np.concatenate([hidden_slope.ravel(), slope @ terms, slope @ units])
        cost = np.mean(np.logaddexp(0, clip_odds) - labels * clip_odds)
        return cost + penalty @ weights**2, gradient + 2 * penalty * weights

    start = np.random.default_rng(0).normal(0, 0.1, len(penalty))
    hidden, output = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x)
    for row in *hidden, output[:width]:
        row[1:] /= spread
        row[0] -= row[1:] @ mean
    output[0] -= THRESHOLD
    return hidden, output


def finds_wave(clip: Clip, hidden: np.ndarray, output: np.ndarray) -> bool:
    terms = _with_one(clip.swings)
    return clip.found_by_rule or bool((np.hstack([terms, np.tanh(terms @ hidden.T)]) @ output > 0).any())


def _with_one(rows: np.ndarray) -> np.ndarray:
    return np.hstack([np.ones((len(rows), 1)), rows])


def validate(title: str, clips: list[Clip], group: Callable[[Clip], str]) -> None:
    """Each group is judged by weights fitted without it."""
    judged = []
    for name in sorted(set(map(group, clips)) - {INVENTED}):
        weights = fit([clip for clip in clips if group(clip) != name])
        judged += [(clip, finds_wave(clip, *weights)) for clip in clips if group(clip) == name]
    print(title)
    for source in [*sorted({clip.source for clip, _ in judged}), None]:
        for altered in False, True:
            chosen = [
                (clip.is_wave, found)
                for clip, found in judged
                if clip.altered == altered and (clip.source == source if source else clip.source != "video")
            ]
            waves, others = ([found for is_wave, found in chosen if is_wave == kind] for kind in (True, False))
            name = f"{source or 'all Kinect'}{', altered' if altered else ''}"
            print(f"  {name:22} waves found {_share(waves):20} false alarms {_share(others)}")


def _share(found: list[bool]) -> str:
    return f"{sum(found)}/{len(found)} ({np.mean(found):.1%})" if found else "-"


def write(hidden: np.ndarray, output: np.ndarray) -> None:
    def numbers(row, indent):
        lines = (", ".join(f"{value:.4f}" for value in row[at : at + 12]) for at in range(0, len(row), 12))
        return "(\n" + "".join(f"{indent}    {line},\n" for line in lines) + f"{indent})"

    Path(swing_weights.__file__).write_text(
        '"""Written by tools/fit_waves.py, from MSR Action3D and UTKinect-Action3D as labelled by their authors."""\n\n'
        "# fmt: off\n"
        f"HIDDEN = (\n{''.join(f'    {numbers(row, 4 * chr(32))},{chr(10)}' for row in hidden)})\n"
        f"OUTPUT = {numbers(output, '')}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    clips = gather(arguments.data)
    validate("Each person held out in turn", clips, lambda clip: clip.person)
    validate("Each source held out in turn", clips, lambda clip: clip.source)
    if arguments.write:
        write(*fit(clips))


if __name__ == "__main__":
    main()
