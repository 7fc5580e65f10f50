"""Generates the character's emotion. Three things add up to the one Affect:

- RealAct's triggers push valence and arousal, which decay toward the personality's resting point. On each axis,
  dx/dt = gain * push - (x - rest) / decay.
- An event can stir one of the six basic emotions by name, as strongly as the personality is prone to it
  (García-Rojas et al. 2008, equation 1, with the decay and the bound that it leaves out).
- Both leave a trace in a slower mood. A warm character's pleasant feelings last longer, and a cold one's
  unpleasant ones (Su et al. 2007).

Between the moments at which something starts or ends, each has an exact solution. The state is stored only at
those moments, so how often anybody looks has no effect on the result.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from realact.base.dice import Dice
from realact.character.affect import BASIC_EMOTIONS, Affect, BasicEmotion
from realact.character.personality import ByType, Personality
from realact.character.settings import EmotionSettings


class Temperament(NamedTuple):
    """The resting point and the gains of one emotion axis, by personality type."""

    rest: ByType
    gain_up: ByType
    gain_down: ByType

    def gain(self, personality: Personality, push: float) -> float:
        return (self.gain_up if push > 0 else self.gain_down).at(personality)


# Table 3.1, with the values of RealAct's model. It has no neutral gains; 1.6 is a stand-in between its two.
VALENCE = Temperament(
    rest=ByType(0.0, 0.0, 0.1, -0.2, 0.0),
    gain_up=ByType(1.6, 2.5, 2.5, 1.0, 1.0),
    gain_down=ByType(1.6, 2.5, 1.0, 2.5, 1.0),
)
AROUSAL = Temperament(
    rest=ByType(0.0, 0.2, -0.1, 0.2, -0.1),
    gain_up=ByType(1.6, 2.5, 1.0, 2.5, 1.0),
    gain_down=ByType(1.6, 1.0, 2.5, 1.0, 2.5),
)
# Table 3.1's change frequency, in seconds between internal triggers. This and all below are stand-ins.
INTERNAL_INTERVAL = ByType(9.0, 2.5, 9.0, 2.5, 9.0)
INTERNAL_SECONDS = 0.5
INTERNAL = "internal"
FORGETTING_SECONDS = 180.0
MOOD_LIMIT = 0.3
# What suits the warmest or the coldest character lasts this many times as long, and the opposite as much shorter.
LINGERING = 1.4
FADED = 0.005


@dataclass(frozen=True, slots=True)
class Push:
    """A trigger's effect on valence and arousal, which acts until the time `until`."""

    valence: float
    arousal: float
    until: float


@dataclass(frozen=True, slots=True)
class Glide:
    """An exponential approach to `target`, with a time constant of `seconds`."""

    value: float = 0.0
    target: float = 0.0
    seconds: float = 1.0

    def after(self, elapsed: float) -> float:
        return max(-1.0, min(1.0, self.target + (self.value - self.target) * math.exp(-elapsed / self.seconds)))


@dataclass(slots=True)
class EmotionState:
    """The stored state of the emotion model. Every Glide starts at `since`. `warmth` is the fuzzy model's, 0..1."""

    personality: Personality
    warmth: float
    dice: Dice
    valence: Glide
    arousal: Glide
    next_internal: float
    next_change: float = 0.0
    since: float = 0.0
    mood: Glide = field(default_factory=Glide)
    named: dict[BasicEmotion, Glide] = field(default_factory=dict)
    pushes: dict[str, Push] = field(default_factory=dict)
    exposures: dict[str, tuple[float, float]] = field(default_factory=dict)

    @classmethod
    def at_rest(cls, personality: Personality, dice: Dice, warmth: float = 0.5) -> Self:
        return cls(personality, warmth, dice, *_resting(personality), dice.around(INTERNAL_INTERVAL.at(personality)))


def _resting(personality: Personality) -> tuple[Glide, Glide]:
    valence, arousal = VALENCE.rest.at(personality), AROUSAL.rest.at(personality)
    return Glide(valence, valence), Glide(arousal, arousal)


class EmotionModel:
    """Computes the character's affect over time from triggers. Time must not run backward between calls."""

    def __init__(self, settings: EmotionSettings, state: EmotionState) -> None:
        self._settings, self._state = settings, state

    @classmethod
    def at_rest(cls, personality: Personality, dice: Dice) -> Self:
        """Create a standalone model at rest, with the built-in triggers."""
        return cls(EmotionSettings(), EmotionState.at_rest(personality, dice))

    @property
    def triggers(self) -> tuple[str, ...]:
        """The names of the triggers and named emotions that were acting at the last call."""
        return *self._state.pushes, *self._state.named

    def at(self, now: float) -> Affect:
        state = self._catch_up(now)
        elapsed = now - state.since
        named = {name: glide.after(elapsed) for name, glide in state.named.items()}
        return Affect.of(named, state.valence.after(elapsed) + state.mood.after(elapsed), state.arousal.after(elapsed))

    def mood(self, now: float) -> float:
        state = self._catch_up(now)
        return state.mood.after(now - state.since)

    def trigger(self, now: float, name: str, strength: float = 1.0) -> None:
        """Start the trigger of this name, if there is one."""
        trigger = self._settings.triggers.get(name)
        if trigger is None or strength == 0:
            return
        state = self._catch_up(now)
        weight = strength * getattr(self._settings.needs, trigger.need) * self.expose(now, name)
        state.pushes[name] = push = Push(weight * trigger.valence, weight * trigger.arousal, now + trigger.seconds)
        self._rebase(now, felt=VALENCE.gain(state.personality, push.valence) * push.valence * trigger.seconds)

    def proneness(self, emotion: BasicEmotion) -> float:
        return self._settings.proneness(self._state.personality, emotion)

    def stir(self, now: float, emotion: BasicEmotion, intensity: float) -> None:
        """Add `intensity`, times the personality's proneness to this emotion, to its level."""
        state = self._catch_up(now)
        rise = intensity * self.proneness(emotion)
        self._rebase(now, felt=rise * BASIC_EMOTIONS[emotion][0])
        level = min(1.0, state.named.get(emotion, Glide()).value + rise)
        state.named[emotion] = Glide(
            level, 0.0, self._lasting(self._settings.decay_seconds, BASIC_EMOTIONS[emotion][0])
        )

    def expose(self, now: float, name: str) -> float:
        """Count one more event of this name, and give the share of its effect that habituation leaves."""
        count, last = self._state.exposures.get(name, (0.0, now))
        count *= math.exp((last - now) / FORGETTING_SECONDS)
        self._state.exposures[name] = count + 1, now
        return 1 / (1 + self._settings.habituation * count)

    def dishabituate(self) -> None:
        self._state.exposures.clear()

    def come_to_rest(self, now: float) -> None:
        """Reset emotion, mood and habituation, as if nothing had happened so far."""
        state = self._catch_up(now)
        state.valence, state.arousal = _resting(state.personality)
        state.mood, state.named, state.pushes, state.exposures = Glide(), {}, {}, {}
        self._rebase(now)

    def change_personality(self, now: float, personality: Personality, warmth: float = 0.5) -> None:
        state = self._catch_up(now)
        state.personality, state.warmth = personality, warmth
        self._rebase(now)

    def _catch_up(self, now: float) -> EmotionState:
        state = self._state
        while (moment := state.next_change) <= now:
            if state.next_internal <= moment:
                self._start_internal_trigger(moment)
            self._rebase(moment)
        return state

    def _start_internal_trigger(self, moment: float) -> None:
        """Start an internal trigger, unless an external one is acting."""
        state, size = self._state, self._settings.internal / INTERNAL_SECONDS
        valence, arousal = size * state.dice.choice((-1, 1)), size * state.dice.choice((-1, 0, 1))
        state.next_internal = moment + state.dice.around(INTERNAL_INTERVAL.at(state.personality))
        if size and not state.pushes:
            state.pushes[INTERNAL] = Push(valence, arousal, moment + INTERNAL_SECONDS)

    def _rebase(self, moment: float, felt: float = 0.0) -> None:
        """Start every glide afresh from `moment`, under the pushes that act then. `felt` valence adds to the mood."""
        state, settings = self._state, self._settings
        elapsed, state.since = moment - state.since, moment
        state.pushes = {name: push for name, push in state.pushes.items() if push.until > moment}
        state.next_change = min([state.next_internal, *[push.until for push in state.pushes.values()]])

        outer = [push for name, push in state.pushes.items() if name != INTERNAL]
        inner = state.pushes.get(INTERNAL, Push(0.0, 0.0, moment))
        valence, pleasant = state.valence.after(elapsed), math.fsum([push.valence for push in outer])
        lasting = self._lasting(settings.decay_seconds, valence - VALENCE.rest.at(state.personality))
        state.valence = self._glide(VALENCE, valence, pleasant, inner.valence, lasting)
        arousal, exciting = state.arousal.after(elapsed), math.fsum([push.arousal for push in outer])
        state.arousal = self._glide(AROUSAL, arousal, exciting, inner.arousal, settings.decay_seconds)

        mood = max(-MOOD_LIMIT, min(MOOD_LIMIT, state.mood.after(elapsed) + settings.mood * felt))
        state.mood = Glide(mood, 0.0, self._lasting(settings.mood_seconds, mood))
        state.named = {
            name: Glide(level, 0.0, glide.seconds)
            for name, glide in state.named.items()
            if (level := glide.after(elapsed)) > FADED
        }

    def _glide(self, axis: Temperament, value: float, outer: float, inner: float, seconds: float) -> Glide:
        # Internal triggers bypass the gains, whose asymmetry would drag the mean off the resting point.
        personality = self._state.personality
        push = inner + (axis.gain(personality, outer) * outer if outer else 0.0)
        return Glide(value, axis.rest.at(personality) + seconds * push, seconds)

    def _lasting(self, seconds: float, valence: float) -> float:
        suits = 4 * (self._state.warmth - 0.5) * (1 if valence >= 0 else -1)
        return seconds * math.pow(LINGERING, suits)
