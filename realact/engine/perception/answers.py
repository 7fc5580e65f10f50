"""Finds the answers that one person gives with their head and hands, from every sensor that sees them."""

from dataclasses import dataclass, field

from realact.engine.perception.nods import Nods
from realact.engine.perception.pointing import Pointing
from realact.engine.perception.postures import Postures
from realact.engine.perception.thumbs import Thumbs
from realact.messages.sensing import Body, Cue, Sensing

SAME_ANSWER_SECONDS = 1.0
MAX_VIEWS = 8


@dataclass(slots=True)
class AnswerDetectors:
    """The detectors for one sensor's view of a person, which it last had at `time`."""

    time: float
    nods: Nods = field(default_factory=Nods)
    thumbs: Thumbs = field(default_factory=Thumbs)
    pointing: Pointing = field(default_factory=Pointing)
    postures: Postures = field(default_factory=Postures)


@dataclass(slots=True)
class Answers:
    """One person's answers. `given` has the last time of each, so that two sensors do not report one twice."""

    views: dict[str, AnswerDetectors] = field(default_factory=dict)
    given: dict[str, float] = field(default_factory=dict)

    def see(self, sensor: str, time: float, body: Body, sensing: Sensing) -> list[Cue]:
        if sensor not in self.views and len(self.views) >= MAX_VIEWS:
            del self.views[min(self.views, key=lambda name: self.views[name].time)]
        view = self.views[sensor] = self.views.get(sensor) or AnswerDetectors(time)
        view.time, cues = time, []
        for detector in view.nods, view.thumbs, view.pointing, view.postures:
            for cue in detector.see(time, body, sensing):
                if cue.cue not in self.given or abs(time - self.given[cue.cue]) >= SAME_ANSWER_SECONDS:
                    self.given[cue.cue] = time
                    cues.append(cue)
        return cues
