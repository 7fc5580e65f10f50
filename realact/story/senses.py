"""Sight, hearing and touch (García-Rojas, Gutiérrez and Thalmann 2008, section 5).

Sight is a cone, hearing a radius and touch an arm's length. What is sensed is looked at. What comes unseen, or flies
at somebody, sets off their reflex. The paper gives no sizes, so all of these are stand-ins.
"""

import math
from collections.abc import Sequence

from realact.engine.behaviours.reflex import Placing, Stimulus, flight_of, react
from realact.messages.reflex import Reflex
from realact.messages.sensing import Vec3
from realact.story.agenda import Task
from realact.story.company import Company
from realact.story.floor import heading_to, turn_between
from realact.story.news import Sense, Sensed, Thrown
from realact.story.player import Player

SIGHT_HALF_ANGLE, SIGHT_METRES = math.radians(75), 12.0
HEARING_METRES = {"gasp": 2.0, "speech": 5.0, "fall": 2.5, "cry": 6.0, "crash": 15.0}
TOUCH_METRES = 0.95
FAINTEST_SHARE = 0.6
"""Of a noise's force, at the edge of hearing."""
GASPS_ABOVE, GASP_SECONDS = 0.4, 0.6
FALL_HEIGHT, FALL_SECONDS, THROW_METRES_A_SECOND = 4.2, 1.2, 3.0
GLANCE_SECONDS = 1.4


def sees(player: Player, point: Vec3) -> bool:
    (x, z, heading), there = player.placing, (point[0], point[2])
    is_in_the_cone = turn_between(heading, heading_to((x, z), there)) <= SIGHT_HALF_ANGLE
    return is_in_the_cone and math.dist((x, z), there) <= SIGHT_METRES


class Senses:
    def __init__(self, company: Company) -> None:
        self._company = company

    def show(self, name: str, event: str) -> Task:
        """Those who see it glance at whoever does it."""
        doer = self._company[name]
        for player in self._company.beside(doer):
            if sees(player, doer.walker.eyes(doer.now)) and player.now >= player.looks_until:
                self._note(player, "sight", event, doer)
                if not player.has_turned_away:
                    player.look(doer, GLANCE_SECONDS, event)
        yield 0.0

    def hearers(self, event: str, origin: Vec3, source: Player | None) -> list[Player]:
        near = [each for each in self._company.beside(source) if _metres(each, origin) <= HEARING_METRES[event]]
        for player in near:
            self._note(player, "hearing", event, source)
        return near

    def noise(self, event: str, origin: Vec3, source: Player | None, force: float = 1.0) -> float:
        """It startles those who hear it and do not see who made it. Gives the seconds until they are over it."""
        seconds = 0.0
        for player in self.hearers(event, origin, source):
            if source and sees(player, origin):
                player.look(source, GLANCE_SECONDS, event)
            else:
                share = 1 - (1 - FAINTEST_SHARE) * _metres(player, origin) / HEARING_METRES[event]
                stimulus = Stimulus("noise", origin, intensity=force * share, target=player.target(source or origin))
                seconds = max(seconds, self.startle(player, stimulus, source))
        return seconds

    def touch(self, toucher: Player, player: Player) -> float:
        origin = toucher.walker.eyes(toucher.now)
        if _metres(player, origin) > TOUCH_METRES:
            return 0.0
        self._note(player, "touch", "touch", toucher)
        if sees(player, origin):
            player.attend_to(toucher, GLANCE_SECONDS, "touch")
            return 0.0
        return self.startle(player, Stimulus("touch", origin, target=player.target(toucher)), toucher)

    def throw(self, origin: Vec3, name: str, thrower: Player | None) -> Task:
        player = self._company[name]
        seconds = max(0.8, _metres(player, origin) / THROW_METRES_A_SECOND)
        stimulus = Stimulus("ball", origin, seconds, target=player.target(thrower or origin))
        if sees(player, origin):
            self._note(player, "sight", "ball", thrower)
        else:
            ball = flight_of(player.now, stimulus, Placing(*player.placing), "protect")
            self._company.outputs.append(Thrown(ball))
            yield seconds
            player = self._company[name]
            self._note(player, "touch", "ball", thrower)
            stimulus = Stimulus("touch", origin, target=stimulus.target)
        busy = self.startle(player, stimulus, thrower)
        for other in self._company.beside(player):
            if other is not thrower and sees(other, player.walker.eyes(player.now)):
                self._note(other, "sight", "ball", thrower)
                other.look(player, GLANCE_SECONDS, "ball")
        yield busy

    def drop(self, names: Sequence[str]) -> float:
        """Something falls on them. It is heard, and it comes down on one who would catch it if there is one."""
        under = max((self._company[name] for name in names), key=lambda each: each.member.reaction == "intercept")
        x, z, heading = under.placing
        origin = x + 0.3 * math.sin(heading), FALL_HEIGHT, z + 0.3 * math.cos(heading)
        heard, seconds = self.hearers("fall", origin, None), 0.0
        for player in dict.fromkeys([*map(self._company.__getitem__, names), *heard]):
            if player.name in names:
                target = player.target(origin)
                stimulus = Stimulus("ball" if player is under else "lunge", origin, FALL_SECONDS, target=target)
                seconds = max(seconds, self.startle(player, stimulus, None))
            else:
                player.look(origin, GLANCE_SECONDS, "fall")
        return seconds

    def startle(self, player: Player, stimulus: Stimulus, source: Player | None) -> float:
        """Gives the seconds that the reflex takes. One who is walking or reacting already only looks."""
        if player.busy_seconds:
            player.look(source or stimulus.origin, GLANCE_SECONDS, "startle")
            return 0.0
        player.let_go("arms")
        reflex = react(player.actor, stimulus, player.placing)
        player.reacts_until, player.partner = reflex.until, source or player.partner
        if reflex.reaction == "protect" and reflex.strength > GASPS_ABOVE:
            self._company.agenda.start(self._gasp(reflex), GASP_SECONDS)
        return player.busy_seconds

    def _gasp(self, reflex: Reflex) -> Task:
        """The anxious cry out, which is how one startle leads to the next."""
        player = self._company[reflex.actor]
        player.express({25: 0.8, 26: 0.6})
        yield self.noise("gasp", player.walker.eyes(player.now), player, reflex.strength)

    def _note(self, player: Player, sense: Sense, event: str, source: Player | None) -> None:
        self._company.outputs.append(Sensed(player.name, sense, event, source.name if source else None))


def _metres(player: Player, point: Vec3) -> float:
    return math.dist(player.placing[:2], (point[0], point[2]))
