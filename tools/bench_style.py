"""Compares the cost of `realact motion style` with pybvh's, and measures how it grows with a clip's length.

python tools/bench_style.py [FOLDER OF BVH FILES]

All figures are CPU time in this process. Styling counts reading and writing; pybvh only reads and writes.
"""

import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pybvh

from realact.motion.bvh_reader import Bvh
from realact.motion.mocap.figure import read_figure
from realact.motion.mocap.writing import write_bvh
from realact.offline.restyle import RestylePlan

CLIPS = Path(__file__).resolve().parents[2] / "shared" / "data" / "bvh"
TARGET, RUNS = 5.0, 5
MOVERS = {"extravert": RestylePlan(personality=(0, 0, 1, 0, 0)), "agreeable": RestylePlan(personality=(0, 0, 0, 1, 0))}
"""The agreeable one is the slowest, and so has the most frames to write."""
MINUTES = (1, 6, 60)


def style(source: Path, out: Path, styling: RestylePlan) -> None:
    write_bvh(out, styling.apply(read_figure(source)))


def copy_with_pybvh(source: Path, out: Path) -> None:
    pybvh.write_bvh_file(pybvh.read_bvh_file(source), out)


def seconds(work: Callable[[], None]) -> float:
    return timeit.timeit(work, number=1, timer=time.process_time)


def beside_pybvh(clips: list[Path], out: Path) -> None:
    worst = 0.0
    print(f"{'':38}{'pybvh, ms':>10}", *(f"{name:>10}" for name in MOVERS))
    for clip in clips:
        works = [partial(copy_with_pybvh, clip, out), *(partial(style, clip, out, each) for each in MOVERS.values())]
        try:
            pybvh.read_bvh_file(clip)
        except ValueError:
            print(f"{clip.name:38}pybvh cannot read it")
            continue
        peer, *ours = np.min([[seconds(work) for work in works] for _ in range(RUNS)], axis=0)
        worst = max(worst, max(ours) / peer)
        print(f"{clip.name:38}{peer * 1000:10.1f}", *(f"{each / peer:9.2f}x" for each in ours))
    print(f"worst: {worst:.2f} times pybvh (target: at most {TARGET:g})")


def growth(clip: Path, folder: Path) -> None:
    """The clip played forward and back for as long as it takes."""
    bvh, costs = read_figure(clip).bvh, []
    there_and_back = np.concatenate([bvh.values[1:], bvh.values[:0:-1]])
    for minutes in MINUTES:
        frames = np.arange(round(minutes * 60 / bvh.frame_time)) % len(there_and_back)
        write_bvh(folder / "long.bvh", Bvh(bvh.joints, bvh.frame_time, there_and_back[frames]))
        costs.append(seconds(partial(style, folder / "long.bvh", folder / "out.bvh", MOVERS["extravert"])) / minutes)
        print(f"{minutes:3} minutes of {clip.name}: {costs[-1]:.3f} s a minute")
    print(f"a minute of the longest costs {costs[-1] / costs[0]:.2f} times a minute alone (linear: 1)")


def main() -> None:
    clips = sorted((Path(sys.argv[1]) if sys.argv[1:] else CLIPS).glob("*.bvh"))
    with tempfile.TemporaryDirectory() as folder:
        beside_pybvh(clips, Path(folder) / "out.bvh")
        growth(clips[0], Path(folder))


if __name__ == "__main__":
    main()
