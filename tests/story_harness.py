"""Helpers that read and play a story from its text."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from realact.bml.sent import SentBlock
from realact.motion.pose import JOINTS
from realact.motion.skeleton import load_skeleton
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import virtual_steps
from realact.site.loading import load_site
from realact.story.beats import Deed, Feeling, Line
from realact.story.director import Director
from realact.story.loading import read_story, with_story_gestures
from realact.story.troupe import Troupe


@cache
def site():
    return with_story_gestures(load_site())


def read(text, path=Path("test.story")):
    return read_story(text, path, site())


def beats(story, kind):
    return [beat for scene in story.scenes for beat in scene.beats if isinstance(beat, kind)]


def deeds(text):
    return [(each.who, each.name, *each.toward) for each in beats(read(text), Deed) if each.name != "feel"]


def lines(text):
    return [(each.who, each.text) for each in beats(read(text), Line)]


def feelings(text):
    return [(each.who, each.emotion) for each in beats(read(text), Feeling)]


def member(text, name):
    return next(each for each in read(text).cast if each.name == name)


@dataclass
class Performance:
    """A story that was played, with its outputs and poses."""

    story: object
    outputs: list
    tableaux: list
    ended: float

    def of(self, kind, actor=None):
        return [(t, each) for t, each in self.outputs if isinstance(each, kind) and actor in (None, _actor(each))]

    def behaviours(self, kind, actor):
        sent = self.of(SentBlock, actor)
        return [(t, each) for t, block in sent for each in block.block.behaviours if isinstance(each, kind)]

    def joints(self, tableau, joint):
        """Where that joint of each one on the stage is, as the realizers posed it."""
        cast = self.story.cast
        return {
            cast[number].name: load_skeleton(cast[number].skeleton).positions(pose)[0, JOINTS.index(joint)]
            for number, pose in tableau.poses.items()
        }

    def closest_approach(self):
        gaps = [np.inf]
        for _, tableau in self.tableaux:
            hips = [pose.root[0, [0, 2]] for pose in tableau.poses.values()]
            gaps += [np.linalg.norm(one - other) for index, one in enumerate(hips) for other in hips[:index]]
        return min(gaps)


def play(text, poses_a_second=0):
    story = read(text)
    troupe = Troupe(story, site(), until=1000)
    rig, outputs, tableaux = Stepper(Director(story, site()), [troupe]), [], []
    for step in virtual_steps(rig):
        outputs += [(step.t, each) for each in step.outputs]
        while poses_a_second and (t := len(tableaux) / poses_a_second) < rig.next_due():
            tableaux.append((t, troupe.pose(t)))
    return Performance(story, outputs, tableaux, rig.now)


def _actor(output):
    return getattr(output, "actor", None)
