"""Times every command that takes a file or a length, on a small input and on one ten times its size.

python tools/bench_commands.py [NAME...]

The inputs are made here, from seeds. Each is run from the command line, start-up and child processes included, and
then from Python in this process. The baseline only reads the large input, or writes its output, with the usual library.
Times are CPU seconds. Those of the large input from Python and of its baseline are each the best of ROUNDS in turn.
"""

import contextlib
import csv
import io
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import bench_story
import cv2
import numpy as np
import pybvh
from bench_engine import body_frames
from lxml import etree
from mcap.reader import make_reader

from realact import load_site
from realact.cli.app import app

ROOT = Path(__file__).resolve().parent.parent
VIDEO = ROOT.parent / "shared/data/video/two_faces.mp4"
SCALES = (1, 10)
ROUNDS, BASELINE_RUNS = 3, 5


def call(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert not app(list(map(str, arguments)), standalone_mode=False)


def launch(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "realact", *map(str, arguments)], check=True, capture_output=True)


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    began = sum(os.times()[:4])
    work(*arguments)
    return sum(os.times()[:4]) - began


def skeletons(scale: int) -> Path:
    if not (path := Path(f"skeletons{scale}.csv")).exists():
        frames = body_frames(scale)
        rows = [["t", *(f"{joint}_{axis}" for joint in frames[0].bodies[0].joints for axis in "xyz")]]
        for frame in frames:
            joints = np.array(list(frame.bodies[0].joints.values())) - (0, 1, 0)
            rows.append([f"{value:.3f}" for value in (frame.time, *joints.ravel())])
        path.write_text("\n".join(map(",".join, rows)))
    return path


def recording(scale: int) -> Path:
    if not (path := Path(f"visit{scale}.mcap")).exists():
        call("simulate", "--sensor", skeletons(scale), "--record", path)
    return path


def motion(scale: int) -> Path:
    if not (path := Path(f"motion{scale}.bvh")).exists():
        call("simulate", "--personality", "HELS", "--seed", 77, "--duration", 30 * scale, "--bvh", path)
    return path


def video(scale: int) -> Path:
    """The sample's first three seconds, mirrored, forward and back again."""
    if not (path := Path(f"video{scale}.avi")).exists():
        source = cv2.VideoCapture(str(VIDEO))
        rate = source.get(cv2.CAP_PROP_FPS)
        pictures = [cv2.flip(source.read()[1], 1) for _ in range(round(3 * rate))]
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, pictures[0].shape[1::-1])
        for picture in (pictures + pictures[::-1]) * scale:
            writer.write(picture)
        writer.release()
    return path


def blocks(scale: int) -> Path:
    lexemes = random.Random(1).choices([name for name in load_site().catalogue if "_" not in name], k=20 * scale)
    behaviours = '<gesture id="g" lexeme="{}"/><head id="h" lexeme="NOD" start="g:stroke"/>'
    lines = [f'<bml id="b{n}" composition="APPEND">{behaviours.format(each)}</bml>' for n, each in enumerate(lexemes)]
    return written(f"blocks{scale}.bml", f"<all>{''.join(lines)}</all>")


def people(scale: int) -> Path:
    dice, rows = random.Random(2), ["O,C,E,A,N,reaction"]
    for _ in range(2000 * scale):
        traits = [round(dice.uniform(-1, 1), 2) for _ in range(5)]
        reaction = "intercept" if traits[2] > dice.gauss(0.3, 0.2) else "avoid" if traits[4] < 0 else "protect"
        rows.append(",".join(map(str, [*traits, reaction])))
    return written(f"people{scale}.csv", "\n".join(rows))


def script(scale: int) -> Path:
    return written(f"play{scale}.story", bench_story.script(3) + 2 * (scale - 1) * bench_story.SCENE.format(seconds=30))


def study(scale: int) -> Path:
    if not (folder := Path(f"study{scale}")).exists():
        call("study", "simulate", "study.toml", "--data", folder, "--participants", 8 * scale)
    return folder


def written(name: str, text: str) -> Path:
    Path(name).write_text(text, "utf-8")
    return Path(name)


def read_recording(path: Path) -> None:
    with path.open("rb") as file:
        for _, _, message in make_reader(file).iter_messages():
            json.loads(message.data)


def read_table(path: Path) -> None:
    with path.open() as file:
        for _ in csv.reader(file):
            pass


def read_numbers(path: Path) -> None:
    np.loadtxt(path, delimiter=",", skiprows=1)


def decode(path: Path) -> None:
    source = cv2.VideoCapture(str(path))
    while source.read()[0]:
        pass


def copy_bvh(path: Path | str) -> None:
    pybvh.read_bvh_file(path).write("again.bvh")


def rewrite_trace(_: object) -> None:
    lines = Path("out.jsonl").read_text("utf-8").splitlines()
    written("again.jsonl", "\n".join(json.dumps(json.loads(line)) for line in lines))


class Job(NamedTuple):
    """In `command`, {} stands for the input."""

    small: str
    command: str
    make: Callable[[int], object]
    baseline: Callable[..., object] | None = None


JOBS = {
    "simulate": Job("5 min", "simulate --duration {} --trace out.jsonl --force", lambda n: 300 * n, rewrite_trace),
    "replay": Job("1 min of skeletons", "replay {} --trace out.jsonl --force", recording, read_recording),
    "test": Job("the same", "test {} --expect rules.expect -j 1", recording, read_recording),
    "recording info": Job("the same", "recording info {}", recording, read_recording),
    "recording trim": Job("the same", "recording trim {} --from 20 --out out.mcap --force", recording, read_recording),
    "recording repair": Job("the same", "recording repair {} --out out.mcap --force", recording, read_recording),
    "recording import": Job("the same", "recording import {} --out out.mcap --force", skeletons, read_numbers),
    "perceive table": Job("the same", "perceive {}", skeletons, read_numbers),
    "perceive video": Job("6 s", "perceive {}", video, decode),
    "bml play": Job("20 blocks", "bml play {} --virtual --trace out.jsonl --force", blocks, etree.parse),
    "bml to BVH": Job("the same", "bml play {} --virtual --bvh out.bvh --force", blocks, lambda _: copy_bvh("out.bvh")),
    "motion style": Job("30 s", "motion style {} out.bvh --personality HEHS --force", motion, copy_bvh),
    "motion measure": Job("the same", "motion measure {}", motion, pybvh.read_bvh_file),
    "story": Job("1 min", "story {} --virtual --trace out.jsonl --force", script, rewrite_trace),
    "reflexes fit": Job("2,000 people", "reflexes fit {}", people, read_table),
    "study export": Job("8 people", "study export study.toml --data {} --out tables --force", study),
    "study report": Job("the same", "study report study.toml --data {} --out out.html --force", study),
    "render": Job("2 tiles", "render --duration 5 --tiles {} --out out.png --force", lambda n: 2 * n),
}


def measure(name: str, job: Job) -> str:
    inputs = [job.make(scale) for scale in SCALES]
    commands = [job.command.format(each).split() for each in inputs]
    launched = [cpu_seconds(launch, *command) for command in commands]
    call(*commands[0])
    called, baselines = [cpu_seconds(call, *commands[0]), math.inf], []
    for _ in range(ROUNDS if job.baseline else 1):
        called[1] = min(called[1], cpu_seconds(call, *commands[1]))
        if job.baseline:
            baselines.append(cpu_seconds(lambda: [job.baseline(inputs[1]) for _ in range(BASELINE_RUNS)]))
    line = f"{name:<17}{job.small:<19}" + "".join(f"{seconds:7.2f}" for seconds in (*launched, *called))
    line += f"{called[1] / max(called[0], 0.01):8.1f}"
    if job.baseline:
        baseline = min(baselines) / BASELINE_RUNS
        line += f"{baseline:10.3f}" + (f"{called[1] / baseline:7.1f}" if baseline else "")
    return line


def main() -> None:
    print(f"{'':<36}{'command line':>14}{'Python':>14}")
    print(
        f"{'':<17}{'small input':<19}" + f"{'small':>7}{'large':>7}" * 2 + f"{'growth':>8}{'baseline':>10}{'times':>7}"
    )
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        written("rules.expect", "within 0.3 s of a wave, a WAVE block\n")
        written("study.toml", (ROOT / "config/study-rps.toml").read_text("utf-8"))
        for name, job in JOBS.items():
            if sys.argv[1:] and name not in sys.argv[1:]:
                continue
            print(measure(name, job) if job.make is not video or VIDEO.exists() else f"{name}: no sample", flush=True)


if __name__ == "__main__":
    main()
