"""Everybody in a story, on one floor."""

import math
from collections.abc import Iterator, Sequence

from realact.base.dice import Dice
from realact.engine.behaviours.actor import Actor
from realact.engine.scenarios.story.floor import Point
from realact.engine.scenarios.story.player import Player, PlayerState
from realact.engine.scenarios.story.settings import StoryCharacter, StorySettings, StoryStep
from realact.engine.scenarios.story.tasks import Plan, Task
from realact.engine.scenarios.story.walker import Walker
from realact.engine.scenarios.task_runner import TaskRunner


class Ensemble:
    """The players by name, with their floor and the runner of their tasks. It fills `states` if that is empty."""

    def __init__(
        self,
        story: StorySettings,
        actors: Sequence[Actor],
        states: dict[str, PlayerState],
        runner: TaskRunner[Task],
        seed: str,
    ) -> None:
        self.floor, self.runner, self.report = story.floor(), runner, actors[0].report
        self._story, self._first = story, actors[0]
        self.marks: dict[str, Point] = {}
        for number, member in sorted(enumerate(story.cast), key=lambda each: not each[1].has_a_spot):
            wanted = self.floor.point(member.place) if member.has_a_spot else self.floor.mark(number)
            self.marks[member.name] = self.floor.free_spot(wanted, [*self.marks.values()])
        if not states:
            first = _first_appearances(story)
            states |= {
                each.name: self._at_the_start(each, *first.get(each.name, (0, None)), seed) for each in story.cast
            }
        self._players: dict[str, Player] = {}
        for member, actor in zip(story.cast, actors, strict=True):
            self._players[member.name] = Player(member, actor, states[member.name], self._players)

    @property
    def now(self) -> float:
        return self._first.now

    def __getitem__(self, name: str) -> Player:
        return self._players[name]

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players.values())

    def get(self, name: str) -> Player | None:
        return self._players.get(name)

    def start(self, plan: Plan, name: str = "") -> None:
        """Start a plan that nothing waits for."""
        self.runner.start(self.now, plan, name)

    def beside(self, player: Player | None) -> list[Player]:
        """Return the others who are on the stage."""
        return [each for each in self if each.state.on_stage and each is not player]

    def partner_of(self, player: Player) -> Player | None:
        """Return whom a player last had to do with, or else whoever is nearest."""
        if (partner := self.get(player.state.partner)) and partner.state.on_stage:
            return partner
        return min(self.beside(player), key=lambda each: math.dist(each.walker.spot, player.walker.spot), default=None)

    def point(self, place: str) -> Point:
        return self.floor.point(self._story.places.get(place, place))

    def direction(self, place: str, player: Player) -> Point:
        return self.floor.direction(self._story.places.get(place, place), player.walker.spot)

    def _at_the_start(self, member: StoryCharacter, scene: int, step: StoryStep | None, seed: str) -> PlayerState:
        x, z = self.marks[member.name]
        enters = step is not None and step.is_entrance_of(member.name)
        on_stage = not enters and (member.has_a_spot or (scene == 0 and member.place != "offstage"))
        if not on_stage:
            x, z = self.floor.wing(self._side_to_enter_by(member.name, step) or x or 1.0)
        heading = -0.1 * x if on_stage else -math.copysign(math.pi / 2, x)
        return PlayerState(Walker((x, z, heading)), on_stage, Dice(f"{seed}/{member.name}"))

    def _side_to_enter_by(self, name: str, step: StoryStep | None) -> float:
        if step is None or step.who != name:
            return 0.0
        if step.move == "enter" and step.place:
            return self.point(step.place)[0]
        return self.marks[step.toward[0]][0] if step.move == "behind" and step.toward else 0.0


def _first_appearances(story: StorySettings) -> dict[str, tuple[int, StoryStep | None]]:
    """Return the scene and step in which each is first needed. One who is only ever a voice comes after the last."""
    first: dict[str, tuple[int, StoryStep | None]] = {
        step.who: (len(story.scenes), None) for scene in story.scenes for step in scene.steps if step.unseen
    }
    for number, scene in reversed([*enumerate(story.scenes)]):
        first |= {name: (number, step) for name, step in scene.first_needs().items()}
    return first
