"""Fits the character's sway, weight shifts and small steps to clips of people who stand and wait.

python tools/fit_standing.py FOLDER [--write]

FOLDER has BVH clips of ReActIdle (Atxa Landa, Lazkano, Rodriguez, Rodríguez-Moreno and Irigoien 2025, MIT licence).
The poses were estimated from video, so they are smoothed, and each figure is a median over people's clips or events.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter
from scipy.signal import find_peaks, periodogram

from realact.motion import idle
from realact.motion.bvh_reader import parse_bvh
from realact.motion.mocap.channels import Channels
from realact.motion.mocap.posing import ClipSkeleton
from realact.motion.pose import Floats

FITTED = Path(idle.__file__).with_name("standing.json")
LEG, SMOOTHING_SECONDS = 0.85, 0.15
PEOPLES_JOINTS = [(f"{part}.L", f"{part}.R") for part in ("thigh", "shin", "foot", "upper_arm", "forearm")]
BANDS = (0.033, 0.055, 0.09, 0.14, 0.21, 0.32, 0.5)
"""Hertz: the edges of the bands of sway."""
LEAST_SHIFT, LEAST_STEP, AROUND_SECONDS = 0.02, 0.01, 1.5
"""A lasting change of this many metres, from this long before to this long after, is a shift or a step."""


@dataclass(frozen=True)
class Standing:
    """One clip's signals in metres and degrees. The hips are measured from between the feet."""

    signals: dict[str, Floats]
    stance_width: Floats
    frame_time: float


def read_joints(path: Path, names: Sequence[Sequence[str]]) -> tuple[list[Floats], float]:
    """Return the smoothed paths of hips, knees, ankles, shoulders and wrists as (side, frame, 3), and the frame time.

    `names` has the file's left and right name for the first four, and for the elbows. The legs are scaled to LEG.
    """
    bvh = parse_bvh(path.read_text(), str(path))
    pose = ClipSkeleton(bvh.joints, Channels(bvh, str(path)), {}).pose(bvh.values)
    numbers = np.array([[[joint.name for joint in bvh.joints].index(name) for name in pair] for pair in names])
    numbers[-1] += 1
    paths = np.array([[pose.position(joint) for joint in pair] for pair in numbers.tolist()])
    paths = gaussian_filter1d(paths, SMOOTHING_SECONDS / bvh.frame_time).swapaxes(2, 3)
    leg = np.median(np.linalg.norm(np.diff(paths[:3], axis=0), axis=3).sum(0))
    return list(paths * LEG / leg), bvh.frame_time


def standing(joints: Sequence[Floats], frame_time: float) -> Standing:
    hips, _, ankles, shoulders, _ = joints
    up = _unit((shoulders - ankles).mean((0, 1)))
    forward = _unit(np.cross((hips[0] - hips[1]).mean(0), up))
    left = np.cross(up, forward)
    over_feet, trunk = (hips - ankles).mean(0), _unit((shoulders - hips).mean(0))
    across = _unit(shoulders[0] - shoulders[1])
    signals = {
        "side": over_feet @ left,
        "forward": over_feet @ forward,
        "lean": np.degrees(np.arcsin(trunk @ forward)),
        "turn": np.degrees(np.arcsin(across @ forward)),
        "tilt": np.degrees(np.arcsin(across @ up)),
    }
    return Standing(signals, np.linalg.norm(ankles[0] - ankles[1], axis=1), frame_time)


def sway(clips: list[Standing], name: str) -> list[float]:
    """Return the amplitude of the sine that has each band's power, without the lasting changes."""
    amplitudes = []
    for clip in clips:
        signal = clip.signals[name]
        steady = signal - median_filter(signal, round(1 / BANDS[1] / clip.frame_time), mode="nearest")
        rates, power = periodogram(steady, 1 / clip.frame_time, scaling="spectrum")
        amplitudes.append(np.sqrt(2 * np.histogram(rates, BANDS, weights=power)[0]))
    return [float(f"{each:.2g}") for each in np.median(amplitudes, axis=0)]


def changes(signals: list[tuple[Floats, float]], least: float) -> dict[str, float]:
    """Return how often signals change lastingly by `least` or more, by how much, and how long that takes."""
    sizes, seconds, gaps = [], [], []
    for signal, frame_time in signals:
        around = round(AROUND_SECONDS / frame_time)
        level = median_filter(signal, 2 * around + 1, mode="nearest")
        change = abs(level[2 * around :] - level[: -2 * around])
        starts, _ = find_peaks(change, height=least, prominence=least / 2, distance=2 * around)
        gaps += list(np.diff(starts) * frame_time)
        for start in starts:
            sizes.append(change[start])
            # An eased move's top speed is 1.5 times its mean.
            seconds.append(1.5 * change[start] * frame_time / abs(np.diff(signal[start : start + 2 * around])).max())
    return {
        "count": len(sizes),
        "every_seconds": round(sum(len(signal) * frame_time for signal, frame_time in signals) / len(sizes), 1),
        "log_spread": round(float(np.std(np.log(gaps))), 2),
        "metres": round(float(np.median(sizes)), 3),
        "seconds": round(float(np.median(seconds)), 2),
    }


def fit(folder: Path) -> dict[str, object]:
    clips = [standing(*read_joints(path, PEOPLES_JOINTS)) for path in sorted(folder.glob("*.bvh"))]
    return {
        "hertz": np.sqrt(np.multiply(BANDS[:-1], BANDS[1:])).round(4).tolist(),
        "sway": {name: sway(clips, name) for name in clips[0].signals},
        "shift": changes([(clip.signals["side"], clip.frame_time) for clip in clips], LEAST_SHIFT),
        "step": changes([(clip.stance_width, clip.frame_time) for clip in clips], LEAST_STEP),
    }


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help=f"replace {FITTED.name} in the package")
    arguments = parser.parse_args()
    text = json.dumps(fit(arguments.folder), indent=1)
    print(text)
    if arguments.write:
        FITTED.write_text(text + "\n")


if __name__ == "__main__":
    main()
