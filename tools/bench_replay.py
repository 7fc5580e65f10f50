"""Measures the memory to write and replay a long recording, and the time of a seek with and without an index.

python tools/bench_replay.py [--hours 8] [--in-view 0.2]

The file is written as a live run writes it, in a chunk every half second. Scripted visitors play throughout, and
a skeleton is in view at 30 Hz for a share of the time. Times are CPU seconds.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil
from bench_engine import body_frames, cpu_seconds

from realact.app import build
from realact.recording.reader import Recording
from realact.recording.recorder import FLUSH_SECONDS, EntryEncoder, RecordingFile
from realact.recording.replay import Replay
from realact.runtime.ports import Step
from realact.runtime.stepping import Stepper
from realact.runtime.trace import TraceWriter
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site

CYCLE_SECONDS = 300
READINGS = 8
SEEKS = 20


def memory_along(steps: Iterable[Step], seconds: float, doing: str) -> None:
    readings: list[float] = []
    for step in steps:
        if step.t >= (len(readings) + 1) * seconds / READINGS - 1:
            readings.append(psutil.Process().memory_info().rss / 1e6)
            print(f"{doing}: {step.t / 3600:.1f} h", file=sys.stderr)
    print(f"{doing}, MB resident at each eighth: {' '.join(f'{each:.1f}' for each in readings)}", flush=True)


def record(path: Path, seconds: float, in_view: float) -> None:
    site, frames = load_site(personality="HELS"), body_frames(1)
    engine = site.engine()
    rig, scribe = Stepper(engine, [build.open_stage(site), ScriptedVisitor()]), EntryEncoder(site, engine)
    file = RecordingFile(path.open("wb"), path.parent, 0)

    def steps() -> Iterable[Step]:
        for number in range(round(seconds * 30)):
            t = number / 30
            while (due := max(rig.now, rig.next_due())) < t:
                yield rig.turn(due, [])
            if t % CYCLE_SECONDS < in_view * CYCLE_SECONDS:
                yield rig.turn(t, [replace(frames[number % len(frames)], time=t)])
            if number % round(FLUSH_SECONDS * 30) == 0:
                file.flush(to_disk=False)

    def written(step: Step) -> Step:
        for entry in scribe.entries(step):
            file.add(entry)
        return step

    memory_along(map(written, steps()), seconds, "recording")
    file.finish()


def replay(path: Path, seconds: float) -> float:
    steps = Replay(Recording(path)).steps([TraceWriter(path.with_suffix(".jsonl"))])
    return cpu_seconds(partial(memory_along, steps, seconds, "replaying"))


def seek(path: Path, t: float) -> None:
    assert next(Replay(Recording(path), start=t).steps()).t >= t


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--in-view", type=float, default=0.2)
    asked = parser.parse_args()
    seconds = asked.hours * 3600
    # Each in a new process, so that neither inherits memory that the other has freed.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart,
    ):
        whole, killed = Path(folder, "whole.mcap"), Path(folder, "killed.mcap")
        apart.submit(record, whole, seconds, asked.in_view).result()
        total = apart.submit(replay, whole, seconds).result()
        print(f"{asked.hours:g} h, {whole.stat().st_size / 1e6:.0f} MB: replayed in {total:.1f} s")
        with shutil.copy(whole, killed).open("r+b") as file:
            file.truncate(Recording(whole).seek_mark_before(seconds).offset + 1000)
        # The worst case lies just before a snapshot, with a skeleton in view.
        dice, last_cycle = random.Random(0), (seconds - 120) // CYCLE_SECONDS * CYCLE_SECONDS
        goals = [*(dice.uniform(0, seconds - 120) for _ in range(SEEKS)), *(last_cycle + t for t in range(5, 120, 5))]
        for path, kind in (whole, "with its index"), (killed, "cut, with no index"):
            times = [cpu_seconds(partial(seek, path, t)) for t in goals if t < seconds - 65]
            median, worst = statistics.median(times[:SEEKS]), max(times)
            print(f"a seek, {kind}: median {median * 1e3:.0f} ms, worst {worst * 1e3:.0f} ms ({worst / total:.2%})")


if __name__ == "__main__":
    main()
