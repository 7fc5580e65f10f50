"""Everybody in a story, on one floor and one clock."""

import math
from collections.abc import Iterator

from realact.messages.ports import Output
from realact.site.loading import Site
from realact.story.agenda import Agenda
from realact.story.beats import Beat, Deed, Feeling, Line, Scene, Story
from realact.story.floor import Floor, Point
from realact.story.player import Player


class Company:
    """Reach a player through it: that sets the player's clock, and has its actor advanced in this step."""

    def __init__(self, story: Story, site: Site) -> None:
        self.agenda, self.floor = Agenda(), floor_of(story)
        self.outputs: list[Output] = []
        self.called: dict[str, Player] = {}
        self.marks: dict[str, Point] = {}
        self._places = story.places
        self._players: dict[str, Player] = {}
        appearances = _first_appearances(story)
        placed = {each.name: self.floor.point(each.place) for each in story.cast if each.place not in ("", "offstage")}
        for number, member in sorted(enumerate(story.cast), key=lambda each: each[1].name not in placed):
            wanted = placed.get(member.name, self.floor.mark(number))
            self.marks[member.name] = self.floor.free_spot(wanted, [*self.marks.values()])
        for member in story.cast:
            x, z = self.marks[member.name]
            scene, beat = appearances.get(member.name, (0, None))
            enters = beat is not None and is_an_entrance(beat, member.name)
            on_stage = not enters and (member.name in placed or (scene == 0 and member.place != "offstage"))
            if not on_stage:
                x, z = self.floor.wing(self._side_to_enter_by(member.name, beat) or x or 1.0)
            heading = -0.1 * x if on_stage else -math.copysign(math.pi / 2, x)
            self._players[member.name] = Player(member, site, (x, z, heading), on_stage, self.outputs)

    @property
    def now(self) -> float:
        return self.agenda.now

    def __getitem__(self, name: str) -> Player:
        player = self.called[name] = self._players[name]
        player.actor.now = player.actor.cause = self.now
        return player

    def __iter__(self) -> Iterator[Player]:
        return map(self.__getitem__, self._players)

    def beside(self, player: Player | None) -> list[Player]:
        """The others who are on the stage."""
        return [self[name] for name, each in self._players.items() if each.on_stage and each is not player]

    def partner_of(self, player: Player) -> Player | None:
        """Whom it last had to do with, or else whoever is nearest."""
        if player.partner and player.partner.on_stage:
            return self[player.partner.name]
        return min(self.beside(player), key=lambda each: math.dist(each.walker.spot, player.walker.spot), default=None)

    def _side_to_enter_by(self, name: str, beat: Beat | None) -> float:
        if not isinstance(beat, Deed) or beat.who != name:
            return 0.0
        if beat.action.move == "enter" and beat.place:
            return self.point(beat.place)[0]
        return self.marks[beat.toward[0]][0] if beat.action.move == "behind" and beat.toward else 0.0

    def point(self, place: str) -> Point:
        return self.floor.point(self._places.get(place, place))

    def direction(self, place: str, player: Player) -> Point:
        return self.floor.direction(self._places.get(place, place), player.walker.spot)


def floor_of(story: Story) -> Floor:
    """Wide enough to show every spot that the author has given."""
    usual = Floor(len(story.cast))
    places = [*story.places.values(), *(each.place for each in story.cast if each.place not in ("", "offstage"))]
    return Floor(len(story.cast), max((abs(usual.point(place)[0]) for place in places), default=0.0))


def first_needs(scene: Scene) -> dict[str, Beat]:
    """Those who must be on the stage in it, each with the first beat that says so. One may talk to a voice."""
    first: dict[str, Beat] = {}
    voices = set()
    for beat in scene.beats:
        if beat.unseen:
            voices.add(beat.who)
        elif not isinstance(beat, Feeling):
            doer = (beat.who,) if beat.who and not beat.in_a_crowd else ()
            toward = beat.toward if isinstance(beat, Deed | Line) and len(beat.toward) < 3 else ()
            for name in *doer, *(each for each in toward if each not in voices):
                first.setdefault(name, beat)
    return first


def is_an_entrance(beat: Beat, name: str) -> bool:
    return isinstance(beat, Deed) and beat.who == name and beat.action.move == "enter"


def walks_on(beat: Beat, name: str) -> bool:
    """Whether it would bring them in by itself, if they were away."""
    return isinstance(beat, Deed) and beat.who == name and beat.action.move in ("enter", "go", "behind")


def _first_appearances(story: Story) -> dict[str, tuple[int, Beat | None]]:
    """The scene and the beat in which each is first needed. One who is only ever a voice comes after the last."""
    first: dict[str, tuple[int, Beat | None]] = {
        beat.who: (len(story.scenes), None) for scene in story.scenes for beat in scene.beats if beat.unseen
    }
    for number, scene in reversed([*enumerate(story.scenes)]):
        first |= {name: (number, beat) for name, beat in first_needs(scene).items()}
    return first
