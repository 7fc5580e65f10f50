"""Sets the five types' standing beside people's, in windows of 20 s. Ours should be within their 10% to 90%.

python -m tools.measure_standing FOLDER [OPTIONS OF realact simulate, such as --sensor none]

FOLDER has the clips that tools/fit_standing.py takes.
"""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from realact.character.personality import NAMED_TYPES
from realact.motion.pose import Floats
from tools.fit_standing import PEOPLES_JOINTS, read_joints, standing

OUR_JOINTS = [(f"Left{part}", f"Right{part}") for part in ("UpLeg", "Leg", "Foot", "Arm", "ForeArm")]
WINDOW_SECONDS, SETTLING_SECONDS, RUN_SECONDS = 20, 2, 303


def measure(joints: Sequence[Floats], frame_time: float) -> dict[str, float]:
    hips, knees, ankles, shoulders, wrists = joints
    clip = standing(joints, frame_time)
    thighs, shins = knees - hips, ankles - knees
    flexions = np.degrees(np.arctan2(np.linalg.norm(np.cross(thighs, shins), axis=2), (thighs * shins).sum(2)))

    def span(signal: Floats) -> float:
        return float(np.ptp(np.percentile(signal, (5, 95))))

    def speed(path: Floats) -> float:
        return float(100 * np.linalg.norm(np.diff(path - ankles.mean(0), axis=0), axis=1).mean() / frame_time)

    return {
        "Pelvis sideways, cm": 100 * span(clip.signals["side"]),
        "Pelvis forward, cm": 100 * span(clip.signals["forward"]),
        "Pelvis, cm/s": speed(hips.mean(0)),
        "Chest, cm/s": speed(shoulders.mean(0)),
        "Shoulders' turn, degrees": span(clip.signals["turn"]),
        "Shoulders' tilt, degrees": span(clip.signals["tilt"]),
        "Knees, degrees": max(map(span, flexions)),
        "Change of stance, cm": 100 * span(clip.stance_width),
        "Stiller hand, cm/s": min(map(speed, wrists)),
        "Lower hand from the hips, cm": 100 * np.median(np.linalg.norm(wrists[:, None] - hips, axis=3).min((0, 1))),
    }


def windows(path: Path, names: Sequence[Sequence[str]]) -> Iterator[dict[str, float]]:
    joints, frame_time = read_joints(path, names)
    size = round(WINDOW_SECONDS / frame_time)
    for start in range(round(SETTLING_SECONDS / frame_time), joints[0].shape[1] - size + 1, size):
        yield measure([each[:, start : start + size] for each in joints], frame_time)


def simulate(personality: str, options: Sequence[str]) -> list[dict[str, float]]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "standing.bvh")
        command = "simulate", "--personality", personality, "--duration", str(RUN_SECONDS), "--bvh", str(path)
        subprocess.run([sys.executable, "-m", "realact", *command, *options], check=True, capture_output=True)
        return list(windows(path, OUR_JOINTS))


def main() -> None:
    folder, *options = sys.argv[1:] or sys.exit(__doc__)
    people = [row for path in sorted(Path(folder).glob("*.bvh")) for row in windows(path, PEOPLES_JOINTS)]
    ours = {name: simulate(name, options) for name in NAMED_TYPES}
    print("| | People |", " | ".join(ours), "|")
    print("|---" * (len(ours) + 2) + "|")
    for name in people[0]:
        low, high = np.percentile([row[name] for row in people], (10, 90))
        medians = (np.median([row[name] for row in rows]) for rows in ours.values())
        cells = (f"{each:.1f}" + ("" if low <= each <= high else " (outside)") for each in medians)
        print(f"| {name} | {low:.1f} to {high:.1f} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
