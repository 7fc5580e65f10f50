"""Plays a story, scene by scene and beat by beat. Like the engine, it does no I/O and reads no clock."""

import math
from collections.abc import Callable, Sequence

from realact.messages.inputs import Input
from realact.messages.outputs import Phase
from realact.messages.ports import Output
from realact.site.loading import Site
from realact.story.acting import Acting
from realact.story.agenda import Task
from realact.story.beats import Beat, Deed, Scene, Story
from realact.story.company import Company, first_needs, walks_on
from realact.story.news import END, ActorFeedback, Casting, Overrun, SceneBegan

OPENING_SECONDS, CLOSING_SECONDS, POLL_SECONDS = 1.0, 1.5, 0.05
LONGEST_PAUSE_SECONDS = 2.5
"""A scene's spare time goes between its paragraphs, up to this much each. The rest is lived out at its end."""
_USUAL_PARAGRAPH_SECONDS = 6.0


class Director:
    """The curtain rises once `is_watched` says so of the present time."""

    def __init__(self, story: Story, site: Site, is_watched: Callable[[float], bool] = lambda _now: True) -> None:
        self._story, self._is_watched = story, is_watched
        self._company = Company(story, site)
        self._acting = Acting(self._company)
        self._dues = dict.fromkeys((member.name for member in story.cast), 0.0)
        self._company.agenda.start(self._play())

    def next_due(self) -> float:
        return min(self._company.agenda.next_due(), *self._dues.values())

    def step(self, now: float, inputs: Sequence[Input] = ()) -> list[Output]:
        company = self._company
        company.agenda.run(now)
        for feedback in inputs:
            if isinstance(feedback, ActorFeedback):
                company.outputs.append(feedback)
                company[feedback.actor].actor.take_feedback(feedback)
        stirred = [name for name, player in company.called.items() if player.actor.stirred]
        for name in dict.fromkeys(stirred + [name for name, due in self._dues.items() if due <= now]):
            player = company[name]
            player.advance()
            self._dues[name] = player.next_due()
        company.called.clear()
        outputs = company.outputs.copy()
        company.outputs.clear()
        return outputs

    def _play(self) -> Task:
        company = self._company
        for player in company:
            part = player.member.part
            player.actor.introduce()
            company.outputs.append(Casting(player.name, part.role_label, part.warmth_label, player.member.reaction))
            player.report_position()
        while not self._is_watched(company.now):
            yield POLL_SECONDS
        yield OPENING_SECONDS
        for number, scene in enumerate(self._story.scenes, 1):
            yield from self._scene(number, scene)
        yield max(player.busy_seconds for player in company) + CLOSING_SECONDS
        company.outputs.append(Phase(END))

    def _scene(self, number: int, scene: Scene) -> Task:
        company, began = self._company, self._company.now
        company.outputs += Phase(f"scene {number}"), SceneBegan(scene.title, scene.line)
        for player in company:
            player.let_go("arms", "torso", "legs")
            player.feel(None, 0.0)
        blocking = self._acting.blocking
        needed = {*first_needs(scene), *(beat.who for beat in scene.beats if beat.in_a_crowd)}
        spare = [each for each in company.beside(None) if number > 1 and scene.is_elsewhere and each.name not in needed]
        exits = [blocking.leave(each.name, each.walker.spot[0], 1.0) for each in spare]
        yield exits + [blocking.enter(name) for name in _present_from_the_start(scene)]
        paragraphs = sum(beat.opens for beat in scene.beats)
        for index, group in enumerate(_groups(scene.beats)):
            if group[0].opens and index and scene.seconds:
                paragraphs -= 1
                slack = began + scene.seconds - company.now - paragraphs * _USUAL_PARAGRAPH_SECONDS
                yield min(LONGEST_PAUSE_SECONDS, slack / (paragraphs + 1))
            yield [self._acting.act(beat) for beat in group]
        taken = company.now - began
        if scene.seconds and taken > scene.seconds + 0.5:
            company.outputs.append(Overrun(scene.line, scene.title, scene.seconds, math.ceil(taken)))
        yield (scene.seconds or 0.0) - taken


def _present_from_the_start(scene: Scene) -> list[str]:
    """Those whom the scene needs, and does not bring in itself. If they are away, they come in as it begins."""
    needs = first_needs(scene).items()
    return [name for name, beat in needs if not walks_on(beat, name) and not _is_a_follow_of(beat, name)]


def _is_a_follow_of(beat: Beat, name: str) -> bool:
    return isinstance(beat, Deed) and beat.action.move == "follow" and name in beat.toward


def _groups(beats: Sequence[Beat]) -> list[list[Beat]]:
    """The beats that start together. Whoever follows does not wait until the leader has arrived."""
    groups: list[list[Beat]] = []
    for beat in beats:
        walkers = [each.who for each in groups[-1] if isinstance(each, Deed) and each.action.move] if groups else []
        follows = isinstance(beat, Deed) and beat.action.move == "follow" and walkers and beat.who not in walkers
        if groups and (beat.joins or follows):
            groups[-1].append(beat)
        else:
            groups.append([beat])
    return groups
