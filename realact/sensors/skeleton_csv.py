"""Plays a skeleton file as a sensor. The file's unit, clock and floor are read off the body in it."""

import math
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress, groupby, islice
from pathlib import Path
from statistics import median

import numpy as np

from realact.base.errors import InputError
from realact.base.settings import read_text
from realact.base.table import DAY
from realact.messages.inputs import Input
from realact.messages.sensing import Body, Frame, Vec3
from realact.runtime.ports import Source
from realact.sensors.crowd import nearest
from realact.sensors.placement import ToStage
from realact.sensors.skeleton_ntu import NtuSkeletons
from realact.sensors.skeleton_rows import RowReader, SkeletonRow
from realact.sensors.skeleton_settings import SkeletonSettings
from realact.sensors.skeleton_table import SkeletonTable

MAX_BYTES = 512 * 2**20
MAX_SECONDS = 31 * DAY
SAMPLED_ROWS = 256
KEPT_LINES = 200_000
"""A file with more lines than this is read twice, so that its rows need not be held in memory."""
BATCH_ROWS = 128
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
BONES = (
    ("left_shoulder", "right_shoulder"),
    *((f"{side}_{a}", f"{side}_{b}") for side in ("left", "right") for a, b in (
        ("shoulder", "elbow"), ("elbow", "wrist"), ("elbow", "hand"), ("hip", "knee"),
    )),
)  # fmt: skip
USUAL_BONE = 0.15, 0.6  # Metres, from a small child's to a badly tracked adult's.
POSSIBLE_BONE = 0.06, 1.2
MAX_METRES = 100.0
USUAL_DISTANCE = 0.3, 15.0
ASSUMED_DISTANCE = 2.0
"""Where somebody stands whose joints are measured from their own hips, as MediaPipe's world landmarks are."""
SHORTEST_STEP = 0.0009  # Seconds. No tracker gives over 1,000 frames a second.
TICKS_BY_STEP = (
    (4e-8, 3e-6, DAY),
    (SHORTEST_STEP, 1.0, 1.0),
    (4, 501, 1e-3),
    (4e3, 25e4, 1e-6),
    (25e4, 2.1e6, 1e-7),
    (4e6, 5e8, 1e-9),
)
"""The least and greatest step between frames, and the unit of time that it betrays."""
FEET = ("left_foot", "right_foot", "left_ankle", "right_ankle")
USUAL_HEIGHT = 1.0
BELOW_THE_HEAD = {
    "head": 0.0,
    "neck": 0.15,
    "spine_shoulder": 0.22,
    "left_shoulder": 0.25,
    "right_shoulder": 0.25,
    "spine_mid": 0.45,
    "spine_base": 0.7,
}


class SkeletonFile(Source):
    """A sensor that plays a skeleton file. It checks the whole file first, so a bad line never stops a run."""

    finite = True

    def __init__(self, path: Path, settings: SkeletonSettings) -> None:
        self._frames = read_frames(path, settings)
        self._next = next(self._frames, None)

    def next_due(self) -> float:
        return self._next.time if self._next else math.inf

    def take(self, now: float) -> list[Input]:
        due: list[Input] = []
        while self._next and self._next.time <= now:
            due.append(self._next)
            self._next = next(self._frames, None)
        return due


def read_frames(path: Path, settings: SkeletonSettings) -> Iterator[Frame]:
    """Yield the file's Frames in stage space, starting at time 0."""
    lines = read_text(path, MAX_BYTES).splitlines()
    is_ntu = path.suffix.lower() == ".skeleton"
    reader: RowReader = NtuSkeletons(path, lines) if is_ntu else SkeletonTable(path, lines, settings.columns)
    survey = _Survey(path)
    kept: list[SkeletonRow] = []
    for row in reader.rows():
        survey.add(row)
        if len(lines) <= KEPT_LINES:
            kept.append(row)
    if not survey.poses:
        raise InputError(f"{path}: no row holds a tracked head or trunk; check the export.")
    tick = survey.tick(reader, settings.rate)
    scale = survey.scale(settings.unit or reader.unit)
    if abs(survey.middle(2)) * scale < USUAL_DISTANCE[0] and not settings.forward:
        settings = settings.model_copy(update={"forward": ASSUMED_DISTANCE})
    # With y down (Azure Kinect, MediaPipe), x is reversed too.
    flipped = -scale if survey.upside_down() else scale

    def in_metres(point: Vec3) -> Vec3:
        return flipped * point[0], flipped * point[1], scale * point[2]

    level = settings.model_copy(update={"height": 0.0}).to_stage(0.0)
    soles = [min(feet) for pose in survey.poses if (feet := [level(in_metres(pose[f]))[1] for f in FEET if f in pose])]
    to_stage = settings.to_stage(-median(soles) if soles else USUAL_HEIGHT)
    tracks: dict[str, int] = {}

    sensor = path.name
    placed = _on_stage(kept or reader.rows(), flipped, scale, to_stage)
    for stamp, people in groupby(placed, key=lambda each: each[0].stamp):
        bodies = {}
        for row, joints in people:
            if head := _head(joints):
                track = tracks.setdefault(row.track, len(tracks))
                bodies[track] = Body(track, head, joints, row.left_hand, row.right_hand)
        yield Frame(sensor, round((stamp - survey.first) * tick, 6), nearest(bodies.values()))


def _on_stage(
    rows: Iterable[SkeletonRow], flipped: float, scale: float, to_stage: ToStage
) -> Iterator[tuple[SkeletonRow, dict[str, Vec3]]]:
    """Yield each row with its tracked joints in stage space. `flipped` scales x and y to metres, and `scale` z.

    No sensor sees as far as MAX_METRES, so such a number stands for a joint that was not tracked.
    """
    rows = iter(rows)
    while batch := list(islice(rows, BATCH_ROWS)):
        x, y, z = np.frombuffer(b"".join([row.coordinates for row in batch])).reshape(-1, 3).T
        with np.errstate(all="ignore"):
            away = scale * np.sqrt(x * x + y * y + z * z)
            tracked = iter(((away > 0) & (away < MAX_METRES)).tobytes())
            placed = to_stage.all(np.array([flipped * x, flipped * y, scale * z]))
        points = struct.iter_unpack("ddd", placed.T.tobytes())
        for row in batch:
            yield row, dict(compress(zip(row.names, points, strict=False), tracked))


@dataclass
class _Survey:
    """An even sample of a file's poses and time steps."""

    path: Path
    poses: list[dict[str, Vec3]] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)
    first: float = 0.0
    last: SkeletonRow | None = None
    rows: int = 0
    repeats: int = 0
    bodies: int = 0
    stride: int = 1

    def add(self, row: SkeletonRow) -> None:
        if self.last is None:
            self.first = row.stamp
        elif row.stamp < self.last.stamp:
            raise InputError(f"{self.path}, line {row.line}: time runs backward; sort the rows by time.")
        elif row.stamp == self.last.stamp:
            self.repeats += row.track == self.last.track
        elif len(self.steps) < SAMPLED_ROWS:
            self.steps.append(row.stamp - self.last.stamp)
        self.last = row
        self.rows += 1
        if row.has_any(BELOW_THE_HEAD):
            if self.bodies % self.stride == 0:
                self.poses.append(row.joints())
            self.bodies += 1
            if len(self.poses) == 2 * SAMPLED_ROWS:
                self.poses, self.stride = self.poses[::2], 2 * self.stride

    def tick(self, reader: RowReader, rate: float | None) -> float:
        """Return the seconds in one unit of the file's clock."""
        assert self.last is not None
        if 3 * self.repeats > self.rows:
            raise InputError(
                f"{self.path}: many rows share one time. Export finer times or, if they are several people, "
                "add a column named track."
            )
        step = median(self.steps) if self.steps else SHORTEST_STEP
        tick: float | None = next((tick for least, most, tick in TICKS_BY_STEP if least <= step < most), None)
        if reader.counts_frames:
            tick = 1 / rate if rate else reader.tick
        else:
            tick = reader.tick or tick or (rate and 1 / (rate * step))
        if not tick or (self.steps and step * tick < SHORTEST_STEP):
            problem = "there is no time column" if reader.counts_frames else f"time goes in steps of {step:g}"
            raise InputError(
                f"{self.path}: {problem}, so the frame rate is unknown. Add a column t in seconds, or set "
                "`rate` (--rate of `realact recording import`)."
            )
        if (self.last.stamp - self.first) * tick > MAX_SECONDS:
            raise InputError(f"{self.path}, line {self.last.line}: more than a month from the first row's time.")
        return tick

    def scale(self, unit: str | None) -> float:
        """Return the metres in one unit of the file's lengths."""
        bones = [math.dist(pose[a], pose[b]) for pose in self.poses for a, b in BONES if a in pose and b in pose]
        bone = median(bones) if bones else None
        remedy = "Set `unit` to m, cm or mm (--unit of `realact recording import`)"
        if unit:
            if bone is not None and not POSSIBLE_BONE[0] <= bone * METRES[unit] <= POSSIBLE_BONE[1]:
                raise InputError(f"{self.path}: limbs {bone:.3g} {unit} long are not a person's. {remedy}.")
            return METRES[unit]
        if bone is None:
            raise InputError(f"{self.path}: the unit is ambiguous, with no limb to judge it by. {remedy}.")
        away = self.middle(2)
        around_origin = math.hypot(self.middle(0), away) < bone
        for metres in METRES.values():
            in_view = USUAL_DISTANCE[0] <= away * metres <= USUAL_DISTANCE[1]
            if USUAL_BONE[0] <= bone * metres <= USUAL_BONE[1] and (in_view or around_origin):
                return metres
        raise InputError(
            f"{self.path}: the unit is ambiguous: limbs {bone:.3g} long at a distance (z) of {away:.3g} fit "
            f"neither metres, centimetres nor millimetres. {remedy}, or export plain numbers in one of them."
        )

    def middle(self, axis: int) -> float:
        """Return the median of all joints along an axis, in the file's unit."""
        return median(point[axis] for pose in self.poses for point in pose.values())

    def upside_down(self) -> bool:
        trunks = [[pose[name] for name in BELOW_THE_HEAD if name in pose] for pose in self.poses]
        up, out = (median(trunk[0][axis] - trunk[-1][axis] for trunk in trunks) for axis in (1, 2))
        if out > 3 * abs(up):
            raise InputError(f"{self.path}: z points up here. Swap the y and z columns, so that z is the distance.")
        return up < 0


def _head(joints: dict[str, Vec3]) -> Vec3 | None:
    """Return the head's position, judged from the trunk if need be, or None if neither was tracked."""
    for name, below in BELOW_THE_HEAD.items():
        if at := joints.get(name):
            return (at[0], round(at[1] + below, 4), at[2]) if below else at
    return None
