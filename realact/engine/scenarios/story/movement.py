"""Decides who walks where in a story, and which way they face."""

import math
from dataclasses import replace

from realact.engine.scenarios import steps
from realact.engine.scenarios.story.ensemble import Ensemble
from realact.engine.scenarios.story.floor import Point, ahead, around, heading_to, is_free, turn_between, way
from realact.engine.scenarios.story.player import SOURCE, Player
from realact.engine.scenarios.story.tasks import Plan, Task

# Hall's personal distance, and an arm's length. These and the rest are set by eye.
TALKING_METRES, TOUCHING_METRES, BACK_STEP_METRES = 1.15, 0.74, 0.5
TOWARD_THE_AUDIENCE = math.radians(30)
"""Two who face each other turn this much toward the audience, as actors do."""
WORTH_TURNING = math.radians(35)
TRACK_SECONDS, RETRY_SECONDS, LAG_SECONDS = 0.2, 0.4, 1.5


def turn(player: Player, toward: Point, beyond: float = WORTH_TURNING) -> Task:
    """Return the task of turning to a spot, if it is more than `beyond` radians away."""
    return Task("turn", player.name, spot=toward, amount=beyond)


def _walk(player: Player, goal: Point, facing: Point | float, pace: float) -> Task:
    return Task("walk", player.name, spot=goal, facing=facing, pace=pace)


class Movement:
    """Performs the tasks that move a player across the floor."""

    def __init__(self, ensemble: Ensemble) -> None:
        self._ensemble, self._floor = ensemble, ensemble.floor

    def move(self, task: Task) -> Plan:
        """Plan the move of a `step`. `other` is whom the step names, if anybody."""
        assert task.step
        ensemble, step = self._ensemble, task.step
        player, other, move, pace = ensemble[step.who], ensemble.get(task.other), step.move, step.pace
        partner, heading = other or ensemble.partner_of(player), player.walker.rest[2]
        here, place = player.walker.spot, ensemble.point(step.place) if step.place else None
        side = here[0] - (partner.walker.spot[0] if partner else 0)
        player.state.has_turned_away = move in ("turn_away", "away")
        if move == "enter":
            return [Task("enter", player.name, pace=pace)]
        if move == "leave":
            return self.leave(player, place[0] if place else side, pace)
        if move == "follow" and partner:
            following = Task("follow", player.name, partner.name, pace=pace)
            return [0.0, replace(following, do="lead"), LAG_SECONDS, following]
        if move == "behind" and partner:
            there, round_them = partner.walker.spot, partner.walker.rest[2] + 0.85 * math.pi * _upstage(partner)
            return [replace(_walk(player, ahead(there, round_them, TOUCHING_METRES + 0.05), there, pace), do="sneak")]
        if move == "back":
            is_behind = partner and turn_between(heading, heading_to(here, partner.walker.spot)) > 2.2
            return [_walk(player, ahead(here, heading, BACK_STEP_METRES * (1 if is_behind else -1)), heading, pace)]
        if move == "pace":
            far = here[0] - math.copysign(1.2, here[0]), here[1] - 0.7
            return [_walk(player, far, here, pace), _walk(player, here, heading_to(far, here), pace)]
        if move in ("turn_away", "away"):
            player.attend_to(None, 1.0)
            goal = (math.copysign(self._floor.half_width, side), here[1]) if move == "away" else here
            return [_walk(player, goal, math.copysign(1.1, side), pace)]
        if move == "face" and place and not other:
            player.attend_to(None, 1.0)
            return [turn(player, ensemble.direction(step.place, player))]
        if move == "face" and partner:
            player.attend_to(partner, 1.5)
            return [turn(player, partner.walker.spot)]
        if move == "go" and partner and (other or (not place and step.action == "approach")):
            return [Task("approach", player.name, partner.name, pace=pace, amount=TALKING_METRES)]
        if move == "go":
            goal = place or (here[0] - math.copysign(self._floor.half_width, here[0]), here[1] - 0.6)
            return [_walk(player, goal, _opened(heading_to(here, goal), 2), pace)]
        return []

    def enter(self, task: Task) -> Plan:
        """Walk in from the wing, unless already on the stage."""
        player = self._ensemble[task.who]
        if player.busy_seconds:
            return [player.busy_seconds, task]
        (x, z), wing = self._ensemble.marks[task.who], player.walker.spot[0]
        # Whoever comes in by the far wing stops on that side, and does not cross the whole stage.
        mark = math.copysign(x, wing), z
        return [] if player.state.on_stage else [_walk(player, mark, -math.copysign(0.7, wing), task.pace)]

    def approach(self, task: Task) -> Plan:
        """Come within `amount` metres of the `other`."""
        player, them, metres = self._ensemble[task.who], self._ensemble[task.other], task.amount
        player.attend_to(them, 1.5)
        here, there = player.walker.spot, them.walker.spot
        if math.dist(here, there) < metres + 0.1 or not self._floor.holds(there):
            return [turn(player, there)] if metres >= TALKING_METRES else []
        taken = [each.walker.spot for each in self._ensemble.beside(player)]
        spots = [spot for spot in around(there, metres, 24) if is_free(spot, taken) and self._floor.holds(spot)]
        # Side by side, neither hides the other from the audience.
        goal = min(spots, key=lambda spot: math.dist(spot, here) + abs(spot[1] - there[1]), default=there)
        return [_walk(player, goal, there if metres < TALKING_METRES else _opened(heading_to(goal, there)), task.pace)]

    def square_up(self, task: Task) -> Plan:
        """Face the `other` squarely, so as to touch them. For a mutual `step`, both do."""
        pair = self._ensemble[task.who], self._ensemble[task.other]
        for one, two in (pair, pair[::-1]) if task.step and task.step.mutual else (pair,):
            if turn_between(one.walker.rest[2], heading_to(one.walker.spot, two.walker.spot)) > 0.1:
                self._ensemble.runner.fork([_walk(one, one.walker.spot, two.walker.spot, 1.1)])
        return []

    def turn(self, task: Task) -> Plan:
        """Turn to the `spot`, if it is more than `amount` radians away and the player is standing."""
        player = self._ensemble[task.who]
        if player.busy_seconds:
            return [player.busy_seconds, task]
        heading = _opened(heading_to(player.walker.spot, task.spot))
        is_worth_it = turn_between(heading, player.walker.rest[2]) > task.amount
        can_turn = player.state.on_stage and "stance" not in player.held
        return [_walk(player, player.walker.spot, heading, 1.1)] if can_turn and is_worth_it else []

    def walk(self, task: Task) -> Plan:
        """Walk as near the `spot` as there is room. Wait for those who cross the way, and stay if shut in."""
        ensemble, player = self._ensemble, self._ensemble[task.who]
        if seconds := 1.0 if player.let_go("stance") else player.busy_seconds:
            return [seconds, task]
        others = [each.walker for each in ensemble.beside(player)]
        here, taken = player.walker.spot, [each.spot for each in others]
        spot = self._floor.free_spot(task.spot, taken)
        heading = heading_to(spot, task.facing) if isinstance(task.facing, tuple) else task.facing
        speed = task.pace * math.sqrt(player.actor.situation("gesture").speed)
        corners = way(here, spot, taken) if is_free(here, taken) else None
        legs = player.walker.set_off(ensemble.now, corners, heading, speed, others) if corners else []
        if not legs and any(each.arrives > ensemble.now for each in others):
            return [RETRY_SECONDS, task]
        if not legs:
            player.state.on_stage |= is_free(here, taken)
            return [Task("arrive", task.who)]
        steps.submit(player.actor, f"{SOURCE}.walk", tuple(legs), ("legs",), player.busy_seconds)
        player.actor.attend("body", player.busy_seconds, "walk")
        if math.dist(here, spot) > 1 or not player.state.on_stage:
            player.let_go("torso", "legs")
            player.state.on_stage = True
            player.report_position()
            if task.do != "sneak":
                ensemble.start([LAG_SECONDS, Task("show", task.who, event="walk")])
        if not ensemble.runner.is_running("track"):
            ensemble.start([TRACK_SECONDS, Task("track")], "track")
        return [player.busy_seconds, Task("arrive", task.who)]

    sneak = walk

    def arrive(self, task: Task) -> Plan:
        self._ensemble[task.who].report_position()
        return []

    def leave(self, player: Player, side: float, pace: float = 1.0) -> Plan:
        """Set out for the wing on this side, and return the plan of the exit."""
        player.state.is_leaving = True
        player.attend_to(None, 1.0)
        return [
            _walk(player, self._floor.wing(side), math.copysign(math.pi / 2, side), pace),
            Task("gone", player.name),
        ]

    def gone(self, task: Task) -> Plan:
        """End an exit. Nobody keeps looking at one who has left."""
        player = self._ensemble[task.who]
        player.state.on_stage, player.state.is_leaving = self._floor.holds(player.walker.spot), False
        player.report_position()
        for other in self._ensemble.beside(player):
            if other.actor.state.gaze.anchor == task.who and not player.state.on_stage:
                other.attend_to(None)
        return []

    def lead(self, task: Task) -> Plan:
        """Have the `other`, if they stand still, lead the way: to where they last pointed, or off the stage."""
        ensemble = self._ensemble
        leader, here = ensemble[task.other], ensemble[task.who].walker.spot
        is_going = leader.state.is_leaving or not leader.state.on_stage or leader.is_walking
        if not is_going and math.dist(here, leader.walker.spot) < 2 * TALKING_METRES:
            if leader.state.pointed_at:
                goal = ensemble.point(leader.state.pointed_at)
                ensemble.start([_walk(leader, goal, _opened(heading_to(here, goal), 2), 1.0)])
            else:
                ensemble.start(self.leave(leader, leader.walker.spot[0] - here[0]))
        return []

    def follow(self, task: Task) -> Plan:
        """Go after the `other`, off the stage if need be."""
        leader = self._ensemble[task.other]
        if leader.state.is_leaving or not leader.state.on_stage:
            return self.leave(self._ensemble[task.who], leader.walker.spot[0], task.pace)
        return [replace(task, do="approach", amount=TALKING_METRES)]

    def track(self, task: Task) -> Plan:
        """Tell those who look at a walker where that one is, for as long as anybody walks."""
        ensemble = self._ensemble
        players, since = ensemble.beside(None), ensemble.now - TRACK_SECONDS
        for player in players:
            if any(ensemble[name].walker.arrives > since for name in (player.name, *player.state.watched)):
                ensemble.report(player.view())
        return [TRACK_SECONDS, task] if any(each.is_walking for each in players) else []


def _upstage(player: Player) -> float:
    """Return which way round somebody is farther from the audience, or for one who faces it, nearer the middle."""
    x, _, heading = player.walker.rest
    return math.copysign(1.0, heading if abs(heading) > 0.6 else -x)


def _opened(heading: float, times: float = 1.0) -> float:
    """Return the heading, turned somewhat toward the audience."""
    return math.copysign(max(0.0, abs(heading) - times * TOWARD_THE_AUDIENCE), heading)
