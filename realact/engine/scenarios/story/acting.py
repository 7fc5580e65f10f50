"""Acts one step of a story: aims it at the people and places that it names, and lets the others notice."""

import math
from dataclasses import replace

from realact.engine.behaviours.reflex import Stimulus
from realact.engine.scenarios import steps
from realact.engine.scenarios.story.ensemble import Ensemble
from realact.engine.scenarios.story.floor import ahead, heading_to, turn_between
from realact.engine.scenarios.story.movement import TOUCHING_METRES, turn
from realact.engine.scenarios.story.outputs import VOICE_OVER, Acted, Said
from realact.engine.scenarios.story.player import POSTURE_SECONDS, SOURCE, Player
from realact.engine.scenarios.story.senses import Senses
from realact.engine.scenarios.story.settings import StoryStep
from realact.engine.scenarios.story.tasks import Plan, Task
from realact.messages.sensing import Vec3

# Set by eye.
BETWEEN_LINES_SECONDS, LISTENING_SECONDS = 0.45, 2.5
CRY_SECONDS, JUST_STARTLED_SECONDS, STARE_SECONDS, RENEW_SECONDS = 0.25, 4.0, 3.0, 3.0
TURNS_AFTER_SECONDS = 0.5
"""A shout has startled its hearers before they turn to it."""
THROWING_REACH_METRES, SHORTEST_THROW_METRES = 0.45, 0.9
LISTENERS_TURN_BEYOND = math.radians(80)
_SEEN_FROM_AFAR = ("WAVE", "BECKON", "CHEER", "CLAP", "BOW")
_AIMED = ("POINT", "TOSS", "REACH", "OFFER", *_SEEN_FROM_AFAR)


class Acting:
    """Performs the tasks that make up a step. Each task has its `step`, and the `other` whom that is aimed at."""

    def __init__(self, ensemble: Ensemble, senses: Senses) -> None:
        self._ensemble, self._senses = ensemble, senses

    def act(self, task: Task) -> Plan:
        """Plan a whole step, which ends when the next may begin. Whoever is needed for it comes in first."""
        ensemble, step = self._ensemble, _step_of(task)
        player, performing = ensemble.get(step.who), replace(task, do="perform")
        if step.feel and player:
            self.let_feeling_fade(player)
            steps.begin_step(player.actor, step, SOURCE)
            ensemble.start([RENEW_SECONDS, replace(task, do="renew")], f"feeling/{player.name}")
            return []
        if step.unseen and step.say:
            ensemble.report(Said(step.who, step.say, next(iter(step.toward), None), step.line, unseen=True))
            actor = (player or next(iter(ensemble))).actor
            ensemble.runner.wait_for(f"{actor.name}/{actor.speaker.say(step.say, VOICE_OVER, kinds=())}")
            return [BETWEEN_LINES_SECONDS]
        if step.unseen:
            return []
        if player and not player.state.on_stage and step.move != "enter":
            if step.in_a_crowd or step.move == "leave":
                return []
            if not step.brings_on(step.who):
                return [Task("enter", step.who), performing]
        return [player.state.reacts_until - player.now, performing] if player else [performing]

    def let_feeling_fade(self, player: Player) -> None:
        self._ensemble.runner.stop(f"feeling/{player.name}")

    def renew(self, task: Task) -> Plan:
        """Make up for the decay of a feeling, which lasts until its scene ends or another replaces it."""
        step = _step_of(task)
        if not step.feel or step.feel == "calm":
            return []
        actor = self._ensemble[step.who].actor
        felt, prone = actor.emotion.at(actor.now).named.get(step.feel, 0.0), actor.emotion.proneness(step.feel)
        if felt < step.level * prone:
            actor.emotion.stir(actor.now, step.feel, step.level - felt / prone)
        return [RENEW_SECONDS, task]

    def perform(self, task: Task) -> Plan:
        """Start all that the step says."""
        ensemble, step = self._ensemble, _step_of(task)
        player = ensemble.get(step.who)
        other = next((ensemble[name] for name in step.toward if ensemble[name].state.on_stage), None)
        if step.action:
            ensemble.report(Acted(step.who or None, step.action, step.line))
        if player is None:
            return [replace(task, do="happen", other=other.name if other else ""), step.wait]
        if step.say:
            return self._speak(step, player, other or ensemble.partner_of(player))
        other = other or (ensemble.partner_of(player) if step.mutual else None)
        task = replace(task, who=step.who, other=other.name if other else "")
        player.state.partner = task.other or player.state.partner
        if step.posture:
            player.hold(step.posture)
        # The gesture and the look wait for the body to turn.
        seconds = steps.begin_step(player.actor, step.model_copy(update={"gesture": "", "look": ""}), SOURCE)
        ensemble.runner.fork([max(seconds, POSTURE_SECONDS * bool(step.posture))], [replace(task, do="gesture")])
        if step.move:
            ensemble.runner.fork([replace(task, do="move")])
        if step.look or (other and not step.move):
            ensemble.runner.fork([replace(task, do="look")])
        return []

    def _speak(self, step: StoryStep, speaker: Player, addressee: Player | None) -> Plan:
        self._ensemble.report(Said(step.who, step.say, addressee.name if addressee else None, step.line))
        steps.play_step(self._ensemble.runner, speaker.actor, step, SOURCE)
        seconds = speaker.actor.speaker.seconds(step.say)
        speaker.attend_to(addressee, min(seconds, 1.2), "speak")
        if addressee:
            speaker.state.partner, addressee.state.partner = addressee.name, speaker.name
            self._turn_soon(speaker, addressee)
            self._turn_soon(addressee, speaker)
        for listener in self._senses.hearers("speech", speaker.eyes, speaker):
            listener.attend_to(speaker, min(seconds, LISTENING_SECONDS), "listen")
            if listener is not addressee and not step.toward:
                self._turn_soon(listener, speaker, LISTENERS_TURN_BEYOND)
        return [BETWEEN_LINES_SECONDS]

    def look(self, task: Task) -> Plan:
        """Make the step's look, or else look at the other."""
        look, player = _step_of(task).look, self._ensemble[task.who]
        if other := self._ensemble.get(task.other):
            player.state.has_turned_away &= look not in ("at", "stare")
            player.attend_to(other)
        if look in steps.GLANCES:
            seconds = steps.look(player.actor, look, SOURCE)
            player.state.looks_until = player.now + seconds
            return [seconds]
        if aim := self._aim(task):
            seconds = STARE_SECONDS if look == "stare" else steps.LOOK_SECONDS
            player.look(aim, seconds, "script")
            player.state.looks_until = player.now + seconds
            if look:
                self._ensemble.runner.fork([0.7 * seconds], _turn_if_behind(player, aim, 1.6))
        return []

    def gesture(self, task: Task) -> Plan:
        """Get into position for the step's gesture or event, and then make it."""
        step, other, stroke = _step_of(task), self._ensemble.get(task.other), replace(task, do="stroke")
        if step.event == "touch" and other:
            approach = replace(task, do="approach", pace=step.pace, amount=TOUCHING_METRES)
            return [other.busy_seconds, approach, replace(task, do="square_up"), stroke]
        aim = self._aim(task) if step.gesture in _AIMED else None
        turning = _turn_if_behind(self._ensemble[task.who], aim, 0.5 if step.event else 1.4) if aim else []
        return [*turning, stroke]

    def stroke(self, task: Task) -> Plan:
        """Make the gesture, and have its event happen on the stroke."""
        ensemble, step = self._ensemble, _step_of(task)
        player, other = ensemble[task.who], ensemble.get(task.other)
        if step.event == "throw" and other and other.busy_seconds:
            return [other.busy_seconds, task]
        times = {"stroke": CRY_SECONDS * bool(step.event), "relax": 0.0}
        if step.gesture:
            if step.mutual and step.event == "touch" and other:
                other.gesture(step.gesture, step.pace, None, mutual=True)
            times = player.gesture(step.gesture, step.pace, self._aim(task), step.mutual)
        if step.gesture == "POINT":
            player.state.pointed_at = step.place
        if step.gesture in _SEEN_FROM_AFAR:
            ensemble.start([times["stroke"], Task("show", task.who, event=step.action)])
        ensemble.runner.fork([times["relax"]], [times["stroke"], replace(task, do="happen")])
        return []

    def happen(self, task: Task) -> Plan:
        """Let the others sense the step's event, and wait until they are over it."""
        ensemble, senses, step = self._ensemble, self._senses, _step_of(task)
        event, doer, other = step.event, ensemble.get(step.who), ensemble.get(task.other)
        x, z = ensemble.point(step.place) if step.place else (ensemble.floor.half_width + 1, ensemble.floor.back)
        origin = doer.eyes if doer else (x, 1.4, z)
        if event == "fall" and not doer and (under := self._under(step)):
            return [max(each.busy_seconds for each in under), replace(task, do="drop")]
        if event in ("cry", "crash", "fall"):
            return [senses.noise("cry" if event == "cry" else "crash", origin, doer)]
        if event == "touch" and doer and other:
            return [senses.touch(doer, other)]
        if event == "throw" and other:
            reach = min(THROWING_REACH_METRES, math.dist(origin[::2], other.walker.spot) - SHORTEST_THROW_METRES)
            hand = ahead(origin[::2], doer.placing[2], reach) if doer else _in_front_of(other)
            return senses.throw((hand[0], 1.3, hand[1]), other, doer)
        if event == "startle" and doer and ensemble.now > doer.state.reacts_until + JUST_STARTLED_SECONDS:
            source = other or ensemble.partner_of(doer)
            x, z = source.walker.spot if source else _in_front_of(doer)
            return [senses.startle(doer, Stimulus("noise", (x, 1.5, z), target=doer.target((x, 1.5, z))), source)]
        return []

    def drop(self, task: Task) -> Plan:
        under = self._under(_step_of(task))
        return [self._senses.drop(under)] if under else []

    def _under(self, step: StoryStep) -> list[Player]:
        return [player for name in step.toward if (player := self._ensemble[name]).state.on_stage]

    def _turn_soon(self, player: Player, to: Player, beyond: float = 0.6) -> None:
        if not (player.state.has_turned_away or player.is_walking):
            self._ensemble.start([TURNS_AFTER_SECONDS, turn(player, to.walker.spot, beyond)])

    def _aim(self, task: Task) -> Player | Vec3 | None:
        player, place = self._ensemble[task.who], _step_of(task).place
        if task.other or not place:
            return self._ensemble.get(task.other) or self._ensemble.partner_of(player)
        x, z = self._ensemble.direction(place, player)
        return x, 1.5, z


def _step_of(task: Task) -> StoryStep:
    assert task.step
    return task.step


def _turn_if_behind(player: Player, aim: Player | Vec3, radians: float) -> Plan:
    spot = aim.walker.spot if isinstance(aim, Player) else (aim[0], aim[2])
    is_behind = turn_between(player.placing[2], heading_to(player.walker.spot, spot)) > radians
    return [turn(player, spot, 0.2)] if is_behind and not player.is_walking else []


def _in_front_of(player: Player) -> tuple[float, float]:
    return ahead(player.walker.spot, player.placing[2] + 0.6, 4.0)
