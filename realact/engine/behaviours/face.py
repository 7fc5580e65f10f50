"""Controls the face: the running expression of emotion, brief signals to the visitor, and twitches."""

from dataclasses import dataclass
from typing import NamedTuple

from realact.bml.document import FaceFacs, Side, Time
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.expression import INTENSITY, ActionUnits, action_units, with_teeth
from realact.engine.behaviours.request import Request, Situation
from realact.messages.outputs import Priority

# RealAct's model renews the face this often. Each expression fades as the next rises, so none needs cancelling.
RENEW_SECONDS = 1.4
FADE_SECONDS = 0.4
TWITCH_INTERVAL_SECONDS = 7.0
TWITCH_UNITS = (2, 7, 14, 20)
SIDES: tuple[Side, ...] = ("LEFT", "RIGHT")


class Signal(NamedTuple):
    """A facial expression: its action units, and the seconds in which it rises, holds and falls."""

    units: ActionUnits
    rise: float
    hold: float
    fall: float


# Stand-ins, set by eye.
SIGNALS = {
    "smile": Signal({6: 0.7, 12: 0.95}, 0.3, 1.6, 0.8),
    "grin": Signal({2: 0.15, 6: 0.85, 12: 1.0, 25: 0.9}, 0.3, 1.6, 0.8),
    "laugh": Signal({1: 0.3, 6: 1.0, 7: 0.4, 12: 1.0, 25: 1.0, 26: 0.6}, 0.2, 1.2, 0.7),
    "wince": Signal({4: 0.8, 6: 0.8, 7: 0.7, 20: 0.8, 25: 0.7, 43: 0.25}, 0.18, 0.7, 0.6),
    "pout": Signal({1: 0.8, 4: 0.3, 15: 0.7, 17: 0.9}, 0.35, 1.3, 0.7),
    "wry": Signal({1: 0.7, 2: 0.4, 14: 0.8, 17: 0.4, 24: 0.6}, 0.3, 1.1, 0.6),
    "surprised": Signal({1: 0.9, 2: 1.0, 5: 0.7, 12: 0.3, 25: 0.3, 26: 0.55}, 0.15, 0.8, 0.6),
    "greeting": Signal({1: 0.45, 2: 0.55, 12: 0.45}, 0.2, 0.5, 0.6),
    "glad_for_you": Signal({1: 0.3, 2: 0.3, 6: 0.6, 12: 0.75}, 0.35, 1.2, 0.7),
    "sorry_for_you": Signal({1: 0.9, 4: 0.25, 17: 0.4}, 0.35, 1.2, 0.7),
    "smug": Signal({7: 0.35, 14: 0.7}, 0.35, 1.2, 0.7),
    "grudging": Signal({4: 0.6, 7: 0.4, 15: 0.45, 24: 0.5}, 0.35, 1.2, 0.7),
    "rally": Signal({4: 0.3, 7: 0.35, 12: 0.6}, 0.3, 1.6, 0.7),
    "withdraw": Signal({1: 0.8, 15: 0.6, 17: 0.4, 43: 0.25}, 0.6, 2.0, 1.0),
    "puzzled": Signal({1: 0.6, 2: 0.6, 17: 0.4}, 0.3, 0.9, 0.5),
    "alarm": Signal({1: 0.7, 2: 0.6, 5: 0.8, 20: 0.3}, 0.12, 0.5, 0.6),
    "intercept": Signal({1: 0.4, 2: 0.5, 5: 0.7, 25: 0.3}, 0.12, 0.7, 0.4),
    "avoid": Signal({1: 0.8, 2: 0.7, 5: 0.9, 20: 0.5, 25: 0.4}, 0.12, 0.8, 0.5),
    "protect": Signal({4: 0.8, 6: 0.6, 7: 0.9, 20: 0.6, 43: 1.0}, 0.4, 0.75, 0.35),
}


@dataclass(slots=True)
class FaceController(Controller):
    """Renews the expression of emotion, and twitches now and then."""

    next_expression: float = 0.0
    next_twitch: float = 3.0

    @property
    def next_due(self) -> float:
        return min(self.next_expression, self.next_twitch)

    def act(self, character: Character) -> None:
        character.submit(*self.update(character.situation("face")))

    def update(self, situation: Situation) -> list[Request]:
        requests = []
        if situation.now >= self.next_expression:
            self.next_expression = situation.now + RENEW_SECONDS
            if units := action_units(situation.personality, situation.affect):
                shown = _behaviours(Signal(units, FADE_SECONDS, RENEW_SECONDS, 2 * FADE_SECONDS))
                requests.append(Request("mid", "face.emotion", shown))
        if situation.now >= self.next_twitch:
            self.next_twitch = situation.now + self.dice.around(TWITCH_INTERVAL_SECONDS)
            if self.dice.chance(situation.personality.neuroticism):
                twitch = Signal({self.dice.choice(TWITCH_UNITS): 0.5}, 0.05, 0.06, 0.12)
                shown = _behaviours(twitch, INTENSITY.at(situation.personality), self.dice.choice(SIDES))
                requests.append(Request("low", "face.twitch", shown))
        return requests

    def renew_by(self, moment: float) -> None:
        """Renew the expression no later than `moment`, for when emotion changes fast."""
        self.next_expression = min(self.next_expression, moment)


def signal(situation: Situation, name: str, priority: Priority, strength: float = 1.0) -> Request:
    """Show one of SIGNALS, as strongly as the personality shows things."""
    scale = strength * INTENSITY.at(situation.personality)
    return Request(priority, f"face.{name}", _behaviours(SIGNALS[name], scale))


def reflex(name: str, strength: float) -> Request:
    """Show one of SIGNALS whatever the personality: an introvert's eyes shut as tight as anybody's."""
    return Request("high", f"face.{name}", _behaviours(SIGNALS[name], strength))


def _behaviours(shown: Signal, scale: float = 1.0, side: Side = "BOTH") -> tuple[FaceFacs, ...]:
    relax = shown.rise + shown.hold
    sync: dict[str, Time] = {
        "start": 0.0,
        "attackPeak": shown.rise,
        "relax": relax,
        "end": relax + shown.fall,
    }
    return tuple(
        [
            FaceFacs(id=f"au{au}", au=au, amount=amount, side=side, sync=sync)
            for au, amount in with_teeth({au: amount * scale for au, amount in shown.units.items()}).items()
        ]
    )
