"""Measures how far the rest of the body joins in each large gesture of one arm, for the five types.

    python tools/measure_joining_in.py

Bodies are scaled to an 85 cm leg and smoothed over 0.15 s. Each measure is the furthest that a part gets from where it
began. People's are the medians of 48 acted goodbyes and pointings in the Bandai Namco Research Motion Dataset 1.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from realact.character.affect import CALM
from realact.character.personality import NAMED_TYPES
from realact.character.style import style_of
from realact.messages.style import Style
from realact.motion.performer import Performer, Span
from realact.motion.pose import JOINTS, Floats
from realact.motion.skeleton import load_skeleton

FPS, PERFORMANCES = 30, 6
FLOORS = {"other hand, cm": 4.0, "pelvis, cm": 3.0, "chest, cm": 4.0, "shoulders, deg": 6.0, "knees, deg": 5.0}
PEOPLE = 11.5, 5.4, 7.3, 11.3, 9.5
LARGE = "WAVE", "POINT", "POINT_YOU", "FIST_PUMP", "CLENCHED_FIST", "THUMBS_UP", "STOP", "BECKON", "PUMP", "PAPER"


def joining_in(positions: Floats) -> dict[str, float]:
    """Return the measures of FLOORS for (frames, JOINTS, 3) positions at FPS."""
    names = "Hand", "Arm", "UpLeg", "Leg", "Foot"
    pairs = positions[:, [[JOINTS.index(side + name) for side in ("Left", "Right")] for name in names]]
    wrists, shoulders, hips, knees, ankles = gaussian_filter1d(pairs, 0.15 * FPS, axis=0).swapaxes(0, 1)
    thighs, shins, across = knees - hips, ankles - knees, shoulders[:, 0] - shoulders[:, 1]
    scale = 85 / np.median(np.linalg.norm(thighs, axis=-1) + np.linalg.norm(shins, axis=-1))
    paths = wrists, hips.mean(1), shoulders.mean(1)
    travels = [scale * np.linalg.norm(path - path[0], axis=-1).max(0).min() for path in paths]
    turns = _angle(across, across[0]).max(), np.ptp(_angle(thighs, shins), axis=0).max()
    return dict(zip(FLOORS, map(float, (*travels, *turns)), strict=True))


def _angle(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.degrees(np.arctan2(np.linalg.norm(np.cross(one, other), axis=-1), (one * other).sum(-1))))


def measure(lexeme: str, style: Style, seed: int) -> list[float]:
    """Measure one performance, some way into standing, on each character and with each hand in turn."""
    skeleton, start = ("woman", "man")[seed // 2 % 2], 3.0 + 9.0 * seed
    performer = Performer(skeleton=skeleton, seed=seed)
    performer.rest(style, Span(0.0, 1.0))
    sync = [start + time / style.speed for time in performer.catalogue[lexeme].sync.values()]
    performer.gesture(lexeme, sync, "left" if seed % 2 else "right")
    clip = performer.clip(np.arange(start, sync[-1], 1 / FPS))
    return list(joining_in(load_skeleton(skeleton).positions(clip)).values())


def main() -> None:
    print(f"{'median':10}", *(f"{name:>15}" for name in FLOORS), "  all five floors")
    print(f"{'floor':10}", *(f"{value:15.1f}" for value in FLOORS.values()))
    print(f"{'people':10}", *(f"{value:15.1f}" for value in PEOPLE))
    for name, personality in NAMED_TYPES.items():
        style = style_of(personality, CALM)
        rows = np.array([measure(lexeme, style, seed) for lexeme in LARGE for seed in range(PERFORMANCES)])
        short = rows < list(FLOORS.values())
        cells = (f"{median:9.1f} ({count:2}) " for median, count in zip(np.median(rows, 0), short.sum(0), strict=True))
        print(f"{name:11}", *cells, f" {(~short.any(1)).sum()} of {len(rows)}")
    print("In brackets: performances below that floor.")


if __name__ == "__main__":
    main()
