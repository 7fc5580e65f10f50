"""Plays BML on the built-in realizer in virtual time, and keeps what it said and did."""

import math

import numpy as np

from realact.bml.reader import read_blocks
from realact.messages.inputs import Feedback, Perform
from realact.motion.catalogue import build_catalogue
from realact.motion.pose import JOINTS, MORPHS, Clip
from realact.motion.skeleton import load_skeleton
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.file_player import FilePlayer
from realact.runtime.ports import Observer, Source
from realact.runtime.virtual_time import run_virtual

FPS = 30


class Listener(Observer):
    def __init__(self):
        self.progress, self.warnings = [], []

    def observe(self, step):
        for each in step.outputs:
            if isinstance(each, Feedback):
                self.warnings.append(each) if each.warning else self.progress.append((each.id, step.t))


class _Later(Source):
    def __init__(self, time, xml):
        self._orders = [Perform(xml, time)]

    def next_due(self):
        return self._orders[0].time if self._orders else math.inf

    def take(self, now):
        return [self._orders.pop()]


class StagePlayback(Listener):
    """The result of playing BML on the built-in realizer.

    `at` has the time of each piece of progress. With `film`, `clip` has the motion. `then` is (time, XML).
    """

    def __init__(self, xml, *, film=False, seconds=None, then=None):
        super().__init__()
        stage, clips = StageRealizer({}), []
        if film:
            stage.film(FPS, clips.append)
        player = FilePlayer(read_blocks(xml), build_catalogue({}))
        run_virtual(player, [stage, player.ending, self, *([_Later(*then)] if then else [])], seconds)
        self.at = dict(self.progress)
        if film:
            parts = ([getattr(clip, name) for clip in clips] for name in ("root", "rotations", "morphs"))
            self.clip = Clip(*map(np.concatenate, parts))
            self._positions = load_skeleton("woman").positions(self.clip)

    def joint(self, name, time):
        return self._positions[round(time * FPS), JOINTS.index(name)]

    def morph(self, name, time=None):
        levels = self.clip.morphs[:, MORPHS.index(name)]
        return levels if time is None else levels[round(time * FPS)]

    def facing(self, time):
        """Degrees that the head is turned to its left, and down, going by where its eyes are."""
        ahead = (self.joint("LeftEye", time) + self.joint("RightEye", time)) / 2 - self.joint("Head", time)
        across = self.joint("LeftEye", time) - self.joint("RightEye", time)
        return np.degrees([np.arctan2(-across[2], across[0]), np.arctan2(np.hypot(ahead[0], ahead[2]), ahead[1])])
