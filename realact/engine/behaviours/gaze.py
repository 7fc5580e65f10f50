"""Controls gaze by Eyes Alive (Lee, Badler and Badler 2002) as RealAct adapts it, and adds directed looks.

Idle gaze rests on the visitor (mutual) or beside them (averted). After each hold it stays in that state or
changes, by equations 2 and 3. Their t counts the frames spent in the state; the original counts from the start
of the run, and so drifts.
"""

import math
from dataclasses import dataclass

from realact.bml.document import Direction, Gaze, Influence
from realact.character.personality import ByType
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.request import Request, Situation
from realact.messages.outputs import Priority

HEAD_JOINS_DEGREES = 15.0
# A smaller aversion cannot be seen on a screen. The upper bound is Eyes Alive's.
SACCADE_DEGREES = 2.0, 27.5
SHORTEST_HOLD_SECONDS = 0.4
BORED_AFTER_SECONDS = 60.0
# The source of a reflex's look. It turns the shoulders, so another look meanwhile would take the hand off a ball.
STARTLE = "gaze.startle"

# Table 3.2, with the factors of RealAct's model. The introverts' are stand-ins that follow the table, in which
# LELS averts more than LEHS; the model has it the other way round.
MUTUAL_DURATION = ByType(1.5, 2.0, 3.0, 0.6, 1.1)
MUTUAL_FREQUENCY = ByType(1.0, 2.0, 4.0, 0.1, 0.5)
AVERT_DURATION = ByType(1.0, 0.7, 0.5, 1.5, 2.0)
AVERT_FREQUENCY = ByType(1.0, 0.1, 0.1, 2.5, 1.5)
BORED_HEAD_TURNS = ByType(0.3, 0.5, 0.5, 0.3, 0.2)
HEAD_RETURNS = ByType(0.6, 0.9, 0.9, 0.1, 0.1)
# Neutral is Eyes Alive's, in percent. The others are the model's, out of 132.
DIRECTIONS: dict[Direction, ByType] = {
    "RIGHT": ByType(15.54, 32, 32, 5, 5),
    "UPRIGHT": ByType(6.46, 31, 31, 5, 5),
    "UP": ByType(17.69, 14, 14, 2, 2),
    "UPLEFT": ByType(7.44, 14, 14, 2, 2),
    "LEFT": ByType(16.80, 32, 32, 5, 5),
    "DOWNLEFT": ByType(7.89, 3, 3, 22, 22),
    "DOWN": ByType(20.38, 4, 4, 68, 68),
    "DOWNRIGHT": ByType(7.79, 2, 2, 23, 23),
}


@dataclass(slots=True)
class GazeController(Controller):
    """Moves the eyes and head. `anchor` is the target that idle gaze keeps returning to."""

    anchor: str = "room"
    next_due: float = 0.0
    averted: bool = False
    since: float = 0.0
    head_direction: Direction | None = None
    glancing: bool = False
    last_event: float = 0.0

    @property
    def is_on_anchor(self) -> bool:
        return not (self.averted or self.glancing or self.head_direction)

    def act(self, character: Character) -> None:
        # It keeps track of where the eyes are, so it waits rather than have a move dropped.
        if (until := character.attends_until("gaze")) and not self.glancing:
            self.next_due = until
        else:
            character.submit(self.update(character.situation("gaze")))

    def update(self, situation: Situation) -> Request | None:
        """Return the next idle movement, or None if the gaze stays where it is."""
        if self.glancing:
            return self.look_at(situation, self.anchor, 0.8, "mid", "gaze.return")
        personality, valence = situation.personality, situation.affect.valence
        frames = min(300.0, 30 * (situation.now - self.since))
        frequency = AVERT_FREQUENCY.at(personality) if self.averted else MUTUAL_FREQUENCY.at(personality)
        mood = 2 ** (-valence if self.averted else valence)
        stays = self.dice.chance(min(0.9, (0.0003 * frames**2 - 0.18 * frames + 32) / 100 * frequency * mood))
        if not stays:
            self.averted, self.since = not self.averted, situation.now
        if self.averted:
            return self._avert(situation)
        return self._meet_eyes(situation, already=stays)

    def look_at(self, situation: Situation, target: str, seconds: float, priority: Priority, source: str) -> Request:
        """Look at a target on purpose. From any other target, the gaze comes back to the anchor after `seconds`."""
        self._direct(situation.now, seconds, glancing=target != self.anchor)
        sync = {"start": 0.0, "end": _head_seconds(HEAD_JOINS_DEGREES, situation)}
        gaze = Gaze(id="gaze", target=target, influence="HEAD", shift=True, sync={**sync})
        return _directed(priority, source, (gaze,), seconds)

    def look_down(self, situation: Situation, seconds: float, source: str) -> Request:
        self._direct(situation.now, seconds, glancing=True)
        gaze = self._offset(situation, 22.0, "DOWN")
        return _directed("mid", source, (gaze,), seconds)

    def follow(self, situation: Situation, anchor: str, body_target: str, seconds: float) -> Request:
        """Turn the torso to where somebody really is, while head and eyes hardly leave the front.

        A face on a flat screen meets every viewer's eyes only while it looks almost straight out.
        """
        self.anchor = anchor
        self._direct(situation.now, seconds, glancing=False)
        turn = _head_seconds(HEAD_JOINS_DEGREES, situation)
        torso = Gaze(
            id="torso",
            target=body_target,
            influence="WAIST",
            shift=True,
            sync={"start": 0.0, "end": 1.5 * turn},
        )
        head = Gaze(id="gaze", target=anchor, influence="HEAD", shift=True, sync={"start": 0.05, "end": 0.05 + turn})
        # No other look turns the torso, so this one is never too late.
        return _directed("high", "gaze.follow", (torso, head), seconds, patience=30.0)

    def come_back_after(self, now: float, seconds: float) -> None:
        """Leave the eyes to something else for a while, then return to the anchor."""
        self._direct(now, seconds, glancing=True)

    def _direct(self, now: float, seconds: float, *, glancing: bool) -> None:
        self.averted, self.head_direction, self.glancing = False, None, glancing
        self.since = self.last_event = now
        self.next_due = now + seconds

    def _avert(self, situation: Situation) -> Request:
        personality, valence = situation.personality, situation.affect.valence
        boredom = min(1.0, (situation.now - self.last_event) / BORED_AFTER_SECONDS)
        if self.dice.chance(boredom * BORED_HEAD_TURNS.at(personality)):
            degrees = round(self.dice.uniform(HEAD_JOINS_DEGREES + 1, SACCADE_DEGREES[1]), 1)
        else:
            degrees = self._saccade_degrees()
        gloom = 2**-valence
        direction = self.dice.weighted(
            {name: row.at(personality) * (gloom if "DOWN" in name else 1) for name, row in DIRECTIONS.items()}
        )
        gaze = self._offset(situation, degrees, direction)
        if gaze.influence == "HEAD":
            self.head_direction = direction
        travel = _travel_seconds(degrees, situation)
        self.next_due = situation.now + travel + _hold(degrees, AVERT_DURATION, situation)
        return _idle("gaze.avert", gaze, travel)

    def _meet_eyes(self, situation: Situation, *, already: bool) -> Request | None:
        degrees = self._saccade_degrees()
        self.next_due = situation.now + _hold(degrees, MUTUAL_DURATION, situation) * 2 ** (situation.affect.valence / 2)
        if already:
            return None
        # A lowered head may stay down, with the eyes looking up from under the brows.
        with_head = self.head_direction is not None and (
            "DOWN" not in self.head_direction or self.dice.chance(HEAD_RETURNS.at(situation.personality))
        )
        if with_head:
            self.head_direction = None
        travel = _head_seconds(degrees + HEAD_JOINS_DEGREES, situation) if with_head else _saccade_seconds(degrees)
        self.next_due = max(self.next_due, situation.now + travel)
        influence: Influence = "HEAD" if with_head else "EYES"
        gaze = Gaze(id="gaze", target=self.anchor, influence=influence, shift=True, sync={"start": 0.0, "end": travel})
        return _idle("gaze.mutual", gaze, travel)

    def _offset(self, situation: Situation, degrees: float, direction: Direction) -> Gaze:
        return Gaze(
            id="gaze",
            target=self.anchor,
            influence="HEAD" if degrees > HEAD_JOINS_DEGREES else "EYES",
            offset_angle=degrees,
            offset_direction=direction,
            shift=True,
            sync={"start": 0.0, "end": _travel_seconds(degrees, situation)},
        )

    def _saccade_degrees(self) -> float:
        """Draw a saccade's size by equation 1, with P from the range that gives SACCADE_DEGREES."""
        most, least = (15.7 * math.exp(-degrees / 6.9) for degrees in SACCADE_DEGREES)
        return round(-6.9 * math.log(self.dice.uniform(least, most) / 15.7), 1)


def _directed(
    priority: Priority, source: str, gazes: tuple[Gaze, ...], seconds: float, patience: float = 0.5
) -> Request:
    return Request(priority, source, gazes, ("gaze",), seconds, patience, urgent=True, yields_to=STARTLE)


def _idle(source: str, gaze: Gaze, travel: float) -> Request:
    return Request("low", source, (gaze,), ("gaze",), travel, patience=SHORTEST_HOLD_SECONDS, paused_by="gaze")


def _hold(degrees: float, factor: ByType, situation: Situation) -> float:
    """Return a hold's seconds by equations 4 and 5, whose unit is a seventh of the model's 0.2 s tick."""
    seconds = (25 + 2.5 * degrees) * factor.at(situation.personality) * 0.2 / 7
    return max(SHORTEST_HOLD_SECONDS, seconds * 2 ** (-situation.affect.arousal / 2))


def _travel_seconds(degrees: float, situation: Situation) -> float:
    return _head_seconds(degrees, situation) if degrees > HEAD_JOINS_DEGREES else _saccade_seconds(degrees)


def _saccade_seconds(degrees: float) -> float:
    return 0.025 + 0.0024 * degrees


def _head_seconds(degrees: float, situation: Situation) -> float:
    return (0.3 + 0.025 * degrees) / situation.speed
