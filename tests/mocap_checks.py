"""Measures a BVH file with code that shares nothing with the product's reader or its kinematics."""

import re

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

NAMES = {
    "bandai": "Head UpperArm_{S} LowerArm_{S} Hand_{S} UpperLeg_{S} LowerLeg_{S} Foot_{S} Toes_{S}",
    "cmu_131": "Head {Side}Shoulder {Side}Elbow {Side}Wrist {Side}Hip {Side}Knee {Side}Ankle {Side}Toe",
    "quarrel": "head {s}Shldr {s}ForeArm {s}Hand {s}Thigh {s}Shin {s}Foot {s}Foot/end",
    "": "Head {Side}Arm {Side}ForeArm {Side}Hand {Side}UpLeg {Side}Leg {Side}Foot {Side}ToeBase",
}
PARTS = ("head", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
SIDES = ("Left", "Right")
T_POSED = ("cmu_12", "cmu_06", "quarrel")


class BvhMeasures:
    """The joint positions of a BVH file, with measures of them.

    `kind` is the sample's file name. Positions are Y up, in the metres of a body of 1.7 m, without a T-pose.
    """

    def __init__(self, path, kind=None):
        kind = kind or path.name
        header, motion = path.read_text().split("MOTION")
        _, frame_time, *rows = motion.strip().splitlines()
        self.step, self.values = float(frame_time.split(":")[1]), np.loadtxt(rows, ndmin=2)
        self.joints, self.positions, self.turns, self.bones = [], {}, {}, {}
        self._walk(header, self.values[int(kind.startswith(T_POSED)) :], kind.startswith("zeggs"))
        self._names = next(names for prefix, names in NAMES.items() if kind.startswith(prefix)).split()
        self._metres = 1.0
        leg = sum(norm(self.line(*bone, "Left")).mean() for bone in (("hip", "knee"), ("knee", "ankle")))
        self._metres = 0.83 / leg
        self.seconds = (len(self.at("head")) - 1) * self.step

    def _walk(self, header, values, z_up):
        room = Rotation.from_euler("x", np.full((len(values), 1), -90.0 * z_up), degrees=True)
        above, columns = [("", np.zeros(3), room)], iter(values.T)
        blocks = r"(?:(?:ROOT|JOINT)\s+(?:\w+:)?(\w+)|End Site)\s*{\s*OFFSET(.*)\s*(?:CHANNELS \d+(.*))?|(})"
        for name, offset, channels, closes in re.findall(blocks, header):
            if closes:
                above.pop()
                continue
            parent, origin, turn = above[-1]
            name, local = name or parent + "/end", np.tile(np.array(offset.split(), float), (len(values), 1))
            self.joints.append((name, parent, local[0].tolist(), channels.split()))
            angles = {}
            for channel in channels.split():
                if channel.endswith("position"):
                    local[:, "XYZ".index(channel[0])] = next(columns)
                else:
                    angles[channel[0]] = next(columns)
            self.positions[name], self.bones[name] = origin + turn.apply(local), norm(local)
            if angles:
                turn = turn * Rotation.from_euler("".join(angles), np.transpose([*angles.values()]), degrees=True)
            self.turns[name] = turn
            above.append((name, self.positions[name], turn))

    def name(self, part, side="Left"):
        return self._names[PARTS.index(part)].format(Side=side, S=side[0], s=side[0].lower())

    def at(self, part, side="Left"):
        return self.positions[self.name(part, side)] * self._metres

    def line(self, start, end, side):
        return self.at(end, side) - self.at(start, side)

    def across(self, part):
        return self.at(part, "Left") - self.at(part, "Right")

    def hand_speed(self):
        return np.mean([norm(np.diff(self.line("hip", "wrist", side), axis=0)).mean() for side in SIDES]) / self.step

    def head_wander(self):
        """Degrees by which the head's heading strays from its mean."""
        turn = self.turns[self.name("head")]
        return np.degrees((turn * turn.mean().inv()).as_rotvec()[:, 1].std())

    def torso_twist(self):
        shoulders, hips = self.across("shoulder"), self.across("hip")
        return np.degrees(np.arcsin(np.cross(unit(hips), unit(shoulders))[:, 1]).std())

    def spread(self):
        return (self.across("wrist") * unit(self.across("shoulder"))).sum(1).mean()

    def height(self):
        return np.mean([self.at(part, side)[:, 1] for part in ("hip", "wrist") for side in SIDES])

    def stays(self, part, side):
        """The spans, as shares of the clip, for which this joint is down and nearly still."""
        path = gaussian_filter1d(self.at(part, side), 0.02 / self.step, axis=0)
        speed = norm(np.gradient(path, axis=0)) / self.step
        planted = (speed < 0.15) & (path[:, 1] < np.percentile(path[:, 1], 5) + 0.05)
        edges = np.flatnonzero(np.diff(planted, prepend=False, append=False)).reshape(-1, 2)
        return [(first, stop - 1) for first, stop in edges if (stop - first) * self.step > 0.15]


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1)


def unit(vectors):
    return vectors / norm(vectors)[..., None]
