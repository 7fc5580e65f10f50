"""Helpers that read and play a story from its text."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from realact.bml.sent import SentBlock
from realact.motion.pose import JOINTS
from realact.motion.skeleton import load_skeleton
from realact.realizers.stage.story import StoryRealizer
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import virtual_steps
from realact.site.loading import load_site
from realact.site.story import with_story, with_story_gestures
from realact.story.loading import read_story


@cache
def site():
    return with_story_gestures(load_site())


def reading(text, path=Path("test.story")):
    return read_story(text, path, site().config, site().catalogue)


def read(text, path=Path("test.story")):
    return reading(text, path).story


def steps(story, key):
    return [step for scene in story.scenes for step in scene.steps if getattr(step, key)]


def deeds(text):
    return [(each.who, each.action, *each.toward) for each in steps(read(text), "action") if each.action != "feel"]


def lines(text):
    return [(each.who, each.say) for each in steps(read(text), "say")]


def feelings(text):
    return [(each.who, each.feel) for each in steps(read(text), "feel")]


def member(text, name):
    return next(each for each in read(text).cast if each.name == name)


@dataclass
class Performance:
    """A story that was played, with its outputs and poses."""

    story: object
    outputs: list
    poses: list
    ended: float

    def of(self, kind, actor=None):
        return [(t, each) for t, each in self.outputs if isinstance(each, kind) and actor in (None, _actor(each))]

    def behaviours(self, kind, actor):
        sent = self.of(SentBlock, actor)
        return [(t, each) for t, block in sent for each in block.block.behaviours if isinstance(each, kind)]

    def joints(self, moment, joint):
        """Where that joint of each one on the stage is, as the realizers posed it."""
        cast = self.story.cast
        return {
            cast[number].name: load_skeleton(cast[number].skeleton).positions(pose)[0, JOINTS.index(joint)]
            for number, pose in moment.poses.items()
        }

    def closest_approach(self):
        gaps = [np.inf]
        for _, moment in self.poses:
            hips = [pose.root[0, [0, 2]] for pose in moment.poses.values()]
            gaps += [np.linalg.norm(one - other) for index, one in enumerate(hips) for other in hips[:index]]
        return min(gaps)


def play(text, poses_a_second=0, at=None):
    story = read(text)
    stage = StoryRealizer(story, site().gesture_files, 0, until=1000)
    rig, outputs, poses = Stepper(with_story(at or site(), story).engine(), [stage]), [], []
    for step in virtual_steps(rig):
        outputs += [(step.t, each) for each in step.outputs]
        while poses_a_second and (t := len(poses) / poses_a_second) < rig.next_due():
            poses.append((t, stage.pose(t)))
    return Performance(story, outputs, poses, rig.now)


def _actor(output):
    return getattr(output, "actor", None)
