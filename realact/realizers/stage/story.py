"""Realizes a story: a built-in realizer for each of the cast, which the host and the pages see as one."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from realact.bml.document import Block
from realact.bml.sent import SentBlock
from realact.bml.speech import Utterance, natural_times, speeches
from realact.engine.scenarios.story.outputs import END, VOICE_OVER, Position, Thrown, View
from realact.engine.scenarios.story.settings import StorySettings
from realact.messages.inputs import Feedback, Input
from realact.messages.outputs import Output, Phase
from realact.messages.reflex import Flight, Reflex
from realact.messages.sensing import Vec3
from realact.messages.speech import SpeechBegan
from realact.motion.catalogue import GestureFiles
from realact.motion.pose import Clip
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.body import play
from realact.runtime.ports import Source, Step
from realact.runtime.sound import Soundtrack

_LATER = 3600.0


@dataclass(frozen=True, slots=True)
class CastPoses:
    """One moment: the pose of each who is on the stage, by their number in the cast, and the ball if one flies."""

    poses: dict[int, Clip]
    ball: Vec3 | None

    def frame_bytes(self, index: int = 0) -> bytes:
        """Little-endian float32: whether there is a ball and where, then each number followed by its pose."""
        ball = np.array([self.ball is not None, *(self.ball or (0, 0, 0))], "<f4").tobytes()
        figures = (np.array([number], "<f4").tobytes() + pose.frame_bytes(index) for number, pose in self.poses.items())
        return ball + b"".join(figures)


class StoryRealizer(Source):
    """Performs the blocks of a whole cast, and ends with the story or at `until`.

    Each body hears only of its own character, so the cost grows with the cast and not with its square.
    """

    finite = True

    def __init__(
        self, story: StorySettings, gesture_files: GestureFiles, seed: int, until: float | None = None
    ) -> None:
        self.sound = Soundtrack()
        self.stages = {
            member.name: StageRealizer(gesture_files, member.skeleton, seed + number, self.sound)
            for number, member in enumerate(story.cast)
        }
        self.poses_given = 0
        self._dues = dict.fromkeys(self.stages, math.inf)
        self._on_stage: dict[str, bool] = {}
        self._speakers: dict[str, Utterance | StageRealizer] = {}
        self._ball: Flight | None = None
        self._now, self._until = 0.0, until or math.inf

    def pose(self, now: float, lip_delay: float = 0.0) -> CastPoses:
        self.poses_given += 1
        shown = {number: name for number, name in enumerate(self.stages) if self._on_stage.get(name)}
        poses = {number: self.stages[name].pose(now, lip_delay) for number, name in shown.items()}
        return CastPoses(poses, self._ball.position(now) if self._ball else None)

    def caption(self, now: float) -> str:
        """Return a line for each who is speaking, with their name."""
        said = {name: voice.caption(now) for name, voice in list(self._speakers.items())[-2:]}
        return "\n".join(f"{name}: {text}" for name, text in said.items() if text)

    def next_due(self) -> float:
        return math.inf if self._now >= self._until else min(self._now + _LATER, self._until, *self._dues.values())

    def take(self, now: float) -> list[Input]:
        taken: list[Input] = []
        for name in [name for name, due in self._dues.items() if due <= now]:
            for each in self.stages[name].take(now):
                assert isinstance(each, Feedback)
                taken.append(replace(each, actor=name))
            self._dues[name] = self.stages[name].next_due()
        return taken

    def observe(self, step: Step) -> None:
        self._now = step.t
        own: defaultdict[str, list[Output]] = defaultdict(list)
        for output in step.outputs:
            match output:
                case SentBlock(actor=name, source=source) if source == VOICE_OVER:
                    self._speakers.pop(name, None)
                    self._speakers[name] = self._voice_over(output.block, step.t)
                case SentBlock() | View():
                    own[output.actor].append(output)
                case Position(actor=name):
                    if name not in self._on_stage:
                        self.stages[name].stand_at(output.x, output.z, math.radians(output.heading))
                    self._on_stage[name] = output.on_stage
                case SpeechBegan(actor=name, source=source) if source != VOICE_OVER:
                    self._speakers.pop(name, None)
                    self._speakers[name] = self.stages[name]
                case Reflex() | Thrown():
                    self._ball = output.ball or self._ball
                case Phase(phase=phase) if phase == END:
                    self._until = step.t
        for name, outputs in own.items():
            self.stages[name].observe(Step(step.t, (), outputs))
            self._dues[name] = self.stages[name].next_due()

    def close(self, now: float) -> None:
        for stage in self.stages.values():
            stage.close(now)

    def _voice_over(self, block: Block, now: float) -> Utterance:
        """Play and caption a block's one line, with no body."""
        (speech,) = speeches(block)
        utterance = Utterance(speech, {point: now + seconds for point, seconds in natural_times(speech).items()})
        play(utterance, self.sound)
        return utterance
