"""Sight, hearing and touch (García-Rojas, Gutiérrez and Thalmann 2008, section 5).

Sight is a cone, hearing a radius and touch an arm's length. What is sensed is looked at. What comes unseen, or flies
at somebody, sets off their reflex. The paper gives no sizes, so all of these are stand-ins.
"""

import math
from collections.abc import Sequence

from realact.engine.behaviours.reflex import Placing, Stimulus, flight_of, react
from realact.engine.scenarios import steps
from realact.engine.scenarios.story.ensemble import Ensemble
from realact.engine.scenarios.story.floor import heading_to, turn_between
from realact.engine.scenarios.story.outputs import Sense, Sensed, Thrown
from realact.engine.scenarios.story.player import SOURCE, Player
from realact.engine.scenarios.story.tasks import Plan, Task
from realact.messages.sensing import Vec3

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
    """Decides who notices what happens on the stage, and has them look or react."""

    def __init__(self, ensemble: Ensemble) -> None:
        self._ensemble = ensemble

    def show(self, task: Task) -> Plan:
        """Have those who see the `event` glance at whoever does it."""
        doer = self._ensemble[task.who]
        for player in self._ensemble.beside(doer):
            if sees(player, doer.eyes) and player.now >= player.state.looks_until:
                self._note(player, "sight", task.event, doer)
                if not player.state.has_turned_away:
                    player.look(doer, GLANCE_SECONDS, task.event)
        return []

    def hearers(self, event: str, origin: Vec3, source: Player | None) -> list[Player]:
        near = [each for each in self._ensemble.beside(source) if _metres(each, origin) <= HEARING_METRES[event]]
        for player in near:
            self._note(player, "hearing", event, source)
        return near

    def noise(self, event: str, origin: Vec3, source: Player | None, force: float = 1.0) -> float:
        """Startle those who hear a noise and do not see who made it. Return the seconds until they are over it."""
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
        origin = toucher.eyes
        if _metres(player, origin) > TOUCH_METRES:
            return 0.0
        self._note(player, "touch", "touch", toucher)
        if sees(player, origin):
            player.attend_to(toucher, GLANCE_SECONDS, "touch")
            return 0.0
        return self.startle(player, Stimulus("touch", origin, target=player.target(toucher)), toucher)

    def throw(self, origin: Vec3, player: Player, thrower: Player | None) -> Plan:
        """Throw a ball at a player, who reacts at once if they see it, and otherwise when it hits."""
        seconds = max(0.8, _metres(player, origin) / THROW_METRES_A_SECOND)
        stimulus = Stimulus("ball", origin, seconds, target=player.target(thrower or origin))
        if sees(player, origin):
            self._note(player, "sight", "ball", thrower)
            return [self._meet_ball(player, stimulus, thrower)]
        self._ensemble.report(Thrown(flight_of(player.now, stimulus, Placing(*player.placing), "protect")))
        return [seconds, Task("hit", player.name, thrower.name if thrower else "", origin=origin)]

    def hit(self, task: Task) -> Plan:
        """Startle one who is hit by a ball that the `other` threw from `origin`."""
        player, thrower = self._ensemble[task.who], self._ensemble.get(task.other)
        self._note(player, "touch", "ball", thrower)
        stimulus = Stimulus("touch", task.origin, target=player.target(thrower or task.origin))
        return [self._meet_ball(player, stimulus, thrower)]

    def _meet_ball(self, player: Player, stimulus: Stimulus, thrower: Player | None) -> float:
        busy = self.startle(player, stimulus, thrower)
        for other in self._ensemble.beside(player):
            if other is not thrower and sees(other, player.eyes):
                self._note(other, "sight", "ball", thrower)
                other.look(player, GLANCE_SECONDS, "ball")
        return busy

    def drop(self, players: Sequence[Player]) -> float:
        """Drop something on these players. It is heard, and comes down on one who would catch it if there is one."""
        under = max(players, key=lambda each: each.member.reaction == "intercept")
        x, z, heading = under.placing
        origin = x + 0.3 * math.sin(heading), FALL_HEIGHT, z + 0.3 * math.cos(heading)
        heard, seconds = self.hearers("fall", origin, None), 0.0
        for player in dict.fromkeys([*players, *heard]):
            if player in players:
                target = player.target(origin)
                stimulus = Stimulus("ball" if player is under else "lunge", origin, FALL_SECONDS, target=target)
                seconds = max(seconds, self.startle(player, stimulus, None))
            else:
                player.look(origin, GLANCE_SECONDS, "fall")
        return seconds

    def startle(self, player: Player, stimulus: Stimulus, source: Player | None) -> float:
        """Set off a reflex, and return its seconds. One who is walking or reacting already only looks."""
        if player.busy_seconds:
            player.look(source or stimulus.origin, GLANCE_SECONDS, "startle")
            return 0.0
        player.let_go("arms")
        reflex = react(player.actor, stimulus, player.placing)
        player.state.reacts_until, player.state.partner = reflex.until, source.name if source else player.state.partner
        if reflex.reaction == "protect" and reflex.strength > GASPS_ABOVE:
            self._ensemble.start([GASP_SECONDS, Task("gasp", player.name, amount=reflex.strength)])
        return player.busy_seconds

    def gasp(self, task: Task) -> Plan:
        """Cry out with the strength `amount`, which is how one startle leads to the next."""
        player = self._ensemble[task.who]
        steps.express(player.actor, {25: 0.8, 26: 0.6}, SOURCE)
        return [self.noise("gasp", player.eyes, player, task.amount)]

    def _note(self, player: Player, sense: Sense, event: str, source: Player | None) -> None:
        self._ensemble.report(Sensed(player.name, sense, event, source.name if source else None))


def _metres(player: Player, point: Vec3) -> float:
    return math.dist(player.placing[:2], (point[0], point[2]))
